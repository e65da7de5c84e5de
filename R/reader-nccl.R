# NVIDIA's nccl-tests, and AMD's port of them: see src/util.cu.
reader_nccl <- function() {
  log_reader("nccl", "NCCL", nccl_start, read_nccl, clue = "# nThread")
}

nccl_start <- "^# nThread:? \\d+ nGpus"

# Bandwidth has two decimals, so below this rounding would pass for a change.
nccl_least_bandwidth <- 0.1

read_nccl <- function(log, options) {
  log_refuses(
    log,
    "^# Out of bounds.*FAILED|: Test (\\w+ )?(failure|timeout)"
  )
  # A bandwidth below the user's own limit is "FAILED" too, but is only slow.
  end <- log_needs(log, "^# (Avg bus bandwidth)", "its last line")
  log <- log_above(log, end)
  header <- log_needs(log, "^# +(size +count +type .*busbw.*)", "its table")
  rows <- nccl_rows(log, log_words(header)[[1]])
  name <- preamble_value(log, options, "\\b([a-z_]+)_perf\\b", nccl_start)
  if (is.na(name)) {
    announce_unprinted("This NCCL test", "its collective", options)
  }
  hosts <- log_values(log, "^# +Rank +\\d+ .*? on +(\\S+) device")
  nodes <- unless_usual(length(unique(hosts)), 0)
  setting <- function(key) log_number(log[1], paste0(" ", key, ": (\\d+)"))
  config <- describe(
    describe_ranks(unless_usual(length(hosts), 0), nodes),
    rows$type,
    unless_usual(rows$redop, c("", "none")),
    phrase("root %s", unless_usual(rows$root, c("", "-1"))),
    if (is.na(name) && nccl_divides(rows)) "divided among ranks",
    phrase("%s aggregated", unless_usual(setting("agg iters"), 1)),
    if (is_true(setting("graph") > 0)) "CUDA graph",
    if (is_true(setting("unalign") > 0)) "unaligned",
    if (log_has(log, "^# Blocking Enabled")) "blocking",
    if (grepl("cputime", header, fixed = TRUE)) "CPU time",
    phrase("%s bytes", rows$size)
  )
  each <- function(...) rep(c(...), each = length(config))
  metric <- c("Latency", "Bus Bandwidth")
  metric <- c(metric, paste(metric, "(in place)"))
  value <- c(rows$figures)
  value[each(FALSE, TRUE, FALSE, TRUE) & value < nccl_least_bandwidth] <- NA
  new_runs(
    "NCCL",
    each(if (is.na(name)) metric else paste(name, metric)),
    positive_or_na(value),
    each("us", "GB/s", "us", "GB/s"),
    better = each("lower", "higher", "lower", "higher"),
    config = rep(config, 4),
    nodes = nodes,
    job = log_job(log, options),
    version = preamble_value(
      log,
      options,
      "nccl-library=(\\d+)",
      nccl_start
    ) %|%
      log_value(log, "NCCL version ([\\d.]+)"),
    size = rep(rows$size, 4),
    host = only_host(hosts[1], nodes)
  )
}

# The columns before the figures depend on the version and the collective.
nccl_rows <- function(log, header) {
  figures <- header[
    match(TRUE, header %in% c("time", "cputime")):length(header)
  ]
  figures <- figures[figures != "timestamp"]
  lines <- log_grep(log, "^\\h*\\d+\\h")
  rows <- capture(
    lines,
    paste0(
      "^\\h*(?<size>\\d+)\\h+(?<count>\\d+)\\h+(?<type>[a-z]\\w*)",
      "(?:\\h+(?<redop>[a-z]+))?",
      if ("root" %in% header) "\\h+(?<root>-?\\d+)" else "(?<root>)",
      sprintf(
        "(?<figures>(?:\\h+(?:[-+.\\de]+|N/A|-?nan|inf)){%d})",
        length(figures)
      ),
      "(?:\\h+\\d{4}-\\d\\d-\\d\\d.*)?$"
    )
  )
  # NCCL_DEBUG's messages land in the middle of rows.
  whole <- !is.na(rows$size)
  announce_unmeasured(names(lines)[!whole], "not a whole row")
  rows <- as.list(rows[whole, ])
  wanted <- which(figures %in% c("time", "cputime", "busbw"))
  if (!any(whole) || length(wanted) != 4) {
    abort_file(
      "The output from line {names(log)[1]} has no results.",
      "truncated"
    )
  }
  cells <- do.call(rbind, log_words(rows$figures))[, wanted]
  rows$figures <- log_numbers(
    unless_usual(c(cells), "N/A"),
    rep(names(lines)[whole], 4)
  )
  rows$size <- as.double(rows$size)
  rows
}

# Whether each rank gets only a part of the message, as in all-gather. Without
# its name, that is what tells such a collective from all-reduce or broadcast.
nccl_divides <- function(rows) {
  last <- length(rows$size)
  type <- rows$type[last]
  bits <- c(half = 16, float = 32, double = 64)[type] %|%
    log_number(type, "(\\d+)")
  is_true(8 * rows$size[last] > bits * as.double(rows$count[last]))
}
