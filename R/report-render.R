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
  found <- analyse_runs(runs, by, baseline, rules)
  phased <- !is.null(found$comparison)
  timed <- !is.null(found$shifts)
  page <- html_page(
    title,
    if (phased) html_findings(found, baseline, rules$alpha),
    if (timed) html_history(found, lead = !phased),
    if (!phased && !timed) html_summary(found),
    html_cautions(found$checks, found$said, found$skipped),
    html_method(rules, phased, timed)
  )
  write_page(page, output_file)
  invisible(output_file)
}
