#' Buffalo's Meltdown and Spectre measurements, as published
#'
#' Use these data sets to look at the study's numbers just as we read them off
#' its figures and tables. To analyse them with perfshift, [study_runs()],
#' [study_summaries()] and [study_boxes()] are handier. Each data set is also a
#' CSV file, such as `perfshift_example("figure2_runs.csv")`, and the file
#' `perfshift_example("README.md")` says how they were read.
#'
#' In all of them, `app` is the application kernel (`.local` ran on a node's own
#' disk), `nodes` the node count, and `phase` is `"before"` or `"after"` the
#' patches.
#'
#' @inherit study source
#' @name study-data
#' @examples
#' figure2_runs
#' subset(published_tables, source == "workshop")
NULL

#' @rdname study-data
#' @format `figure1_points` has the 49 runs of NAMD on two nodes that Figure 1
#'   draws:
#'
#'   * `run` (integer): the position along the line;
#'   * `seconds` (double): the wall time. A pixel is 0.1 s;
#'   * `seen` (character): whether the point is a `"bend"` in the line, is
#'     `"covered"` by a sign, or is inferred in a `"straight"` stretch;
#'   * `flagged` (logical): whether XDMoD shades the run as out of control;
#'   * `upper` (double): XDMoD's upper control limit, in seconds.
"figure1_points"

#' @rdname study-data
#' @format `figure2_runs` has the test cluster's 1,346 runs, from Figure 2:
#'
#'   * `run` (integer): the position in drawing order, from 1 in each phase;
#'   * `seconds` (double): the wall time;
#'   * `in_preprint` and `in_workshop` (logical): whether that version's tables
#'     rest on the run.
"figure2_runs"

#' @rdname study-data
#' @format `figure3_boxes` has the production cluster's 32 boxes, from Figure 3:
#'
#'   * `q1`, `median` and `q3` (double): quartiles of the wall time, in seconds;
#'   * `whisker_low` and `whisker_high` (double): the ends of the whiskers,
#'     which the paper does not define.
"figure3_boxes"

#' @rdname study-data
#' @format `published_tables` has the 454 printed rows. Its CSV file also has
#'   each number's printed digits:
#'
#'   * `source` and `table`: `"preprint"` I to V, `"workshop"` I, or
#'     `"supplement"` 1 to 6;
#'   * `cluster`: `"test"` or `"production"`. With `app`, it corrects two
#'     headings and two captions of the supplement: see `vignette("audit")`;
#'   * `metric` and `unit`, in their varying printed spellings;
#'   * `diff_pct` (double): the difference of the means, in percent;
#'   * `different`: `"Y"` if the source's test was significant at 5%, or `"N"`;
#'   * `before_mean`, `before_sd` (double) and `before_n` (integer), and the
#'     same for `after`.
"published_tables"

#' The same patches at Sandia, Los Alamos and DKRZ
#'
#' The table that [study_sites()] returns. Its help page has the columns.
#'
#' @inherit study_sites source
"other_sites"
