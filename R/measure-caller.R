# What a command inherits from whoever started perfshift, in place of what R has
# made of it. exec/perfshift describes the record that PERFSHIFT_CALLER names.

# Returns the `environment` as bytes, the `descriptors` to leave open, and bash
# code to `restore` the rest.
read_caller <- function() {
  record <- Sys.getenv("PERFSHIFT_CALLER")
  if (record == "unrecorded") {
    problem <- "{.code run} cannot be started through {.code Rscript}, since the
      commands would get R's environment and limits in place of yours."
    hint <- "Use the shell script {.file exec/perfshift}, which lies beside
      {.file perfshift.R}."
    abort_file(c(problem, i = hint), "system")
  }
  if (!startsWith(record, "/dev/fd/")) {
    # In R, the session is the caller, with whatever Sys.setenv() has set. The
    # code to restore is a function of inst/measure/run.sh.
    restore <- "perfshift_drop_r_libraries"
    return(list(environment = own_environment(), restore = restore))
  }
  connection <- file(record, "r", raw = TRUE)
  on.exit(close(connection))
  lines <- readLines(connection)
  numbers <- \(text) scan(text = text, what = integer(), quiet = TRUE)
  list(
    environment = as.raw(numbers(lines[-(1:2)])),
    descriptors = numbers(lines[2]),
    restore = lines[1]
  )
}
