# The parts that close a report.

html_cautions <- function(found) {
  checks <- found$checks
  skipped <- found$skipped
  # Of one run there is nothing to check, and the other tables give the count.
  flagged <- checks[checks$flagged & checks$n > 1, ]
  tagList(
    if (length(found$said) > 0) tags$ul(lapply(found$said, tags$li)),
    if (nrow(flagged) == 0) {
      tags$p("No check of repeated runs raised a flag.")
    } else {
      html_series_table(
        flagged,
        "Cautions",
        found$catalogue,
        list(
          Runs = flagged$n,
          Caution = prose_column(flagged$note),
          `What it means` = prose_column(explain_checks(flagged))
        ),
        labels = series_row_labels(found$catalogue, flagged, checks$phase)
      )
    },
    if (nrow(skipped) > 0) {
      tagList(
        tags$h3("Failed runs, and files that were not read"),
        html_table(
          list(
            File = skipped$source,
            Phase = skipped$phase,
            Cause = skipped$cause,
            Reason = prose_column(skipped$reason)
          ),
          "Left out",
          skipped[names(skipped) != "labels"]
        )
      )
    }
  )
}

html_method <- function(found) {
  rules <- found$rules
  used <- if (rules$test == "auto") names(test_methods()) else rules$test
  titles <- describe_methods(used, "title")
  comparing <- c(
    paste0(
      "Each series is compared by ",
      paste(titles, collapse = ", or else by "),
      if (length(used) > 1) {
        ", as the count of its runs and their rounding allow"
      },
      "."
    ),
    sprintf(
      "For %s, the change is %s.",
      titles,
      describe_methods(used, "estimate")
    ),
    sprintf(
      "A series is worse or better when p <= %g (adjustment: %s) and the change
       is beyond %g%%. It is equivalent when its whole %g%% interval lies within
       that tolerance, and otherwise inconclusive: more runs may settle it.",
      rules$alpha,
      rules$adjust,
      rules$tolerance,
      100 * (1 - rules$alpha)
    ),
    "No test can tell the change you made from another made at the same time."
  )
  monitoring <- sprintf(
    "Shifts are lasting changes of level, found from the ranks of the values
     with an allowance for autocorrelation. A steady series shows a false shift
     with a chance of at most %g%%.",
    100 * rules$alpha
  )
  tagList(
    if (!is.null(found$comparison)) tags$p(paste(comparing, collapse = " ")),
    if (!is.null(found$shifts)) tags$p(monitoring),
    tags$p(
      "Each phase is checked for too few runs, outliers, drift, autocorrelation
       and coarse values."
    )
  )
}
