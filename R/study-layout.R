# What a table of the study shows, whatever the format it is written in.

# What each table is about, in the order of its source.
table_subjects <- list(
  workshop = c(I = "Wall time on both clusters"),
  preprint = c(
    I = "Wall time on the test cluster",
    II = "Metrics of NAMD, NWChem and HPCC on the test cluster",
    III = "Metrics of IMB on the test cluster",
    IV = "Metrics of IOR on the test cluster",
    V = "Metrics of MDTest on the test cluster"
  ),
  supplement = c(
    `1` = "Metrics of NAMD, NWChem and HPCC on the test cluster",
    `2` = "Metrics of IMB on the test cluster",
    `3` = "Metrics of IOR on the test cluster",
    `4` = "Metrics of MDTest on the test cluster",
    `5` = "Metrics of NAMD, NWChem and GAMESS on the production cluster",
    `6` = "Metrics of ENZO on the production cluster"
  )
)

table_name <- function(source, table) {
  paste("Table", table, "of the", source_names[[source]])
}

column_headings <- c(
  app = "Application",
  nodes = "Nodes",
  metric = "Metric",
  change_pct = "Diff., %",
  different = "Means differ?",
  unit = "Units",
  change_recomputed = "Diff., %",
  different_recomputed = "Means differ?",
  recomputed_by = "By"
)

is_laid_out <- function(x) {
  !is.null(attr(x, "source")) &&
    nrow(x) > 0 &&
    identical(names(x), names(attr(x, "printed")))
}

table_caption <- function(x) {
  source <- attr(x, "source")
  table <- attr(x, "table")
  subject <- table_subjects[[source]][[table]]
  name <- table_name(source, table)
  sprintf("%s. %s, before and after the patches.", name, subject)
}

table_notes <- function(x) {
  source <- attr(x, "source")
  table <- attr(x, "table")
  divisor <- c(
    baseline = "the mean before the patches",
    symmetric = "the average of the two"
  )
  c(
    if (table == "I") "Means and standard deviations (SD) are in seconds.",
    sprintf(
      "Diff. is the change of the mean, as a percentage of %s.",
      divisor[[attr(x, "formula")]]
    ),
    sprintf(
      "A printed Y means that %s test found a difference, at 5%%.",
      if (source == "preprint") "Welch's" else "Wilcoxon's"
    ),
    if (any(endsWith(x$recomputed_by, "runs"))) {
      "For the test cluster's wall times, we recomputed the means, SDs and
      counts from the runs read off Figure 2."
    },
    if (any(endsWith(x$recomputed_by, "summaries"))) {
      "Where the runs are unpublished, the means, SDs and counts are copied as
      printed. Our verdict is then by Welch's test, and our difference is the
      range that the rounding allows."
    },
    if (any(x$different_recomputed == "open")) {
      "Our verdict is \"open\" if the rounding allows both Y and N."
    },
    if (source == "supplement" && table %in% 3:4) {
      "The supplement heads the first block \"IOR on local file system\", but
      its wall times are those of the parallel file system."
    },
    if (source == "supplement" && table %in% 5:6) {
      "The supplement's caption says \"test cluster\", but its wall times are
      those of the production cluster."
    }
  ) |>
    paste(collapse = " ") |>
    squish()
}

#' @export
paper_parts.perfshift_study_table <- function(x) {
  if (!is_laid_out(x)) {
    return(NULL)
  }
  source <- attr(x, "source")
  cells <- printed_cells(x)
  cells[c("system", "change_low", "change_high")] <- NULL
  if (source == "supplement") {
    cells$app <- NULL
    with_commas <- \(x) gsub("(?<=\\d)(?=(\\d{3})+\\.)", ",", x, perl = TRUE)
    cells[sample_columns] <- lapply(cells[sample_columns], with_commas)
  }
  per_metric <- !is.null(cells$metric)
  if (per_metric) {
    # The spaces let a long unit wrap.
    cells$unit <- gsub(" ?/ ?", " / ", cells$unit)
  }
  names <- names(cells)
  heading <- unname(c(column_headings, sample_headings)[names])
  spanner <- dplyr::case_when(
    endsWith(names, "_before") ~ "Before the patches",
    endsWith(names, "_after") ~ "After the patches",
    grepl("recomputed", names) ~ "Recomputed",
    names %in% c("change_pct", "different") ~ "As printed",
    .default = ""
  )
  naming <- intersect(c("app", "nodes"), names)
  # These would otherwise take a line for each word.
  room <- if (per_metric) {
    c(metric = 16)
  } else {
    c(change_recomputed = 12, recomputed_by = 15)
  }
  new_paper(
    cells,
    tibble(
      heading = heading,
      spanner = spanner,
      align = dplyr::case_when(
        names %in% c("app", "metric", "unit", "recomputed_by") ~ "left",
        startsWith(names, "different") ~ "center",
        .default = "right"
      ),
      room = unname(room[names]) %|% 0,
      short = sub("Diff., %", "Diff.%", sub("Means differ.", "Y/N", heading)),
      # "Recomputed" is wider than the one column that may be left under it.
      short_spanner = sub("Recomputed", "Ours", spanner)
    ),
    caption = table_caption(x),
    notes = table_notes(x),
    groups = switch(
      source,
      workshop = paste("System:", x$system, "cluster"),
      supplement = paste("Application:", x$app)
    ),
    naming = if (per_metric) c(naming, "metric", "unit"),
    labels = paste0(
      full_labels(plain_tibble(x)[naming]),
      if (per_metric) sprintf(": %s (%s)", cells$metric, cells$unit)
    ),
    # The paper's own columns are always shown.
    may_hide = c("recomputed_by", "change_recomputed", "different_recomputed")
  )
}

# Each column as text. A number has its printed digits, unless the user has
# changed it.
printed_cells <- function(x) {
  printed <- attr(x, "printed")
  key <- intersect(c("system", "app", "nodes", "metric"), names(x))
  rows <- plain_tibble(x)
  printed <- printed[vctrs::vec_match(rows[key], printed[key]), ]
  cell <- function(value, original, text) {
    own <- if (is.double(value)) format_number(value) else value
    is_unchanged <- is_true(value == original)
    as.character(ifelse(is_unchanged, text, blank_missing(own, value)))
  }
  Map(cell, rows, table_numbers(printed), printed)
}
