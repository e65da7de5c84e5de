# The first `make report` in a fresh copy with an empty cache, now and in the
# first release. It compiles every package twice, so `make bench` leaves it out.

source("bench/helpers.R")

first_report <- function(commit) {
  folder <- tempfile()
  archive <- tempfile(fileext = ".tar")
  stopifnot(system2("git", c("archive", "-o", archive, commit)) == 0)
  untar(archive, exdir = folder)
  empty <- c(
    "current",
    R_LIBS = "",
    R_LIBS_USER = tempfile(),
    RENV_PATHS_ROOT = tempfile(),
    RENV_CONFIG_AUTOLOADER_ENABLED = "TRUE",
    MAKEFLAGS = "",
    MAKELEVEL = ""
  )
  system.time(processx::run("make", "report", wd = folder, env = empty))[[3]]
}

seconds <- vapply(c("HEAD", first_release), first_report, 0)
show("The first report", data.frame(minutes = seconds / 60))
show(
  "Targets",
  target("over the first release", seconds[[1]] / seconds[[2]], 0.7)
)
