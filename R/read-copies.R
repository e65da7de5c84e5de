# Keeps the same runs from counting twice, which would make any change look
# surer than it is.

# Turns the outcomes of files that are copies into errors that are harmless.
set_copies_aside <- function(outcomes, files) {
  fingerprint <- vapply(outcomes, \(x) x$fingerprint %||% NA_character_, "")
  original <- match(fingerprint, fingerprint, incomparables = NA)
  repeats <- which(original != seq_along(original))
  recurs <- \(i) may_recur(outcomes[[i]], outcomes[[original[i]]])
  twins <- Filter(recurs, repeats)
  if (length(twins) > 0) {
    problem <- "{length(twins)} file{?s} {?is/are} the same as another, as
                {.file {printable(files$path[twins[1]])}} is the same as
                {.file {printable(files$path[original[twins[1]]])}}."
    hint <- "Each counts, since two runs may print the same. If they are copies,
             name them in {.arg exclude}."
    warn(c(problem, i = hint), "copies")
  }
  digests <- which(vapply(seq_along(outcomes), is_digest, NA, outcomes, files))
  set_aside <- function(at, what) {
    # Wording the reason takes a tenth of a second, so it waits for a need.
    reason <- if (length(at) > 0) attempt_source(pass_over(what, "copy"))
    replace(outcomes, at, list(reason))
  }
  outcomes <- set_aside(setdiff(repeats, twins), "a copy of another file")
  set_aside(digests, "a table of the runs in other files that are read")
}

# Whether two real runs could have left these identical files. A short log such
# as "solve 60 s" recurs by chance, as does a single value. A time or a job's id
# does not. A log that names no job is a job of its own, under its own path.
may_recur <- function(outcome, original) {
  runs <- outcome$value$runs
  same_job <- runs[["job"]] == original$value$runs[["job"]]
  (is_by_pattern(outcome) || nrow(runs) == 1) &&
    all(is.na(runs[["time"]])) &&
    !any(same_job, na.rm = TRUE)
}

# Gives a `fingerprint` of its bytes, phase and labels to the outcome of each
# file whose values agree with another's. Only those need be read again. A file
# of nothing but failed runs is never a copy, since crashes are all alike.
# `labels()` gives a file's labels by its position.
add_fingerprints <- function(outcomes, files, labels) {
  values <- lapply(outcomes, \(outcome) outcome$value$runs[["value"]])
  total <- vapply(values, sum, 0, na.rm = TRUE)
  succeeded <- !vapply(values, \(value) all(is.na(value)), NA)
  alike <- vctrs::vec_duplicate_detect(tibble(files$phase, total, succeeded))
  for (i in which(alike & succeeded)) {
    outcomes[[i]]$fingerprint <- outcomes[[i]]$fingerprint %||%
      rlang::hash(list(read_bytes(files$copy[i]), labels(i)))
  }
  outcomes
}

# `perfshift read --output` may have left its table among the files that it
# read. Each of its rows then names one of those as its `source`.
is_digest <- function(i, outcomes, files) {
  value <- outcomes[[i]]$value
  names_itself <- identical(value$runs[["source"]][1], files$path[i])
  if (!isTRUE(value$verbatim) || names_itself) {
    return(FALSE)
  }
  sources <- normalizePath(unique(as.character(value$runs$source)), "/", FALSE)
  all(sources %in% normalizePath(files$path[-i], "/", FALSE))
}
