# The result of compare_targets().

targets_shape <- list(
  columns = c(
    "phase",
    "unit",
    "better",
    "target",
    "tolerance",
    "n",
    "replicates",
    "failed",
    "typical",
    "estimate",
    "conf.low",
    "conf.high",
    "method",
    "verdict",
    "note",
    "gate_status",
    "gate_reason",
    "time_start",
    "time_last"
  ),
  row = "phase",
  noun = "a check of targets",
  made_by = "compare_targets"
)

# Most urgent first.
target_verdicts <- c("missed", "unclear", "no runs", "met")

missed_first <- function(x) {
  cost <- measured_loss(x$estimate, x$better)
  x[order(match(x$verdict, target_verdicts), -cost), ]
}

#' @export
describe_result.perfshift_targets <- function(x) {
  x <- missed_first(x)
  tolerances <- unique(x$tolerance[x$verdict != "no runs"])
  new_description(
    targets_title(x),
    key_of(x),
    list(
      Target = number_column(x$target, short = "target"),
      Typical = number_column(x$typical, short = "typical"),
      Unit = result_column(x$unit %|% "", short = "units"),
      Difference = estimate_column(x, "off by"),
      Interval = interval_column(x),
      Tolerance = result_column(
        blank_missing(sprintf("%g%%", x$tolerance), x$tolerance),
        x$tolerance,
        short = if (length(tolerances) > 1) "tolerance"
      ),
      Runs = result_column(x$n, x$n, report_only = TRUE),
      Verdict = verdict_column(x)
    ),
    x$note,
    target_phases(x),
    footnotes = c(
      if (length(tolerances) == 1) {
        sprintf("A series may be %g%% worse than its target.", tolerances)
      },
      newest_sentence(x$time_last)
    )
  )
}

# "1 of 3 targets is missed; 1 is unclear and 1 is met"
targets_title <- function(x) {
  n <- nrow(x)
  counts <- tabulate(match(x$verdict, target_verdicts), length(target_verdicts))
  one <- c("is missed", "is unclear", "has no runs", "is met")
  many <- c("are missed", "are unclear", "have no runs", "are met")
  words <- ifelse(counts == 1, one, many)[counts > 0]
  counts <- format_count(counts[counts > 0])
  if (n == 1) {
    return(paste("The target", words))
  }
  if (length(counts) == 1) {
    return(paste("All", counts, "targets", words))
  }
  sprintf(
    "%s of %s targets %s; %s",
    counts[1],
    format_count(n),
    words[1],
    paste(counts[-1], words[-1], collapse = ", ")
  )
}

#' @rdname compare_targets
#' @export
glance.perfshift_targets <- function(x, ...) {
  check_dots()
  glance_groups(x, "targets", function(x) {
    tibble(
      n_targets = nrow(x),
      n_met = sum(x$verdict == "met"),
      n_missed = sum(x$verdict == "missed"),
      n_unclear = sum(x$verdict == "unclear"),
      n_no_runs = sum(x$verdict == "no runs")
    )
  })
}

# A target that has no runs may have no phase either.
target_phases <- function(x) {
  x$phase %|% "any phase"
}
