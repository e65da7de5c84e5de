# The result of current_status().

status_shape <- list(
  # fmt: skip
  columns = c(
    "status", "estimate", "conf.low", "conf.high", "time_start", "index_start",
    "time_back", "index_back", "peak", "shape", "unit", "better",
    "level_reference", "level_now", "n_runs", "n_now", "n_failed", "time_last",
    "event", "event_time", "doubt", "note", "gate_status", "gate_reason",
    "whole_machine"
  ),
  row = c("status", "whole_machine"),
  noun = "a table of statuses",
  made_by = "current_status"
)

# From the most urgent to the least.
# fmt: skip
statuses <- c(
  "worse", "changed", "unclear", "silent", "recovered", "better", "steady",
  "too young"
)

# The whole machine, and then the worst first: what stops the gate, then by
# status, then by the size of the change. A halved rate ranks with a doubled
# time.
rank_status <- function(x) {
  change <- ifelse(x$status == "recovered", x$peak, x$estimate)
  gate <- match(x$gate_status, c(1, 3, 0))
  size <- abs(ln_from_percent(change))
  x[order(!x$whole_machine, gate, match(x$status, statuses), -size), ]
}

# For each row, a sentence such as "Worse: +44.1% since 2026-02-10, in several
# steps."
status_sentence <- function(x) {
  since <- day_or_run(x$time_start, x$index_start)
  how <- c(step = "", steps = ", in several steps", drift = ", by a slow drift")
  how <- how[as.character(x$shape)]
  moved <- trimws(paste0(format_percent(x$estimate), " since ", since, how))
  last <- format_day(x$time_last)
  sentences <- cbind(
    worse = sprintf("Worse: %s.", moved),
    changed = sprintf("Changed: %s. Which way is better is unknown.", moved),
    unclear = "Unclear.",
    silent = sprintf("Silent: its last good run was on %s.", last),
    recovered = sprintf(
      "Back at its reference level since %s, after a change of %s from %s.",
      day_or_run(x$time_back, x$index_back),
      format_percent(x$peak),
      since
    ),
    better = sprintf("Better: %s.", moved),
    steady = sprintf(
      "Steady over %s %s.",
      format_count(x$n_runs),
      ifelse(x$whole_machine, "days", "runs")
    ),
    `too young` = sprintf(
      "Too young to judge: it has %d of the %d runs that are needed.",
      x$n_runs,
      2 * usual_min_runs
    )
  )
  sentences[cbind(seq_len(nrow(x)), match(x$status, colnames(sentences)))]
}

# The sentences that lead: what there is to say of the whole machine, and then
# of the series.
status_answer_lines <- function(x) {
  machines <- rank_status(x[x$whole_machine, ])
  is_steady <- identical(unique(machines$status), "steady")
  is_calm <- machines$status %in% c("steady", "too young")
  told <- utils::head(machines[!is_calm, ], 3)
  is_alone <- length(unique(system_of(key_of(x)))) == 1
  system <- if (is_alone) "" else paste0(" (", system_of(key_of(told)), ")")
  reason <- sub("^(.)", "\\L\\1", told$gate_reason, perl = TRUE)
  c(
    first_known(
      note_if(
        told$status == "unclear",
        "Cannot tell for the whole machine%s. %s",
        system,
        told$doubt %|% ""
      ),
      note_if(
        told$status == "silent",
        "Cannot tell for the whole machine%s: five series last ran on %s.",
        system,
        format_day(told$time_last)
      ),
      sprintf("The whole machine%s is %s", system, reason)
    ),
    # Its days hold no failed runs, so it may seem steady while most series
    # crash.
    if (is_steady && mean(x$gate_status > 0) < 0.5) {
      systems <- system_of(key_of(machines))
      is_all <- all(system_of(key_of(x)) %in% systems)
      named <- if (!is_all) sprintf(" (%s)", toString(systems))
      paste0("The whole machine", named, " is steady.")
    },
    if (!all(x$whole_machine)) series_answer_lines(x[!x$whole_machine, ])
  )
}

series_answer_lines <- function(x) {
  why <- ifelse(x$status == "too young", "are too few", "are in doubt")
  if (all(x$status %in% unknown_verdicts)) {
    return(cannot_tell_any(why))
  }
  known <- if (any(x$gate_status == 3)) "known to be "
  rest <- !x$status %in% c("worse", "changed", "silent", "better")
  is_total <- x$status == "worse" & x$shape != "step"
  small <- sum(x$status == "steady" & is_true(x$conf.low * x$conf.high > 0))
  c(
    sum_up_status(x, "worse", worst = TRUE) %||%
      paste0("No series is ", known, "worse now."),
    if (any(is_true(is_total))) {
      "A change that came in steps or as a drift is the total since it began."
    },
    unlist(lapply(c("changed", "silent", "better"), sum_up_status, x = x)),
    if (any(rest)) {
      paste0(
        if (all(rest)) "In all: " else "The others: ",
        tally_sentence(x$status[rest], statuses, why[rest]),
        if (small > 0) {
          sprintf(
            ". Of the steady, %d shifted by less than the tolerance",
            small
          )
        },
        "."
      )
    }
  )
}

# The sentence on the series with this `status`, of those that are `among`.
sum_up_status <- function(x, status, among = TRUE, worst = FALSE) {
  hit <- x$status == status & among
  since <- status_since(x)
  if (status == "silent") {
    verb <- paste(c("has", "have"), "stopped giving results")
    sum_up(x, hit, verb, dates = list(`no good run after` = since))
  } else if (status == "recovered") {
    verb <- paste(c("is", "are"), "back to normal, after a change")
    from <- day_or_run(x$time_start, x$index_start)
    sum_up(x, hit, verb, x$peak, list(from = from, until = since))
  } else {
    verb <- paste(c("is", "are"), status, "now")
    sum_up(x, hit, verb, x$estimate, list(since = since), worst = worst)
  }
}

# Since when each row has had its status, or `NA`.
status_since <- function(x) {
  since <- day_or_run(x$time_start, x$index_start)
  is_back <- x$status == "recovered"
  since[is_back] <- day_or_run(x$time_back, x$index_back)[is_back]
  is_silent <- x$status == "silent"
  replace(since, is_silent, format_day(x$time_last)[is_silent])
}

#' @export
describe_on_console.perfshift_status <- function(x, all) {
  rows <- if (all) x else ranked_rows(x, rank_status)
  description <- describe_result(rows)
  description$notes <- join_notes(description$notes, course_notes(rows))
  with_event_notes(description, rows)
}

# What a row's one change and one date would hide.
course_notes <- function(x) {
  is_away <- x$status %in% c("worse", "changed", "better")
  join_notes(
    note_if(is_away & x$shape == "steps", "It has shifted again since then."),
    note_if(is_away & x$shape == "drift", "This is the total of a slow drift."),
    note_if(
      x$status == "recovered" & x$peak * cost_sign(x$better) < 0,
      "It was better for a time, and has lost that gain."
    )
  )
}

#' @export
describe_result.perfshift_status <- function(x) {
  columns <- list(
    Status = result_column(x$status, short = "status", class = x$status),
    Change = estimate_column(x),
    Interval = replace(interval_column(x), "drop_order", 1),
    Since = result_column(status_since(x) %|% "", short = "since"),
    Peak = result_column(format_percent(x$peak), x$peak),
    Shape = result_column(x$shape),
    Reference = number_column(x$level_reference),
    Now = number_column(x$level_now),
    Unit = result_column(x$unit)
  )
  new_description(
    c(status_answer_lines(x), newest_sentence(x$time_last)),
    shown_key(x),
    c(columns, event_column(x)),
    join_notes(x$doubt, x$note)
  )
}

#' @rdname current_status
#' @export
glance.perfshift_status <- function(x, ...) {
  glance_groups(x, "status", function(x) {
    x <- x[!x$whole_machine, ]
    counts <- c(table(factor(x$status, statuses)))
    names(counts) <- paste0("n_", sub("too ", "", names(counts)))
    tibble(n_series = nrow(x), !!!counts)
  })
}
