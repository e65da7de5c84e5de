# The routes by which the same runs can reach an analysis. Each takes a data
# frame with an `exit_code`, and returns what a user would pass on.

# Writes each phase to a file of its own, without its column `phase`.
phase_files <- function(runs, env) {
  folder <- withr::local_tempdir(.local_envir = env)
  parts <- split(runs[names(runs) != "phase"], runs$phase)[c("before", "after")]
  vapply(
    names(parts),
    function(phase) {
      text <- readr::format_csv(parts[[phase]], na = "")
      local_file(text, file.path(phase, "runs.csv"), folder)
    },
    ""
  )
}

routes <- list(
  frame = \(runs, env) runs,
  converted = \(runs, env) as_runs(runs),
  files = \(runs, env) read_runs(phase_files(runs, env)),
  copies = function(runs, env) {
    paths <- phase_files(runs, env)
    file.copy(paths, paste0(paths, ".bak"))
    read_runs(stats::setNames(dirname(paths), names(paths)))
  },
  bound = function(runs, env) {
    paths <- phase_files(runs, env)
    dplyr::bind_rows(read_runs(paths[1]), read_runs(paths[2]))
  },
  saved = function(runs, env) {
    path <- withr::local_tempfile(.local_envir = env)
    saveRDS(routes$bound(runs, env), path)
    readRDS(path)
  },
  pipe = function(runs, env) {
    paths <- phase_files(runs, env)
    written <- shell("read", paste0(names(paths), "=", paths), "--format=csv")
    read_runs(local_file(written$output, env = env))
  },
  reader = function(runs, env) {
    path <- withr::local_tempfile(.local_envir = env)
    saveRDS(runs, path, compress = FALSE)
    reader <- new_reader("rds", \(file) TRUE, \(file) readRDS(file$path))
    read_runs(path, format = reader)
  },
  database = function(runs, env) {
    testthat::skip_if_not_installed("RSQLite")
    con <- DBI::dbConnect(RSQLite::SQLite())
    withr::defer(DBI::dbDisconnect(con), env)
    withr::local_options(perfshift.batch_rows = 130, .local_envir = env)
    dplyr::copy_to(con, runs[rev(seq_len(nrow(runs))), ], "runs")
  }
)

hushed <- function(expr) {
  suppressWarnings(quietly(expr), "perfshift_warning")
}
