# The part of a report that follows runs over time.

html_history <- function(found, lead, n = 8) {
  shifts <- found$shifts
  size <- abs(log(abs(shifts$estimate / 100 + 1)))
  ranked <- shifts[order(shifts$verdict == "better", -size), ]
  chart <- found$chart[!is.na(found$chart$status), ]
  series <- vctrs::vec_unique(key_of(chart))
  shown <- describe_result(ranked)
  # Series are named as among all that were charted, not only those that shifted.
  shown$labels <- series_labels(series)[vctrs::vec_match(
    key_of(ranked),
    series
  )]
  tagList(
    if (lead) html_history_lead(ranked, shown, nrow(found$index$key)),
    tags$h2("History"),
    if (nrow(ranked) > 0) {
      html_table(all_columns(shown))
    } else {
      tags$p(paste0(shown$title, "."))
    },
    if (nrow(chart) > 0) {
      html_charts(chart, shifts, vctrs::vec_rbind(key_of(ranked), series), n)
    }
  )
}

html_history_lead <- function(ranked, shown, total) {
  worse <- ranked$verdict == "worse"
  labels <- shown$labels
  text <- lapply(shown$columns, `[[`, "text")
  top <- which(worse)[1]
  counts <- glance(ranked)
  tagList(
    tags$p(
      class = "lead",
      sprintf(
        "%s of %s series shifted for the worse at some time.",
        if (any(worse)) format_count(length(unique(labels[worse]))) else "None",
        format_count(total)
      ),
      if (is_true(!is.na(ranked$estimate[top]))) {
        sprintf(
          "The largest is a %s of %s in %s, from %s.",
          text$Shape[top],
          text$Change[top],
          labels[top],
          text$When[top]
        )
      }
    ),
    html_tiles(stats::setNames(
      format_count(c(counts$n_worse, counts$n_better, total - counts$n_series)),
      c(
        "shifts for the worse",
        "shifts for the better",
        "series with no shift found"
      )
    ))
  )
}

# `first` has the series in the order of their claim to be drawn.
html_charts <- function(chart, shifts, first, n) {
  own <- rows_of_first(chart, first, n)
  shown <- count_series(own)
  mapped <- rows_of_first(chart, first, 40)
  tagList(
    html_shown(shown, count_series(chart), "top"),
    html_figure(
      plot_history(own, shifts = shifts, max_series = n),
      1.2 + 1.7 * shown
    ),
    html_shown(count_series(mapped), count_series(chart), "top"),
    html_figure(plot_status(mapped), 1.4 + 0.3 * count_series(mapped))
  )
}
