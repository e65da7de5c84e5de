# The reasons to doubt a series that every analysis looks for. ?runs lists them.

# Returns a `new_doubt()` with one row for each series.
#
# `across` says what an analysis compares: each series' "phases", its runs over
# "time", or the "hosts" in the column `host`. The columns in `ignore`, such as
# a comparison's blocks, are allowed for by the analysis itself. Doubts that the
# user can settle with an argument also raise a warning, once for each index.
#
# With `changes`, from `new_changes()`, there is a row for each of those.
find_doubts <- function(
  index,
  across = "phases",
  ignore = NULL,
  host = NULL,
  changes = NULL
) {
  series <- changes$series %||% seq_len(nrow(index$key))
  labels <- once(index, "label columns", {
    label_columns(index$runs[setdiff(names(index$runs), names(index$key))])
  })
  columns <- setdiff(labels, c(ignore, host))
  # From sacct, `host` is made from `NodeList`, and one doubt serves for both.
  if (all(c("host", "NodeList") %in% columns)) {
    hosts <- vctrs::vec_unique(index$runs[c("host", "NodeList")])
    columns <- setdiff(columns, if (!anyDuplicated(hosts$host)) "NodeList")
  }
  has_blocks <- across == "phases" && !is.null(changes) && is.null(ignore)
  pooling <- lapply(columns, function(column) {
    doubt <- once(index, paste("pooling", across, host, column), {
      pooling_doubt(index, column, length(labels), across, host, has_blocks)
    })
    if (!is.null(doubt)) {
      doubt <- vctrs::vec_slice(doubt, series)
      spare_losses(doubt, index, column, across, changes)
    }
  })
  rlang::exec(
    join_doubts,
    vctrs::vec_slice(run_doubts(index, c(ignore, host)), series),
    less_work_doubt(index, across, host, changes),
    !!!pooling
  )
}

# The doubts about each series' runs that hold whatever is compared.
run_doubts <- function(index, ignore) {
  once(index, "run doubts", {
    known <- c(our_columns, names(index$key), ignore)
    columns <- setdiff(names(index$runs), known)
    rlang::exec(
      join_doubts,
      no_doubts(nrow(index$key)),
      running_total_doubt(index, ignore),
      hung_job_doubt(index),
      if (is.null(index$value)) summary_doubt(index),
      !!!lapply(columns, unknown_outcome_doubt, index)
    )
  })
}

# For an analysis that gives no verdict, and only shows each series' doubts.
doubt_notes <- function(index) {
  doubt_text(find_doubts(index))
}

# For an analysis that takes each run as independent, though some share a job.
# Returns a note or `NA` for each series.
warn_repetitions <- function(index) {
  rows <- seq_along(index$sample)
  job <- number_units(index, rows, index$runs[["job"]], index$sample)
  series <- series_of(index)[duplicated(job)]
  repeated <- tabulate(series, nrow(index$key)) > 0
  if (any(repeated)) {
    warn(
      c(
        "In {sum(repeated)} series, several runs share a {.field job}.",
        x = "They are not independent. The default comparison allows for that,
             but other results are too sure.",
        i = "Keep one value per job with {collapse_setting('job')}."
      ),
      "repetitions"
    )
  }
  note_if(repeated, "Repetitions within a job are counted as runs.")
}

# The doubts that `summarise_runs()` wrote down.
summary_doubt <- function(index) {
  doubt <- filled_text(column_or(index$runs, "doubt", NA))
  first <- group_first(series_of(index), nrow(index$key), is.na(doubt))
  new_doubt(doubt[first], "has runs that are in doubt", overrules = "any")
}

# A log may print the time so far after each step. Those numbers are not runs:
# with 500 of them, a 40% slowdown shows as none. They are known by six or more
# rising values in one job, the last at least three times the first, in most of
# a series' jobs. A sweep's times rise too, but with its message `size`, or
# with a column that the analysis allows for, which is named in `apart`.
running_total_doubt <- function(index, apart) {
  job <- index$runs[["job"]]
  if (is.null(job) || is.null(index$value)) {
    return(NULL)
  }
  # Sorting the runs by job is slow, and needless if each has a job to itself.
  if (length(distinct_rows(list(job, index$sample))$first) == length(job)) {
    return(NULL)
  }
  has_size <- !is.na(column_or(index$runs, "size", NA))
  rows <- which(is.finite(index$value) & !is.na(job) & !has_size)
  allowed_for <- index$runs[rows, names(index$runs) %in% apart]
  job <- group_ids(index$sample[rows], job[rows], allowed_for)
  n <- attr(job, "n")
  by_job <- order(job, method = "radix")
  rows <- rows[by_job]
  job <- job[by_job]
  value <- index$value[rows]
  step <- replace(c(0, diff(value))[seq_along(job)], !duplicated(job), 0)
  growth <- value[!duplicated(job, fromLast = TRUE)] / value[!duplicated(job)]
  rises <- tabulate(job[step > 0], n) >= 5 &
    tabulate(job[step < 0], n) == 0 &
    is_true(growth >= 3)
  series <- series_of(index)[rows][!duplicated(job)]
  share <- tabulate(series[rises], nrow(index$key)) /
    tabulate(series, nrow(index$key))
  doubted <- is_true(share > 0.5)
  if (any(doubted)) {
    warn(
      c(
        "The values of {.val {first_few(series_labels(index$key)[doubted])}}
         rise through each file, so they look like running totals, not runs.",
        i = "To read only each file's last value, give
             {setting('take', 'last')}."
      ),
      "totals"
    )
  }
  take <- cli::ansi_strip(setting("take", "last"))
  new_doubt(
    note_if(
      doubted,
      "The values look like running totals; read them with %s.",
      take
    ),
    "its values look like running totals",
    overrules = "any"
  )
}

# A job that has run this many times as long as its series' longest completed
# one is probably hung. It may never end, and so never show as slow.
hung_factor <- 3

hung_job_doubt <- function(index) {
  jobs <- overruns(index, "unfinished")
  jobs <- jobs[jobs$times >= hung_factor, ]
  if (nrow(jobs) == 0) {
    return(NULL)
  }
  count <- tabulate(jobs$series, nrow(index$key))
  new_doubt(
    note_if(
      count > 0,
      "%d %s still running after up to %.0f times the longest completed run.",
      count,
      ifelse(count == 1, "job is", "jobs are"),
      group_max(jobs$times, jobs$series, nrow(index$key))
    ),
    "has jobs that seem to hang",
    overrules = "any"
  )
}

# A `column` that we do not know as a state may still say that some runs failed,
# as `validation` does with "skipped". It may also mean something else, so those
# runs stay. But if they cost more or less than the others, no verdict is safe.
unknown_outcome_doubt <- function(column, index) {
  is_marked <- marked_runs(index, column)
  if (!any(is_marked)) {
    return(NULL)
  }
  cells <- label_text(index$runs[[column]][is_marked])
  role <- attr(is_marked, "role")
  named <- \(role) setting("columns", rlang::set_names(column, role))
  advice <- in_terms(
    sprintf("rename it to `%s`", role),
    paste("give", cli::ansi_strip(vapply(role, named, "")))
  )
  if (length(role) == 2) {
    ways <- paste(advice, c("if 1 or true means failure", "if 0 or false does"))
    advice <- paste(ways, collapse = ", or ")
  }
  warn(
    c(
      "Column {.field {column}} says {.val {printable(cells[1])}} of
       {sum(as.double(column_or(index$runs, '.rows', 1))[is_marked])} run{?s},
       which still count{?s/}.",
      i = "If it says how the runs ended, {advice}."
    ),
    "outcome",
    once = column
  )
  runs <- labelled_runs(index, as.vector(is_marked), "phases")
  n <- nrow(index$key)
  marked <- tabulate(runs$series[runs$label], n) > 0
  all_marked <- marked & tabulate(runs$series[!runs$label], n) == 0
  # "skip" in all of a series' runs is likely a setting, but "timeout" is not.
  is_setting <- has_word(cells, "skip|skipped|running|stopped|abort|deadline")
  has_failed <- tabulate(series_of(index)[is_marked][!is_setting], n) > 0
  differs <- logical(n)
  runs <- vctrs::vec_slice(runs, (marked & !all_marked)[runs$series])
  for (own in vctrs::vec_split(runs, runs$series)$val) {
    # Where all the runs of a phase are marked, other phases must serve.
    change <- change_within(own$value, own$label, own$stratum) %||%
      change_within(own$value, own$label, own$series)
    least <- ln_from_percent(index$tolerance[own$series[1]])
    differs[own$series[1]] <- !isFALSE(change$is_sure) &&
      abs(change$size) > least
  }
  blocks <- differs | (all_marked & has_failed)
  new_doubt(
    note_if(
      marked,
      "Some runs may have failed, going by %s%s. If so, %s.",
      column,
      ifelse(differs, ", and they differ from the rest", ""),
      advice
    ),
    note_if(blocks, paste("has runs that may have failed, going by", column)),
    overrules = ifelse(differs, "any", ifelse(blocks, "good", "nothing"))
  )
}

# With `take = "sum"`, a run that stopped halfway has half as many steps to add
# up, and would pass for a gain. The usual count is compared around each of the
# `changes`, or else among each series' phases or hosts.
less_work_doubt <- function(index, across, host, changes) {
  is_sum <- any(index$runs[["take"]] %in% "sum")
  if (!is_sum || !is.numeric(index$runs[["matches"]])) {
    return(NULL)
  }
  runs <- labelled_runs(index, index$runs$matches, across, host)
  every <- new_changes(seq_len(nrow(index$key)), 0, Inf, 0, 0)
  usual_range <- function(runs, is_later) {
    side <- if (is.null(changes)) runs$side else is_later
    usual <- tapply(runs$label, side, stats::median, na.rm = TRUE)
    sort(as.double(usual))[c(1, max(1, sum(!is.na(usual))))]
  }
  counts <- for_changes(changes %||% every, runs, c(0, 0), usual_range)
  new_doubt(
    note_if(
      counts[1, ] != counts[2, ],
      "The work differs: some runs are a sum of %g lines, and others of %g.",
      counts[2, ],
      counts[1, ]
    ),
    "has runs that sum up fewer lines than others",
    overrules = "any"
  )
}

# Few changes make the same work three times as quick, but a run that skips its
# work does.
too_good_share <- 1 / 3

# `change` is in percent of the measured value.
is_too_good <- function(change, better) {
  is_true(cost_sign(better) * ln_from_percent(change) < log(too_good_share))
}

too_good_doubt <- function(is_too_good) {
  new_doubt(
    note_if(
      is_too_good,
      "The cost fell to under a third: check that the runs did the same work."
    ),
    "is over three times as fast; check that it did the same work"
  )
}
