# Restores part of renv.lock into the project's library, which .Rprofile has
# loaded. Once that part is there, it needs no network.
#
#   Rscript tools/restore.R report  what the study's report needs
#   Rscript tools/restore.R use     also what the vignettes and all readers need
#   Rscript tools/restore.R test    also what the tests and checks use
#   Rscript tools/restore.R all     everything, as renv::restore() does

source("tools/packages.R")

with_requirements <- function(packages, records) {
  required <- unlist(lapply(records[packages], `[[`, "Requirements"))
  more <- setdiff(intersect(required, names(records)), packages)
  if (length(more) == 0) {
    return(packages)
  }
  with_requirements(c(packages, more), records)
}

is_archived <- function(record, repos) {
  urls <- sprintf(
    "%s/src/contrib/Archive/%s/%s_%s.tar.gz",
    repos,
    record$Package,
    record$Package,
    record$Version
  )
  any(vapply(
    urls,
    function(url) {
      tryCatch(
        utils::download.file(url, tempfile(), quiet = TRUE) == 0,
        condition = function(problem) FALSE
      )
    },
    NA
  ))
}

# Moves a pin that the repository no longer serves to the current release.
obtainable <- function(record, current, repos) {
  version <- unname(current[record$Package])
  if (identical(version, record$Version) || is_archived(record, repos)) {
    return(record)
  }
  if (is.na(version)) {
    stop(
      sprintf("No %s for this R is in %s", record$Package, toString(repos)),
      call. = FALSE
    )
  }
  message(sprintf(
    "!!! WARNING: %s %s is pinned but cannot be had. Using %s instead.",
    record$Package,
    record$Version,
    version
  ))
  record$Version <- version
  record$Hash <- NULL
  record
}

# Debug symbols take a third of the compiler's time, and nobody here reads them.
# The user's own settings still hold.
compile_quickly <- function() {
  makevars <- tempfile()
  flags <- c("CFLAGS", paste0("CXX", c("", 11, 14, 17, 20), "FLAGS"))
  writeLines(
    c(sprintf("include %s", tools::makevars_user()), paste(flags, "+= -g0")),
    makevars
  )
  Sys.setenv(R_MAKEVARS_USER = makevars)
  # renv builds four packages at once. A login node's other cores are not ours.
  jobs <- min(4, parallel::detectCores(), na.rm = TRUE)
  Sys.setenv(MAKEFLAGS = paste0("-j", jobs))
}

if (is.null(renv::project())) {
  stop("The project was not loaded through renv: see .Rprofile.", call. = FALSE)
}
lockfile <- renv::lockfile_read("renv.lock")
wanted <- needed(commandArgs(trailingOnly = TRUE)) |>
  with_requirements(lockfile$Packages)
installed <- utils::installed.packages(renv::paths$library())
pending <- Filter(
  function(record) {
    row <- match(record$Package, rownames(installed))
    !identical(unname(installed[row, "Version"]), record$Version)
  },
  lockfile$Packages[wanted]
)

if (length(pending) > 0) {
  repos <- getOption("repos")
  current <- utils::available.packages(repos = repos, type = "source")
  lockfile$Packages[names(pending)] <-
    lapply(pending, obtainable, current[, "Version"], repos)
  compile_quickly()
  renv::restore(lockfile = lockfile, packages = names(pending), prompt = FALSE)
}
