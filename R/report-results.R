# Results as parts of a report.

comparison_columns_html <- function(comparison) {
  x <- comparison
  text <- format_comparison(x)
  list(
    Series = row_labels(x),
    Verdict = html_column(x$verdict, class = x$verdict),
    Change = html_column(text$estimate, x$estimate),
    Interval = html_column(text$interval, x$conf.low),
    `Adjusted p` = html_column(text$p.adjusted, x$p.adjusted),
    Before = html_column(text$before, x$mean_before),
    After = html_column(text$after, x$mean_after),
    Unit = text$unit,
    `Change of means` = html_column(text$change_pct, x$change_pct),
    Test = text$method,
    Note = x$note
  )
}

html_comparison <- function(comparison) {
  html_table(comparison_columns_html(comparison))
}

# `...` are labels for the plot.
html_changes <- function(comparison, max_series = 40, ...) {
  shown <- utils::head(row_labels(worst_first(comparison)), max_series)
  wide <- plot_changes(comparison, max_series = max_series)
  narrow <- draw_changes(comparison, max_series, label_width = 26)
  height <- function(width) {
    lines <- max(lengths(strwrap(shown, width, simplify = FALSE)))
    1.7 + length(shown) * (0.09 + 0.13 * lines)
  }
  labels <- ggplot2::labs(...)
  html_figure(wide + labels, height(48), narrow + labels, height(26))
}

html_trend <- function(trend) {
  html_table(list(
    Series = row_labels(trend),
    `Growth per doubling` = html_column(
      format_percent(trend$estimate),
      trend$estimate
    ),
    Interval = html_column(
      format_interval(trend$conf.low, trend$conf.high),
      trend$conf.low
    ),
    p = html_column(format_p(trend$p.value), trend$p.value),
    `Node counts` = trend$n_points,
    Note = trend$note
  ))
}

html_terms <- function(fit) {
  terms <- tidy(fit)
  by_term <- split(terms, factor(terms$term, unique(terms$term)))
  fits <- by_term[[1]]
  html_table(c(
    list(Series = row_labels(fits)),
    lapply(by_term, function(term) {
      html_column(format_term(term$estimate, term$std.error), term$estimate)
    }),
    list(Unit = fits$unit, Note = fits$note)
  ))
}

# The runs of the first `n` series in `result`.
runs_of <- function(runs, result, key, n) {
  wanted <- utils::head(vctrs::vec_unique(plain_tibble(result)[key]), n)
  runs <- plain_tibble(runs)
  if (length(key) == 0) runs else runs[vctrs::vec_in(runs[key], wanted), ]
}

count_series <- function(x, key) {
  max(rank_rows(plain_tibble(x)[key]))
}

html_shown <- function(shown, total, which) {
  if (shown < total) {
    tags$p(class = "small", left_out_caption(shown, total, which))
  }
}

html_boxes <- function(runs, ranked, key, which, n = 18) {
  own <- runs_of(runs, ranked, key, n)
  if (!any(is.finite(index_runs(own, key)$value))) {
    return(NULL)
  }
  shown <- count_series(own, key)
  tagList(
    tags$h2("The runs"),
    html_shown(shown, count_series(runs, key), which),
    html_panels(
      function(ncol) plot_runs(own, by = key, ncol = ncol),
      shown,
      0.9 + 0.3 * max(1, length(unique(own[["phase"]])))
    )
  )
}

html_description <- function(runs, key) {
  summary <- summarise_runs(runs, by = key)
  tagList(
    tags$p(
      class = "lead",
      "These runs have neither two phases nor times, so nothing is compared."
    ),
    html_table(list(
      Series = row_labels(summary),
      Mean = html_column(
        format_sample(summary$n, summary$mean, summary$sd),
        summary$mean
      ),
      Median = html_column(format_number(summary$median), summary$median),
      Unit = summary$unit
    )),
    html_boxes(runs, summary, key, "first")
  )
}
