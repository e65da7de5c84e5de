#' Write a report
#'
#' Writes one self-contained HTML file that starts with what got worse, by how
#' much and how surely. It needs neither pandoc nor the network. If it fails, an
#' existing file is left as it was.
#'
#' With two or more phases, the report has a ranked plot of the changes, a
#' sortable table, box plots, and scaling where there are several node counts.
#' Runs with times get their history and [shifts][find_shifts]. Cautions and the
#' method follow. Tables list every series, and plots show the worst.
#'
#' @inheritParams compare_runs
#' @param runs A data frame of [runs].
#' @param output_file String. The file to write, in a folder that exists.
#' @param title String. The report's title.
#' @returns `output_file`, invisibly.
#' @export
#' @examples
#' runs <- subset(study_runs(), app == "NAMD")
#' render_report(runs, tempfile(fileext = ".html"), title = "Kernel update")
render_report <- function(
  runs,
  output_file,
  ...,
  title = "Performance report",
  baseline = "before",
  by = NULL,
  test = c("auto", "wilcoxon", "welch"),
  difference = c("baseline", "symmetric"),
  adjust = "BH",
  alpha = 0.05,
  tolerance = 1
) {
  check_dots()
  check_runs_table(runs)
  as_argument_error(rlang::check_required(output_file))
  check_output(output_file)
  check_string(title)
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance)
  key <- series_key(runs, by)

  # Several parts raise the same conditions. Each is said once, here and in the
  # report.
  said <- character()
  once <- function(condition) {
    text <- paste(c(condition$message, condition$body), collapse = " ")
    text <- gsub("\\s+", " ", cli::ansi_strip(text))
    if (text %in% said) rlang::cnd_muffle(condition) else said <<- c(said, text)
  }
  withCallingHandlers(perfshift_message = once, perfshift_warning = once, {
    checks <- check_runs(runs, by = key)
    phased <- length(unique(stats::na.omit(runs[["phase"]]))) > 1
    timed <- !all(is.na(runs[["time"]]))
    findings <- tagList(
      if (phased) {
        comparison <- rlang::inject(
          compare_runs(runs, baseline = baseline, by = key, !!!rules)
        )
        html_findings(runs, comparison, checks, baseline, rules)
      },
      if (timed) html_history(runs, key, alpha, lead = !phased),
      if (!phased && !timed) html_description(runs, key)
    )
  })
  page <- html_page(
    title,
    findings,
    html_cautions(checks, said, skipped_files(runs)),
    html_method(rules, phased, timed)
  )
  write_page(page, output_file)
  invisible(output_file)
}

check_output <- function(path, arg = caller_arg(path), call = caller_env()) {
  check_string(path, arg, call)
  problem <- if (dir.exists(path) || !nzchar(path)) {
    "It is a folder."
  } else if (!dir.exists(dirname(path))) {
    "Its folder does not exist."
  }
  if (!is.null(problem)) {
    abort(c("Cannot write {.file {path}}.", x = problem), "file", call = call)
  }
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
