# Restores renv.lock into the project library, unless that is already done.
#
#   Rscript tools/restore.R        what the package and its report use
#   Rscript tools/restore.R all    also what the tests and checks use

source("tools/library.R")
source("tools/packages.R")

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

# Moves each pin that the repository no longer serves to the current release.
obtainable <- function(lockfile, repos) {
  current <- utils::available.packages(repos = repos, type = "source")
  for (record in lockfile$Packages) {
    version <- current[match(record$Package, rownames(current)), "Version"]
    if (identical(version, record$Version) || is_archived(record, repos)) {
      next
    }
    if (is.na(version)) {
      stop(
        "No version of ",
        record$Package,
        " for this R is in ",
        toString(repos),
        call. = FALSE
      )
    }
    lockfile$Packages[[record$Package]]$Version <- version
    lockfile$Packages[[record$Package]]$Hash <- NULL
    attr(lockfile, "fallbacks") <- c(
      attr(lockfile, "fallbacks"),
      sprintf(
        "!!! WARNING: %s %s is pinned but cannot be had. Using %s instead.",
        record$Package,
        record$Version,
        version
      )
    )
  }
  lockfile
}

restore <- function(library, packages, repos) {
  dir.create(library, recursive = TRUE, showWarnings = FALSE)
  .libPaths(c(library, .libPaths()))
  if (!nzchar(system.file(package = "renv", lib.loc = library))) {
    utils::install.packages("renv", lib = library, repos = repos, quiet = TRUE)
  }
  lockfile <- obtainable(renv::lockfile_read("renv.lock"), repos)
  renv::restore(
    lockfile = lockfile,
    library = library,
    packages = packages,
    repos = repos,
    prompt = FALSE
  )
  as.character(attr(lockfile, "fallbacks"))
}

# The stamp holds the lockfile's checksum, then any warnings to repeat.
everything <- identical(commandArgs(trailingOnly = TRUE), "all")
stamp <- file.path(
  project_library,
  if (everything) ".restored-all" else ".restored"
)
checksum <- unname(tools::md5sum("renv.lock"))
if (!file.exists(stamp) || readLines(stamp, 1) != checksum) {
  packages <- if (!everything) {
    needed(c("Imports", "LinkingTo", "Config/Needs/use"))
  }
  fallbacks <- restore(project_library, packages, repositories())
  writeLines(c(checksum, fallbacks), stamp)
}
writeLines(readLines(stamp)[-1], stderr())
