# The section that lists every series where there are no phases to compare.

html_summary <- function(found) {
  summary <- found$summary
  tagList(
    html_chart(
      "runs",
      "Series",
      "Dots are runs, and a box holds the middle half."
    ),
    tags$p(class = "small", html_open_hint()),
    html_series_table(
      summary,
      "Series",
      found$catalogue,
      list(
        Mean = result_column(
          format_sample(summary$n, summary$mean, summary$sd),
          summary$mean
        ),
        Median = result_column(format_number(summary$median), summary$median),
        Unit = summary$unit
      )
    )
  )
}
