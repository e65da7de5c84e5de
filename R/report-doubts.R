# The doubts that stand beside a comparison's numbers, and the cautions below.

# For each row of a comparison, its doubts, or else why it cannot pass.
change_doubts <- function(x) {
  is_held <- x$gate_status == 3 & !is_untested(x) & is.na(x$doubt)
  x$doubt %|% note_if(is_held, "This series cannot pass: %s.", x$gate_reason)
}

# The checks that raised a flag which the rest of the report does not explain.
# To the checks, a clean step looks like drift, and its runs like outliers.
open_checks <- function(results) {
  checks <- results$checks
  stepped <- if (is.null(results$comparison)) {
    results$status[!is.na(results$status$index_start), ]
  } else {
    results$inner_shifts[results$inner_shifts$shape == "step", ]
  }
  explained <- if (!is.null(stepped)) find_series(results$catalogue, stepped)
  flagged <- Reduce(`|`, plain_tibble(checks)[names(flag_meanings)])
  is_explained <- find_series(results$catalogue, checks) %in% explained
  checks[flagged & checks$n > 1 & !is_explained, ]
}

# What each flag of `check_runs()` means for a result, the gravest first.
flag_meanings <- c(
  drift = "The result depends on when the runs were made.",
  outliers = "A few runs lie far from the rest. Open the series, and find out
    what happened to them.",
  coarse = "Rounding can hide or inflate a change. Print more digits, or run for
    longer.",
  autocorrelated = "The runs hold less evidence than their number suggests.
    Spread them over more days."
)

html_cautions <- function(results) {
  checks <- open_checks(results)
  flags <- plain_tibble(checks)[names(flag_meanings)]
  meaning <- squish(unname(flag_meanings))[max.col(flags, "first")]
  few <- results$checks[results$checks$too_few, ]
  few <- vctrs::vec_unique_count(find_series(results$catalogue, few))
  remarks <- c(
    results$said,
    if (few > 0) {
      paste0(
        count_of(few, "series has", "series have"),
        " under five runs",
        if (!is.null(results$comparison)) " in a phase",
        ". So few runs hardly show how much they vary."
      )
    }
  )
  tagList(
    if (length(remarks) > 0) {
      tags$ul(lapply(remarks, tags$li))
    },
    if (nrow(checks) > 0) {
      catalogue <- results$catalogue
      columns <- list(
        Runs = checks$n,
        Caution = prose_column(checks$note),
        `What it means` = note_column(meaning)
      )
      labels <- series_row_labels(catalogue, checks, results$checks$phase)
      html_series_table(checks, "Cautions", catalogue, columns, labels = labels)
    } else if (length(remarks) == 0) {
      tags$p("The checks of the runs found nothing to add.")
    }
  )
}
