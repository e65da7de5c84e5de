# The part of a report for runs with neither two phases nor times.

html_summary <- function(found) {
  summary <- found$summary
  keys <- summary[names(found$index$key)]
  tagList(
    tags$p(
      class = "lead",
      "These runs have neither two phases nor times, so nothing is compared."
    ),
    html_table(list(
      Series = row_labels(keys, summary$phase),
      Mean = result_column(
        format_sample(summary$n, summary$mean, summary$sd),
        summary$mean
      ),
      Median = result_column(format_number(summary$median), summary$median),
      Unit = summary$unit
    )),
    html_boxes(found$boxes, keys, "first")
  )
}
