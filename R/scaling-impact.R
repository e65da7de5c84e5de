#' Project a workload's loss from its profile
#'
#' Use this to estimate what a change costs a whole workload, from what it costs
#' each activity. If a job spends 10% of its time on I/O, and I/O takes 40%
#' longer, the job takes 4% longer.
#'
#' The overall loss is the sum, over the activities, of the share of wall time
#' times that activity's loss. Time that the profile leaves out is taken as
#' unaffected, and activities are taken not to overlap.
#'
#' @param profile A data frame with `activity`, `share_pct` (of the wall time
#'   before the change), `loss_pct`, and `workload` if there are several.
#' @param ... Must be empty.
#' @param loss String. What `loss_pct` measures: extra `"time"`, or lost
#'   `"rate"`. Losing 40% of a rate takes 66.7% more time.
#' @param x,object A data frame from `project_impact()`.
#' @returns A tibble of class `perfshift_impact`: `profile` with the double
#'   `impact_pct`, the wall time that each activity adds, in percent of the
#'   whole. `glance()` sums `share_pct` and `impact_pct` for each `workload`.
#' @order 1
#' @export
#' @examples
#' impact <- project_impact(subset(study_sites(), !is.na(share_pct)))
#' glance(impact)
#' autoplot(impact)
project_impact <- function(profile, ..., loss = c("time", "rate")) {
  check_dots()
  loss <- check_choice(loss, c("time", "rate"))
  check_table(profile, "activity", c("share_pct", "loss_pct"))
  check_rows(profile)
  profile <- plain_tibble(profile)
  profile$workload <- column_or(profile, "workload", "workload")

  lost <- profile$loss_pct / 100
  extra <- if (loss == "time") lost else lost / (1 - lost)
  is_possible <- profile$share_pct >= 0 & is.finite(extra) & extra >= -1
  bad <- which(!is_true(is_possible))
  if (length(bad) > 0) {
    abort(
      c(
        "{.arg profile} has a missing or impossible number on
         {where_text('row', bad)}.",
        i = "A share is at least 0, a loss of time at least -100, and a loss of
             rate under 100."
      ),
      "column"
    )
  }
  profile$impact_pct <- profile$share_pct * extra
  impact <- new_result("impact", profile[0], profile)

  totals <- glance(impact)
  # Shares rounded to whole percents can add up to a little more.
  over <- totals$workload[totals$share_pct > 102]
  if (length(over) > 0) {
    abort("The shares of {.val {over}} add up to over 100%.", "column")
  }
  impact
}

impact_shape <- list(
  columns = c("workload", "activity", "share_pct", "impact_pct"),
  carries = TRUE,
  noun = "a projection",
  made_by = "project_impact"
)

#' @export
describe_result.perfshift_impact <- function(x) {
  describe_plainly(x)
}

#' @rdname project_impact
#' @export
glance.perfshift_impact <- function(x, ...) {
  glance_groups(x, "impact", function(x) {
    dplyr::summarise(
      plain_tibble(x),
      dplyr::across(c("share_pct", "impact_pct"), sum),
      .by = "workload"
    )
  })
}
