#' A comparison as a table for a paper
#'
#' @description
#' `comparison_table()` sets out any comparison as the study's
#' [Table I][study_table] is set out: the change with its interval, the verdict,
#' and each phase's mean, standard deviation and count of runs. It prints in
#' that layout at the console and in Jupyter, and as the value of a chunk in R
#' Markdown, whose `output` may be HTML, LaTeX or Word.
#'
#' @details
#' The change is the one that the comparison prints: its test's own estimate. So
#' it can differ from the change of the two means, and the notes under the table
#' say what it is. They also give the comparison's own notes, and the series
#' columns that have one value in every row.
#'
#' You may filter or sort the rows. Once you add or remove a column, it is an
#' ordinary tibble, for [knitr::kable()] or any table package. On paper the type
#' shrinks until the table fits, so a wide one reads best in landscape
#' (`classoption: landscape` for LaTeX).
#'
#' @inheritParams scaling_trend
#' @param caption String, or `NULL` for one that names the phases.
#' @param group Character, or `NULL`. Series columns, such as `"system"`, whose
#'   values head groups of rows.
#' @param x A table from `comparison_table()` or [study_table()].
#' @returns A tibble of class `perfshift_comparison_table`, with the series
#'   columns and these [columns of the comparison][compare_runs]: `phase`,
#'   `estimate`, `conf.low`, `conf.high`, `verdict`, `mean_before`, `sd_before`,
#'   `n_before`, the same three with `_after`, `unit`, `change_pct`, `cost_pct`,
#'   `baseline_phase`, `method`, `note`, `conf_level`, `tolerance_pct` and
#'   `change_formula`. The estimate, its interval and the verdict are as
#'   printed, so a verdict may be `"untested"`.
#'
#'   `tidy()` returns it as a plain tibble.
#' @export
#' @examples
#' study_summaries() |>
#'   compare_summaries() |>
#'   comparison_table(caption = "What the patches cost.", group = "system")
comparison_table <- function(comparison, ..., caption = NULL, group = NULL) {
  check_dots()
  group <- select_columns({{ group }}, comparison)
  x <- as_result(comparison, "comparison")
  key <- result_key(x)
  if (!is.null(caption)) {
    check_string(caption)
  }
  if (!is.null(group) && !(is.character(group) && all(group %in% key))) {
    abort(
      c(
        "{.arg group} must name columns that identify a series.",
        i = "Those are {.field {key}}."
      ),
      "argument"
    )
  }
  rows <- plain_tibble(shown_rows(x))[c(key, comparison_table_columns)]
  tibble::new_tibble(
    rows[order(group_ids(rows[group], .size = nrow(rows))), ],
    key = key,
    group = group,
    caption = caption,
    class = c("perfshift_comparison_table", "perfshift_table")
  )
}

# The change, the two samples, and how they were compared.
comparison_table_columns <- c(
  c("phase", "estimate", "conf.low", "conf.high", "verdict"),
  paste0(c("mean", "sd", "n"), rep(c("_before", "_after"), each = 3)),
  c("unit", "change_pct", "cost_pct", "baseline_phase", "method", "note"),
  c("conf_level", "tolerance_pct", "change_formula")
)

#' @export
paper_parts.perfshift_comparison_table <- function(x) {
  key <- attr(x, "key")
  if (nrow(x) == 0 || !identical(names(x), c(key, comparison_table_columns))) {
    return(NULL)
  }
  rows <- plain_tibble(x)
  group <- attr(x, "group")
  # A label that is the same in every row needs no column.
  labels <- c(setdiff(key, group), "baseline_phase", "phase", "unit")
  naming <- labels[vapply(rows[labels], vctrs::vec_unique_count, 0L) > 1]
  shared <- setdiff(labels, c(naming, "baseline_phase", "phase"))
  baseline <- only_phase(rows$baseline_phase, "Baseline")
  later <- only_phase(rows$phase, "Later phase")

  notes <- unique(stats::na.omit(rows$note))
  cells <- c(
    lapply(rows[setdiff(naming, "unit")], label_cells),
    change_cells(rows, match(rows$note, notes)),
    lapply(rows[intersect(naming, "unit")], label_cells)
  )
  names <- names(cells)
  spanner <- rep("", length(names))
  spanner[names %in% c("estimate", "conf.low")] <- "Change, %"
  spanner[names %in% sample_columns] <- rep(c(baseline, later), each = 3)
  is_number <- vapply(rows[names], is.numeric, NA)
  caption <- attr(x, "caption") %||% sprintf("%s against %s.", later, baseline)
  notes <- c(
    stats::na.omit(phrase("%s.", titled_values(rows[1, shared]))),
    comparison_table_notes(x),
    sprintf("[%d] %s", seq_along(notes), printable(notes))
  )
  new_paper(
    cells,
    tibble(
      heading = column_title(names),
      spanner = spanner,
      align = ifelse(is_number, "right", "left"),
      # Long names wrap, but not at every word.
      room = pmin(vapply(cells, \(text) max(nchar(text)), 0), 18),
      short = .data$heading,
      short_spanner = spanner
    ),
    caption = printable(caption),
    notes = paste(notes, collapse = " "),
    groups = if (length(group) > 0) titled_values(rows[group]) %|% "Others",
    naming = naming,
    labels = printable(full_labels(rows[naming]))
  )
}

label_cells <- function(column) {
  printable(label_text(column) %|% "")
}

# The cells from the change to the last count of runs. `note` has the number of
# each row's note, or `NA`.
change_cells <- function(rows, note) {
  change <- format_percent(rows$estimate, "")
  is_bare <- is.na(rows$conf.low) & change != ""
  list(
    estimate = ifelse(is_bare, paste0("(", change, ")"), change),
    conf.low = sub("%$", "", format_interval(rows$conf.low, rows$conf.high)),
    verdict = paste0(rows$verdict, phrase(" [%s]", note) %|% ""),
    mean_before = format_number(rows$mean_before),
    sd_before = format_number(rows$sd_before, 3),
    n_before = label_cells(rows$n_before),
    mean_after = format_number(rows$mean_after),
    sd_after = format_number(rows$sd_after, 3),
    n_after = label_cells(rows$n_after)
  )
}

# The heading for one side's runs: the phase's name, if all rows share it.
only_phase <- function(phase, otherwise) {
  name <- if (length(unique(phase)) == 1) label_cells(phase[1]) else otherwise
  unname(c(before = "Before", after = "After")[name]) %|% name
}

column_title <- function(names) {
  titles <- c(app = "Application", baseline_phase = "Baseline")
  titles <- c(titles, conf.low = "Interval", sample_headings)
  capital <- sub("^(.)", "\\U\\1", printable(names), perl = TRUE)
  unname(titles[names]) %|% capital
}

# For each row, text such as "System: test, Nodes: 2", or `NA`.
titled_values <- function(rows) {
  titled <- \(x, title) note_if(!is.na(x), "%s: %s", title, label_cells(x))
  parts <- Map(titled, rows, column_title(names(rows)))
  full_labels(vctrs::new_data_frame(parts, nrow(rows)), NA)
}

# What the table's numbers and verdicts mean.
comparison_table_notes <- function(x) {
  methods <- unique(stats::na.omit(x$method))
  tolerance <- unique(x$tolerance_pct)
  limit <- if (length(tolerance) == 1) sprintf("%g%%", tolerance)
  c(
    "SD is the standard deviation of the runs.",
    if (length(methods) > 0) {
      tests <- test_field(methods, "title")
      changes <- paste0(test_field(methods, "estimate"), " (", tests, ")")
      sprintf(
        "The change is %s, with its %s interval.",
        paste(changes, collapse = " or "),
        paste0(100 * unique(x$conf_level), "%", collapse = " or ")
      )
    },
    if (anyNA(x$conf.low[!is.na(x$estimate)])) {
      "A change in brackets has no interval, and may be that of the means."
    },
    if (any(x$change_formula == "symmetric")) {
      "Changes are in percent of the mean of the two values."
    },
    sprintf(
      "Worse and better mean a significant change of over %s.",
      limit %||% "the tolerance"
    )
  )
}
