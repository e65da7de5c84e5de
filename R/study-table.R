#' A table of the study
#'
#' @description
#' `study_table("I")` gives Table I of the Meltdown and Spectre study, with the
#' paper's rows and columns in the paper's order, followed by what perfshift
#' recomputes. It prints in the paper's layout at the console, in Jupyter and in
#' R Markdown.
#'
#' The table holds text, so that each number keeps its printed digits. To sort
#' it or compute with it, call `tidy()` first. `autoplot()` draws it.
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
#' deviations. The axis covers the points, so a wide interval runs off the edge.
#' Allow about 2 inches of height, and a quarter of an inch more for each
#' metric.
#'
#' # HTML, LaTeX and Word
#'
#' In Jupyter, and as the value of a chunk in R Markdown, the table has its
#' caption, grouped headings and notes. The document's `output` chooses the
#' format:
#'
#' ````
#' ---
#' output: word_document # or pdf_document, or html_document
#' ---
#'
#' ```{r}
#' perfshift::study_table("I")
#' ```
#' ````
#'
#' On paper the type shrinks until the table fits, so the per-metric tables read
#' best in landscape (`classoption: landscape` for LaTeX).
#'
#' Rows may be filtered first. Once you change the columns, it is an ordinary
#' tibble, for [knitr::kable()] or any table package.
#'
#' @param table String or number, Roman or Arabic. The workshop paper has Table
#'   I, the preprint I to V, and the supplement 1 to 6.
#' @param x,object A table from `study_table()`. Its rows may have been
#'   filtered.
#' @inheritParams study
#' @returns From `study_table()`, a tibble of class `perfshift_study_table`. All
#'   columns but `nodes` (integer) are character:
#'
#'   * `system` (only in the workshop's table), `app`, `nodes` and `metric` (not
#'     in a Table I);
#'   * `change_pct` and `different`, as printed;
#'   * `mean_before`, `sd_before` and `n_before`, the same with `_after`, and
#'     `unit` (not in a Table I, which is in seconds);
#'   * `change_recomputed`, `different_recomputed`, and `recomputed_by`, which
#'     names the test and says whether it had runs or summaries.
#'
#'   From `tidy()`, a plain tibble with the same columns, in which the counts
#'   are integer and the other numbers double. `change_recomputed` is then the
#'   middle of our range, and two more columns, `change_low` and `change_high`,
#'   are its ends. From `autoplot()`, a ggplot.
#' @family the study's pages
#' @export
#' @examples
#' study_table("I")
#'
#' # The three largest differences
#' dplyr::slice_max(tidy(study_table("I")), change_pct, n = 3)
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
  rows <- perfshift::published_tables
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
    recomputed_verdict(checks$different, rows)
  )
  tibble::new_tibble(
    columns[study_table_columns(source, table)],
    source = source,
    table = table,
    formula = checks$change_pct$method[1],
    class = "perfshift_study_table"
  )
}

#' @rdname study_table
#' @export
tidy.perfshift_study_table <- function(x, ...) {
  check_dots()
  rows <- plain_tibble(x)
  numbers <- intersect(c("change_pct", sample_columns), names(rows))
  counts <- intersect(c("n_before", "n_after"), numbers)
  rows[numbers] <- lapply(rows[numbers], as.double)
  rows[counts] <- lapply(rows[counts], as.integer)
  # This is one number, such as "3.3", or a range, such as "26.7 to 27.4".
  recomputed <- rows[["change_recomputed"]]
  if (!is.null(recomputed)) {
    rows$change_low <- as.double(sub(" to .*", "", recomputed))
    rows$change_high <- as.double(sub(".* to ", "", recomputed))
    rows$change_recomputed <- (rows$change_low + rows$change_high) / 2
  }
  rows
}

sample_columns <- paste0(
  c("mean", "sd", "n"),
  rep(c("_before", "_after"), each = 3)
)

study_table_columns <- function(source, table) {
  per_metric <- table != "I"
  c(
    if (source == "workshop") "system",
    "app",
    "nodes",
    if (per_metric) "metric",
    "change_pct",
    "different",
    sample_columns,
    if (per_metric) "unit",
    "change_recomputed",
    "different_recomputed",
    "recomputed_by"
  )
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
  tibble(
    different_recomputed = ifelse(
      p$high <= study_alpha,
      "Y",
      ifelse(p$low > study_alpha, "N", "open")
    ),
    recomputed_by = paste0(
      ifelse(ranked, "Wilcoxon, ", "Welch, "),
      ifelse(from_runs, "runs", "summaries")
    )
  )
}
