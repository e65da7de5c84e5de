# Dates and times, as people and programs write them, in any locale.

# Hours east of UTC. Abbreviations with several meanings, such as CST, IST and
# BST, are known only when `tz` is a zone that uses them.
zone_offsets <- c(
  c(Z = 0, UTC = 0, GMT = 0),
  c(WET = 0, WEST = 1, CET = 1, CEST = 2, EET = 2, EEST = 3), # Europe
  c(JST = 9, KST = 9, AEST = 10, AEDT = 11), # Asia and Australia
  c(EDT = -4, EST = -5, CDT = -5, MDT = -6, MST = -7, PDT = -7, PST = -8) # USA
)

clock_regex <- paste0(
  "^(?<date>.+?)(?:[T_, ]+(?<hour>\\d\\d?):(?<minute>\\d\\d)",
  "(?::(?<second>\\d\\d(?:[.,]\\d+)?))? *(?<half>(?i:[ap]m)\\b)? *",
  "(?<zone>(?:UTC|GMT)?[-+]\\d\\d?(?::?\\d\\d)?|[A-Za-z][A-Za-z/_]*)?",
  "(?<year> \\d{4})?)?$"
)

epoch_regex <- "^\\d{9,13}(\\.\\d+)?(e\\+\\d+)?$"

# Returns the cells `x` as date-times in UTC.
parse_times <- function(x, place, options) {
  if (inherits(x, "POSIXt")) {
    return(utc(as.POSIXct(x)))
  }
  if (is.numeric(x) && all(is_epoch(x) | is.na(x)) && !are_compact_times(x)) {
    return(utc(epoch_seconds(x)))
  }
  text <- on_distinct(x, clean_labels)
  distinct <- distinct_rows(list(text))
  place$at <- place$at[distinct$first]
  utc(text_seconds(text[distinct$first], place, options)[distinct$id])
}

epoch_seconds <- function(x) {
  ifelse(x > 1e11, x / 1000, x)
}

# 202601010200 is also a count of milliseconds in 1976, and 2026010102 one of
# seconds in 2034. They are dates if every number in the column can be one.
are_compact_times <- function(x) {
  regex <- paste0(
    "^20\\d\\d(0[1-9]|1[0-2])(0[1-9]|[12]\\d|3[01])",
    "([01]\\d|2[0-3])([0-5]\\d)?$"
  )
  fits <- \(x) all(grepl(regex, clean_labels(x), perl = TRUE))
  x <- x[!is.na(x)]
  fits(utils::head(x)) && fits(x)
}

# Writes forms without blanks or colons, as in the names of files, in full:
# "20260131", "20260131_0200" and "2026-01-31T02-00-00".
spell_out_times <- function(text) {
  regex <- paste0(
    "^(?<year>(?:19|20)\\d\\d)(?<dash>[-_]?)(?<month>\\d\\d)",
    "\\k<dash>(?<day>\\d\\d)",
    "(?:[T_ -]?(?<hour>\\d\\d)(?:[-_.h]?(?<minute>\\d\\d)",
    "(?:[-_.]?(?<second>\\d\\d))?)?(?<zone>Z?))?$"
  )
  parts <- capture(text, regex)
  # "2018-01-311" is a typing error, not a date and an hour.
  at <- !is.na(parts$year) & !grepl("^\\d{4}[-_]\\d\\d[-_]\\d{3}", text)
  may_be_epoch <- grepl("^(\\d{10}|\\d{12})$", text)
  if (!are_compact_times(text[may_be_epoch])) {
    at <- at & !may_be_epoch
  }
  parts <- parts[at, ]
  date <- paste(parts$year, parts$month, parts$day, sep = "-")
  minute <- sub("^$", "00", parts$minute)
  second <- sub("^$", "00", parts$second)
  clock <- sprintf(" %s:%s:%s", parts$hour, minute, second)
  text[at] <- paste0(date, ifelse(parts$hour == "", "", clock), parts$zone)
  text
}

# Whether a text that parse_times() reads is a day, with no time of day.
is_day <- function(text) {
  spelt <- spell_out_times(squish(text))
  capture(spelt, clock_regex)$hour == "" && !grepl(epoch_regex, spelt)
}

# In seconds or milliseconds, from 1973 to 2128.
is_epoch <- function(x) {
  (x >= 1e8 & x < 5e9) | (x >= 1e11 & x < 5e12)
}

text_seconds <- function(text, place, options) {
  spelt <- spell_out_times(text)
  parts <- capture(gsub("\\h+", " ", spelt, perl = TRUE), clock_regex)
  day <- parse_days(paste0(parts$date, parts$year), text, place, options)

  hour <- clock_number(parts$hour)
  minute <- clock_number(parts$minute)
  second <- clock_number(parts$second)
  half <- match(lower_ascii(parts$half), c("am", "pm"))
  valid <- hour <= ifelse(is.na(half), 23, 12) & minute < 60 & second < 61
  hour <- ifelse(is.na(half), hour, hour %% 12 + 12 * (half - 1))
  clock <- (hour * 60 + minute) * 60 + second
  wall <- replace(day * 86400 + clock, !is_true(valid), NA)
  seconds <- apply_zones(wall, parts$zone, text, place, options$tz)

  epoch <- which(grepl(epoch_regex, spelt))
  epoch <- epoch[is_epoch(as.double(spelt[epoch]))]
  seconds[epoch] <- epoch_seconds(as.double(spelt[epoch]))
  bad <- is.na(seconds) & !is_blank(text)
  hint <- "Write it as 2018-01-31 or 2018-01-31 14:30:00."
  refuse_cells(text, bad, place, "is not a date or time.", hint)
  seconds
}

# Days since 1970.
parse_days <- function(date, text, place, options) {
  weekday <- "^(?i)(mon|tue|wed|thu|fr[iI]|sat|sun)[a-z]*,? "
  date <- sub(weekday, "", date, perl = TRUE)
  date <- sub("(?<=\\d)(st|nd|rd|th)\\b", "", date, perl = TRUE)
  regex <- "^(?<a>\\w+)(?<mark>[-/., ]+)(?<b>\\w+)[-/., ]+(?<c>\\d+)$"
  three <- capture(date, regex)
  # strptime() would read a month's name in the user's language.
  months <- lower_ascii(c(month.abb, month.name))
  month <- \(word) c(1:12, 1:12)[match(lower_ascii(word), months)]
  number <- function(part) {
    digits <- replace(part, !grepl("^\\d{1,4}$", part), NA)
    first_known(as.double(digits), month(part))
  }
  a <- number(three$a)
  b <- number(three$b)
  c <- number(three$c)
  order <- first_known(
    note_if(grepl("^\\d{4}$", three$a), "ymd"),
    note_if(!nchar(three$c) %in% c(2, 4), "none"),
    note_if(!is.na(month(three$a)), "mdy"),
    note_if(!is.na(month(three$b)), "dmy"),
    options$date_order %||% NA_character_,
    note_if(three$mark == "." & nchar(three$c) == 4, "dmy")
  )
  open <- is.na(order) & !is.na(a + b + c)
  # A day above 12 settles the order for the whole column.
  month_first <- any(b[open] > 12)
  is_settled <- any(a[open] > 12) != month_first
  # 18-01-31 may start with its year.
  may_be_year <- nchar(three$c) == 2 & three$mark == "-"
  unclear <- open & (may_be_year | (!is_settled & a != b))
  problem <- "does not show which part is the day."
  hint <- "Give {setting('date_order', 'dmy')}, {setting('date_order', 'mdy')}
           or {setting('date_order', 'ymd')}."
  refuse_cells(text, unclear, place, problem, hint, "ambiguous")
  order[open] <- if (month_first) "mdy" else "dmy"
  formats <- c(ymd = "%Y %m %d", dmy = "%d %m %Y", mdy = "%m %d %Y")
  format <- unname(formats[order])
  short_year <- is_true(ifelse(order == "ymd", a, c) < 100)
  format[short_year] <- chartr("Y", "y", format[short_year])
  # The word after each date keeps strptime() from reading a day of 311 as 31.
  read <- \(date, format) as.Date(paste(date, "end"), paste(format, "end"))
  days <- for_distinct(read, date = paste(a, b, c), format = format)
  replace(as.double(days), is.na(format), NA)
}

# `wall` is what the clock on the wall showed, as if in UTC.
apply_zones <- function(wall, zone, text, place, tz) {
  seconds <- wall
  for (name in unique(zone[!is.na(wall)])) {
    at <- zone %in% name & !is.na(wall)
    parts <- capture(name, "(?<sign>[-+])(?<hours>\\d\\d?):?(?<min>\\d\\d)?$")
    hours <- as.double(parts$hours) + clock_number(parts$min) / 60
    offset <- ifelse(parts$sign == "-", -hours, hours)
    offset <- first_known(offset, zone_offsets[chartr("a-z", "A-Z", name)])
    if (!is.na(offset)) {
      seconds[at] <- wall[at] - 3600 * offset
      next
    }
    named <- grepl("/", name, fixed = TRUE) && name %in% OlsonNames()
    own <- if (named) name else tz
    seconds[at] <- local_seconds(wall[at], own, if (!named) name else "")
    problem <- "is not a time in the zone {.val {own}}."
    hint <- "Name its zone, as in {setting('tz', 'UTC')} or
             {setting('tz', 'America/Chicago')}."
    refuse_cells(text, at & is.na(seconds), place, problem, hint)
  }
  seconds
}

# `NA` for a time that the clocks skipped, unless the zone is only assumed. Of
# an hour that they repeated, the first is taken, unless `abbreviation` names
# the second.
local_seconds <- function(wall, tz, abbreviation = "") {
  if (tz == "UTC" && abbreviation == "") {
    return(wall)
  }
  attempt <- function(nearby) {
    offset <- clock_offset(nearby, tz)
    seconds <- wall - offset
    fits <- clock_offset(seconds, tz) == offset
    if (nzchar(abbreviation)) {
      fits <- fits & format(utc(seconds), "%Z", tz = tz) == abbreviation
    }
    replace(seconds, !fits, NA)
  }
  seconds <- first_known(attempt(wall - 86400), attempt(wall + 86400))
  skipped <- which(is.na(seconds) & !is.na(wall) & abbreviation == "")
  if (length(skipped) > 0 && isTRUE(attr(tz, "assumed"))) {
    wall <- wall[skipped]
    problem <- "The clocks of {tz} skipped the time {format(utc(wall[1]))}, so
                it is read as the next hour's."
    hint <- "If the times are in another zone, name it, as in
             {setting('tz', 'UTC')}."
    warn(c(problem, i = hint), "zone")
    seconds[skipped] <- wall - clock_offset(wall - 86400, tz)
  }
  seconds
}

# How many seconds the clocks of `tz` are ahead of UTC at each of the `seconds`
# since 1970. Clocks only ever change on a quarter of an hour.
clock_offset <- function(seconds, tz) {
  quarter <- 900
  on_distinct(floor(seconds / quarter) * quarter, function(seconds) {
    local <- as.POSIXlt(utc(seconds), tz)
    clock <- (local$hour * 60 + local$min) * 60 + local$sec
    as.double(as.Date(local)) * 86400 + clock - seconds
  })
}

argument_times <- function(x, tz, arg = caller_arg(x), call = caller_env()) {
  check_zone(tz, call)
  parse_times(unname(x), list(column = arg), list(tz = tz))
}

utc <- function(seconds) {
  .POSIXct(as.double(seconds), "UTC")
}

# Hours, minutes or seconds as a number. A part that was left out is 0.
clock_number <- function(part) {
  as.double(chartr(",", ".", sub("^$", "0", part)))
}
