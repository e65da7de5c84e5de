# What the benchmarks share. All their data are simulated.

suppressMessages(library(perfshift))
source("tests/testthat/helper-noise.R")
set.seed(1)

peer_library <- file.path("out", "bench-library")
dir.create(peer_library, recursive = TRUE, showWarnings = FALSE)
.libPaths(c(.libPaths(), peer_library))

need <- function(...) {
  absent <- Filter(\(package) !nzchar(system.file(package = package)), c(...))
  if (length(absent) > 0) {
    source("tools/packages.R", local = TRUE)
    install.packages(absent, peer_library, repos = repositories(), quiet = TRUE)
  }
  for (package in c(...)) {
    loadNamespace(package)
  }
}

# The median time of `f()` in `seconds`, its `value`, and the most memory that
# its first call added, in `megabytes`. Memory is measured on Linux only.
measure <- function(f, times = 5) {
  resident <- function(field) {
    status <- grep(field, readLines("/proc/self/status"), value = TRUE)
    as.double(gsub("\\D", "", status)) * 1024 / 1e6
  }
  linux <- file.exists("/proc/self/clear_refs")
  gc()
  if (linux) {
    writeLines("5", "/proc/self/clear_refs")
    before <- resident("VmRSS")
  }
  first <- system.time(value <- f())[["elapsed"]]
  megabytes <- if (linux) resident("VmHWM") - before else NA
  others <- replicate(times - 1, system.time(f())[["elapsed"]])
  list(
    seconds = median(c(first, unlist(others))),
    megabytes = megabytes,
    value = value
  )
}

show <- function(title, table) {
  cat("\n", title, "\n\n", sep = "")
  table <- dplyr::mutate(
    table,
    dplyr::across(dplyr::where(is.double), \(x) as.character(signif(x, 3)))
  )
  writeLines(knitr::kable(table))
}

target <- function(what, figure, limit) {
  data.frame(
    what,
    figure,
    `at most` = limit,
    met = figure <= limit,
    check.names = FALSE
  )
}

agree <- function(ours, theirs, tolerance = 1e-8) {
  stopifnot(
    length(ours) == length(theirs),
    abs(ours - theirs) <= tolerance * abs(theirs)
  )
}

pelt <- function(x) {
  # PELT assumes unit variance, so it gets the usual robust estimate.
  scale <- mad(diff(x)) / sqrt(2)
  if (scale == 0) {
    scale <- sd(x)
  }
  changepoint::cpts(changepoint::cpt.mean(
    x / scale,
    method = "PELT",
    minseglen = 5
  )) +
    1
}

first_release <- "7e36b56"

# A library that holds an earlier release, built from this repository's history.
release_library <- function(commit = first_release) {
  library <- file.path("out", paste0("library-", commit))
  if (!dir.exists(file.path(library, "perfshift"))) {
    sources <- tempfile()
    archive <- tempfile(fileext = ".tar")
    stopifnot(system2("git", c("archive", "-o", archive, commit)) == 0)
    untar(archive, exdir = sources)
    dir.create(library, showWarnings = FALSE)
    install.packages(sources, library, NULL, type = "source", quiet = TRUE)
  }
  normalizePath(library)
}

# The value of `f()` in another R, which has that release and our functions.
in_release <- function(f, commit = first_release) {
  files <- tempfile(c("job", "value"))
  ours <- Filter(is.function, as.list(globalenv()))
  saveRDS(list(f, ours, c(release_library(commit), .libPaths())), files[1])
  code <- "files <- commandArgs(TRUE); job <- readRDS(files[1])
    .libPaths(job[[3]]); invisible(list2env(job[[2]], globalenv()))
    saveRDS(job[[1]](), files[2])"
  rscript <- file.path(R.home("bin"), "Rscript")
  system2(rscript, c("--vanilla", "-e", shQuote(gsub("\n", ";", code)), files))
  readRDS(files[2])
}
