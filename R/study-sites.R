#' What three other centres measured
#'
#' The figures that Sandia, Los Alamos and DKRZ printed for the Meltdown and
#' Spectre patches. None published its runs or intervals.
#' `vignette("other-sites")` sets them beside Buffalo's.
#'
#' @returns A tibble with one row per printed figure. What a source does not
#'   give is `NA`.
#'
#'   * `site`, `workload` and `activity` (character);
#'   * `kind` (character): `"compute"`, `"MPI"`, `"bulk I/O"`, `"metadata"` or
#'     `"other"`. It is model-labelled: a language model chose it from the
#'     source's description, and the sites have not confirmed it;
#'   * `measure` (character): whether a loss is extra `"time"` or lost `"rate"`,
#'     or the source leaves that `"unclear"`. It is model-labelled too;
#'   * `share_pct` (double): the activity's share of wall time;
#'   * `loss_pct` (double): its loss, and `low_pct` and `high_pct`: the ends of
#'     a reported range, which is no confidence interval;
#'   * `overall_pct` (double): the printed loss to the whole workload;
#'   * `ratio` (double): DKRZ's mean when patched, over its mean when not.
#' @source
#' Sandia National Laboratories, CapViz and Application Readiness teams:
#' *Preliminary Assessment of Impact from Patch for Meltdown and Spectre*,
#' slides, 31 January 2018.
#'
#' Joseph Fullop, Los Alamos National Laboratory: *Nuclear Meltdown?*, slides,
#' LA-UR-18-24311, 24 May 2018.
#'
#' A blog post on IO-500 at the German Climate Computing Center (DKRZ).
#' @export
#' @examples
#' study_sites()
study_sites <- function() {
  perfshift::other_sites
}
