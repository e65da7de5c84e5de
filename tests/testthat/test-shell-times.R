test_that("typed times and files' times are in the machine's zone", {
  withr::local_envvar(TZ = "America/Los_Angeles")
  runs <- tibble(time = at_utc("2026-12-01") + 3600 * 0:23, seconds = 1:24)
  path <- runs_file(runs)
  read <- \(...) shell("read", path, "--at", "2026-12-01 09:00", ...)
  expect_length(grep("before", read()$output), 17)
  expect_match(read()$errors, "at 2026-12-01 09:00 PST")
  expect_length(grep("before", read("--tz=UTC")$output), 9)

  bare <- local_file("time,seconds\n2026-12-01 09:00,1\n")
  expect_match(shell("read", bare)$output, "T17:00:00Z", all = FALSE)
  expect_equal(quietly(read_runs(bare))$time, at_utc("2026-12-01 09:00"))
})

test_that("a date is printed as the file has it, east of Greenwich too", {
  withr::local_envvar(TZ = "Asia/Tokyo")
  runs <- nightly(rep(c(100, 150), c(30, 10)) + sin(1:40))
  path <- runs_file(transform(runs, time = as.Date(time)))
  targets <- runs_file(data.frame(value = 120))
  for (words in list("status", "shifts", c("compare", "--targets", targets))) {
    output <- shell(words, path)$output
    expect_match(output, "2026-01-31", all = FALSE)
    expect_no_match(output, "2026-01-30")
  }
})

test_that("the order of a date holds for flags too", {
  path <- runs_file(tibble(time = as.Date("2026-03-01") + 0:19, seconds = 1))
  count <- \(...) length(shell("read", path, "--format=csv", ...)$output) - 1
  expect_equal(count("--from=10/03/2026", "--date-order=dmy"), 11)
  expect_equal(count("--until=03/10/2026", "--date-order=mdy"), 10)
  expect_equal(count("--where=time<10/03/2026 12:00", "--date-order=dmy"), 10)
  expect_match(shell("read", path, "--from=10/03/2026")$errors, "date-order")
})

test_that("a state from another zone repeats no alarm, and hides no new one", {
  withr::local_seed(1)
  factor <- matrix(rep(c(1, 1.2), c(50, 20)), 70, 6)
  factor[40, ] <- 3
  runs <- nightly(100 * factor * rnorm(420, 1, 0.005))
  runs$time <- runs$time + 7200
  runs$success <- seq_len(420) != 30
  for (form in c("%F %T", "%FT%TZ")) {
    state <- withr::local_tempfile()
    watch <- function(runs) {
      path <- runs_file(transform(runs, time = format(time, form)))
      local_mocked_bindings(clock_time = \() as.double(max(runs$time)))
      shell("watch", path, "--state", state)
    }
    withr::local_envvar(TZ = "UTC")
    first <- watch(runs)
    expect_match(first$output, "whole machine", all = FALSE)
    # Releases whose default was UTC did not write the zone.
    writeLines(
      grep("\"zone\"", readLines(state), invert = TRUE, value = TRUE),
      state
    )
    withr::local_envvar(TZ = "America/Los_Angeles")
    for (night in 1:2) {
      expect_equal(watch(runs)[-1], list(output = character(), errors = ""))
    }
    last <- watch(transform(runs, value = replace(value, 70, 500)))
    expect_match(last$output, "spike", all = FALSE)
  }
})

test_that("--since compares times in any zone without a warning", {
  withr::local_envvar(TZ = "Asia/Tokyo")
  path <- runs_file(nightly(100 + sin(1:40)))
  expect_equal(shell("watch", path, "--since", "3 days")$errors, "")
})
