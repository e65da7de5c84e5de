test_that("the README shows what its commands print", {
  path <- test_path("..", "..", "README.md")
  skip_if_not(file.exists(path), "Needs the package's sources")
  readme <- readLines(path)
  withr::local_envvar(COLUMNS = 80, TZ = "UTC")
  # The words of the command that starts so, and the result under it.
  example <- function(start) {
    at <- which(startsWith(readme, paste("$ perfshift", start)))
    end <- at + match(TRUE, readme[-seq_len(at)] %in% c("...", "```")) - 1
    lines <- readme[(at + 1):end]
    words <- strsplit(readme[at], " ")[[1]][-(1:2)]
    list(words = words, lines = lines[!startsWith(lines, "`")])
  }
  printed <- \(shown, file) shell(replace(shown$words, 2, file))$output

  shown <- example("compare")
  study <- perfshift_example("figure2_runs.csv")
  expect_equal(printed(shown, study), shown$lines)

  withr::local_seed(1)
  nights <- as.Date("2026-01-01") + 0:59
  runs <- expand.grid(app = paste0("app", 1:30), time = nights, unit = "s")
  runs$value <- rnorm(1800, ifelse(runs$time >= "2026-02-23", 102, 100), 2)
  shown <- example("status")
  expect_equal(printed(shown, runs_file(runs))[1:2], shown$lines)
})
