# Shares many files out among several processes.

# Starting another process takes as long as reading this many small logs.
sources_per_core <- 100

# How many sources a core reads before the bar moves or an error is raised.
most_in_a_turn <- 500

# Windows cannot fork, and graphical front ends should not.
reading_cores <- function(n) {
  forks <- .Platform$OS.type == "unix" && .Platform$GUI %in% c("unknown", "X11")
  wanted <- min(getOption("mc.cores", 2), n %/% sources_per_core)
  if (forks) max(1, wanted) else 1
}

# `f` on consecutive parts of `at`, one for each core, as one list. A part whose
# process failed or raised a warning is done again here, where that is seen.
in_parts <- function(at, cores, f) {
  if (cores == 1) {
    return(f(at))
  }
  parts <- unname(split(at, ceiling(seq_along(at) * cores / length(at))))
  parent <- Sys.getpid()
  quiet <- function(at) {
    end_with_parent(parent)
    tryCatch(f(at), warning = \(w) NULL, error = \(e) NULL)
  }
  done <- suppressWarnings(parallel::mclapply(parts, quiet, mc.cores = cores))
  lost <- !vapply(done, is.list, NA)
  done[lost] <- lapply(parts[lost], f)
  unlist(done, recursive = FALSE)
}
