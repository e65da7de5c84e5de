# NVIDIA's nccl-tests, and AMD's port of them: see src/util.cu.
reader_nccl <- function() {
  log_reader("nccl", "NCCL", nccl_start, read_nccl, job = "output")
}

nccl_start <- "^# nThread:? \\d+ nGpus"

# Bandwidth has two decimals, so below this rounding would pass for a change.
nccl_least_bandwidth <- 0.1

read_nccl <- function(log, options) {
  died <- "^# Out of bounds.*FAILED|: Test (\\w+ )?(failure|timeout)|^# error: "
  log_refuses(log, died)
  # A bandwidth below the user's own limit is "FAILED" too, but is only slow.
  end <- log_needs(log, "^# (Avg bus bandwidth)", "its last line")
  log <- log_above(log, end)
  header <- log_needs(log, "^# +(size +count +type .*busbw.*)", "its table")
  rows <- nccl_rows(log, log_words(header)[[1]])
  above <- function(regex) preamble_value(log, options, regex, nccl_start)
  # A build may add any suffix to the programs' names, and most add "_mpi".
  # Older versions print no name, but a job script may have echoed the command.
  name <- above("^# Collective test starting: (\\S+?)(?:_perf\\S*)?$") %|%
    above("(?<!concluded: )\\b([a-z_]+)_perf(?:_mpi)?\\b")
  if (is.na(name)) {
    announce_unprinted("This NCCL test", "its collective", options)
  }
  hosts <- log_values(log, "^# +Rank +\\d+ .*? on +(\\S+) device")
  nodes <- unless_usual(length(unique(hosts)), 0)
  setting <- function(key) log_number(log[1], paste0(" ", key, ":? (\\d+)"))
  config <- join_config(
    ranks_config(unless_usual(length(hosts), 0), nodes),
    # One thread starts the work of its GPUs in turn, which adds to the latency.
    phrase("%s GPUs per thread", unless_usual(setting("nGpus"), 1)),
    phrase("%s threads per process", unless_usual(setting("nThread"), 1)),
    nccl_groups(log, hosts),
    rows$type,
    unless_usual(rows$redop, c("", "none")),
    phrase("root %s", unless_usual(rows$root, c("", "-1"))),
    if (is.na(name) && rows$are_divided) "divided among ranks",
    phrase("%s aggregated", unless_usual(setting("agg iters"), 1)),
    if (is_true(setting("graph") > 0)) "CUDA graph",
    if (is_true(setting("unalign") > 0)) "unaligned",
    nccl_blocking(log),
    if (log_has(log, "^# Per-Iteration Report")) "timed per iteration",
    if (grepl("cputime", header, fixed = TRUE)) "CPU time",
    phrase("%s bytes", rows$size)
  )
  # Each row has a time and a bandwidth out of place, and then both in place.
  # AMD's port can leave the first two out.
  n_values <- length(rows$numbers) / length(config)
  each <- \(...) rep(utils::tail(c(...), n_values), each = length(config))
  metric <- c("Latency", "Bus Bandwidth")
  metric <- c(metric, paste(metric, "(in place)"))
  unit <- each("us", "GB/s", "us", "GB/s")
  too_coarse <- unit == "GB/s" & rows$numbers < nccl_least_bandwidth
  version <- above("nccl-library=(\\d+)")
  # "localhost" names no host.
  named <- setdiff(hosts[is_host_name(hosts)], "localhost")
  new_runs(
    "NCCL",
    each(if (is.na(name)) metric else paste(name, metric)),
    positive_or_na(replace(rows$numbers, which(too_coarse), NA)),
    unit,
    better = each("lower", "higher", "lower", "higher"),
    config = config,
    nodes = nodes,
    version = version %|% log_value(log, "NCCL version ([\\d.]+)"),
    size = rows$size,
    host = if (length(named) > 0) hostlist(named) else NA_character_
  )
}

# NCCL_TESTS_SPLIT runs the collective in several groups of ranks at once.
# Groups within a node and groups across nodes use different links.
nccl_groups <- function(log, hosts) {
  groups <- log_values(log, "^# +Rank +\\d+ Group +(\\d+)")
  if (length(unique(groups)) > 1) {
    spanned <- length(unique(hosts[names(groups)[groups == groups[1]]]))
    where <- if (spanned == 1) "within nodes" else "across nodes"
    sprintf("groups of %d %s", sum(groups == groups[1]), where)
  }
}

# The three modes of -z. Older versions have only the first.
nccl_blocking <- function(log) {
  mode <- log_value(log, "^# Blocking Enabled(.*)")
  if (log_has(mode, "no barrier")) {
    "blocking without a barrier"
  } else if (log_has(mode, "outer iteration")) {
    "blocking after outer iterations"
  } else if (!is.na(mode)) {
    "blocking"
  }
}

# The columns before the numbers depend on the version and the collective.
nccl_rows <- function(log, header) {
  first <- match(TRUE, header %in% c("time", "cputime"))
  numbers <- header[first:length(header)]
  numbers <- numbers[numbers != "timestamp"]
  lines <- log_grep(log, "^\\h*\\d+\\h")
  number <- "\\h+(?:[-+.\\de]+|N/A|-?nan|inf)"
  row <- paste0(
    "^\\h*(?<size>\\d+)\\h+(?<count>\\d+)\\h+(?<type>[a-z]\\w*)",
    "(?:\\h+(?<redop>[a-z]+))?",
    if ("root" %in% header) "\\h+(?<root>-?\\d+)" else "(?<root>)",
    sprintf("(?<numbers>(?:%s){%d})", number, length(numbers)),
    "(?:\\h+\\d{4}-\\d\\d-\\d\\d.*)?$"
  )
  rows <- capture(lines, row)
  # NCCL_DEBUG's messages land in the middle of rows.
  whole <- !is.na(rows$size)
  announce_unmeasured(names(lines)[!whole], "not a whole row")
  rows <- as.list(rows[whole, ])
  wanted <- which(numbers %in% c("time", "cputime", "busbw"))
  in_place_only <- log_has(log, "^#\\h+in-place$")
  if (!any(whole) || length(wanted) != if (in_place_only) 2 else 4) {
    abort_unfinished(log, "output", "has no results")
  }
  cells <- do.call(rbind, log_words(rows$numbers))[, wanted]
  line <- rep(names(lines)[whole], length(wanted))
  rows$numbers <- log_numbers(unless_usual(c(cells), "N/A"), line)
  rows$size <- as.double(rows$size)
  # Each rank may get only a part of the message, as in all-gather. Without its
  # name, that is what tells such a collective from all-reduce or broadcast.
  last <- lapply(rows[c("size", "count", "type")], utils::tail, 1)
  bits <- c(half = 16, float = 32, double = 64)[last$type] %|%
    log_number(last$type, "(\\d+)")
  rows$are_divided <- is_true(8 * last$size > bits * as.double(last$count))
  rows
}
