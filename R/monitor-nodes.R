#' Find the hosts that are slower than the rest
#'
#' Tells which nodes to drain. It works from a benchmark that ran on each host,
#' where one run is enough, from tests between pairs of hosts, or from nothing
#' but Slurm's record of ordinary jobs on several nodes.
#'
#' # One host in each run
#'
#' A host's cost `x` is the logarithm of its runs' median, turned so that more
#' is worse. Among `n` hosts, one is flagged if `x - median(x)` is over both
#' `log(1 + tolerance / 100)` and `d = qt(1 - alpha / n, 0.37 * n + 1) *
#' mad(x)`. A rate must also have fallen by the share `d`, or by 90%, so that
#' `alpha` holds whether it is the values or their logarithms that are spread
#' normally. This needs five hosts. Where it is not known whether more is
#' better, hosts on either side are flagged, each side at half of `alpha`.
#'
#' With phases, `x` is each host's own change from the first phase to the last.
#' Hosts differ more from each other than from themselves, so this sees far
#' smaller losses. A host that was slow all along has not changed: it gets a
#' note, and is not flagged. A host with runs in the last phase only is compared
#' by its level. If the median host itself got worse, the result says so.
#'
#' A rate of zero is as slow as can be. Any other value that is not positive and
#' finite is left out. A host whose runs all failed is listed, and not judged.
#'
#' # Several hosts in each run
#'
#' A job is as slow as its slowest node. So where `host` holds Slurm's lists,
#' such as `"cn[01-04]"`, or there is a column `peer`:
#'
#' 1. Each job's cost is taken relative to the median of its series. Jobs of all
#'    apps and node counts then count together, but systems and metrics stay
#'    apart. With phases, only the last is used.
#' 2. For each host in three jobs or more, the ranks of its jobs are compared
#'    with those of the other jobs.
#' 3. The host that stands out most is flagged, if its one-sided p-value is
#'    below `alpha` over the count of hosts, and its jobs' median is beyond
#'    `tolerance`. Its jobs are removed, and the search is repeated.
#'
#' Hosts that were always in the same jobs cannot be told apart. They share one
#' row, such as `"cn[07-08]"`, and are never in `hostlist`. Jobs that share a
#' name are taken to do the same work, so test a flagged host before you act.
#'
#' # Hosts that are doubted or not judged
#'
#' These are never flagged, and give the gate's status 3:
#'
#' * a slow host of whose runs half or more were normal, such as after a retry;
#' * the slower hosts, where so many are slow that the limit is of no use;
#' * all the hosts of a series that mixes kinds of hardware or settings. Name
#'   that column in `by`, to compare like with like.
#'
#' @inheritParams summarise_runs
#' @param host Character. The column that names the host of each run. It is
#'   never part of the key. Several columns are the hosts of one run if they
#'   share names or are called as `c("client", "server")` are. Otherwise they
#'   name one device together, as `c("node", "gpu")` do.
#' @param alpha Number. The chance of any false flag in a series, if its hosts
#'   are spread normally.
#' @param tolerance Numeric. A host that costs at most this many percent more
#'   than the median is not flagged. Values may be named by app or metric.
#' @param x A data frame from `find_slow_nodes()`.
#' @returns A tibble of class `perfshift_nodes`, with one row per series and
#'   host:
#'
#'   * the series columns, and `host` (character). Where several series count
#'     together, the columns in which they differ are `NA`;
#'   * `estimate` (double): the percent by which its value, or its change,
#'     differs from the median host's, or its jobs differ from the others;
#'   * `flagged` (logical), which is `NA` if it is doubted or was not judged;
#'   * `verdict`: `"worse"` or `"changed"` if it is flagged, otherwise `NA`;
#'   * `limit` (double): the `estimate` beyond which it would be flagged;
#'   * `basis`: `"level"`, `"change"` or `"jobs"`;
#'   * `n` (integer), `value` (double) and `unit`: the count and median of its
#'     runs in the last phase; and `note`;
#'   * `status`: `"worse"`, `"changed"`, `"doubted"`, `"not judged"` or `"ok"`;
#'   * `gate_status` (0, 1 or 3) and `gate_reason`: what the row makes of
#'     `--fail-on-worse`, and why.
#'
#'   It prints only the hosts that need attention. `glance()` counts the hosts,
#'   and its `hostlist` names the flagged ones as Slurm's `scontrol` takes them,
#'   such as `"cn[03-05,17]"`.
#' @seealso [plot_nodes()] draws them.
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
  if (
    !is.character(host) ||
      length(host) == 0 ||
      any(host %in% c(never_in_key, NA))
  ) {
    abort_argument(host, "a column of host names", "host", rlang::current_env())
  }
  check_probability(alpha)
  check_tolerance(tolerance)
  check_table(
    runs,
    host,
    hint = "Name the column of hosts, as in {setting('host', 'hostname')}."
  )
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
  doubts <- find_doubts(index, "hosts", c(host, "peer"), host[1])
  # A series goes by its jobs if any ran on several hosts. Where such series
  # hold a tenth of the runs, these are ordinary jobs and no sweep, and all
  # series do.
  several <- on_distinct(runs$host, is_host_list)
  by_jobs <- tabulate(runs$series[several], nrow(index$key)) > 0
  by_jobs <- by_jobs | mean(by_jobs[runs$series]) >= 0.1
  found <- list(
    if (!all(by_jobs)) {
      examine_sweeps(
        runs[!by_jobs[runs$series], ],
        index,
        doubts,
        host[1],
        alpha
      )
    },
    if (any(by_jobs)) {
      examine_jobs(runs[by_jobs[runs$series], ], index, doubts, alpha)
    }
  )
  hosts <- vctrs::vec_rbind(!!!lapply(found, `[[`, "hosts"))
  findings <- vctrs::vec_rbind(!!!lapply(found, `[[`, "findings"))
  parts <- list(findings = findings)
  new_result(
    "nodes",
    hosts$key,
    host_columns(hosts),
    call = call,
    parts = parts
  )
}

# The result's own columns, from the `hosts` of `examine_sweeps()` and
# `examine_jobs()`. `held` is a reason why a host that is not slow cannot pass.
host_columns <- function(hosts) {
  change <- change_verdict(sign(hosts$distance), hosts$better)
  finding <- first_known(
    note_if(hosts$doubted, "doubted"),
    replace(change, !is_true(hosts$flagged), NA),
    ifelse(is.na(hosts$flagged), "not judged", "ok")
  )
  estimate <- finite_or_na(100 * expm1(hosts$distance))
  # Users' jobs of one name may well do a third of the work of others.
  too_quick <- hosts$basis != "jobs" & is_too_good(estimate, hosts$better)
  judged <- judge(
    finding,
    list(hosts$doubts, too_good_doubt(too_quick)),
    lacking = replace(hosts$held, finding != "ok", NA),
    unsure = "not judged"
  )
  status <- judged$verdict
  flagged <- replace(hosts$flagged, status %in% c("doubted", "not judged"), NA)
  tibble(
    host = hosts$host,
    estimate = estimate,
    flagged = flagged,
    verdict = replace(status, !is_true(flagged), NA),
    limit = percent_from_ln(hosts$limit),
    basis = hosts$basis,
    n = hosts$n,
    value = hosts$value,
    unit = hosts$unit,
    note = join_notes(
      hosts$note,
      note_if(too_quick, "It is over three times as fast as the others.")
    ),
    status = status,
    judged[c("gate_status", "gate_reason")]
  )
}
