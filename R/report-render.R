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
  check_html_output(output_file, "For a PDF, print the report from a browser.")
  check_string(title)
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance)
  found <- analyse_runs(runs, by, baseline, rules)
  write_page(report_page(found, title), output_file)
  invisible(output_file)
}

report_page <- function(found, title) {
  phased <- !is.null(found$comparison)
  timed <- !is.null(found$shifts)
  sections <- Filter(
    Negate(is.null),
    c(
      if (phased) findings_sections(found),
      if (timed) history_sections(found),
      list(
        Series = if (!phased) html_summary(found),
        Cautions = html_cautions(found),
        Method = html_method(found)
      )
    )
  )
  html_page(
    title,
    section_titles(sections),
    html_overview(found),
    html_filter(),
    html_thinned(found$drawn),
    html_sections(sections),
    html_data(
      found$catalogue,
      c(
        if (phased) {
          c(
            list(
              changes = changes_data(
                found$comparison,
                found$catalogue,
                found$swept
              )
            ),
            curves_data(found$curves)
          )
        },
        if (timed) list(marks = marks_data(found), historyKey = history_key),
        list(zone = found$zone)
      ),
      found$drawn
    )
  )
}
