# Whether the patterns in ?patterns read real logs rightly. The peer is a plain
# regular expression for each program.
#
#   Rscript bench/patterns.R FOLDER
#
# FOLDER has checkouts of three repositories on GitHub, which are QEF/q-e,
# hpc-uk/archer-benchmarks and stackhpc/hpc-tests.

source("bench/helpers.R")
folder <- commandArgs(TRUE)[1]
stopifnot("Give the folder that has the checkouts." = dir.exists(folder))
paths <- list.files(folder, recursive = TRUE, full.names = TRUE)

# "1m 6.11s" is 66.11, and a bare number is a count of seconds.
as_seconds <- function(text) {
  count <- function(unit) {
    found <- regmatches(text, regexpr(paste0("[0-9.]+", unit), text))
    sum(as.double(sub("[hms]", "", found)))
  }
  3600 * count("h") + 60 * count("m") + count("(s|$)")
}

# The logs are the paths that match `files`, and `regex` captures the number.
check <- function(program, files, regex, patterns, take = "each") {
  files <- grep(files, paths, value = TRUE)
  runs <- suppressWarnings(suppressMessages(
    read_runs(files, patterns = patterns, take = take, on_error = "skip")
  ))
  outcome <- function(file) {
    lines <- readLines(file, warn = FALSE, skipNul = TRUE)
    lines <- grep(regex, lines, value = TRUE, perl = TRUE, useBytes = TRUE)
    text <- sub(paste0(".*?", regex, ".*"), "\\1", lines, perl = TRUE)
    theirs <- vapply(text, as_seconds, 0, USE.NAMES = FALSE)
    theirs <- switch(take, last = tail(theirs, 1), sum = sum(theirs), theirs)
    ours <- runs[runs$source == file, ]
    if (nrow(ours) == 0) {
      "refused"
    } else if (!all(is.na(ours$failure))) {
      if (length(text) == 0) "failed, no number" else "failed, with a number"
    } else if (isTRUE(all.equal(ours$value, theirs))) {
      "same number"
    } else {
      "another number"
    }
  }
  data.frame(program, outcome = vapply(files, outcome, ""))
}

found <- rbind(
  check(
    "VASP",
    "OUTCAR$",
    "Elapsed time \\(sec\\): +(\\S+)",
    "Elapsed time (sec): {value}"
  ),
  check(
    "CP2K",
    "/CP2K/.*/results/",
    "^ CP2K +1 +1\\.0 .* (\\S+)$",
    c("wall time (s)" = "CP2K 1 1.0 * * * {value}")
  ),
  check(
    "CASTEP",
    "[.]castep$",
    "^Total time += +(\\S+)",
    "Total time = {value} s"
  ),
  check(
    "Quantum ESPRESSO",
    "/test-suite/pw_[^/]*/benchmark",
    "PWSCF +:.*CPU +(.*) WALL",
    c("wall time" = "PWSCF : * CPU {value} WALL")
  ),
  check(
    "OpenFOAM",
    "rfm_Openfoam.*job[.]out$",
    "ClockTime = (\\S+)",
    c("ClockTime = {value} s", "End"),
    take = "last"
  ),
  check(
    "WRF",
    "rsl[.]error[.]0000$",
    "Timing for main.*domain +1: +(\\S+)",
    c(
      "step time (s)" = "Timing for main* on domain 1: {value} elapsed",
      "SUCCESS COMPLETE WRF"
    ),
    take = "sum"
  )
)
show("Logs", dplyr::count(found, program, outcome))
