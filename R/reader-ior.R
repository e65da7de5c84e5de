reader_ior <- function() {
  log_reader(
    "ior",
    "^IOR-\\d[^ :]*: MPI Coordinated Test",
    read_ior
  )
}

# One invocation may run several tests, each with its own options.
read_ior <- function(log, options) {
  log_refuses(log, "^(ior )?ERROR\\b|^\\*\\* error \\*\\*")
  log_needs(log, "^(Summary|Options):$", "its options")
  about <- list(
    command = log_value(log, "^Command line(?: used)? *: (.*)"),
    version = log_value(log[1], "^IOR-([^:]+)"),
    finished = length(log_grep(log, "^(Run f|F)inished *:")) > 0,
    starts = log_values(
      log,
      "^(?:Run began|Began|StartTime|Test \\d+ started) *: (.*)"
    )
  )
  tests <- log_sections(log, "^(Summary|Options):$")
  vctrs::list_unchop(lapply(tests, read_ior_test, about, options))
}

read_ior_test <- function(log, about, options) {
  option <- function(name) log_value(log, paste0("^\\h*", name, " *[=:] *(.+)"))
  needed <- function(name) {
    log_needs(log, paste0("^\\h*", name, " *[=:] *(\\S.*)"), paste("its", name))
  }
  tasks <- log_numbers(sub(" .*", "", needed("(?:clients|tasks)")))
  each <- log_value(
    log,
    "(?|\\((\\S+) per node\\)|^clients per node *: (\\S+))"
  )
  nodes <- log_numbers(option("nodes")) %|% ceiling(tasks / log_numbers(each))
  rows <- ior_rows(log, log_numbers(needed("repetitions")), about)

  name <- ior_name(
    needed("api"),
    paste(needed("access"), option("type")),
    about$command
  )
  earlier <- log_above(about$starts, log)
  new_runs(
    "IOR",
    c(
      paste(name, rows$access, "Aggregate Throughput"),
      sprintf("%s File Open Time (%s)", name, rows$access)
    ),
    c(rows$rate, rows$open),
    rep(c("MiB/s", "Second"), each = length(rows$rate)),
    config = describe(
      describe_ranks(tasks, nodes),
      phrase("xfer %s", needed("xfersize")),
      phrase("block %s", needed("blocksize")),
      describe_flags(about$command, "[abtFcoviwrkGANdE]|v+"),
      # The flags already show segments that -s asked for.
      if (!grepl(" -s", about$command)) {
        phrase("%s segments", dplyr::na_if(option("segments"), "1"))
      }
    ),
    nodes = nodes,
    time = log_time(utils::tail(c(NA, earlier), 1), options),
    job = as_utf8(options$path),
    version = about$version,
    directory = dirname(option("test filename"))
  )
}

# The study's name for an API and access pattern.
ior_name <- function(api, access, command) {
  api <- sub("^NCMPI$", "Parallel NetCDF", sub(" .*", "", api))
  collective <- grepl("collective", access) || grepl(" -c( |$)", command)
  if (grepl("^file-per-process", access)) {
    paste(c(api, if (collective) "Collective", "N-to-N"), collapse = " ")
  } else if (api == "POSIX") {
    "POSIX N-to-1"
  } else {
    paste(api, if (collective) "Collective" else "Independent", "N-to-1")
  }
}

ior_rows <- function(log, repetitions, about) {
  heading <- cumsum(grepl("^(access\\h+bw|Operation\\h+Max)", log, perl = TRUE))
  table <- log[heading == 1]
  log_needs(c(log[1], table), "^(write|read)\\h", "its results")
  # "Mean (MiB)" and "Std Dev" are one column each.
  header <- log_words(gsub(" (?=\\(|Dev)", "", table[1], perl = TRUE))[[1]]
  rows <- log_grep(table, "^(write|read)\\h")
  words <- log_words(sub("\\h+[EX]XCEL$", "", rows, perl = TRUE))

  check_widths(rows, words, length(header))

  # Unless it is verbose, IOR 2 prints only the mean of its iterations.
  summary <- header[1] == "Operation"
  column <- function(name) {
    at <- match(name, header)
    log_numbers(vapply(words, `[`, "", at), names(rows))
  }
  access <- sub("^(.)(\\w+).*", "\\U\\1\\E\\2", rows, perl = TRUE)
  rate <- column(if (summary) "Mean(MiB)" else "bw(MiB/s)")
  announce_unmeasured(names(rows)[is.na(rate)])

  asked <- c(
    Write = grepl(" -w", about$command),
    Read = grepl(" -r", about$command)
  )
  counts <- table(factor(access, names(asked)))[asked | !any(asked)]
  if (!about$finished && !isTRUE(all(counts == repetitions))) {
    abort_file("The test from line {names(log)[1]} is cut short.", "truncated")
  }
  list(access = access, rate = rate, open = column("open(s)") + 0 * rate)
}
