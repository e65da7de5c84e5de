# Finds the rows that sum up other rows, and so are no runs. A label such as
# "Total" or "max" never settles that: a CPU frequency may be called "max". The
# row's value must really be that statistic of other rows.

# The words for each statistic.
statistic_words <- c(
  sum = "(?:grand |sub-?)?totals?|sum|summe|gesamt|overall",
  mean = "mean|average|avg|mittelwert|moyenne|overall",
  geometric = "(?:geo\\.? ?|geometric )mean",
  median = "median",
  min = "min(?:imum)?",
  max = "max(?:imum)?",
  sd = "std?\\.? ?dev\\.?|sd|std|standard deviation",
  cv = "cv"
)

# The values that a row with those words may show, given the runs `x`.
statistic_values <- function(statistic, x) {
  switch(
    statistic,
    sum = sum(x),
    mean = mean(x),
    geometric = exp(mean(log(abs(x)))),
    median = stats::median(x),
    min = min(x),
    max = max(x),
    # Spreadsheets offer the deviation of a sample and that of a population.
    sd = sd(x) * c(1, sqrt(1 - 1 / length(x))),
    cv = sd(x) / mean(x) * c(1, 100)
  )
}

# Whether each label is like "Total", "**Mean:**", "Total (s)", "Mean of 4",
# "solver total", or Google Benchmark's "BM_find_mean".
is_total <- function(text, words = statistic_words) {
  template <- "^[*_ ]*(?:(?:%1$s)(?:%2$s)?|.+[ _](?:%1$s))[*_.: ]*$"
  remark <- " ?[(:].*| (?:of|before|after)\\b.*"
  regex <- sprintf(template, paste(words, collapse = "|"), remark)
  grepl(regex, lower_ascii(text), perl = TRUE)
}

# Returns the positions of the rows of totals, and says which they are. `values`
# has the columns that a total is looked for in.
total_rows <- function(data, values, roles, place) {
  is_text <- vapply(data, \(x) is.character(x) || is.factor(x), NA)
  label_columns <- setdiff(which(is_text), roles$value)
  last <- length(place$at)
  lacks_last_label <- function(x) {
    last > 2 && is.na(clean_labels(x[last])) && !anyNA(clean_labels(x[-last]))
  }
  ends_in_gap <- any(vapply(data[label_columns], lacks_last_label, NA))
  # A last row without a label may hold the sum or the mean of all the others.
  totals <- if (ends_in_gap) {
    numbers <- lapply(values, rough_numbers)
    varying <- Filter(\(x) vctrs::vec_unique_count(x) > 1, numbers)
    last[sums_up(varying, last, list(seq_len(last - 1)), c("sum", "mean"))]
  }
  for (i in setdiff(label_columns, roles$metric)) {
    suspects <- suspect_rows(data[[i]], names(roles)[match(i, roles)])
    if (length(suspects$rows) == 0) {
      next
    }
    others <- data[setdiff(label_columns, i)]
    found <- checked_totals(data[[i]], suspects$rows, others, values)
    totals <- c(totals, found)
    kept <- setdiff(suspects$rows, totals)
    is_odd <- suspects$out_of_place || (ends_in_gap && last %in% suspects$rows)
    if (is_odd && length(kept) > 0) {
      problem <- "Kept {where_text(place$word, place$at[kept])} among the runs.
                  The label {.val {clean_labels(data[[i]][kept[1]])}} looks like
                  a total, but its value is not worked out from the other rows."
      warn(c(problem, i = "If it is no run, remove it."), "totals")
    }
  }
  totals <- sort(unique(totals))
  if (length(totals) > 0) {
    notice <- "Left out totals or averages on
               {where_text(place$word, place$at[totals])}."
    inform(notice, "skipped")
  }
  totals
}

# The `rows` of a column whose labels make them worth checking. They are
# `out_of_place` if such a label stands alone among "run 1" and "run 2", or
# among phases. `role` is the column's role, or `NA`.
suspect_rows <- function(x, role) {
  if (!any(is_total(clean_labels(unique(x))))) {
    return(NULL)
  }
  labels <- on_distinct(x, clean_labels)
  total <- on_distinct(labels, is_total)
  if (all(total)) {
    return(NULL)
  }
  rows <- which(total)
  id <- vctrs::vec_group_id(labels)
  count <- tabulate(id)[id]
  numbered <- !role %in% series_columns && all(grepl("\\d", labels[!total]))
  is_odd <- numbered || role %in% c("phase", "nodes")
  is_rare <- max(count[total]) < min(count[!total])
  at_end <- all(total[rows[1]:length(x)]) && all(count[total] <= 2)
  # Where "io", "compute" and "total" each have ten rows, all three are series.
  if (is_odd || is_rare || at_end) {
    list(rows = rows, out_of_place = is_odd && (is_rare || at_end))
  }
}

# If none of this many rows is a total, the rest are not checked.
totals_sampled <- 20

# Those of `rows` whose value is what their label in `x` says. `others` has the
# table's other labels, and `values` its columns of values.
checked_totals <- function(x, rows, others, values) {
  labels <- on_distinct(x, clean_labels)
  others <- lapply(others, on_distinct, clean_labels)
  values <- lapply(values, rough_numbers)
  runs <- setdiff(seq_along(labels), rows)
  is_true_total <- function(row) {
    named <- Filter(\(words) is_total(labels[row], words), statistic_words)
    groups <- summed_groups(row, runs, rows, labels, others)
    sums_up(values, row, groups, names(named))
  }
  if (!any(vapply(utils::head(rows, totals_sampled), is_true_total, NA))) {
    return(integer())
  }
  found <- vapply(rows, is_true_total, NA)
  # A deviation or a median right beside a true mean is no run either, however
  # it was worked out. Unlike "max", these words never name a setting.
  block <- cumsum(c(TRUE, diff(rows) > 1))
  companions <- statistic_words[c("median", "sd", "cv")]
  is_companion <- is_total(labels[rows], companions)
  rows[found | (is_companion & block %in% block[found])]
}

# The sets of `runs` that a total on `row` may stand for: the block just above
# it, all above it, all in the table, and those with its other labels.
summed_groups <- function(row, runs, totals, labels, others) {
  above <- runs[runs < row]
  previous_total <- max(0, totals[totals < max(0, above)])
  alike <- runs
  for (other in Filter(\(other) !is.na(other[row]), others)) {
    alike <- alike[other[alike] %in% other[row]]
  }
  # "BM_find_mean" and "solver total" name the runs that they stand for.
  named <- alike[labels[alike] %in% sub("[ _][^ _]+$", "", labels[row])]
  # "read_max" may equal the largest of unrelated runs by chance.
  if (grepl("[a-z0-9][ _](min|max|median)", lower_ascii(labels[row]))) {
    return(list(named))
  }
  block <- above[above > previous_total]
  list(block, above, runs, alike, alike[alike < row], named)
}

# Whether, in any column of `values`, `row` has one of the `statistics` of one
# of the `groups` of rows.
sums_up <- function(values, row, groups, statistics) {
  fits <- function(column, group, statistic) {
    runs <- column[group]
    runs <- runs[is.finite(runs)]
    length(runs) > 1 &&
      is_shown_as(statistic_values(statistic, runs), column[row], runs)
  }
  for (column in values) {
    for (group in groups) {
      if (any(vapply(statistics, fits, NA, column = column, group = group))) {
        return(TRUE)
      }
    }
  }
  FALSE
}

# Whether `shown` is one of `exact`, to the digits that it has. It may have been
# worked out before the `runs` were rounded, which may move it by up to a part
# in a thousand.
is_shown_as <- function(exact, shown, runs) {
  rounding <- function(x) {
    0.51 * 10^-max(nchar(sub("^[^.]*\\.?", "", sprintf("%.10g", x))))
  }
  drift <- length(runs) * rounding(utils::head(runs, 50))
  slack <- rounding(shown) + min(drift, 1e-3 * abs(shown))
  isTRUE(any(abs(exact - shown) <= slack))
}

# Numbers that are good enough to check a sum by. Their faults are reported when
# the column is read in earnest.
rough_numbers <- function(x) {
  if (!is.character(x) && !is.factor(x)) {
    return(as.double(x))
  }
  text <- on_distinct(x, clean_labels)
  text <- split_units(text)$number %||% text
  text[!looks_numeric(text)] <- NA
  tryCatch(
    parse_numbers(text, list(column = ""), list(), durations = TRUE),
    perfshift_error = \(error) rep(NA_real_, length(x))
  )
}
