# How long `perfshift compare` takes on a small file, over starting R at all.

source("bench/helpers.R")

path <- tempfile(fileext = ".csv")
write.csv(
  data.frame(
    phase = rep(c("before", "after"), each = 10),
    value = rnorm(20, 100),
    unit = "s"
  ),
  path,
  row.names = FALSE
)
script <- function(library, name = "perfshift") {
  system.file("exec", name, package = "perfshift", lib.loc = library)
}
rscript <- file.path(R.home("bin"), "Rscript")
r_script <- script(.libPaths(), "perfshift.R")
commands <- list(
  `Rscript -e 1` = c(rscript, "-e", "1"),
  now = c(script(.libPaths()), "compare", path),
  `now, through Rscript` = c(rscript, r_script, "compare", path),
  `first release` = c(rscript, script(release_library()), "compare", path)
)

# Away from the project's .Rprofile, and in turns, to meet the same load.
setwd(tempdir())
seconds <- replicate(15, {
  vapply(
    commands,
    \(words) system.time(processx::run(words[1], words[-1]))[[3]],
    0
  )
})
seconds <- apply(seconds, 1, median)
show(
  "A small comparison from the shell",
  data.frame(
    command = names(seconds),
    seconds,
    ratio = seconds / seconds[[1]],
    row.names = NULL
  )
)
show(
  "Targets",
  target("over Rscript -e 1", seconds[["now"]] / seconds[[1]], 4.5)
)
