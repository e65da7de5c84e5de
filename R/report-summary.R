# The sections that list the series where there are no phases, and the hosts.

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

html_hosts <- function(found) {
  hosts <- found$hosts
  shown <- hosts[
    is_true(hosts$flagged | (!hosts$flagged & !is.na(hosts$note))),
  ]
  shown <- shown[order(!shown$flagged, -abs(shown$estimate)), ]
  tagList(
    tags$p(paste0(nodes_title(hosts), ".")),
    if (nrow(shown) > 0) {
      html_series_table(
        shown,
        "Hosts",
        found$catalogue,
        verdict = blank_missing(shown$verdict, shown$verdict)
      )
    }
  )
}
