# The part of a report that follows runs over time.

html_shifts <- function(shifts, labels) {
  columns <- format_shifts(shifts)
  columns$Series <- labels
  columns$Change <- html_column(columns$Change, shifts$estimate)
  columns$Interval <- html_column(columns$Interval, shifts$conf.low)
  columns$Verdict <- html_column(shifts$verdict, class = shifts$verdict)
  html_table(columns)
}

html_history <- function(runs, key, alpha, lead, n = 8) {
  shifts <- find_shifts(runs, by = key, alpha = alpha)
  ranked <- shifts[
    order(
      shifts$verdict == "better",
      -abs(log(abs(shifts$estimate / 100 + 1)))
    ),
  ]
  chart <- control_chart(runs, by = key)
  chart <- chart[!is.na(chart$status), ]
  series <- vctrs::vec_unique(plain_tibble(chart)[key])
  labels <- series_labels(series)[vctrs::vec_match(
    plain_tibble(ranked)[key],
    series
  )]
  tagList(
    if (lead) html_history_lead(ranked, labels, count_series(runs, key)),
    tags$h2("History"),
    if (nrow(ranked) > 0) {
      html_shifts(ranked, labels)
    } else {
      tags$p(paste0(shift_title(shifts), "."))
    },
    if (nrow(chart) > 0) {
      first <- vctrs::vec_rbind(plain_tibble(ranked)[key], series)
      html_charts(chart, shifts, first, key, n)
    }
  )
}

html_history_lead <- function(ranked, labels, total) {
  worse <- ranked$verdict == "worse"
  text <- format_shifts(ranked)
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
html_charts <- function(chart, shifts, first, key, n) {
  own <- runs_of(chart, first, key, n)
  shown <- count_series(own, key)
  mapped <- runs_of(chart, first, key, 40)
  tagList(
    html_shown(shown, count_series(chart, key), "top"),
    html_figure(
      plot_history(own, shifts = shifts, max_series = n),
      1.2 + 1.7 * shown
    ),
    html_shown(count_series(mapped, key), count_series(chart, key), "top"),
    html_figure(plot_status(mapped), 1.4 + 0.3 * count_series(mapped, key))
  )
}
