# Output as launchers leave it. pdsh, `srun -l` and `mpirun --tag-output` put a
# label before each line. This takes it off before any reader or pattern looks.

launcher_labels <- c(
  # Open MPI writes "[1,0]<stdout>:", and from version 5 on a blank after it.
  mpirun = "^\\h*\\[(?:\\d+|(\\S+@\\d+)),(?<label>\\d+)\\]<std\\w+>:(?(1) ?)",
  srun = "^\\h*(?<label>(?:P\\d+ +)?\\d+):(?: |$)",
  mpiexec = "^\\h*\\[(?<label>\\d+)\\](?: |$)",
  # pdsh and clush also name a host in their own complaints about it.
  pdsh = paste0(
    "^\\h*(?:(?:pdsh@\\S+|clush): )?(?!(?:srun|slurmstepd|bash|ssh):)",
    "(?<label>[A-Za-z][\\w.-]*|\\d+(?:\\.\\d+){3}):(?: |$)"
  )
)

# "step1: took 3 s" is no host's line.
counter_label <- paste0(
  "^(?i)(step|iter(ation)?|cycle|epoch|run|rank|task|thread|test|trial|case|",
  "phase|stage|loop|pass|round|level|layer)[-_.]?\\d+$"
)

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
    start <- split_labels(top, launcher)
    count <- vctrs::vec_count(start$label[!is.na(start$label)], "none")
    is_most <- 2 * sum(count$count) >= sum(grepl("\\S", top))
    usual <- count$key[is_most | count$count >= fewest_labelled_lines]
    if (length(usual) == 0) {
      next
    }
    at <- which(start$label %in% usual)
    at <- at[order(match(start$label[at], usual))]
    labelled <- file_of_lines(file, start$lines[at])
    is_known <- knows(labelled, program_readers(choice))
    for_patterns <- !is_known &&
      is_most &&
      suits_patterns(file, launcher, choice, take)
    if (is_known || for_patterns || is_most && is_table(labelled, NULL, TRUE)) {
      found <- split_labels(uncut_lines(file), launcher)
      return(c(
        found,
        are_hosts = launcher == "pdsh",
        for_patterns = for_patterns
      ))
    }
  }
  NULL
}

split_labels <- function(lines, launcher) {
  regex <- launcher_labels[[launcher]]
  label <- capture(lines, regex)$label
  if (launcher == "pdsh") {
    own <- match(label, label)
    is_host <- grepl("\\d", label) | tabulate(own)[own] >= fewest_labelled_lines
    label[!is_host | grepl(counter_label, label, perl = TRUE)] <- NA
  }
  at <- !is.na(label)
  # Open MPI labels each piece of a line that a program printed in pieces.
  regex <- if (launcher == "mpirun") sub("^^\\\\h\\*", "", regex) else regex
  lines[at] <- gsub(regex, "", lines[at], perl = TRUE)
  list(lines = lines, label = label)
}

# No signature tells a launcher's label from a log's own words. So for patterns
# the labels come off only if every result has one, a host's has a digit, and no
# pattern needs them, as "{host}: {value}" does.
suits_patterns <- function(file, launcher, choice, take) {
  if (is.null(choice$patterns) || knows(file, program_readers(choice))) {
    return(FALSE)
  }
  found <- split_labels(file$lines, launcher)
  needs_label <- \(pattern) {
    !all(
      matching_lines(file$lines, pattern) %in%
        matching_lines(found$lines, pattern)
    )
  }
  label <- found$label[result_lines(found$lines, choice$patterns)]
  # `take` joins several lines, so one line for each label is not a host's.
  are_hosts <- all(grepl("\\d", label)) &&
    (take == "each" || anyDuplicated(label) > 0)
  length(label) > 0 &&
    !anyNA(label) &&
    (launcher != "pdsh" || are_hosts) &&
    !any(vapply(choice$patterns, needs_label, NA))
}

# The `file` with each rank's lines together. `found` is from `find_labels()`.
ranks_together <- function(file, found) {
  rank <- match(found$label, unique(stats::na.omit(found$label)))
  # A line of the job's script, such as "Running on 4 nodes", may describe the
  # results below it. It must not cut a program's table in two, though.
  stretch <- cumsum(is.na(rank) & found$for_patterns)
  file_of_lines(file, found$lines[order(stretch, rank %|% 1L)])
}

# Gives each host's lines, and those of no host, to `read()` as a file of their
# own. That returns a list with the `runs`, and so does this. A host whose lines
# cannot be read is a failed run, as long as another's can.
read_hosts <- function(file, found, read) {
  rows <- split(seq_along(found$label), found$label)
  hosts <- names(rows)
  shared <- which(is.na(found$label))
  parts <- lapply(rows, function(own) {
    lines <- found$lines[sort(c(own, shared))]
    tryCatch(read(file_of_lines(file, lines)), perfshift_error = identity)
  })
  failed <- vapply(parts, inherits, NA, "perfshift_error")
  if (all(failed)) {
    stop(parts[[1]])
  }
  inform(
    "Took labels such as {.val {hosts[1]}} for hosts, as pdsh writes them.",
    "columns"
  )
  tables <- lapply(parts[!failed], `[[`, "runs")
  tables <- Map(of_host, tables, hosts[!failed], file$path)
  if (any(failed)) {
    runs <- bind_with_failures(tables)
    series <- vctrs::vec_unique(runs[intersect(series_columns, names(runs))])
    reasons <- vapply(parts[failed], first_sentence, "")
    tables <- c(
      tables,
      Map(
        \(host, reason) as_failed(tibble(series, host = host), reason),
        hosts[failed],
        reasons
      )
    )
    warn(
      c(
        "{sum(failed)} of its {length(hosts)} hosts gave no result, and
         {cli::qty(sum(failed))}count{?s/} as failed.",
        x = "Among the lines of {hosts[failed][1]}: {reasons[1]}"
      ),
      "skipped"
    )
  }
  result <- parts[!failed][[1]]
  result$runs <- bind_with_failures(unname(tables))
  result
}

# A job that is named after its file is a job for each host.
of_host <- function(runs, host, path) {
  runs$host <- as.character(column_or(runs, "host", NA)) %|% host
  if (is.character(runs[["job"]])) {
    at <- which(startsWith(runs$job, as_utf8(path)))
    runs$job[at] <- paste0(runs$job[at], ":", host)
  }
  runs
}
