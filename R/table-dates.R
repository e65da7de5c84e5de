# Tells whether a table's column `time` says when each run was made, or how long
# it took.

# With a unit in its `name`, as in "time (ns)", the column holds dates only if
# it counts from 1970 in that unit.
holds_dates <- function(x, name) {
  cells <- some_cells(x)
  long <- grepl("^\\d{8,}(\\.\\d+)?$", cells)
  size <- parse_units(bracket_unit(name))$top
  if (!is.na(size)) {
    seconds <- as.double(cells[long]) * size
    long[long] <- is_epoch(seconds) & seconds < 1e11
  }
  !holds_measures(x) || mean(long) >= 0.5
}

# A spreadsheet counts days from 30 December 1899, and shows that count when a
# cell has lost its date format. These are the counts of 2000 and 2050.
day_number_origin <- -25569
day_number_range <- c(36526, 54789)

# Durations of 46083.1 and 46084.1 are possible too, but durations do not keep
# `rising` from row to row.
holds_day_numbers <- function(x, rising = FALSE) {
  if (is.object(x) && !is.factor(x)) {
    return(FALSE)
  }
  days <- suppressWarnings(as.double(chartr(",", ".", some_cells(x))))
  in_range <- days >= day_number_range[1] & days < day_number_range[2]
  rises <- isTRUE(mean(diff(days) >= 0) >= 0.8)
  length(days) > 0 && isTRUE(all(in_range)) && (rises || !rising)
}

# Returns the day numbers `x` as text such as "2026-03-02 02:24:00".
day_number_times <- function(x, place, options) {
  days <- parse_numbers(x, place, options)
  seconds <- round(86400 * (days + day_number_origin))
  text <- format(utc(seconds), "%Y-%m-%d %H:%M:%S")
  notice <- "Read {.field {place$column}} as a spreadsheet's day numbers:
             {days[!is.na(days)][1]} is {text[!is.na(days)][1]}."
  inform(notice, "columns")
  text
}
