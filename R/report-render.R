#' Write a report
#'
#' Writes one HTML file that needs neither pandoc nor the network. If it fails,
#' an existing file is left as it was.
#'
#' # What it shows
#'
#' The first screen says what was measured, what the change
#' [cost each application][summarise_changes] and since when. It counts what was
#' tested, only observed, failed or not read, and says which figures to doubt.
#' The sections follow what the runs allow:
#'
#' | The runs have | Sections |
#' |---|---|
#' | Two or more phases | Every [comparison][compare_runs], worst first |
#' | Message sizes or node counts | Their curves, and [scaling_trend()] |
#' | Times | [Shifts][find_shifts] and [alarms][watch_runs] |
#' | Five or more hosts | [Those that stand out][find_slow_nodes] |
#' | Anything | [Cautions][check_runs], what was left out, and the method |
#'
#' # Using it
#'
#' * Click a row, or press Enter on it, to open its series: its figures, runs,
#'   history and cautions. The page's address is then a link to that series.
#' * One filter serves all tables and charts below it, and is kept in the
#'   address too. Its search looks only at names, for each of the phrases that
#'   commas separate, as in `io, 1 node`.
#' * A table's buttons save or copy the rows that pass the filter. The CSV file
#'   has every column of the result, unrounded.
#' * For a PDF, print the page from a browser. An open series prints alone.
#' * Without JavaScript, the first screen and the tables still read.
#'
#' The runs are embedded to seven digits. Above 250,000 runs, or 2,000 in one
#' series, they are thinned, and the report says so. That changes only which
#' dots are drawn.
#'
#' @inheritParams compare_runs
#' @inheritParams watch_runs
#' @param runs A data frame of [runs].
#' @param output_file String. The file to write, in a folder that exists. Its
#'   extension, if it has one, must be `.html` or `.htm`.
#' @param title String. The report's title.
#' @param tz String. The time zone of the dates shown, and of those in `events`.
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
  tolerance = 1,
  block = NULL,
  dependence = c("auto", "serial", "none"),
  noise = NULL,
  events = NULL,
  tz = "UTC"
) {
  check_dots()
  check_runs_table(runs)
  as_argument_error(rlang::check_required(output_file))
  check_html_output(output_file, pdf_hint)
  check_string(title)
  rules <- comparison_rules(
    test,
    difference,
    adjust,
    alpha,
    tolerance,
    block = block,
    dependence = dependence,
    noise = noise
  )
  check_zone(tz)
  events <- check_events(events, tz)
  found <- analyse_runs(runs, by, baseline, rules, events, tz)
  page <- report_page(found, title)
  write_page(page, output_file)
  invisible(output_file)
}

pdf_hint <- "For a PDF, print the report from a browser."

report_page <- function(found, title) {
  phased <- !is.null(found$comparison)
  timed <- !is.null(found$shifts)
  sections <- Filter(
    Negate(is.null),
    c(
      if (phased) findings_sections(found),
      if (timed) history_sections(found),
      list(
        Hosts = if (!is.null(found$hosts)) html_hosts(found),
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
