# The sections of a report that list the hosts, or just the series.

html_hosts <- function(results) {
  hosts <- results$hosts
  shown <- hosts_to_show(hosts)
  tagList(
    tags$p(title_sentence(hosts)),
    if (nrow(shown) > 0) html_series_table(shown, "Hosts", results$catalogue)
  )
}

html_summary <- function(results) {
  summary <- results$summary
  key <- "Each dot is a run, and the box holds the middle half of them."
  columns <- list(
    Runs = summary$n,
    Median = number_column(summary$median),
    Mean = number_column(summary$mean),
    `Standard deviation` = number_column(summary$sd),
    Unit = summary$unit
  )
  tagList(
    html_chart("runs", "Series", key),
    html_table_hint(),
    html_series_table(summary, "Series", results$catalogue, columns)
  )
}
