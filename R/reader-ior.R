reader_ior <- function() {
  banner <- "^IOR-\\d[^ :]*: MPI Coordinated Test"
  log_reader("ior", "IOR", banner, read_ior, job = "file")
}

# IOR goes on after finding wrong data, and prints a speed as usual.
ior_failures <- paste0(
  "^(ior )?ERROR\\b|^\\*\\* error \\*\\*|FAILED (in|comparison) ",
  "|WARNING: [Ii]ncorrect data on "
)

# One invocation may run several tests, each with its own options.
read_ior <- function(log, options) {
  log_refuses(log, ior_failures)
  log_needs(log, "^(Summary|Options):$", "its options")
  about <- list(
    command = log_value(log, "^Command line(?: used)? *: (.*)"),
    version = log_value(log[1], "^IOR-([^:]+)"),
    machine = log_value(log, "^Machine *: (.*)"),
    end = log_value(log, "^(?:Run f|F)inished *: *(.*)")
  )
  began <- "^(?:Run began|Began|StartTime|Test \\d+ started) *: (.*)"
  starts <- log_values(log, began)
  tests <- log_sections(log, "^(Summary|Options):$")
  join_runs(lapply(seq_along(tests), function(i) {
    test <- tests[[i]]
    settings <- ior_settings(test)
    rows <- ior_rows(test, settings, about$command, !is.na(about$end))
    start <- list(start = values_above(starts, test[1]))
    ior_runs(rows, settings, c(about, start), i, options)
  }))
}

# A function that gives an option's text by its name.
ior_settings <- function(log) {
  lines <- log_grep(log, "^\\h*[a-z][\\w ]*[=:] *\\S")
  keys <- log_values(lines, "^\\h*([\\w ]*?) *[=:]")
  values <- log_values(lines, "[=:] *(.*)")
  tasks <- if (!"clients" %in% keys) "tasks"
  needed <- c("api", "access", "repetitions", "xfersize", "blocksize", tasks)
  for (name in setdiff(needed, keys)) {
    log_needs(log, paste0("^\\h*", name, " *[=:] *(\\S)"), paste("its", name))
  }
  function(name) values[match(name, keys)]
}

ior_rows <- function(log, setting, command, finished) {
  heading <- cumsum(grepl("^(access\\h+bw|Operation\\h+Max)", log, perl = TRUE))
  table <- log[heading == 1]
  log_needs(c(log[1], table), "^(write|read)\\h", "its results")
  # "Mean (MiB)" and "Std Dev" are one column each.
  header <- log_words(gsub(" (?=\\(|Dev)", "", table[1], perl = TRUE))[[1]]
  rows <- log_grep(table, "^(write|read)\\h")
  words <- log_words(sub("\\h+[EX]XCEL$", "", rows, perl = TRUE))
  check_lines(rows, lengths(words) == length(header))

  cells <- matrix(unlist(words, use.names = FALSE), length(header))
  column <- \(name) log_numbers(cells[match(name, header), ], names(rows))
  # Unless it is verbose, IOR 2 prints only the mean of its iterations.
  rate <- column(if (header[1] == "Operation") "Mean(MiB)" else "bw(MiB/s)")
  announce_unmeasured(names(rows)[is.na(rate)])

  if (!finished) {
    asked <- c("-w", "-r") %in% split_flags(command, ior_switches)
    counts <- c(sum(cells[1, ] == "write"), sum(cells[1, ] == "read"))
    repetitions <- log_numbers(setting("repetitions"))
    if (!isTRUE(all(counts[asked | !any(asked)] == repetitions))) {
      abort_unfinished(log, "test")
    }
  }
  list(access = cells[1, ], rate = rate, open = column("open(s)"))
}
