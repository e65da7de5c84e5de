# Output as launchers leave it. Their labels come off before any reader or
# pattern looks, and each host's or rank's lines are kept together.

# A label on fewer lines may be a word of the program's own, as "Note:" is.
fewest_labelled_lines <- 3

# `NULL` if the `file` has no labels. Otherwise its `lines` without them, each
# one's `label` or `NA`, whether those `are_hosts`, and whether the lines are
# `for_patterns`. `choice` is from `choose_readers()`.
find_labels <- function(file, choice, take = "each") {
  # A reader of the user's own may well expect the labels.
  if (!start_has(file, "^\\h*\\S+(?::|\\])") || knows(file, choice$own)) {
    return(NULL)
  }
  top <- split_lines(file$start_text)
  for (launcher in names(launcher_labels)) {
    kind <- labelled_kind(file, top, launcher, choice, take)
    if (is.null(kind)) {
      next
    }
    lines <- with_cut_mark(file)
    found <- split_labels(lines, launcher)
    if (launcher == "pdsh") {
      hosts <- host_labels(file, found, kind, choice)
      found <- split_labels(lines, launcher, hosts)
    }
    if (!all(is.na(found$label))) {
      found$are_hosts <- launcher == "pdsh"
      found$for_patterns <- kind == "pattern"
      return(found)
    }
  }
  NULL
}

# What the `file` holds behind the labels of this `launcher`: the output of a
# known "program", a log for a "pattern", or a "table". Otherwise `NULL`. `top`
# has the file's first lines.
labelled_kind <- function(file, top, launcher, choice, take) {
  start <- split_labels(top, launcher)
  if (all(is.na(start$label))) {
    return(NULL)
  }
  count <- vctrs::vec_count(start$label[!is.na(start$label)], "none")
  is_most <- 2 * sum(count$count) >= sum(grepl("\\S", top))
  usual <- count$key[is_most | count$count >= fewest_labelled_lines]
  if (length(usual) == 0) {
    return(NULL)
  }
  at <- which(start$label %in% usual)
  at <- at[order(match(start$label[at], usual))]
  labelled <- file_of_lines(file, start$lines[at])
  if (knows(labelled, program_readers(choice))) {
    "program"
  } else if (is_most && suits_patterns(file, launcher, choice, take)) {
    "pattern"
  } else if (is_most && has_header(labelled)) {
    "table"
  }
}

# Whether labelled lines are a table with a header of their own. A name such as
# "runs.csv" says nothing of that, since its rows may start with "MPI: ".
has_header <- function(labelled) {
  labelled$name <- ""
  is_table(labelled, surely = TRUE)
}

# No signature tells a launcher's label from a log's own words. So for patterns
# the labels come off only if every result has one, and no pattern needs them,
# as "{host}: {value}" does.
suits_patterns <- function(file, launcher, choice, take) {
  if (is.null(choice$patterns) || knows(file, program_readers(choice))) {
    return(FALSE)
  }
  found <- split_labels(file$lines, launcher)
  label <- found$label[result_lines(found$lines, choice$patterns)]
  if (length(label) == 0 || anyNA(label)) {
    return(FALSE)
  }
  found <- split_labels(file$lines, launcher, label)
  needs_label <- function(pattern) {
    found <- matching_lines(found$lines, pattern)
    !all(matching_lines(file$lines, pattern) %in% found)
  }
  # "conv1: 3 s" and "conv2: 4 s" may be the parts that a sum is to add up.
  are_parts <- take == "sum" && !anyDuplicated(label)
  are_hosts <- mean(is_launcher_label(label)) > 0.5 && !are_parts
  (launcher != "pdsh" || are_hosts) &&
    !any(vapply(choice$patterns, needs_label, NA))
}

# Which of the labels that were `found` are hosts, and not words such as "Date".
# A host's lines hold a result of this `kind` or a crash, or else its name is
# that of such a host but for its digits.
host_labels <- function(file, found, kind, choice) {
  lines <- split(found$lines, found$label)
  has_result <- switch(
    kind,
    program = \(own) knows(file_of_lines(file, own), program_readers(choice)),
    pattern = \(own) any_match(own, choice$patterns),
    table = \(own) has_header(file_of_lines(file, own))
  )
  stem <- gsub("\\d+", "0", names(lines))
  has_crash <- vapply(lines, log_has, NA, no_result_regex)
  is_host <- stem %in% stem[vapply(lines, has_result, NA)] | has_crash
  c(names(lines)[is_host], failed_hosts(file_log(file))$host)
}

# The `file` with each rank's lines together. `found` is from `find_labels()`.
# Patterns go line by line, so their lines stay in order, and the file says
# which of the `ranks` each is from.
ranks_together <- function(file, found) {
  rank <- match(found$label, unique(stats::na.omit(found$label)))
  if (!found$for_patterns) {
    return(file_of_lines(file, found$lines[order(rank %|% 1L)]))
  }
  file <- file_of_lines(file, found$lines)
  file$ranks <- rank
  file
}

# Gives each host's lines to `read()` as a file of their own. That returns a
# list with the `runs`, and so does this. A host whose command failed, or whose
# lines cannot be read, is a failed run, as long as another's can.
read_hosts <- function(file, found, choice, read) {
  rows <- split(seq_along(found$label), found$label)
  part <- \(at) file_of_lines(file, found$lines[sort(at)])
  # The job's script may say something of all the hosts, such as the date. But
  # it may also have run the program itself, which is no host's run.
  shared <- which(is.na(found$label))
  has_own_run <- length(shared) > 0 &&
    knows(part(shared), program_readers(choice))
  parts <- lapply(rows, function(own) {
    own <- c(own, if (!has_own_run) shared)
    tryCatch(read(part(own)), perfshift_error = identity)
  })
  is_unread <- vapply(parts, inherits, NA, "perfshift_error")
  if (all(is_unread)) {
    stop(parts[[1]])
  }
  reason <- unname(vapply(parts[is_unread], first_sentence, ""))
  unread <- vctrs::data_frame(host = names(parts)[is_unread], reason = reason)
  failed <- vctrs::vec_rbind(failed_hosts(file_log(file)), unread)
  failed <- failed[!duplicated(failed$host), ]
  guess <- "Took labels such as {.val {names(parts)[1]}} for hosts, as pdsh
            writes them."
  hint <- "If they are not, start the pattern with {.code {{part}}:}."
  inform(c(guess, i = if (found$for_patterns) hint), "columns")
  if (nrow(failed) > 0) {
    problem <- "{nrow(failed)} of its {length(union(names(parts), failed$host))}
                hosts failed or gave no result."
    warn(c(problem, x = "For {failed$host[1]}: {failed$reason[1]}"), "skipped")
  }
  parts <- parts[!is_unread]
  result <- parts[[1]]
  result$runs <- bind_with_failures(c(
    host_tables(lapply(parts, `[[`, "runs"), failed, found$for_patterns),
    if (has_own_run) list(read(part(shared))$runs)
  ))
  result
}

# `tables` has the runs of each host that could be read, by its name. Returns
# them with their `host`, and a failed run in every series for each host that
# `failed`.
host_tables <- function(tables, failed, for_patterns) {
  for (host in names(tables)) {
    own <- as.character(column_or(tables[[host]], "host", NA))
    tables[[host]]$host <- own %|% host
  }
  runs <- bind_with_failures(unname(tables))
  series <- vctrs::vec_unique(runs[intersect(series_columns, names(runs))])
  # A file that grows every night has other runs of a host that failed once.
  is_only_run <- function(runs) {
    is_one_job <- for_patterns && length(unique(runs[["job"]])) == 1
    is_one_job ||
      !vctrs::vec_duplicate_any(runs[names(runs) %in% names(series)])
  }
  has_failed <- names(tables) %in% failed$host
  is_lost <- has_failed & vapply(tables, is_only_run, NA)
  lost <- \(host, reason) as_failed(tibble(series, host = host), reason)
  unname(c(tables[!is_lost], Map(lost, failed$host, failed$reason)))
}
