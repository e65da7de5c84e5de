#' Find the hosts that are slower than the rest
#'
#' Tells which nodes are slow now. It works from a *sweep*, in which a benchmark
#' ran on each host, from tests between pairs of hosts, or from nothing but
#' Slurm's record of ordinary jobs. A host that is *flagged* may be drained. One
#' that is *doubted* should be run again, and its `note` says how.
#'
#' # Method
#'
#' A job is as slow as its slowest node, so a normal job clears all its hosts.
#' Jobs are taken from the newest backwards, by their `time`, or else their
#' `run` if no host repeats a number, or else the order of the rows. A run
#' without a time is newer than the rows above it. The runs of one `job` count
#' once, as do the tasks of a Slurm array on the same hosts.
#'
#' 1. Each job's cost is taken over the usual one of its series and its time.
#' 2. Each job is weighed by how much likelier that cost is if a host is slow
#'    than if all are sound, for losses from the `tolerance` up to tenfold. A
#'    sound job has the noise of the faster half, but one in ten is slow for
#'    reasons of its own. Where more are, the weights are lowered.
#' 3. A host's score is the largest running sum of the logarithms of those
#'    weights. The sum ends at -5, which takes two normal jobs, so a repaired
#'    host is ok. A score over `log(hosts / alpha)` makes a suspect.
#' 4. Suspects whose slow jobs the others explain are dropped. One that remains
#'    is flagged if its other jobs are enough by themselves, its newest is not
#'    normal, and it leads by 2 every host that shared its slow jobs. It needs
#'    two slow jobs, or three from sacct, and more than the other hosts' rate of
#'    slow jobs explains. Otherwise it is doubted.
#'
#' A rate of zero is as slow as can be. Any other value that is not positive and
#' finite is left out, as is a run that names fewer hosts than its `nodes`.
#'
#' # Sweeps
#'
#' Each series is judged by itself, so a normal HPL run does not clear a slow
#' STREAM. It needs five hosts. Sound hosts differ a little, so a slow one must
#' also lie beyond the `limit`. With `x` for the logarithms of `n` hosts' costs,
#' `x - median(x)` must be over both `log(1 + tolerance / 100)` and `d = qt(1 -
#' alpha / n, 0.37 * n + 1) * mad(x)`. A rate must also have fallen by the share
#' `d`, or by 90%. Where it is not known whether more is better, hosts on either
#' side count, each side at half of `alpha`.
#'
#' One run is weak evidence. A host that is beyond the limit in its only run is
#' flagged if it costs over 25% more, and is otherwise doubted. A second slow
#' run flags it, and a normal one clears it. Where so many hosts are slow that
#' the limit is of no use, those are doubted.
#'
#' The whole machine may have slowed between a sweep and a rerun, so run sound
#' hosts beside the suspects. Here a run is normal if it has under half the
#' suspect's loss. A slow run is put down to the machine if a host whose last
#' three runs were normal turned slow with it, and no normal run came after. If
#' that holds for a suspect's newest run, it needs two other slow runs. Where
#' runs have times, another host must also have been normal within a day of one
#' of its slow runs, or at most an hour before if three or more have been slow
#' since. Otherwise it is only doubted.
#'
#' One run is not enough for a benchmark that often strays: where three hosts,
#' and 4% of them all, are over 60% of the way to that 25% but no further.
#'
#' With phases, each host's runs in the last are set against its own in the
#' first, which shows far smaller losses. A host that was slow all along gets a
#' note, and is not flagged. One with runs in the last phase only is compared by
#' its level. Give a rerun that last phase too. If the median host itself got
#' worse, the result says so.
#'
#' # Jobs
#'
#' Runs are jobs if `host` holds Slurm's lists, such as `"cn[01-04]"`, if there
#' is a column `peer`, or if they are from sacct. Beside many such jobs, a
#' series on single hosts is a sweep only if most hosts ran it equally often.
#' Jobs of all apps and node counts count together, but systems and metrics stay
#' apart. With phases, only the last is used. A host is ok only if it was in
#' three jobs, and they rule out a loss of 25%. A series says nothing of a host
#' that was in nearly all its jobs.
#'
#' # Other kinds of hardware
#'
#' Slow hosts are only doubted if no normal host's name has their prefix, as
#' with `old01` among `new01` to `new32`. For hardware or settings that a column
#' tells apart, see the [doubts][runs], and name it in `by`. sacct's jobs are
#' compared within their `Partition`.
#'
#' @inheritParams summarise_runs
#' @param host Character. The column that names the host of each run. It is
#'   never part of the key. Several columns are the hosts of one run if they
#'   share names or are called as `c("client", "server")` are. Otherwise they
#'   name one device together, as `c("node", "gpu")` do.
#' @param alpha Number. The chance that any sound host is suspected, in one
#'   series of a sweep or among the jobs, if the noise is normal.
#' @param tolerance Numeric. A host that costs at most this many percent more
#'   than the median is not flagged. Values may be named by app or metric.
#' @param x A data frame from `find_slow_nodes()`.
#' @returns A tibble of class `perfshift_nodes`, with one row per series and
#'   host:
#'
#'   * the series columns, and `host` (character). Where several series count
#'     together, the columns in which they differ are `NA`;
#'   * `estimate` (double): the percent by which its value, or its change,
#'     differs from the median host's, or its jobs differ from the usual. For a
#'     slow host it rests on the runs since it became slow, and for a repaired
#'     one on its newest, as does `value`;
#'   * `flagged` (logical), which is `NA` if it is doubted or was not judged;
#'   * `verdict`: `"worse"` or `"changed"` if it is flagged, otherwise `NA`;
#'   * `limit` (double): the `estimate` beyond which it is slow, in a sweep;
#'   * `basis`: `"level"`, `"change"` or `"jobs"`;
#'   * `n` (integer), `value` (double) and `unit`: the count and median of its
#'     runs in the last phase; and `note`;
#'   * `status`: `"worse"`, `"changed"`, `"doubted"`, `"not judged"` or `"ok"`;
#'   * `gate_status` (0, 1 or 3) and `gate_reason`: what the row makes of
#'     `--fail-on-worse`, and why. A host that is doubted or not judged gives 3;
#'   * `time_start` and `n_slow` (integer): the time of a suspect's first slow
#'     run since it was last sound, and the count of those runs.
#'
#'   It prints only the hosts that need attention. `glance()` counts the hosts.
#'   Its `hostlist` names the flagged ones as Slurm takes them, without a
#'   domain, such as `"cn[03-05,17]"`, and `suspects` names the doubted ones.
#' @seealso [plot_nodes()] draws them.
#' @order 1
#' @export
#' @examples
#' # A simulated sweep, in which one host is slow
#' set.seed(1)
#' runs <- data.frame(
#'   host = sprintf("cn%02d", 1:32),
#'   value = replace(rnorm(32, 200, 2), 17, 140),
#'   unit = "GB/s"
#' )
#' nodes <- find_slow_nodes(runs)
#' nodes
#' glance(nodes)$hostlist
#' plot_nodes(nodes)
find_slow_nodes <- function(
  runs,
  ...,
  by = NULL,
  host = "host",
  alpha = 0.05,
  tolerance = 5
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  host <- select_columns({{ host }}, runs)
  check_runs_table(runs)
  is_names <- is.character(host) && length(host) > 0
  if (!is_names || any(host %in% c(never_in_key, NA))) {
    abort_argument(host, "a column of host names", "host", rlang::current_env())
  }
  check_probability(alpha)
  check_tolerance(tolerance)
  hint <- "Name the column of hosts, as in {setting('host', 'hostname')}."
  check_table(runs, host, hint = hint)
  index <- index_runs(runs, by, without = c(host, "peer"))
  nodes_index(index, host, alpha, tolerance)
}

# Whether any series of the index has enough hosts to compare.
has_hosts <- function(index) {
  runs <- tibble(host = index$runs[["host"]], series = series_of(index))
  named <- vctrs::vec_unique(runs[!is.na(column_or(runs, "host", NA)), ])
  any(tabulate(named$series) >= min_hosts)
}

nodes_index <- function(index, host, alpha, tolerance, call = caller_env()) {
  check_tolerance_names(index$key, tolerance, call)
  index$tolerance <- tolerance_of(index$key, tolerance, monitor_tolerance)
  runs <- runs_by_host(index, host, call)
  allowed_for <- c(host, "peer", partition_column(index$runs))
  doubts <- find_doubts(index, "hosts", allowed_for, host[1])
  by_jobs <- are_users_jobs(index$runs) | !are_sweeps(runs, nrow(index$key))
  is_job <- by_jobs[runs$series]
  sweeps <- if (!all(by_jobs)) {
    examine_sweeps(runs[!is_job, ], index, doubts, host[1], alpha)
  }
  jobs <- if (any(by_jobs)) examine_jobs(runs[is_job, ], index, doubts, alpha)
  hosts <- vctrs::vec_rbind(sweeps$hosts, jobs$hosts)
  text <- c(sweeps$findings, jobs$findings)
  series <- rep_len(seq_len(nrow(index$key)), length(text))
  findings <- vctrs::data_frame(key = index$key[series, ], text = text)
  parts <- list(findings = keep_rows(findings, !is.na(text)))
  new_result("nodes", hosts$key, host_columns(hosts), NULL, call, parts)
}

# For each of `n` series, whether it is a sweep. Its runs must each name one
# host. Beside many jobs on several hosts, such a series may be just the small
# jobs. There it must also have run equally often on most of the hosts.
are_sweeps <- function(runs, n) {
  is_list <- on_distinct(runs$host, is_host_list)
  is_single <- tabulate(runs$series[is_list], n) == 0
  if (!any(is_single) || mean(!is_single[runs$series]) < 0.1) {
    return(is_single)
  }
  ran <- vctrs::vec_count(runs[is_single[runs$series], c("series", "host")])
  series <- ran$key$series
  usual <- floor(group_median(as.double(ran$count), series, n))
  alike <- tabulate(series[ran$count == usual[series]], n)
  hosts <- length(expand_hosts(unique(runs$host))$names)
  alike >= max(min_hosts, 0.75 * hosts)
}

# The result's own columns, from the `hosts` of `examine_sweeps()` and
# `examine_jobs()`. `held` is a reason why a host that is not slow cannot pass.
host_columns <- function(hosts) {
  change <- change_verdict(sign(hosts$distance), hosts$better)
  finding <- hosts$finding %|% "not judged"
  finding[finding == "slow"] <- change[finding == "slow"]
  estimate <- percent_from_ln(hosts$distance)
  # Users' jobs of one name may well do a third of the work of others.
  too_quick <- hosts$basis != "jobs" & is_too_good(estimate, hosts$better)
  judged <- judge(
    finding,
    list(hosts$doubts, too_good_doubt(too_quick)),
    lacking = replace(hosts$held, finding != "ok", NA),
    unsure = "not judged"
  )
  status <- judged$verdict
  flagged <- replace(status != "ok", status %in% c("doubted", "not judged"), NA)
  is_suspect <- !status %in% c("ok", "not judged")
  tibble(
    host = hosts$host,
    estimate = estimate,
    flagged = flagged,
    verdict = replace(status, !is_true(flagged), NA),
    limit = percent_from_ln(hosts$limit),
    hosts[c("basis", "n", "value", "unit")],
    note = join_notes(
      hosts$note,
      note_if(too_quick, "It is over three times as fast as the others.")
    ),
    status = status,
    judged[c("gate_status", "gate_reason")],
    time_start = utc(replace(hosts$time_start, !is_suspect, NA)),
    n_slow = replace(hosts$n_slow, !is_suspect, NA)
  )
}
