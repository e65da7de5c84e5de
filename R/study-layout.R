# How a table of the study is set out, whatever the format it is written in.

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
  mean_before = "Mean",
  sd_before = "SD",
  n_before = "Runs",
  mean_after = "Mean",
  sd_after = "SD",
  n_after = "Runs",
  unit = "Units",
  change_recomputed = "Diff., %",
  different_recomputed = "Means differ?",
  recomputed_by = "By"
)

is_laid_out <- function(x) {
  !is.null(attr(x, "source")) &&
    nrow(x) > 0 &&
    identical(
      names(x),
      study_table_columns(attr(x, "source"), attr(x, "table"))
    )
}

table_caption <- function(x) {
  source <- attr(x, "source")
  table <- attr(x, "table")
  sprintf(
    "%s. %s, before and after the patches.",
    table_name(source, table),
    table_subjects[[source]][[table]]
  )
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

# The text of the columns that are shown. What `row_groups()` says is left out.
table_cells <- function(x) {
  cells <- lapply(plain_tibble(x), as.character)
  cells$system <- NULL
  if (attr(x, "source") == "supplement") {
    cells$app <- NULL
    cells[sample_columns] <- lapply(cells[sample_columns], with_commas)
  }
  if (!is.null(cells$unit)) {
    # The spaces let a long unit wrap.
    cells$unit <- gsub(" ?/ ?", " / ", cells$unit)
  }
  cells
}

# The heading that stands above each row, such as "System: test cluster". It is
# `NA` for a row that continues a group.
row_groups <- function(x) {
  group <- switch(
    attr(x, "source"),
    workshop = paste("System:", x$system, "cluster"),
    supplement = paste("Application:", x$app),
    preprint = rep(NA_character_, nrow(x))
  )
  replace(group, is_true(group == dplyr::lag(group)), NA)
}

# The heading that each column shares with its neighbours.
column_spanners <- function(columns) {
  dplyr::case_when(
    endsWith(columns, "_before") ~ "Before the patches",
    endsWith(columns, "_after") ~ "After the patches",
    grepl("recomputed", columns) ~ "Recomputed",
    columns %in% c("change_pct", "different") ~ "As printed",
    .default = ""
  )
}

column_alignment <- function(columns) {
  dplyr::case_when(
    columns %in% c("app", "metric", "unit", "recomputed_by") ~ "left",
    startsWith(columns, "different") ~ "center",
    .default = "right"
  )
}

# A list of:
# * `caption` and `notes`;
# * `head` and `body`, lists of rows. A row has its cells' `text`, the columns
#   that each will `span`, its `align`ment, and whether the row is `strong`;
# * `ems`, each column's width on paper, as a multiple of the type's size.
table_layout <- function(x) {
  cells <- table_cells(x)
  group <- row_groups(x)
  columns <- names(cells)
  headings <- unname(column_headings[columns])
  spanners <- rle(column_spanners(columns))
  align <- column_alignment(columns)
  body <- lapply(seq_len(nrow(x)), function(i) {
    c(
      if (!is.na(group[i])) list(layout_row(group[i], "left", length(columns))),
      list(layout_row(vapply(cells, `[`, "", i), align, strong = FALSE))
    )
  })
  list(
    caption = table_caption(x),
    notes = table_notes(x),
    head = list(
      layout_row(spanners$values, "center", spanners$lengths),
      layout_row(headings, align)
    ),
    body = do.call(c, body),
    ems = column_ems(cells, headings)
  )
}

layout_row <- function(text, align, span = 1L, strong = TRUE) {
  list(
    text = unname(text),
    align = rep_len(align, length(text)),
    span = rep_len(span, length(text)),
    strong = strong
  )
}

with_commas <- function(numbers) {
  gsub("(?<=\\d)(?=(\\d{3})+\\.)", ",", numbers, perl = TRUE)
}

# On paper each column gets room for its longest word, so none has to break.
# A character of a sans-serif number, such as 8.55E+03, takes under 0.58 em.
column_ems <- function(cells, headings) {
  longest_word <- function(text) max(nchar(unlist(strsplit(text, " "))))
  characters <- pmax(
    vapply(cells, longest_word, 0),
    vapply(headings, longest_word, 0) + 0.5 # Bold type is wider.
  )
  # These would otherwise take a line for each word.
  roomy <- if (is.null(cells$metric)) {
    c(change_recomputed = 12, recomputed_by = 15)
  } else {
    c(metric = 16)
  }
  characters[names(roomy)] <- pmax(characters[names(roomy)], roomy)
  unname(0.58 * characters + 2 * cell_margin_ems)
}

cell_margin_ems <- 0.25
