# `perfshift watch --state FILE` remembers what it has reported. The file is a
# stored format, which later releases must read: see
# tests/testthat/fixtures/watch-state-1.json.
#
# It is JSON. `perfshift_state` comes first and gives the format's version.
# `zone` is the `--tz` of the last run, if the file has it. `reported` is a
# list. Each entry of that list has
# * `series`: the series' labels, as in app="wrf" nodes="4";
# * `kind`: an alarm's kind, "left out" for a run that could not be used,
#   "doubt", or "begun" for a series or a machine that is new;
# * `from` and `to`: when it began and when it was raised, in seconds since
#   1970, or as positions in a series that has no times;
# * `what`: text that tells such entries apart, such as "rise" or "fall".

state_version <- 1L

# A second job waits for the first to finish, or both would print its alarms.
most_lock_seconds <- 1800

# Refuses a state that the `output` would overwrite. Returns a function that
# frees the lock, whose file is hidden so that it is not taken for a log.
lock_state <- function(path, output = NULL) {
  paths <- c(path, output %||% "-")
  folders <- normalizePath(dirname(paths), mustWork = FALSE)
  if (anyDuplicated(file.path(folders, basename(paths)))) {
    abort_usage("{.code --state} and {.code --output} must name two files.")
  }
  path <- normalizePath(path, mustWork = FALSE)
  lock <- file.path(dirname(path), paste0(".", basename(path), ".lock"))
  for (attempt in seq_len(5 * most_lock_seconds)) {
    held <- try_lock(lock)
    if (held != -1) {
      return(function() {
        unlink(lock, expand = FALSE)
        unlock_file(held)
      })
    }
    Sys.sleep(0.2)
  }
  problem <- "Another {.code perfshift watch} has been using {.file {path}} for
    over {most_lock_seconds / 60} minutes."
  abort_file(problem, "state")
}

# The `alarms` that are `new`, and the entries that have been `reported` once
# those are. An old entry stays, since its runs may be absent for one night.
set_against_state <- function(alarms, reported) {
  reported <- reported %||% state_entries(tibble(), character())
  left_out <- result_part(alarms, "left_out")
  watched <- result_part(alarms, "watched")
  machines <- result_part(alarms, "machine")$key %||% watched$key[0, ]
  # Each night's sacct output may have another name, so a file's name tells runs
  # apart only where nothing else does.
  source <- replace(left_out$source, !is.na(left_out$time), NA)
  run <- first_known(left_out$job, source, "")
  ended <- first_known(left_out$time, left_out$time_end)
  # A doubt whose figures move from night to night is still the same doubt.
  doubt <- gsub("[0-9]", "", watched$doubt)
  entries <- list(
    alarms = alarm_entries(alarms),
    left_out = state_entries(left_out$key, "left out", ended, what = run),
    watched = state_entries(watched$key, "begun"),
    doubt = state_entries(watched$key, "doubt", what = doubt),
    machine = state_entries(machines, "begun", what = machine_label)
  )
  # A time that names its own zone has not moved with `--tz`.
  moved <- reported[["moved"]] %||% reported
  reported$moved <- NULL
  has_moved <- !vctrs::vec_in(reported, vctrs::vec_rbind(!!!unname(entries))) &
    moved$from != reported$from
  reported[has_moved, ] <- moved[has_moved, ]
  rows <- lapply(entries, match_reported, reported)
  is_new <- lapply(rows, is.na)
  # A state that was written before a machine was watched has told of its past
  # shifts already, series by series.
  series <- match(reported$series, entries$watched$series)
  shifts <- which(reported$kind == "shift" & !is.na(series))
  system <- system_of(watched$key)[series[shifts]]
  last_told <- \(own) max(reported$to[shifts[system %in% own]], -Inf)
  told_until <- on_distinct(system_of(key_of(alarms)), \(systems) {
    vapply(systems, last_told, 0)
  })
  is_told <- alarms$whole_machine &
    vctrs::vec_in(key_of(alarms), machines[is_new$machine, ]) &
    as.double(alarms$time) <= told_until
  # In another zone a machine's days hold other runs, so its old alarms may fall
  # on the day before or after.
  for (old in which(has_moved & reported$series %in% entries$machine$series)) {
    same <- entries$alarms$series == reported$series[old] &
      entries$alarms$kind == reported$kind[old]
    is_near <- abs(entries$alarms$from - reported$from[old]) < 1.5 * day_seconds
    is_told <- is_told | (same & is_near)
  }
  is_new$alarms <- is_new$alarms & !is_told

  # A doubt that has gone is forgotten, so that it is news if it comes back.
  is_gone <- reported$kind == "doubt" &
    reported$series %in% entries$doubt$series
  absent <- reported[!seq_len(nrow(reported)) %in% unlist(rows) & !is_gone, ]
  entries$doubt <- entries$doubt[!is.na(watched$doubt), ]
  list(
    new = keep_new(alarms, is_new),
    reported = vctrs::vec_rbind(absent, !!!unname(entries))
  )
}

alarm_entries <- function(alarms) {
  from <- as.double(alarms$time_start) %|% as.double(alarms$index_start)
  to <- as.double(alarms$time) %|% as.double(alarms$index)
  is_silent <- alarms$kind == "silent"
  is_spike <- alarms$kind == "spike"
  rose <- is_true(alarms$level_after > alarms$level_before)
  what <- c("fall", "rise")[1 + rose]
  what[is_spike] <- sprintf("%.6g", alarms$level_after[is_spike])
  # A machine's value changes until its day is over.
  what[is_silent | (is_spike & alarms$whole_machine)] <- ""
  # A silence that the clock raises has another time each night.
  to[is_silent] <- from[is_silent]
  state_entries(key_of(alarms), alarms$kind, from, to, what)
}

state_entries <- function(key, kind, from = 0, to = from, what = "") {
  tibble(
    series = series_ids(key),
    kind = kind,
    from = floor(as.double(from)) %|% 0,
    to = floor(as.double(to)) %|% 0,
    what = what
  )
}

# A label that is missing is left out, so a series keeps its id when another
# program's runs add a column to the key.
series_ids <- function(key) {
  labels <- lapply(sort(names(key), method = "radix"), function(name) {
    text <- gsub("([\"\\\\])", "\\\\\\1", as.character(key[[name]]))
    note_if(!is.na(text), "%s=\"%s\"", name, text)
  })
  rlang::exec(join_notes, rep(NA_character_, nrow(key)), !!!labels) %|% ""
}

# For each of tonight's `entries`, its row in those `reported`, or `NA` if it is
# new. No row stands for two entries.
match_reported <- function(entries, reported) {
  row <- vctrs::vec_match(number_repeats(entries), number_repeats(reported))
  # A run that arrives late can move the start of a shift, or the run that
  # raises it. It is still the same shift if the two spans overlap.
  for (i in which(is.na(row) & entries$kind == "shift")) {
    overlaps <- reported$series == entries$series[i] &
      reported$kind == "shift" &
      reported$what == entries$what[i] &
      reported$from <= entries$to[i] &
      reported$to >= entries$from[i]
    row[i] <- setdiff(which(overlaps), row)[1]
  }
  row
}

# Two runs that failed at the same time have equal entries.
number_repeats <- function(entries) {
  group <- vctrs::vec_group_id(entries)
  entries$number <- vctrs::vec_rank(group, ties = "sequential") -
    vctrs::vec_rank(group, ties = "min")
  entries
}

# The entries in the file, or `NULL` on the first night. An empty file, as
# `touch` makes, has nothing to lose. The column `moved` has each entry as it is
# in tonight's zone, if its times name none.
read_state <- function(path, tz) {
  if (!file.exists(path) || (!dir.exists(path) && file.size(path) == 0)) {
    return(NULL)
  }
  refuse <- function(problem) {
    opening <- "Cannot use {.file {path}} for {.code --state}: {problem}."
    hint <- "It was left as it is. Name another file, or move this one away to
      start afresh."
    abort_file(c(opening, i = hint), "state")
  }
  if (dir.exists(path) || file.access(path, 4) != 0) {
    refuse("it is not a file that you may read")
  }
  state <- tryCatch(
    jsonlite::read_json(normalizePath(path), simplifyVector = TRUE),
    error = \(error) NULL,
    warning = \(warning) NULL
  )
  version <- if (is.list(state)) state[["perfshift_state"]]
  if (is.null(version)) {
    refuse("it is damaged, or was not written by perfshift watch")
  }
  if (rlang::is_scalar_integer(version) && version > state_version) {
    refuse("a newer perfshift wrote it")
  }
  reported <- stored_entries(state[["reported"]])
  # A state without a zone was written in UTC, unless `--tz` said otherwise. In
  # that case its entries are found as they stand, and are not moved.
  zone <- state[["zone"]] %||% "UTC"
  is_whole <- !is.null(reported) && rlang::is_string(zone)
  if (!identical(version, state_version) || !is_whole) {
    refuse("it is damaged")
  }
  move <- function(time) {
    at <- zone != tz & is_epoch(time)
    wall <- time[at] + clock_offset(time[at], zone)
    replace(time, at, hold_notices(local_seconds(wall, tz))$value) %|% time
  }
  moved <- reported
  moved[c("from", "to")] <- lapply(reported[c("from", "to")], move)
  tibble(reported, moved = moved)
}

# `NULL` unless all the entries are whole.
stored_entries <- function(stored) {
  none <- state_entries(tibble(), character())
  if (identical(stored, list())) {
    return(none)
  }
  if (is.data.frame(stored) && setequal(names(stored), names(none))) {
    entries <- tryCatch(vctrs::vec_cast(stored, none), error = \(error) NULL)
    if (!anyNA(entries)) entries
  }
}

# `write_page()` replaces the file in one step, so a failure leaves the old one.
write_state <- function(entries, path, zone) {
  state <- list(
    perfshift_state = state_version,
    zone = c(zone),
    reported = entries
  )
  json <- jsonlite::toJSON(state, auto_unbox = TRUE, digits = NA, pretty = TRUE)
  write_page(json, path, call = NULL)
}
