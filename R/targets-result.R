# The result of compare_targets().

targets_shape <- list(
  # fmt: skip
  columns = c(
    "phase", "unit", "better", "target", "tolerance", "n", "replicates",
    "failed", "typical", "estimate", "conf.low", "conf.high", "method",
    "verdict", "note", "gate_status", "gate_reason", "time_start", "time_last"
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
  widest <- widest_miss(missed_first(x)[1, ])
  x <- ranked_rows(x, missed_first)
  tolerances <- unique(x$tolerance[x$verdict != "no runs"])
  new_description(
    paste(c(paste0(targets_title(x), "."), widest), collapse = " "),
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

# "1 of 4 targets is missed; 2 are met; cannot tell for 1", and why
targets_title <- function(x) {
  n <- nrow(x)
  counts <- c(table(factor(x$verdict, c("missed", "no runs", "met"))))
  one <- c("is missed", "has no runs", "is met")
  many <- c("are missed", "have no runs", "are met")
  words <- ifelse(counts == 1, one, many)[counts > 0]
  if (length(words) == 0) {
    targets <- if (n == 1) "the target" else "any target"
    return(paste0("Cannot tell whether ", targets, " is met", because(NULL)))
  }
  if (max(counts) == n) {
    return(paste(
      if (n == 1) "The target" else paste("All", format_count(n), "targets"),
      words
    ))
  }
  words[1] <- paste("of", format_count(n), "targets", words[1])
  unclear <- if (sum(counts) < n) tally_sentence(x$verdict, "unclear")
  paste(
    c(paste(format_count(counts[counts > 0]), words), unclear),
    collapse = "; "
  )
}

widest_miss <- function(worst) {
  sprintf(
    "The widest miss is %s, at %s against a target of %s (%s).",
    full_labels(key_of(worst)),
    trimws(paste(format_number(worst$typical), worst$unit %|% "")),
    format_number(worst$target),
    format_percent(worst$estimate)
  )[worst$verdict == "missed" & !is.na(worst$estimate)]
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
