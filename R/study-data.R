#' The Meltdown and Spectre study's data
#'
#' @description
#' These functions give you real benchmark results to try perfshift on. The
#' Center for Computational Research at Buffalo ran the same programs many times
#' before and after the Meltdown and Spectre patches, on a test cluster and on a
#' production cluster. For example, `compare_runs(study_runs())` tells what got
#' slower on the test cluster.
#'
#' * `study_runs()` has every wall time of the test cluster. We **recovered**
#'   them from the vector drawing of the workshop paper's Figure 2.
#' * `study_summaries()` has the counts, means and standard deviations as
#'   **printed** in the tables.
#' * `study_boxes()` has the production cluster's quartiles and whiskers,
#'   **recovered** from Figure 3 to about 0.1 s (ENZO: 1 s). The paper does not
#'   define its whiskers, and they do not follow the usual rule.
#'
#' @details
#' The study was published twice. A **preprint** covers the test cluster, with
#' Welch's test. The later **workshop** paper and its **supplement** add the
#' production cluster, and use Wilcoxon's test.
#'
#' Three things are **unpublished**, so they are not here: the production
#' cluster's single runs, the single runs of any metric but wall time, and the
#' dates of the runs.
#'
#' The same numbers are also plain [data sets][study-data].
#'
#' @param version String. The runs behind the tables of the `"workshop"` paper
#'   or the `"preprint"`, or `"all"` that Figure 2 draws.
#' @param source String: `"workshop"`, `"preprint"` or `"supplement"`.
#' @param ... Must be empty.
#' @param table Character or numeric, or `NULL` for all. The workshop paper has
#'   table `"I"`, the preprint `"I"` to `"V"`, and the supplement `1` to `6`.
#' @param cluster String, `"test"` or `"production"`, or `NULL` for both.
#' @returns A tibble with the [series columns][runs] `system` (the cluster),
#'   `app`, `nodes` (integer) and `metric`, then `phase`, `unit` and `better`.
#'   Metrics and units keep their printed spellings, except that HPCC's matrix
#'   multiplication always has "(DGEMM)" in its name: the supplement leaves that
#'   out on one node. The tibble continues with:
#'
#'   * in `study_runs()`, `run` (integer, in drawing order through the whole
#'     series) and `value` (double);
#'   * in `study_summaries()`, `n` (integer), `mean` and `sd` (double). A series
#'     that two tables print comes once, from the one with more digits;
#'   * in `study_boxes()`, the doubles `whisker_low`, `q1`, `median`, `q3` and
#'     `whisker_high`.
#' @source Simakov, Innus, Jones, Katz, White, Rathsam, Gallo, DeLeon and
#'   Furlani (2018), *Studying Effects of Meltdown and Spectre Patches on the
#'   Performance of HPC Applications Using Application Kernel Module of XDMoD*,
#'   HPCSYSPROS 2018, \doi{10.5281/zenodo.3552963}; its supplement; and the
#'   preprint *Effect of Meltdown and Spectre Patches on the Performance of HPC
#'   Applications*, arXiv:1801.04329.
#' @seealso [study_table()], [study_figure()] and [audit_study()]
#' @name study
#' @examples
#' study_runs()
#' study_summaries("supplement", table = 5)
#' study_boxes()
NULL

#' @rdname study
#' @export
study_runs <- function(version = c("workshop", "preprint", "all")) {
  if (identical(version, "production")) {
    abort(
      c(
        "The production cluster's single runs are unpublished.",
        i = '{.code study_summaries(cluster = "production")} has their printed
             means, standard deviations and counts.',
        i = "{.code study_boxes()} has their quartiles, read off Figure 3.",
        i = "{.code study_runs()} has the test cluster's runs."
      ),
      "argument"
    )
  }
  version <- check_choice(version, c("workshop", "preprint", "all"))
  runs <- perfshift::figure2_runs
  runs <- runs[column_or(runs, paste0("in_", version), TRUE), ]
  series <- vctrs::vec_group_id(runs[c("app", "nodes")])
  tibble(
    wall_times(runs, "test"),
    run = stats::ave(seq_along(series), series, FUN = seq_along),
    value = runs$seconds
  )
}

#' @rdname study
#' @export
study_summaries <- function(
  source = c("workshop", "preprint", "supplement"),
  ...,
  table = NULL,
  cluster = NULL
) {
  check_dots()
  source <- check_choice(source, c("workshop", "preprint", "supplement"))
  rows <- printed_tables()
  rows <- rows[rows$source == source, ] |>
    keep_printed("table", table) |>
    keep_printed("cluster", cluster)
  rows$metric <- in_one_spelling(rows$metric)

  series <- vctrs::vec_group_id(rows[c("cluster", "app", "nodes", "metric")])
  rounding <- function(name) {
    half_digit(rows[[paste0("before_", name)]]) +
      half_digit(rows[[paste0("after_", name)]])
  }
  finest <- group_first(series, max(series), rounding("mean"), rounding("sd"))
  rows <- rows[finest, ]

  both <- function(name) {
    sides <- rows[paste0(c("before_", "after_"), name)]
    as.numeric(rbind(sides[[1]], sides[[2]]))
  }
  twice <- vctrs::vec_rep_each(rows, 2)
  tibble(
    system = twice$cluster,
    twice[c("app", "nodes", "metric")],
    phase = rep(c("before", "after"), nrow(rows)),
    unit = twice$unit,
    better = infer_better(twice$unit, twice$metric),
    n = as.integer(both("n")),
    mean = both("mean"),
    sd = both("sd")
  )
}

#' @rdname study
#' @export
study_boxes <- function() {
  boxes <- perfshift::figure3_boxes
  tibble(wall_times(boxes, "production"), boxes[-(1:3)])
}

#' Find a bundled file
#'
#' Gives the path of a file that comes with perfshift, so that you can try a
#' function on it. Without a name, it lists the files.
#'
#' @param file String, the name of a file, or `NULL` to list them.
#' @returns A character vector: the file's path, or the names of all files.
#' @export
#' @examples
#' perfshift_example()
#' perfshift_example("published_tables.csv")
perfshift_example <- function(file = NULL) {
  folder <- system.file("extdata", package = "perfshift", mustWork = TRUE)
  if (is.null(file)) {
    return(dir(folder))
  }
  check_string(file)
  file.path(folder, check_choice(file, dir(folder)))
}

# The supplement writes "(DGEMM)" in this metric's name on two nodes but not on
# one, which would split one series in two.
in_one_spelling <- function(metric) {
  sub("(Multiplication) (Floating)", "\\1 (DGEMM) \\2", metric)
}

# `published_tables` with its numbers as text. Their digits say how they were
# rounded.
printed_tables <- function() {
  file <- perfshift_example("published_tables.csv")
  rows <- utils::read.csv(file, colClasses = "character", encoding = "UTF-8")
  rows$nodes <- as.integer(rows$nodes)
  tibble::as_tibble(rows)
}

printed_decimals <- function(printed) {
  nchar(sub("^[^.]*\\.?", "", sub("E.*", "", printed)))
}

# Half a unit of the last printed digit: 0.05 for "3.8", 500 for "1.22E+05".
half_digit <- function(printed) {
  exponent <- as.numeric(sub("^[^E]*E?", "", printed)) %|% 0
  0.5 * 10^(exponent - printed_decimals(printed))
}

wall_times <- function(rows, system) {
  tibble(
    system = system,
    rows[c("app", "nodes")],
    metric = "Wall Clock Time",
    phase = rows$phase,
    unit = "Second",
    better = "lower"
  )
}

keep_printed <- function(rows, column, wanted, call = caller_env()) {
  if (is.null(wanted)) {
    return(rows)
  }
  present <- unique(rows[[column]])
  if (!is.atomic(wanted) || length(wanted) == 0 || !all(wanted %in% present)) {
    abort(
      "{.arg {column}} must be {.or {.val {present}}}, not {.val {wanted}}.",
      "argument",
      call = call
    )
  }
  rows[rows[[column]] %in% wanted, ]
}
