#' Find the hosts that are slower than the rest
#'
#' Compares the hosts of each series with each other. One run on each is enough.
#'
#' # Method
#'
#' A host's cost `x` is the median of its runs on logs, turned so that more is
#' worse. Among `n` hosts, one is flagged if `x - median(x)` is over both
#' `log(1 + tolerance / 100)` and `d = qt(1 - alpha / n, 0.37 * n + 1) *
#' mad(x)`. A rate must also have fallen by the share `d`, or by 90%, so that
#' `alpha` holds whether it is the values or their logs that are spread
#' normally.
#'
#' That needs five hosts, and most of them must be sound. Where the direction is
#' unknown, hosts on either side are flagged, each side at half of `alpha`.
#'
#' With phases, `x` is each host's own change from the first to the last. Hosts
#' differ more from each other than from themselves, so this sees far smaller
#' losses. A host that was slow all along has not changed: it gets a note, and
#' is not flagged. A host with runs in the last phase only is judged by its
#' level.
#'
#' A rate of zero is as slow as can be. Any other value that is not positive and
#' finite is left out. A host whose runs all failed is listed, and not judged.
#'
#' @inheritParams summarise_runs
#' @param host String. The column that names the host of each run. It is never
#'   part of the key.
#' @param alpha Number. The chance of any false flag in a series, if its hosts
#'   are spread normally.
#' @param tolerance Numeric. A host that costs at most this many percent more
#'   than the median is not flagged. Values may be named by app or metric.
#' @param x A data frame from `find_slow_nodes()`.
#' @returns A tibble of class `perfshift_nodes`, with one row per series and
#'   host:
#'
#'   * the series columns, and `host` (character);
#'   * `estimate` (double): the percent by which its value, or its change,
#'     differs from the median host's;
#'   * `flagged` (logical), which is `NA` if it could not be judged;
#'   * `verdict`: `"worse"` or `"changed"` if it is flagged, otherwise `NA`;
#'   * `limit` (double): the `estimate` beyond which it would be flagged;
#'   * `basis`: `"level"` or `"change"`;
#'   * `n` (integer), `value` (double) and `unit`: the count and median of its
#'     runs in the last phase; and `note`.
#'
#'   It prints only the hosts that are flagged or have a note. `glance()` counts
#'   the hosts, and its `hostlist` names the flagged ones as Slurm's `scontrol`
#'   takes them, such as `"cn[03-05,17]"`.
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
  check_runs_table(runs)
  check_string(host)
  check_probability(alpha)
  check_tolerance(tolerance)
  check_table(
    runs,
    host,
    hint = "Name the column of hosts, as in {setting('host', 'hostname')}."
  )
  if (host %in% never_in_key) {
    abort_argument(host, "a column of host names", "host", rlang::current_env())
  }
  index <- index_runs(runs, by, without = host)
  nodes_index(index, host, alpha, tolerance)
}

# With fewer hosts, the median absolute deviation says too little.
min_hosts <- 5
# It is as precise as a standard deviation from this share of the values
# (Rousseeuw and Croux 1993), and this factor puts it on that scale.
mad_efficiency <- 0.37
mad_to_sd <- 1.4826
# No value can fall by more than all of it, so that share has to be capped.
largest_fall <- 0.9

# Whether any series of the index has enough hosts to compare.
has_hosts <- function(index, host = "host") {
  hosts <- index$runs[[host]]
  named <- !is.na(hosts)
  any(named) &&
    max(group_distinct(
      hosts[named],
      series_of(index)[named],
      nrow(index$key)
    )) >=
      min_hosts
}

nodes_index <- function(
  index,
  host = "host",
  alpha = 0.05,
  tolerance = 5,
  call = caller_env()
) {
  check_tolerance_names(index$key, tolerance, call)
  # Series that a named tolerance leaves out keep the default.
  tolerance <- tolerance_of(
    index$key,
    c(tolerance, formals(find_slow_nodes)$tolerance)
  )
  hosts <- measure_hosts(index, host, call)
  side <- cost_sign(index$better)
  judge <- function(x) judge_hosts(x, hosts$series, side, alpha, tolerance)
  level <- judge(hosts$last)
  change <- judge(replace(
    hosts$last - hosts$first,
    is.infinite(hosts$first),
    NA
  ))
  by_change <- !is.na(change$flagged)
  judged <- vctrs::vec_assign(level, by_change, change[by_change, ])
  always_apart <- by_change & !judged$flagged & is_true(level$flagged)

  own <- tibble(
    host = hosts$host,
    estimate = 100 * expm1(judged$distance),
    flagged = judged$flagged,
    verdict = replace(
      change_verdict(sign(judged$distance), index$better[hosts$series]),
      !is_true(judged$flagged),
      NA
    ),
    limit = percent_from_log(judged$limit),
    basis = c("level", "change")[1 + by_change],
    n = hosts$n,
    value = exp(hosts$last),
    unit = index$unit[hosts$series],
    note = join_notes(
      note_if(hosts$n == 0, "It has no usable run in the latest sweep."),
      note_if(
        hosts$n > 0 & is.na(judged$flagged),
        paste("The series has under", min_hosts, "hosts to compare.")
      ),
      note_if(
        always_apart,
        "It has not changed, but its level is %s from the median host's.",
        format_percent(100 * expm1(level$distance))
      )
    )
  )
  own$estimate <- finite_or_na(own$estimate)
  key <- vctrs::vec_slice(index$key, hosts$series)
  new_result("nodes", key, own, call = call)
}

# For each host, its `distance` from the median of `x` in its series, the
# `limit` for that, and whether it is `flagged`. `side` is each series'
# `cost_sign()`, and `tolerance` its own.
judge_hosts <- function(x, series, side, alpha, tolerance) {
  size <- length(side)
  sorted <- sort_groups(x, series, size)
  distance <- x - sample_quantile(sorted, 0.5)[series]
  spread <- mad_to_sd *
    sample_quantile(sort_groups(abs(distance), series, size), 0.5)
  n <- replace(sorted$n, sorted$n < min_hosts, NA)
  chance <- alpha / n / ifelse(is.na(side), 2, 1)
  quantile <- stats::qt(chance, mad_efficiency * n + 1, lower.tail = FALSE)
  side <- dplyr::coalesce(side[series], ifelse(distance < 0, -1, 1))
  reach <- (quantile * spread)[series]
  # Values that are spread normally have a long lower tail on logs. Among 1,000
  # hosts that would double the false flags, so a fall is taken as a share.
  fall <- -log1p(-pmin(reach, largest_fall))
  limit <- pmax(
    reach,
    ifelse(side < 0, fall, 0),
    log1p(tolerance / 100)[series]
  )
  tibble(
    distance = distance,
    flagged = side * distance > limit + slack,
    limit = side * limit
  )
}
