# The result of find_slow_nodes(), and how it is shown.

nodes_shape <- list(
  # fmt: skip
  columns = c(
    "host", "estimate", "flagged", "verdict", "limit", "basis", "n", "value",
    "unit", "note", "status", "gate_status", "gate_reason", "time_start",
    "n_slow"
  ),
  parts = "findings",
  row = "host",
  noun = "a table of hosts",
  made_by = "find_slow_nodes"
)

host_statuses <- c("worse", "changed", "doubted", "not judged", "ok")

# The hosts that are not plainly sound, the worst first.
hosts_to_show <- function(x) {
  ranked_rows(x[x$status != "ok" | !is.na(x$note), ], function(x) {
    x[order(match(x$status, host_statuses), -abs(x$estimate)), ]
  })
}

#' @export
describe_result.perfshift_nodes <- function(x) {
  shown <- hosts_to_show(x)
  unit <- blank_missing(shown$unit, shown$unit)
  text <- trimws(paste(format_number(shown$value), unit))
  text <- blank_missing(text, shown$value)
  limit <- format_percent(shown$limit)
  since <- format_day(shown$time_start)
  count <- \(n, ...) result_column(n, n, ...)
  new_description(
    paste(c(paste0(nodes_title(x), "."), nodes_findings(x)), collapse = " "),
    key_of(shown),
    list(
      Host = result_column(shown$host, short = "host"),
      Value = result_column(text, shown$value, short = "value", drop_order = 3),
      Runs = count(shown$n, from = "n", short = "runs", drop_order = 1),
      Basis = result_column(shown$basis, short = "basis", drop_order = 2),
      Difference = estimate_column(shown, short = "difference"),
      Limit = result_column(limit, shown$limit, short = "limit"),
      `Slow runs` = count(shown$n_slow, from = "n_slow", short = "slow runs"),
      Since = result_column(since, from = "time_start", short = "since"),
      Verdict = result_column(
        shown$status,
        from = "status",
        short = "verdict",
        class = blank_missing(shown$verdict, shown$verdict)
      )
    ),
    shown$note,
    hint = "tidy() has every host."
  )
}

# Sentences on whole series, such as that all their hosts got slower.
nodes_findings <- function(x) {
  findings <- result_part(x, "findings")
  if (NROW(findings) == 0) {
    return(NULL)
  }
  shown <- utils::head(seq_len(nrow(findings)), 3)
  keys <- vctrs::vec_rbind(key_of(x), findings$key)
  several <- vctrs::vec_unique_count(keys) > 1
  labels <- if (several) paste0(full_labels(findings$key), ": ")[shown]
  c(
    paste0(labels, findings$text[shown]),
    if (nrow(findings) > 3) sprintf("And %d more such.", nrow(findings) - 3)
  )
}

nodes_title <- function(x) {
  counts <- tally_hosts(x)
  judged <- length(unique(x$host[x$status != "not judged"]))
  doubted <- length(hosts_by_status(x)$doubted)
  if (judged == 0) {
    return(paste0("Cannot tell for any host", because(NULL)))
  }
  flagged <- counts$n_flagged
  unjudged <- counts$n_hosts - judged
  paste0(
    if (flagged == 0) "None" else format_count(flagged),
    " of ",
    format_count(judged),
    if (flagged > 1) " hosts are flagged" else " hosts is flagged",
    if (doubted > 0) paste0(" (", format_count(doubted), " doubted)"),
    if (nzchar(counts$hostlist)) paste0(": ", counts$hostlist),
    if (unjudged > 0) {
      paste0(
        ". Cannot tell for ",
        format_count(unjudged),
        " more",
        because(NULL)
      )
    }
  )
}

# The names that Slurm has for the `flagged` hosts, and for the others that are
# `doubted` in any series.
hosts_by_status <- function(x) {
  host <- short_hosts(x$host)
  flagged <- unique(host[is_true(x$flagged)])
  doubted <- setdiff(host[x$status == "doubted"], flagged)
  list(flagged = flagged, doubted = doubted)
}

tally_hosts <- function(x) {
  hosts <- hosts_by_status(x)
  tibble(
    n_series = vctrs::vec_unique_count(key_of(x)),
    n_hosts = length(unique(x$host)),
    n_flagged = length(hosts$flagged),
    n_unjudged = length(unique(x$host[is.na(x$flagged)])),
    hostlist = hostlist(hosts$flagged),
    suspects = hostlist(hosts$doubted)
  )
}

#' @rdname find_slow_nodes
#' @export
glance.perfshift_nodes <- function(x, ...) {
  glance_groups(x, "nodes", tally_hosts)
}
