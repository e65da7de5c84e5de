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
