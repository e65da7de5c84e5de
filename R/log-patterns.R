# Finds the runs in a log by the user's patterns. See ?patterns.

# Returns the runs in `log`, which is from file_log(). `patterns` is from
# compile_patterns(), and `path` names the jobs. Several logs may be joined, if
# each is one job and each pattern matches one of its lines. Then `path` names
# them all, and `starts` has the position of each one's first line.
match_patterns <- function(log, patterns, options, path = "log", starts = 1L) {
  lines <- unname(log)
  found <- lapply(patterns, pattern_rows, lines, options)
  measures <- vapply(patterns, `[[`, NA, "measures")
  if (all(lengths(found[measures]) == 0)) {
    log_refuses(log, no_result_regex)
    templates <- vapply(patterns[measures], `[[`, "", "template")
    abort_file(
      c(
        "No line matches {.or {.val {templates}}}, so it counts as a failed
         run.",
        i = star_hint(templates),
        pattern_hints(lines, "If the run succeeded, correct the pattern.")
      ),
      "failed"
    )
  }
  runs <- bind_runs(found[measures])
  runs <- vctrs::vec_slice(runs, order(runs$.line))
  twice <- which(vctrs::vec_duplicate_detect(runs[c(".line", "metric")]))[1]
  if (!is.na(twice)) {
    abort_file(
      c(
        "Two patterns take {.val {runs$metric[twice]}} from line
         {runs$.line[twice]}.",
        i = "Give each pattern a name of its own."
      ),
      "ambiguous"
    )
  }

  killed <- grep(killed_regex, log, perl = TRUE)
  is_joined <- length(starts) > 1
  has_time <- vapply(found, \(rows) !is.null(rows[["time"]]), NA)
  dating <- which(has_time & !measures)[1]
  jobs <- if (is_joined) {
    vctrs::data_frame(from = starts, time = utc(NA))
  } else if (is.na(dating)) {
    split_jobs(runs)
  } else {
    split_nights(found[[dating]], runs$.line, killed, options$ranks)
  }
  has_fields <- lengths(lapply(patterns, `[[`, "fields")) > 0
  for (i in which(has_fields & !measures)) {
    rows <- found[[i]]
    if (is.null(rows)) {
      inform("No line matches {.val {patterns[[i]]$template}}.", "missing")
      next
    }
    nights <- if (i %in% dating && !is.null(jobs[["row"]])) jobs
    from <- if (is_joined) starts else rows$.line
    # The crash of an earlier job says nothing of where such lines stand.
    first_job <- findInterval(from[1], jobs$from)
    early <- killed[findInterval(killed, jobs$from) == first_job]
    at <- describing_rows(runs$.line, from, early, options$ranks, nights)
    for (name in patterns[[i]]$fields) {
      said <- rows[[name]][at]
      runs[[name]] <- first_known(runs[[name]] %||% said, said)
    }
  }
  runs <- fail_jobs(runs, jobs, log, killed, patterns[!has_fields])
  line <- if (!is_joined) c("", sprintf(":%d", jobs$from[-1]))
  own_name <- paste0(as_utf8(path), line)
  runs$job <- runs[["job"]] %||% own_name[findInterval(runs$.line, jobs$from)]
  runs$.log <- if (is_joined) findInterval(runs$.line, starts)
  runs$.line <- NULL
  order_columns(take_matches(runs, options$take %||% "each"))
}

# The positions of the `lines` from which some pattern takes a value.
result_lines <- function(lines, patterns) {
  measures <- Filter(\(pattern) pattern$measures, patterns)
  unique(unlist(lapply(measures, matching_lines, lines = lines)))
}

any_match <- function(lines, patterns) {
  length(result_lines(lines, patterns)) > 0
}

star_hint <- function(templates) {
  if (any(grepl("(^|\\s)\\*(\\s|$)", templates))) {
    "Each {.code *} between blanks must take at least one word of the line."
  }
}

# `unmatched` has the patterns that match no line of any log. If the others did
# match, a metric or a label would otherwise be missing from every run.
refuse_unmatched <- function(unmatched, call) {
  templates <- vapply(unmatched, `[[`, "", "template")
  if (length(templates) > 0) {
    abort(
      c(
        "No line of any log matches {.or {.val {templates}}}.",
        i = star_hint(templates),
        i = "Correct the pattern, or leave it out."
      ),
      "pattern",
      call = call
    )
  }
}

# The columns that one pattern finds, and each row's `.line`. `NULL` if no line
# matches.
pattern_rows <- function(pattern, lines, options) {
  line <- matching_lines(lines, pattern)
  if (length(line) == 0 || length(pattern$fields) == 0) {
    return(NULL)
  }
  text <- capture(lines[line], pattern$regex)
  place <- list(word = "line", at = line)
  rows <- lapply(rlang::set_names(setdiff(pattern$fields, "value")), \(name) {
    hint <- "Correct the pattern."
    parse_column(text[[name]], name, c(place, column = name), options, hint)
  })
  rows$.line <- line
  if (pattern$measures) {
    warn_wordings(lines[line], pattern)
    place$column <- "value"
    values <- pattern_values(text, lines[line], pattern, place, options)
    rows[names(values)] <- values
    taken <- rows[["metric"]]
    if (is.null(taken)) {
      rows$metric <- rep(pattern$name %|% pattern$metric, length(line))
    } else if (!is.na(pattern$name)) {
      rows$metric <- paste(pattern$name, taken, sep = ", ")
    }
  }
  tibble::new_tibble(rows)
}

# For each of the `run_lines`, which of the `lines` that a pattern without
# `{value}` matched describes it. `ranks` may have the MPI rank that printed
# each line of the log. `nights` has the jobs, if these lines are their dates.
describing_rows <- function(run_lines, lines, killed, ranks, nights) {
  # If every rank prints such a line, as "on host cn01", each has its own. One
  # rank may also print a line for them all.
  of_run <- ranks[run_lines]
  of_row <- ranks[lines]
  if (is.null(ranks) || !all(of_run %in% of_row)) {
    of_run <- rep(1L, length(run_lines))
    of_row <- rep(1L, length(lines))
  }
  own_rows <- split(seq_along(of_row), of_row)
  nearest <- integer(length(run_lines))
  for (at in split(seq_along(of_run), of_run)) {
    own <- own_rows[[as.character(of_run[at[1]])]]
    runs <- run_lines[at]
    # Lines such as "Ran on {host}" follow their runs if the log has a run or a
    # crash above the first of them, and no run below the last.
    closes <- nights$closes[1] %||%
      (min(runs, killed) < lines[own[1]] && max(runs) < max(lines[own]))
    above <- findInterval(runs, lines[own], left.open = closes)
    # The first line also describes any runs above it.
    nearest[at] <- own[if (closes) above + 1 else pmax(above, 1)]
  }
  if (is.null(nights)) {
    return(nearest)
  }
  # A rank that crashed may have printed no date. It must not get another job's.
  job <- findInterval(run_lines, nights$from)
  is_own <- is_true(findInterval(lines[nearest], nights$from) == job)
  ifelse(is_own, nearest, nights$row[job])
}

# "time = {value}" matches both "CPU time = 1" and "Wall time = 9".
warn_wordings <- function(lines, pattern) {
  before <- substr(lines, 1, regexpr(pattern$regex, lines, perl = TRUE) - 1)
  word <- capture(before, "(?<!\\S)(?<word>\\pL+)[\\h-]*$")$word
  if (vctrs::vec_unique_count(word) > 1) {
    warn(
      c(
        "{.val {pattern$template}} matches lines that say different things:
         {.val {first_few(squish(lines[!duplicated(word)]), 3)}}.",
        i = "They share a series. Put more of the line in the pattern."
      ),
      "pooling"
    )
  }
}
