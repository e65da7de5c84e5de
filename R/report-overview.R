# A report's first screen: what was found, in what, and on how much evidence.

# More applications than this would push the rest off a laptop's screen.
most_apps_shown <- 8

html_overview <- function(found) {
  phased <- !is.null(found$comparison)
  timed <- !is.null(found$shifts)
  costs <- if (phased) {
    html_app_costs(found)
  } else if (timed) {
    html_app_shifts(found)
  }
  tagList(
    if (phased) {
      html_comparison_lead(found)
    } else if (timed) {
      html_lead(found, shifts_sentences(found))
    } else {
      html_lead(
        found,
        "These runs have neither two phases nor times, so nothing is compared."
      )
    },
    tags$p(class = "scope", scope_sentence(found)),
    tags$div(
      class = if (!is.null(costs)) "overview",
      costs,
      html_coverage(found)
    )
  )
}

sentences <- function(...) {
  paste(c(...), collapse = " ")
}

quoted <- function(text) {
  paste0("\u201c", text, "\u201d", recycle0 = TRUE)
}

# What was left out follows the finding at once, since it may undo it.
html_lead <- function(found, ...) {
  date <- if (!is.null(found$shifts)) date_sentence(found)
  tags$p(class = "lead", sentences(..., date, gaps_sentence(found)))
}

scope_sentence <- function(found) {
  index <- found$index
  key <- index$key
  time <- run_times(index$runs)
  span <- function(ends) paste(unique(ends), collapse = " to ")
  named <- function(column, noun) {
    values <- unique(as.character(key[[column]]))
    values <- values[!is.na(values)]
    if (length(values) > 3) count_of(length(values), noun) else toString(values)
  }
  nodes <- key[["nodes"]]
  parts <- c(
    named("app", "application"),
    named("metric", "metric"),
    sub("^(?=.)", "on ", named("system", "system"), perl = TRUE),
    if (is.numeric(nodes) && !all(is.na(nodes))) {
      ends <- range(nodes, na.rm = TRUE)
      paste(span(format_key(ends)), if (all(ends == 1)) "node" else "nodes")
    },
    if (!all(is.na(time))) span(day_of(range(time, na.rm = TRUE), found$zone))
  )
  parts <- parts[nzchar(parts)]
  paste0(
    "Measured: ",
    count_of(sum(found$drawn$series$n), "value"),
    " in ",
    count_of(nrow(key), "series", "series"),
    if (length(parts) > 0) paste0(" (", paste(parts, collapse = "; "), ")"),
    "."
  )
}

day_of <- function(time, zone) {
  format(time, "%Y-%m-%d", tz = zone)
}

# The runs that failed, and the names of the files that gave nothing.
left_out <- function(found) {
  skipped <- found$skipped
  failed <- skipped$cause %in% failure_causes
  unread <- !failed & skipped$cause != "unfinished"
  list(failed = skipped[failed, ], unread = unique(skipped$source[unread]))
}

gaps_sentence <- function(found) {
  gaps <- left_out(found)
  failed <- nrow(gaps$failed)
  unread <- length(gaps$unread)
  sources <- c(as.character(found$index$runs[["source"]]), found$skipped$source)
  phases <- vctrs::vec_count(gaps$failed$phase, "location")
  phases <- phases[!is.na(phases$key), ]
  where <- toString(paste(format_count(phases$count), "in", quoted(phases$key)))
  c(
    if (failed > 0) {
      paste0(
        count_of(failed, "run"),
        " failed",
        if (nrow(phases) > 0) paste0(" (", where, ")"),
        "."
      )
    },
    if (unread > 0) {
      sprintf(
        "%s of %s %s not read.",
        format_count(unread),
        count_of(vctrs::vec_unique_count(sources), "file"),
        if (unread == 1) "was" else "were"
      )
    }
  )
}

html_coverage <- function(found) {
  comparison <- found$comparison
  gaps <- left_out(found)
  counts <- if (!is.null(comparison)) {
    seen <- !is.na(comparison$change_pct)
    c(
      "comparisons tested" = sum(comparison$testable),
      "only observed" = sum(!comparison$testable & seen),
      "with nothing to compare" = sum(!comparison$testable & !seen)
    )
  } else if (!is.null(found$shifts)) {
    long <- found$drawn$series$n >= found$least_searched
    c(
      "series searched for shifts" = sum(long),
      "too short to search" = sum(!long)
    )
  } else {
    c("series, only observed" = nrow(found$index$key))
  }
  counts <- c(
    counts[counts > 0 | seq_along(counts) <= 2],
    "failed runs" = nrow(gaps$failed),
    "files not read" = length(gaps$unread)
  )
  html_tiles(
    stats::setNames(format_count(counts), names(counts)),
    alert = counts > 0 & seq_along(counts) > 1
  )
}

# The columns by which the first screen sums up. Systems are never mixed.
app_columns <- function(key) {
  app <- utils::head(intersect(c("app", "metric"), names(key)), 1)
  union(if (length(unique(key[["system"]])) > 1) "system", app)
}

# `columns` are for one row per application, the costliest first. `worse` counts
# each one's verdicts of that name, so that none is folded away in silence.
html_app_table <- function(columns, worse, ...) {
  total <- length(columns[[1]]$text)
  part <- function(rows) {
    html_table(lapply(columns, function(column) {
      column$text <- column$text[rows]
      column$class <- rep_len(column$class, total)[rows]
      column
    }))
  }
  first <- seq_len(min(total, most_apps_shown))
  tags$div(
    class = "costs",
    part(first),
    if (total > most_apps_shown) {
      tags$details(
        tags$summary(sprintf(
          "The other %s, with %s found worse",
          format_count(total - most_apps_shown),
          if (any(worse[-first] > 0)) {
            format_count(sum(worse[-first]))
          } else {
            "nothing"
          }
        )),
        part(-first)
      )
    },
    tags$p(class = "small", ...)
  )
}

app_names <- function(key) {
  heading <- if ("app" %in% names(key)) "Application" else "Series"
  stats::setNames(list(result_column(full_labels(key))), heading)
}

range_text <- function(low, high) {
  replace(format_interval(low, high), is_true(low == high), "")
}
