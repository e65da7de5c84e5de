#' A table of the study
#'
#' @description
#' `study_table("I")` gives Table I of the Meltdown and Spectre study, with the
#' paper's rows and columns in the paper's order, followed by what perfshift
#' recomputes. It prints in the paper's layout, as [comparison_table()] does for
#' your own results. The per-metric tables read best in landscape.
#'
#' Its columns hold numbers, so `filter(study_table("I"), change_pct > 10)`
#' works, and they print with the paper's digits.
#'
#' @details
#' # What is printed, and what is recomputed
#'
#' The paper's own difference and verdict stand in their usual place. Ours stand
#' in the last three columns.
#'
#' * Where the single runs were [recovered][study], the means, standard
#'   deviations and counts are computed from them, to the paper's digits. Our
#'   verdict comes from the paper's test.
#' * Elsewhere those numbers are copied as printed. Our difference is the range
#'   that the rounded means allow. Our verdict comes from Welch's test, even
#'   where the paper used Wilcoxon's, which needs the runs. It is `"open"` if
#'   the rounding allows either.
#'
#' The preprint's Tables II to V also number their rows, and write `TRUE` and
#' `FALSE` for `Y` and `N`. That is not copied.
#'
#' # The plot
#'
#' `autoplot()` draws each printed difference as a point, which is filled if the
#' paper marks it Y and open if it marks it N. The line through the point is our
#' 95% interval, by Welch's method from the printed means and standard
#' deviations. The axis covers the points, so a wide interval ends in an arrow
#' at the edge. Allow about 2 inches of height, and a quarter of an inch more
#' for each metric.
#'
#' @param table String or number, Roman or Arabic. [study] lists the tables.
#' @param object A table from `study_table()`. Its rows may have been
#'   filtered.
#' @inheritParams study
#' @returns From `study_table()`, a tibble of class `perfshift_study_table`:
#'
#'   * `system` (only in the workshop's table), `app`, `nodes` (integer) and
#'     `metric` (not in a Table I);
#'   * `change_pct` (double) and `different` (`"Y"` or `"N"`), as printed;
#'   * `mean_before`, `sd_before` (double) and `n_before` (integer), the same
#'     with `_after`, and `unit` (not in a Table I, which is in seconds);
#'   * `change_recomputed` (double), the middle of our range, then
#'     `different_recomputed`, and `recomputed_by`, which names the test and
#'     says whether it had runs or summaries;
#'   * `change_low` and `change_high` (double), the ends of our range.
#'
#'   From `tidy()`, the same as a plain tibble. From `autoplot()`, a ggplot.
#' @family pages of the study
#' @order 1
#' @export
#' @examples
#' study_table("I")
#'
#' # The three largest differences
#' dplyr::slice_max(study_table("I"), change_pct, n = 3)
#'
#' # ENZO's timers, from the supplement
#' enzo <- study_table(6, source = "supplement")
#' subset(enzo, nodes == 8)
#' autoplot(enzo)
study_table <- function(
  table,
  ...,
  source = c("workshop", "preprint", "supplement")
) {
  check_dots()
  as_argument_error(rlang::check_required(table))
  source <- check_choice(source, c("workshop", "preprint", "supplement"))
  table <- printed_number(table, source)
  rows <- printed_tables()
  rows <- rows[rows$source == source & rows$table == table, ]
  audit <- audit_tables(rows)
  checks <- split(audit, audit$quantity)
  low <- round_as_papers(checks$change_pct$low, "%.1f")
  high <- round_as_papers(checks$change_pct$high, "%.1f")

  columns <- tibble(
    system = rows$cluster,
    rows[c("app", "nodes", "metric")],
    change_pct = rows$diff_pct,
    different = rows$different,
    !!!lapply(checks[sample_columns], in_printed_digits),
    unit = rows$unit,
    change_recomputed = ifelse(low == high, low, paste(low, "to", high)),
    recomputed_verdict(checks$different, rows),
    change_low = low,
    change_high = high
  )
  if (source != "workshop") {
    columns$system <- NULL
  }
  if (table == "I") {
    columns[c("metric", "unit")] <- NULL
  }
  tibble::new_tibble(
    table_numbers(columns),
    printed = columns,
    source = source,
    table = table,
    formula = checks$change_pct$method[1],
    class = c("perfshift_study_table", "perfshift_table")
  )
}

# The table of text `printed`, with its numbers as numbers.
table_numbers <- function(printed) {
  counts <- c("n_before", "n_after")
  numbers <- c("change_pct", "change_low", "change_high", sample_columns)
  printed[numbers] <- lapply(printed[numbers], as.double)
  printed[counts] <- lapply(printed[counts], as.integer)
  printed$change_recomputed <- (printed$change_low + printed$change_high) / 2
  printed
}

# The number of `table` as `source` prints it.
printed_number <- function(table, source, call = caller_env()) {
  if (!rlang::is_string(table) && !is_number(table)) {
    abort_argument(table, "a single string or number", "table", call)
  }
  rows <- perfshift::published_tables
  numbers <- unique(rows$table[rows$source == source])
  arabic <- seq_along(numbers)
  spellings <- c(arabic, as.character(utils::as.roman(arabic)))
  found <- c(numbers, numbers)[match(toupper(table), spellings)]
  if (is.na(found)) {
    abort(
      c(
        "The {source_names[[source]]} has no Table {table}.",
        i = 'The workshop paper has Table I, {.code source = "preprint"} has
             I to V, and {.code source = "supplement"} has 1 to 6.'
      ),
      "argument",
      call = call
    )
  }
  found
}

source_names <- c(
  workshop = "workshop paper",
  preprint = "preprint",
  supplement = "supplement"
)

# The papers round halves away from zero, and `sprintf()` to even.
round_as_papers <- function(x, format) {
  sub("^-(0\\.0)$", "\\1", sprintf(format, x * (1 + 1e-12)))
}

# From the audit's rows: our number where there is one, else the printed one.
in_printed_digits <- function(check) {
  notation <- ifelse(grepl("E", check$printed), "E", "f")
  format <- paste0("%.", printed_decimals(check$printed), notation)
  ours <- round_as_papers(check$recomputed, format)
  ifelse(is.na(check$recomputed), check$printed, ours)
}

recomputed_verdict <- function(check, rows) {
  from_runs <- check$basis %in% "runs"
  welch <- welch_range(rows)
  p <- dplyr::if_else(from_runs, check[names(welch)], welch)
  ranked <- from_runs & check$method == "wilcoxon"
  verdict <- ifelse(p$low > study_alpha, "N", "open")
  test <- ifelse(ranked, "Wilcoxon", "Welch")
  tibble(
    different_recomputed = ifelse(p$high <= study_alpha, "Y", verdict),
    recomputed_by = paste0(test, ", ", ifelse(from_runs, "runs", "summaries"))
  )
}
