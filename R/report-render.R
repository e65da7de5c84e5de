#' Write a report
#'
#' Writes what perfshift can tell from your runs as one HTML file, which you can
#' open in a browser, mail or print. It needs neither pandoc nor the network.
#'
#' ```r
#' runs <- read_runs(c(before = "old/", after = "new/"))
#' render_report(runs, "report.html", title = "Kernel update")
#' ```
#'
#' In the shell, that is
#' `perfshift report before=old/ after=new/ --output report.html`.
#'
#' # What the report shows
#'
#' The first screen gives the answer in the console's words, the results to
#' doubt, and how many runs were used, failed or were set aside. Its question
#' depends on what you give it. If several apply, the first of them leads.
#'
#' | You give | The report answers | As in |
#' |---|---|---|
#' | `targets` | Which targets were missed? | [compare_targets()] |
#' | Two or more phases | What did the change cost? | [compare_runs()] |
#' | Times, and no phases | What is worse now, and since when? | [current_status()] |
#' | Several node counts | How well does it scale? | [summarise_scaling()] |
#' | Five or more hosts | Which hosts are slow? | [find_slow_nodes()] |
#'
#' A report without phases also lists past [shifts][find_shifts] and
#' [alarms][watch_runs]. A report with phases lists a shift only if it came in
#' the middle of a phase, and says whether the change
#' [grows with the node count][scaling_trend]. Every report ends with
#' [cautions][check_runs], the runs that were left out, and the method.
#'
#' A `tolerance` that you give holds for the hosts, statuses and alarms too.
#' Without one, those have 5%. A report without phases leads with the
#' [whole machine][summarise_machine], and draws its history.
#'
#' # Using the report
#'
#' * To see one series with its runs and history, click its row, or press Enter
#'   on it. A button there copies a link to that series.
#' * To find a series, type any words of its name, such as `wrf halo 4`. The
#'   filter applies to every table and chart below it.
#' * To sort a table, click a heading. A click on "Change" brings the worst to
#'   the top, whether they are times or rates.
#' * The page's address holds the filter and the order, so you can send it on.
#' * Each table has buttons that save it as CSV, or copy it for a spreadsheet.
#'   Both give the rows that pass the filter, as the table shows them. Numbers
#'   lose their percent sign, and each end of an interval has a column. For
#'   unrounded numbers, use the result in R or `--format csv`.
#' * For a PDF, print the page from the browser. If a series is open, only that
#'   series is printed.
#'
#' The page follows the reader's light or dark theme. Without JavaScript it has
#' no charts or filter, but the first screen and the tables can still be read.
#'
#' # Limits
#'
#' The file holds the runs to seven digits. Above 250,000 runs, or 2,000 in one
#' series, the charts draw only some of them, and the report says so. The
#' results always rest on all the runs.
#'
#' If the report cannot be written, an existing file is left as it was.
#'
#' @inheritParams compare_runs
#' @inheritParams current_status
#' @inheritParams summarise_scaling
#' @param runs A data frame of [runs].
#' @param output_file String. The file to write, in a folder that exists. Its
#'   extension, if it has one, must be `.html` or `.htm`.
#' @param title String. The report's title.
#' @param tz String. The time zone of the dates shown, and of those in `events`
#'   and `reference`.
#' @param targets A data frame of the values that the runs should reach, as for
#'   [compare_targets()], or `NULL`.
#' @returns `output_file`, invisibly.
#' @export
#' @examples
#' runs <- subset(study_runs(), app == "NAMD")
#' report <- render_report(
#'   runs,
#'   tempfile(fileext = ".html"),
#'   title = "Kernel update"
#' )
#' if (interactive()) {
#'   browseURL(report)
#' }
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
  tz = "UTC",
  reference = NULL,
  targets = NULL,
  scaling = c("strong", "weak"),
  efficiency = 70
) {
  check_dots()
  check_runs_table(runs)
  by <- select_columns({{ by }}, runs)
  block <- select_columns({{ block }}, runs)
  as_argument_error(rlang::check_required(output_file))
  check_html_output(output_file, pdf_hint)
  check_string(title)
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance) |>
    allow_for(dependence, block, noise)
  check_zone(tz)
  check_efficiency(efficiency)
  tolerance_now <- if (missing(tolerance)) {
    default_tolerance(runs)
  } else {
    tolerance
  }
  asked <- list(
    by = by,
    baseline = baseline,
    tolerance_now = tolerance_now,
    events = check_events(events, tz),
    tz = tz,
    reference = check_reference(reference, tz),
    targets = if (!is.null(targets)) as_targets(targets),
    scaling = check_choice(scaling, c("strong", "weak")),
    efficiency = efficiency
  )
  results <- analyse_runs(runs, rules, asked)
  sections <- report_sections(results)
  page <- html_page(
    title,
    section_titles(sections),
    html_overview(results),
    html_filter(),
    html_thinned(results$drawn),
    html_sections(sections),
    html_data(results$catalogue, chart_data(results), results$drawn)
  )
  write_page(page, output_file)
  invisible(output_file)
}

pdf_hint <- "For a PDF, print the report from a browser."

report_sections <- function(results) {
  phased <- !is.null(results$comparison)
  sections <- c(
    list(Targets = if (!is.null(results$targets)) html_targets(results)),
    if (phased) {
      comparison_sections(results)
    } else if (!is.null(results$status)) {
      history_sections(results)
    },
    list(
      Scaling = html_scaling(results),
      History = if (phased) html_inner_shifts(results),
      Hosts = if (!is.null(results$hosts)) html_hosts(results),
      Series = if (!is.null(results$summary)) html_summary(results),
      Cautions = html_cautions(results),
      `Left out` = html_left_out(results$index),
      Method = html_method(results)
    )
  )
  Filter(Negate(is.null), sections)
}

# The tables from which the script draws its charts.
chart_data <- function(results) {
  c(
    if (!is.null(results$comparison)) {
      swept <- !is.na(results$curves$size$curve)
      changes <- changes_data(results$comparison, results$catalogue, swept)
      c(list(changes = changes), curves_data(results$curves))
    },
    if (!is.null(results$speedup)) speedups_data(results),
    if (!is.null(results$status)) {
      list(marks = marks_data(results), historyKey = history_key)
    },
    list(zone = results$zone)
  )
}
