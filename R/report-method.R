# The parts that close a report.

html_cautions <- function(checks, said, skipped) {
  flagged <- checks[checks$flagged, ]
  tagList(
    tags$h2(id = "cautions", "Cautions"),
    if (length(said) > 0) tags$ul(lapply(said, tags$li)),
    if (nrow(flagged) == 0) {
      tags$p("No check of the runs raised a flag.")
    } else {
      html_table(list(
        Series = row_labels(key_of(checks), checks$phase)[checks$flagged],
        Runs = flagged$n,
        Caution = flagged$note
      ))
    },
    if (nrow(skipped) > 0) {
      html_table(list(`Not read` = skipped$source, Reason = skipped$reason))
    }
  )
}

html_method <- function(rules, phased, timed) {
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
    "The overall cost is the geometric mean of the ratios of means. Runs are
     taken as independent, and no test can tell the change you made from another
     made at the same time."
  )
  monitoring <- sprintf(
    "Shifts are lasting changes of level, found from the ranks of the values
     with an allowance for autocorrelation. A steady series shows a false shift
     with a chance of at most %g%%. Control bands are the mean of the first 20
     runs, plus and minus three standard deviations.",
    100 * rules$alpha
  )
  tagList(
    tags$h2("Method"),
    if (phased) tags$p(paste(comparing, collapse = " ")),
    if (timed) tags$p(monitoring),
    tags$p(
      "Each phase is checked for too few runs, outliers, drift, autocorrelation
       and coarse values."
    )
  )
}
