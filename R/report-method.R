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
        Series = row_labels(checks)[checks$flagged],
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
  tests <- c(
    auto = "Wilcoxon's rank-sum test, or Welch's t-test where runs are too few
      or too coarse for ranks",
    wilcoxon = "Wilcoxon's rank-sum test",
    welch = "Welch's t-test"
  )
  comparing <- c(
    sprintf("Each series is compared by %s.", tests[[rules$test]]),
    "The change is the Hodges-Lehmann ratio for Wilcoxon's test, and the ratio
     of the means for Welch's.",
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
