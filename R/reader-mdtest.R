reader_mdtest <- function() {
  signature <- "^mdtest-\\S+ was launched with"
  log_reader("mdtest", "MDTest", signature, read_mdtest, "^-- started at")
}

# From version 3.3 an operation that fails is only a warning, and is counted as
# done. Warnings about the tree's own directories are harmless.
mdtest_failures <- paste0(
  "FAILED in |^ERROR\\b|verification error in file",
  "|WARNING: unable to (?!create tree|remove directory (?!.*/dir\\.))",
  "(create|mknode|open|write|verify|stat|read|rename|remove) ",
  "|WARNING: .*unlink\\(.*failed"
)

# The flags in src/mdtest.c that take no value.
mdtest_switches <- "BcCDEFgkLPrRStTuUvXyYZ"

# These flags stay out of `config`. They choose which phases run, are already in
# the metric or elsewhere in `config`, only change what is printed, or give a
# name or a seed.
mdtest_idle_flags <- paste0(
  "[dfGilpsVx]|[CEPrTuUvZ](?:[ =\\d]|$)",
  "|-(?:print-all-procs|showRank|save|warningAsErrors|random-seed)|",
  ior_idle_backend_flags
)

read_mdtest <- function(log, options) {
  log_refuses(log, mdtest_failures)
  log_needs(log, "^(SUMMARY)", "a summary")
  log_needs(log, "^-- (finished) at", "its last line")
  nodes <- needed_number(log, "task\\(s\\) on (\\S+) node", "its nodes")
  command <- log_needs(log, "^Command line used: (.*)", "its command")
  flags <- split_flags(command, mdtest_switches)
  tree <- if (log_has(flags, "^-z[ =]?[1-9]")) "tree "
  private <- if (log_has(flags, "^-u")) " per process"
  layout <- paste0("single ", tree, "directory", private)
  # Without barriers, the first rank's speed says nothing of the others'.
  iterations <- if (!any(startsWith(flags, "-B"))) log_grep(log, " ops/sec$")
  flags <- flags_config(flags, mdtest_idle_flags)

  time <- log_time(log_value(log[1], "started at (.*) --"), options, "mdy")
  end <- log_value(log, "^-- finished at (.*) --")
  time_end <- log_end_time(end, options, "mdy")

  # One invocation may step through several task counts.
  counts <- log_values(log, "^(\\d+) tasks, ")
  tables <- lapply(log_sections(log, "^SUMMARY"), function(table) {
    tasks <- values_above(counts, table[1])
    rows <- mdtest_rows(table)
    # Version 4 heads its table of seconds "in ops/sec", and later "in ms/op".
    timed <- startsWith(table[1], "SUMMARY time")
    if (length(iterations) > 0 && rows$by_rank) {
      own <- log_above(iterations, table)
      own <- own[values_above(counts, own) %in% tasks]
      rows$mean <- mdtest_means(rows, own, timed)
    }
    new_runs(
      "MDTest",
      sprintf("%s%s (%s)", rows$operation, if (timed) " time" else "", layout),
      positive_or_na(rows$mean),
      if (timed) "Second" else "Operations/Second",
      config = join_config(ranks_config(log_numbers(tasks), nodes), flags),
      nodes = nodes,
      time = time,
      version = log_value(log, "^mdtest-(\\S+) was"),
      directory = log_value(log, "^Path *: (.+)"),
      time_end = time_end
    )
  })
  join_runs(tables)
}

mdtest_rows <- function(table) {
  log_needs(table[1], "^SUMMARY( rate| time|:)", "a known summary")
  heading <- "^\\h*(Operation\\h.*\\bMean\\b.*)"
  header <- log_needs(table, heading, "its table's header")
  header <- log_words(sub("Std Dev", "SD", header, fixed = TRUE))[[1]]
  header <- header[header %in% c("Max", "Min", "Mean", "SD")]
  # A "(stonewall)" row repeats a phase, at the moment that it hit its deadline.
  rows <- log_grep(table, "^\\h+(Directory|File|Tree) (?!.*[()])")
  numbers <- log_words(sub("^[^:\\d]*:?", "", rows, perl = TRUE))
  check_lines(rows, lengths(numbers) == length(header))
  # Any numbers per rank come before those per iteration.
  mean <- max(which(header == "Mean"))
  list(
    operation = log_values(rows, "^\\h*(\\S+ [^\\h:]*)"),
    mean = log_numbers(vapply(numbers, `[`, "", mean), names(rows)),
    # In the versions that print "File creation :", with a colon, each rank
    # works out the speed of the whole job.
    by_rank = any(grepl(":", rows, fixed = TRUE))
  )
}

# Ranks read their clocks at slightly different moments, so this much of a gap
# between the first rank's numbers and the summary is no contradiction.
mdtest_slack <- 0.05

# Some versions from 2018 to 2020 sum up several iterations wrongly. A verbose
# run also prints each one.
mdtest_means <- function(rows, lines, timed) {
  phase <- "(?<name>(?:Directory|File) \\w+) *: *"
  each <- capture(lines, paste0(phase, "(?<time>\\S+) sec, *(?<rate>\\S+) ops"))
  value <- log_numbers(if (timed) each$time else each$rate, names(lines))
  values <- split(value, each$name)[rows$operation]
  own <- vapply(values, \(x) if (length(x) > 1) mean(x) else NA, 0)
  # Both are printed with three decimals.
  wrong <- which(abs(own - rows$mean) > pmax(mdtest_slack * own, 0.002))
  if (length(wrong) > 0) {
    warn(
      "mdtest's summary contradicts its iterations for
       {.val {unname(rows$operation[wrong])}}, so their mean is used.",
      "summary"
    )
  }
  replace(rows$mean, wrong, own[wrong])
}
