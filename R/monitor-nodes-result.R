# The result of find_slow_nodes(), and lists of hosts.

nodes_shape <- list(
  columns = c(
    "host",
    "estimate",
    "flagged",
    "verdict",
    "limit",
    "basis",
    "n",
    "value",
    "unit",
    "note"
  ),
  row = "host",
  noun = "a table of hosts",
  made_by = "find_slow_nodes"
)

# Only the hosts that are flagged or have a note are described, the worst first.
#' @export
describe_result.perfshift_nodes <- function(x) {
  shown <- x[is_true(x$flagged) | !is.na(x$note), ]
  shown <- shown[order(!is_true(shown$flagged), -abs(shown$estimate)), ]
  value <- paste(
    format_number(shown$value),
    blank_missing(shown$unit, shown$unit)
  )
  new_description(
    nodes_title(x),
    key_of(shown),
    list(
      Host = result_column(shown$host, short = "host"),
      Value = result_column(
        blank_missing(trimws(value), shown$value),
        shown$value,
        short = "value"
      ),
      Basis = result_column(shown$basis, short = "basis"),
      Difference = estimate_column(shown, short = "difference"),
      Limit = result_column(
        format_percent(shown$limit),
        shown$limit,
        short = "limit"
      ),
      Verdict = result_column(
        shown$verdict,
        short = "verdict",
        class = blank_missing(shown$verdict, shown$verdict)
      )
    ),
    shown$note,
    hint = "tidy() has every host."
  )
}

nodes_title <- function(x) {
  counts <- tally_hosts(x)
  judged <- length(unique(x$host[!is.na(x$flagged)]))
  if (judged == 0) {
    return("No host could be judged")
  }
  flagged <- counts$n_flagged
  paste0(
    if (flagged == 0) "None" else format_count(flagged),
    " of ",
    format_count(judged),
    if (flagged > 1) " hosts are" else " hosts is",
    " flagged",
    if (counts$n_hosts > judged) {
      sprintf(" (%d more could not be judged)", counts$n_hosts - judged)
    },
    if (nzchar(counts$hostlist)) paste0(": ", counts$hostlist)
  )
}

tally_hosts <- function(x) {
  flagged <- unique(x$host[is_true(x$flagged)])
  tibble(
    n_series = vctrs::vec_unique_count(key_of(x)),
    n_hosts = length(unique(x$host)),
    n_flagged = length(flagged),
    n_unjudged = length(unique(x$host[is.na(x$flagged)])),
    hostlist = hostlist(flagged)
  )
}

#' @rdname find_slow_nodes
#' @export
glance.perfshift_nodes <- function(x, ...) {
  glance_groups(x, "nodes", tally_hosts)
}

# A list is pasted into commands, so it holds only what is safe there. Slurm
# takes "ALL" for every node.
is_host_name <- function(host) {
  grepl("\\A[A-Za-z0-9][A-Za-z0-9._-]*\\z", host, perl = TRUE) &
    !grepl("^[Aa][Ll][Ll]$", host)
}

# Slurm's short form, such as "cn[03-05,17],gpu2". Numbers share brackets only
# if they are equally wide, which keeps their leading zeros.
hostlist <- function(hosts) {
  hosts <- unique(as.character(hosts[is_host_name(hosts)]))
  parts <- capture(hosts, "^(?<prefix>.*?)(?<digits>\\d{0,9})$")
  parts$width <- nchar(parts$digits)
  parts <- parts[order(rank_rows(parts[c("prefix", "width", "digits")])), ]
  groups <- vctrs::vec_split(parts$digits, parts[c("prefix", "width")])
  ranges <- vapply(groups$val, number_ranges, "")
  paste0(groups$key$prefix, ranges, collapse = ",")
}

number_ranges <- function(digits) {
  if (length(digits) == 1) {
    return(digits)
  }
  breaks <- diff(as.integer(digits)) != 1
  from <- digits[c(TRUE, breaks)]
  to <- digits[c(breaks, TRUE)]
  ranges <- ifelse(from == to, from, paste0(from, "-", to))
  paste0("[", paste(ranges, collapse = ","), "]")
}
