# The result of summarise_scaling().

with_interval <- function(name) {
  paste0(name, c("", "_low", "_high"))
}

speedup_shape <- list(
  columns = c(
    "phase",
    "unit",
    "better",
    "along",
    "scaling",
    "n",
    "replicates",
    "failed",
    with_interval("typical"),
    "smallest",
    "ideal",
    with_interval("speedup"),
    "efficiency",
    "conf.low",
    "conf.high",
    "threshold",
    "efficient",
    with_interval("node_hours"),
    "node_hours_per",
    "rank",
    "rank_clear",
    "ranked_by",
    with_interval("growth"),
    "note"
  ),
  row = "phase",
  noun = "a summary of scaling",
  made_by = "summarise_scaling"
)

# The column of sizes. The user may have renamed it since.
size_column <- function(x) {
  key <- key_of(x)
  holds_sizes <- function(column) {
    is.numeric(column) &&
      all(abs(column / x$smallest / x$ideal - 1) < slack, na.rm = TRUE)
  }
  c(intersect(x$along, names(key)), names(Filter(holds_sizes, key)))[1]
}

# The key of each row's curve, without its phase.
curve_key <- function(x) {
  key <- key_of(x)
  join_node_counts(key[curve_columns(key, size_column(x))], key[["nodes"]])
}

# Numbers the curves, in the order in which they come.
curve_of <- function(x) {
  as.vector(vctrs::vec_group_id(tibble(curve_key(x), phase = x$phase)))
}

#' @rdname summarise_scaling
#' @export
glance.perfshift_speedup <- function(x, ...) {
  check_dots()
  glance_groups(x, "speedup", summarise_curves)
}

summarise_curves <- function(x) {
  curve <- curve_of(x)
  n <- max(curve, 0L)
  rows <- plain_tibble(x)[speedup_shape$columns]
  rows$size <- as.double(x[[size_column(x)]])
  best <- rows[group_first(curve, n, !is_true(x$efficient), -rows$size), ]
  best$judged <- tabulate(curve[!is.na(x$efficient)], n) > 0
  best$note <- rows$note[group_first(curve, n, is.na(rows$note))]
  best[!is_true(best$efficient), c("size", "efficiency")] <- NA
  beyond <- is_true(rows$size > best$size[curve])
  following <- group_first(curve, n, !beyond, rows$size)
  following <- rows[replace(following, !beyond[following], NA), ]
  dips <- tabulate(curve[x$efficient %in% FALSE & !beyond], n) > 0
  tibble(
    group_rows(curve_key(x), curve, n),
    phase = best$phase,
    smallest = best$smallest,
    largest = best$size,
    best[c("efficiency", "growth", "growth_low", "growth_high")],
    finding = join_notes(
      efficiency_finding(best, following, dips, tabulate(curve[x$n > 0], n)),
      growth_finding(best)
    )
  )
}

# `best` is each curve's largest efficient size, and `following` the next.
efficiency_finding <- function(best, following, dips, n_sizes) {
  at <- \(rows) size_text(rows$size, best$along)
  percent <- function(x) {
    is_close <- is_true(x$conf.low < x$threshold & x$conf.high >= x$threshold)
    remark <- ifelse(is_close, ", a close call", "")
    paste0(format_efficiency(x$efficiency), remark)
  }
  reach <- ifelse(
    best$size == best$smallest,
    sprintf("Efficient only on %s, the smallest size", at(best)),
    sprintf("Efficient up to %s (%s)", at(best), percent(best))
  )
  size <- at(following)
  then <- first_known(
    note_if(is.na(following$size), ", the largest size measured."),
    note_if(following$n == 0, "; no run succeeded on %s.", size),
    note_if(is.na(following$efficient), "; the runs on %s are in doubt.", size),
    sprintf("; not on %s (%s).", size, percent(following))
  )
  has_none <- is.na(best$size)
  dip <- note_if(dips, "A smaller size falls short.")
  first_known(
    note_if(n_sizes == 0, "No run gave a value."),
    note_if(n_sizes == 1 & !best$judged, "Only one size has a value."),
    note_if(has_none & best$judged, "None of these sizes is efficient."),
    note_if(has_none, "Cannot tell if it is efficient. %s", best$note %|% ""),
    join_notes(paste0(reach, then), dip)
  )
}

growth_finding <- function(best) {
  # "-98.8 to +8840.2%" has no upper end that anyone can use.
  is_wide <- best$growth_high >= 100
  ends <- ifelse(
    is_wide,
    paste("at least", format_percent(best$growth_low)),
    format_interval(best$growth_low, best$growth_high)
  )
  amount <- sprintf("%s per doubling (%s)", format_percent(best$growth), ends)
  known <- !is.na(best$growth)
  differs <- "It scales %s than the baseline: the loss %s by %s."
  unsure <- "Cannot tell if a loss grows with size: the runs %s."
  first_known(
    note_if(known & is.na(best$growth_low), unsure, "are too few or in doubt"),
    note_if(is_wide & best$growth_low <= 0, unsure, "vary too much"),
    note_if(best$growth_low > 0, differs, "worse", "grows", amount),
    note_if(best$growth_high < 0, differs, "better", "shrinks,", amount),
    note_if(known, "No loss is shown to grow with size: %s.", amount)
  )
}

format_efficiency <- function(x) {
  blank_missing(sprintf("%.0f%%", x), x)
}

#' @export
describe_result.perfshift_speedup <- function(x) {
  curves <- summarise_curves(x)
  curve <- curve_of(x)
  findings <- curves$finding[curve]
  findings[duplicated(curve) | nrow(curves) <= 1] <- NA
  number <- \(x, ...) result_column(format_number(x, 3), x, ...)
  interval <- sprintf("%.0f to %.0f%%", x$conf.low, x$conf.high)
  interval[!is_true(x$ideal != 1 & is.finite(x$conf.high))] <- ""
  rank <- paste0(x$rank, ifelse(is_true(x$rank_clear), "", "?"))
  typical <- trimws(paste(format_number(x$typical), x$unit %|% ""))
  typical <- blank_missing(typical, x$typical)
  percent <- format_efficiency(x$efficiency)
  new_description(
    speedup_title(x, curves),
    key_of(x),
    list(
      Typical = result_column(typical, x$typical, short = "typical"),
      Speedup = number(x$speedup, short = "speedup", drop_order = 2),
      Efficiency = result_column(percent, x$efficiency, short = "efficiency"),
      Interval = interval_column(x, interval),
      `Node-hours` = number(
        x$node_hours,
        from = "node_hours",
        short = "node-h",
        drop_order = 3
      ),
      Rank = result_column(blank_missing(rank, x$rank), x$rank, short = "rank"),
      Runs = result_column(x$n, x$n, report_only = TRUE),
      Finding = result_column(findings)
    ),
    x$note,
    x$phase,
    footnotes = speedup_footnotes(x)
  )
}

# With more curves than this, the console lists their sizes only on request.
most_curves_in_full <- 6

# Each curve's finding comes first, and then the sizes.
#' @export
describe_on_console.perfshift_speedup <- function(x, all) {
  description <- describe_result(x)
  curves <- summarise_curves(x)
  if (nrow(curves) <= 1) {
    return(description)
  }
  key <- curves[names(curve_key(x))]
  if (!all && nrow(curves) > most_curves_in_full) {
    reach <- curves$largest / curves$smallest
    worst <- order(!is_true(curves$growth_low > 0), reach)
    worst <- if (is_arranged(x)) sort(worst) else worst
    show_all <- in_terms("print(n = Inf)", "--all")
    return(new_description(
      c(description$title, paste(show_all, "lists and ranks each size.")),
      key[worst, ],
      list(),
      curves$finding[worst],
      curves$phase[worst],
      as_list = TRUE
    ))
  }
  labels <- if (vctrs::vec_unique_count(key) == 1) {
    curves$phase %|% "no phase"
  } else {
    row_labels(key, curves$phase)
  }
  findings <- paste0(labels, ": ", curves$finding)
  description$title <- c(description$title, findings)
  description
}

speedup_title <- function(x, curves) {
  if (nrow(curves) == 1) {
    return(sub("\\.$", "", curves$finding))
  }
  curve <- curve_of(x)
  last <- group_first(curve, nrow(curves), -x[[size_column(x)]])
  judged <- !is.na(x$efficient[last])
  if (!any(judged)) {
    return("Cannot tell if any curve is efficient at its largest size")
  }
  holding <- sum(is_true(x$efficient[last]))
  worse <- sum(is_true(curves$growth_low > 0))
  paste0(
    if (holding == 0) "None" else format_count(holding),
    " of ",
    format_count(sum(judged)),
    if (sum(judged) == 1) " curve" else " curves",
    if (holding > 1) " keep" else " keeps",
    sprintf(" %g%% efficiency at the largest size", x$threshold[1]),
    if (!all(judged)) sprintf(" (cannot tell for %d more)", sum(!judged)),
    if (worse > 0) sprintf("; in %d, the loss grows with size", worse)
  )
}

speedup_footnotes <- function(x) {
  per <- unique(stats::na.omit(x$node_hours_per))
  by <- unique(stats::na.omit(x$ranked_by))
  unsettled <- if (any(x$rank_clear %in% FALSE)) {
    " With a ?, the runs do not settle the order."
  }
  c(
    sprintf(
      "Efficiency is for %s scaling, from the smallest size; %g%% is enough.",
      x$scaling[1],
      x$threshold[1]
    ),
    if (length(per) > 0) {
      sprintf("Node-hours are per %s.", paste(per, collapse = " or "))
    },
    if (length(by) > 0) {
      paste0("Rank 1 is the fastest ", by[1], " at its size.", unsettled)
    }
  )
}
