# Slurm's accounting, as sacct prints it. Each completed job is a run.
#
# reader-sacct-header.R finds the fields' names, reader-sacct-rows.R splits the
# rows, reader-sacct-jobs.R decides how each job ended, and
# reader-sacct-fields.R turns fields into our columns.

reader_sacct <- function() {
  new_reader("sacct", is_sacct, read_sacct, verbatim = TRUE)
}

read_sacct <- function(file, options) {
  header <- sacct_header(file)
  if (is.null(header)) {
    if (start_has(file, sacct_document)) {
      abort_sacct("It is sacct's JSON or YAML, which perfshift does not read.")
    }
    abort_sacct("It has no header that names sacct's fields.")
  }
  jobs <- sacct_jobs(sacct_rows(file, header), options)
  place <- list(word = "line", at = jobs$line)
  inform(
    "Jobs of one name may do different work, so a change in their times does not
     prove that the machine changed.",
    "pooling"
  )
  fields <- sub("^UID$", "User", names(jobs$data))
  lacking <- setdiff(c("JobName", "User"), fields)
  if (length(lacking) > 0) {
    notice <- "Without {.field {lacking}}, unlike jobs may share a series."
    inform(notice, "pooling")
  }
  if (!is.null(header$rule)) {
    warn_sacct_cuts(jobs$data, header)
  }
  data <- with_sacct_columns(jobs$data, place, options)
  # Each role gets its column, so that nothing is guessed. The user's `columns`
  # come first, and then a column that is named as the role is.
  roles <- names(data)[match(run_columns, name_key(names(data)))]
  names(roles) <- run_columns
  usual <- c(system = "Cluster", app = "JobName", value = "Elapsed")
  usual <- usual[usual %in% names(data) & is.na(roles[names(usual)])]
  roles[names(usual)] <- usual
  given <- options$columns
  options$columns <- c(given, roles[!names(roles) %in% names(given)])
  options$no_totals <- TRUE
  column_runs(data, place, options)
}

# Without -P, sacct cuts a heading to the width of its column. It also cuts a
# cell, and ends that with "+".
warn_sacct_cuts <- function(data, header) {
  labels <- c("JobName", "User", sacct_fields$nodes, sacct_fields$cpus)
  cells <- unlist(lapply(data[names(data) %in% labels], unique)) %||% ""
  cut <- c(header$unclear, cells[endsWith(cells, "+")])
  if (length(cut) > 0) {
    warn(
      c(
        "sacct cut names short, as in {.val {cut[[1]]}}, so unlike jobs may
         share a series.",
        i = "Give it the option {.code -P}."
      ),
      "pooling"
    )
  }
}
