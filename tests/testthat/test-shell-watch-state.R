usual <- rep(c(100, 101), 20)

# Runs the nightly job seven hours after the last night that `runs` has.
with_state <- function(runs, state, ..., now = max(runs$time) + 7 * 3600) {
  local_mocked_bindings(clock_time = function() as.double(now))
  shell("watch", runs_file(runs), "--state", state, "--fail-on-worse", ...)
}

new_state <- function(env = parent.frame()) {
  file.path(withr::local_tempdir(.local_envir = env), "state.json")
}

quiet <- list(status = 0L, output = character(), errors = "")

test_that("each alarm is printed once, however late its run arrives", {
  state <- new_state()
  runs <- nightly(c(usual, 300, usual[1:9]))
  expect_equal(with_state(runs[-41, ], state, "--since=1 day"), quiet)
  late <- with_state(runs, state, "--since=1 day")
  expect_equal(late$status, 1)
  expect_match(late$output, "2026-02-10 +spike", all = FALSE)
  expect_equal(with_state(runs, state), quiet)
  # Nor is it forgotten on a night when its file is away.
  expect_equal(with_state(runs[-41, ], state), quiet)
  expect_equal(with_state(runs, state), quiet)
})

test_that("night by night, the alarms are those of one replay", {
  withr::local_seed(1)
  state <- new_state()
  level <- rep(c(100, 150, 400, 150, 100), c(40, 5, 1, 4, 10))
  runs <- nightly(level + rnorm(60))
  told <- lapply(seq(39, 60, 3), function(nights) {
    csv <- with_state(head(runs, nights), state, "--format=csv")$output
    if (length(csv) > 0) read.csv(text = csv)$index
  })
  expect_equal(unlist(told), watch_runs(runs)$index)
})

test_that("a late run that moves a shift does not make it new", {
  state <- new_state()
  runs <- nightly(c(usual, 150:155))
  first <- with_state(runs[-42, ], state)
  expect_match(first$output, "2026-02-13 +shift", all = FALSE)
  expect_equal(with_state(runs, state), quiet)
})

test_that("--since says where to begin on the first night", {
  state <- new_state()
  runs <- nightly(c(usual, 300, usual[1:9]))
  expect_equal(with_state(runs, state, "--since=2 days"), quiet)
  expect_equal(with_state(runs, state), quiet)
  expect_equal(with_state(runs, new_state())$status, 1)
})

test_that("silence is judged by the clock, and told once", {
  state <- new_state()
  runs <- nightly(usual)
  after <- \(days) with_state(runs, state, now = max(runs$time) + days * 86400)
  expect_equal(after(2), quiet)
  stopped <- after(4)
  expect_equal(stopped$status, 3)
  expect_match(stopped$output, "silent +2026-02-09", all = FALSE)
  expect_equal(after(5), quiet)
})

test_that("a failed run is told once, whatever its file is called", {
  state <- new_state()
  runs <- nightly(c(usual, 1), exit_code = rep(0:1, c(40, 1)))
  first <- with_state(runs, state)
  expect_match(first$errors, "1 new run failed")
  expect_equal(with_state(runs, state), quiet)
})

test_that("series with awkward names or no times are remembered", {
  state <- new_state()
  runs <- data.frame(
    app = rep(c("a\" b=\"\\", "\u00e9,\n", "NA", "1e3"), each = 41),
    value = c(usual, 300),
    unit = "s"
  )
  watch <- \() with_state(runs, state, now = Sys.time())
  expect_equal(watch()$status, 1)
  expect_equal(watch(), quiet)
})

test_that("the first stored format is still read", {
  state <- new_state()
  file.copy(test_path("fixtures", "watch-state-1.json"), state)
  runs <- nightly(
    c(usual, 1, 150:155),
    system = "alpha",
    exit_code = replace(rep(0, 47), 41, 1)
  )
  expect_equal(with_state(runs, state), quiet)
  expect_equal(with_state(runs, new_state())$status, 1)
})

test_that("a damaged state is refused, and left as it is", {
  whole <- readLines(test_path("fixtures", "watch-state-1.json"))
  damaged <- list(
    damaged = head(whole, -4),
    damaged = whole[-grep("\"kind\"", whole)[1]],
    damaged = sub("\"to\": \\d+", "\"to\": \"soon\"", whole),
    damaged = sub("\"reported\"", "\"other\"", whole),
    newer = sub("_state\": 1", "_state\": 2", whole),
    `not written by` = c("time,label", "2026-01-01,BIOS"),
    `not written by` = "[1, 2]"
  )
  for (i in seq_along(damaged)) {
    state <- local_file(damaged[[i]])
    result <- with_state(nightly(usual), state)
    expect_equal(result$status, 2)
    expect_match(result$errors, names(damaged)[i])
    expect_equal(readLines(state), damaged[[i]])
  }
  state <- new_state()
  expect_equal(with_state(nightly(usual), state, "--output", state)$status, 2)
  expect_equal(with_state(nightly(usual), dirname(state))$status, 2)
})

test_that("a failed write loses no alarm", {
  runs <- nightly(c(usual, 300))
  state <- new_state()
  unsaved <- with_state(runs, file.path(state, "absent", "state.json"))
  expect_equal(unsaved$status, 2)
  expect_match(unsaved$output, "spike", all = FALSE)

  with_state(head(runs, -1), state)
  before <- readLines(state)
  local({
    local_mocked_bindings(print_lines = \(lines) abort_file("Disk full."))
    expect_equal(with_state(runs, state)$status, 2)
  })
  expect_equal(readLines(state), before)
  expect_equal(with_state(runs, state)$status, 1)
  expect_equal(dir(dirname(state), all.files = TRUE, no.. = TRUE), "state.json")
})

test_that("the state may lie among the logs", {
  runs <- nightly(c(usual, 300))
  local_mocked_bindings(clock_time = function() as.double(max(runs$time)))
  state <- new_state()
  file.copy(runs_file(runs), dirname(state))
  watch <- \() shell("watch", dirname(state), "--state", state)
  first <- watch()
  expect_match(first$output, "spike", all = FALSE)
  expect_equal(watch(), quiet)
})

test_that("a doubt is printed once, and again if it comes back", {
  state <- new_state()
  calm <- nightly(usual, cpu = "new")
  mixed <- nightly(rep(c(100, 130), 25), cpu = rep(c("new", "old"), 25))
  first <- with_state(mixed[1:40, ], state)
  expect_match(first$errors, "pooled", all = FALSE)
  expect_equal(with_state(mixed[1:41, ], state), quiet)
  expect_equal(with_state(calm, state), quiet)
  again <- with_state(mixed, state)
  expect_match(again$errors, "pooled", all = FALSE)
})

test_that("a state from before the machine was watched repeats nothing", {
  state <- new_state()
  runs <- nightly(matrix(c(usual, 1.2 * usual[1:10]), 50, 6))
  expect_equal(
    with_state(runs, state, "--no-machine", "--tolerance=1")$status,
    1
  )
  expect_equal(with_state(runs, state), quiet)
  later <- nightly(matrix(c(usual, 1.2 * usual, 1.24 * usual[1:8]), 88, 6))
  printed <- with_state(later, state)$output
  expect_match(printed, "^whole machine .*\\+3.[0-4]%", all = FALSE)
})

test_that("alarms that follow the machine's on later nights are one line", {
  state <- new_state()
  value <- matrix(c(usual, 1.1 * usual[1:10]), 50, 7)
  value[41:43, 7] <- 100
  runs <- nightly(value)
  with_state(runs[runs$time <= runs$time[43], ], state)
  printed <- with_state(runs, state)$output
  expect_length(printed, 1)
  expect_match(
    printed,
    "go with that of the whole machine: .* since 2026-02-10"
  )
})

test_that("a second job waits for the first, and leaves no file behind", {
  skip_on_os("windows")
  state <- new_state()
  runs <- nightly(c(usual, 300))
  unlock <- lock_state(state)
  local_mocked_bindings(most_lock_seconds = 0.4)
  waited <- with_state(runs, state)
  expect_equal(c(waited$status, length(waited$output)), c(2, 0))
  expect_match(waited$errors, "Another")
  unlock()
  expect_equal(with_state(runs, state)$status, 1)
  expect_equal(dir(dirname(state), all.files = TRUE, no.. = TRUE), "state.json")
})

test_that("an older state does not swallow the machine's new alarm", {
  state <- new_state()
  cpu <- nightly(matrix(c(usual, 1.03 * usual[1:10]), 50, 6), system = "cpu")
  gpu <- nightly(c(usual, 300, usual[1:9]), system = "gpu")
  runs <- rbind(cpu, gpu)
  with_state(runs[runs$time <= runs$time[41], ], state, "--no-machine")
  printed <- with_state(runs, state)$output
  expect_match(printed, "whole machine.* shift ", all = FALSE)
})

test_that("a night with one more failed job prints one message", {
  state <- new_state()
  runs <- nightly(matrix(c(usual, usual), 80, 2))
  runs <- rbind(runs, transform(runs[1:5, ], app = 3))
  runs$success <- seq_len(nrow(runs)) != 80
  with_state(runs[runs$time < max(runs$time), ], state)
  tonight <- with_state(runs, state)
  expect_match(
    paste(tonight$errors, collapse = " "),
    "^1 new run failed[^.]*.csv'.\\s*$"
  )
})

test_that("a series that can no longer be watched is reported", {
  state <- new_state()
  runs <- nightly(c(usual, 5))
  with_state(runs[1:40, ], state)
  runs$unit[41] <- "GB/s"
  tonight <- with_state(runs, state)
  expect_equal(tonight$status, 3)
  expect_match(tonight$errors, "GB/s", all = FALSE)
})
