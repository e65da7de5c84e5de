# A report's first screen: the answer, what else was found, and in which runs.

html_overview <- function(results) {
  comparison <- results$comparison
  answers <- report_answers(results)
  findings <- c(
    unlist(answers[-1]),
    if (!is.null(comparison)) {
      # A series that ran in the baseline, and then never succeeded again.
      is_gone <- comparison$n_before > 0 & comparison$n_after == 0
      baseline <- quoted(comparison$baseline_phase[1])
      verb <- paste(c("has", "have"), "no usable run after", baseline)
      c(
        sum_up(comparison, is_gone, verb),
        if (!is.null(results$status)) history_findings(results)
      )
    } else if (!is.null(results$status)) {
      status_findings(results)
    }
  )
  table <- if (!is.null(results$targets)) {
    html_open_targets(results$targets)
  } else if (!is.null(comparison)) {
    html_app_costs(comparison)
  } else if (!is.null(results$status)) {
    html_attention(results)
  }
  doubt <- if (!is.null(comparison)) {
    top <- which.min(urgency_rank(comparison))
    change_doubts(comparison)[top[comparison$verdict[top] == "worse"]]
  }
  is_history <- is.null(comparison) && !is.null(table)
  findings <- if (length(findings) > 0) {
    tags$ul(class = "findings", lapply(unname(findings), tags$li))
  }
  tagList(
    tags$p(
      class = "lead",
      sentences(answers[[1]], failures_sentence(results$index))
    ),
    if (!all(is.na(doubt))) {
      tags$p(
        class = "doubt",
        tags$strong("The worst result is in doubt."),
        doubt
      )
    },
    # What is worse now comes before what is over.
    if (!is_history) findings,
    tags$div(
      class = if (!is.null(table)) "overview",
      table,
      html_account_tiles(results$index)
    ),
    if (is_history) findings,
    if (!is.null(comparison)) html_advice(comparison),
    tags$p(class = "scope small", scope_sentence(results))
  )
}

# The answers to the questions that the runs allow. The first leads the report.
report_answers <- function(results) {
  answers <- c(
    if (!is.null(results$targets)) title_sentence(results$targets),
    if (!is.null(results$comparison)) {
      sentences(comparison_lead(results$comparison))
    } else if (!is.null(results$status)) {
      title_sentence(results$status)
    },
    if (!is.null(results$speedup) && is.null(results$comparison)) {
      scaling_answers(results$speedup)
    },
    if (!is.null(results$hosts)) title_sentence(results$hosts)
  )
  answers %||%
    "These runs have neither two phases nor times, so nothing is compared."
}

scope_sentence <- function(results) {
  index <- results$index
  key <- index$key
  time <- run_times(index$runs)
  span <- function(ends) paste(unique(ends), collapse = " to ")
  named <- function(column, noun) {
    values <- unique(as.character(key[[column]]))
    values <- values[!is.na(values)]
    if (length(values) > 3) count_of(length(values), noun) else toString(values)
  }
  systems <- named("system", "system")
  nodes <- key[["nodes"]]
  parts <- c(
    named("app", "application"),
    named("metric", "metric"),
    if (nzchar(systems)) paste("on", systems),
    if (is.numeric(nodes) && !all(is.na(nodes))) {
      ends <- range(nodes, na.rm = TRUE)
      paste(span(label_text(ends)), if (all(ends == 1)) "node" else "nodes")
    },
    if (!all(is.na(time))) {
      days <- format(range(time, na.rm = TRUE), "%Y-%m-%d", tz = results$zone)
      paste("run", span(days))
    },
    sprintf("baseline %s", quoted(results$comparison$baseline_phase[1]))
  )
  parts <- parts[nzchar(parts)]
  paste0(
    "The report was given ",
    count_of(count_given(index), "run"),
    " in ",
    count_of(nrow(key), "series", "series"),
    if (length(parts) > 0) paste0(" (", paste(parts, collapse = "; "), ")"),
    ". A series is one thing that was measured, such as one application's time
     on two nodes."
  )
}

html_advice <- function(comparison) {
  advice <- if (all(comparison$more_failed)) {
    "Find out why the runs failed, and repeat them."
  } else {
    comparison_advice(comparison)
  }
  if (all(is_untested(comparison))) {
    if (length(advice) == 0) {
      advice <- "Run each series in both phases, as five or more separate jobs."
    }
    tags$p(class = "doubt", tags$strong("What to run."), sentences(advice))
  } else if (length(advice) > 0) {
    tags$p(class = "small", sentences(advice))
  }
}
