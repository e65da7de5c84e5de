steady <- rep(c(100, 101), 20)

# A heading that the reader has something to say about.
history_file <- function(runs, env = parent.frame()) {
  runs_file(dplyr::rename(runs, date = "time"), env)
}

tonight <- function(runs, ...) {
  shell("watch", history_file(runs), "--since", "1 day", "--fail-on-worse", ...)
}

nothing <- list(status = 0L, output = character(), errors = "")

test_that("watch prints nothing at all when nothing is new", {
  for (format in c("table", "csv", "json", "markdown")) {
    expect_equal(
      tonight(nightly(c(steady, 300, 100)), "--format", format),
      nothing
    )
  }
  expect_match(
    tonight(nightly(steady), "--verbose")$output,
    "^# No alarm. The newest good run was on 2026-02-09"
  )
  output <- local_file("last night's alarms", "alarms.json")
  tonight(nightly(steady), "--format=json", "--output", output)
  expect_equal(readLines(output), "[]")
})

test_that("old warnings wait for news, unless all is asked for", {
  runs <- nightly(cbind(steady, steady))
  runs$app <- c("wrf", "WRF")[runs$app]
  expect_equal(tonight(runs), nothing)
  expect_match(tonight(runs, "--verbose")$errors, "Warning: .*WRF")
  expect_match(shell("watch", history_file(runs))$errors, "Warning: .*WRF")
})

test_that("a label that changed once is named beside its alarm", {
  kernel <- rep(c("5.14", "6.1-rc"), c(40, 3))
  result <- tonight(nightly(c(steady, 150:152), kernel = kernel))
  expect_equal(result$status, 1)
  expect_match(result$output, "New at that run: kernel 6.1-rc", all = FALSE)
})

test_that("watch says what, where, how much and since when", {
  value <- matrix(c(steady, 301.5), 41, 3)
  runs <- nightly(value, system = rep(c("alpha", "beta"), c(82, 41)))
  result <- tonight(runs)
  expect_equal(result$status, 1)
  expect_equal(
    grep("^#", result$output, value = TRUE),
    c(
      "# beta, raised 2026-02-10, 1 alarm: 1 worse (dates in UTC)",
      "# alpha, raised 2026-02-10, 2 alarms: 2 worse (dates in UTC)"
    )
  )
  expect_equal(result$output[1], "3 alarms: 3 worse, in 2 incidents.")
  expect_match(result$output[5], "^3 +2026-02-10 +spike +2026-02-10 +.200.0%")
  expect_match(
    tonight(runs, "--tz", "America/Chicago")$output[3],
    "02-09.*Chicago"
  )
  expect_equal(read.csv(text = tonight(runs, "--format=csv")$output)$app, 1:3)
  expect_equal(tonight(runs, "--tolerance", "500"), nothing)
  expect_equal(shell("watch", history_file(runs))$status, 0)
})

test_that("a young series is counted when it begins, and beside any news", {
  with_young <- function(value, nights) {
    runs <- nightly(cbind(value, 100))
    tonight(runs[runs$app == 1 | runs$time > max(runs$time) - 86400 * nights, ])
  }
  expect_match(with_young(steady, 1)$errors, "1 of 2 series, which has")
  expect_equal(with_young(steady, 1)$status, 0)
  expect_equal(with_young(steady, 5), nothing)
  expect_match(with_young(c(steady, 300), 5)$errors, "too few runs")
  blind <- tonight(nightly(steady[1:10]))
  expect_equal(blind$status, 3)
  expect_match(blind$errors, "No series has enough runs")
})

test_that("the gate does not pass on silence or on new failures", {
  runs <- nightly(cbind(steady, steady))
  stopped <- tonight(head(runs, -4))
  expect_equal(stopped$status, 3)
  expect_match(stopped$output[3], "^2 .* silent")
  expect_match(tonight(head(runs, -6), "--verbose")$errors, "still silent")

  for (value in c(NA, 0)) {
    expect_equal(tonight(nightly(c(steady, value)))$status, 3)
    expect_equal(tonight(nightly(c(steady, value, 100, 100))), nothing)
  }
  exits <- function(night) {
    nightly(steady, exit_code = as.integer(1:40 == night))
  }
  expect_match(tonight(exits(40))$errors, "1 new run failed")
  expect_equal(tonight(exits(30)), nothing)

  stale <- shell(
    "watch",
    history_file(runs),
    "--since=2026-06-01",
    "--fail-on-worse"
  )
  expect_equal(stale$status, 3)
  expect_match(stale$errors, "no run since 2026-06-01 00:00 UTC")
})

test_that("events are read as people keep them", {
  runs <- history_file(nightly(c(steady, rep(150, 10))))
  event <- function(lines, ..., command = "watch") {
    result <- shell(
      command,
      runs,
      "--events",
      local_file(lines),
      "--format=json",
      ...
    )
    if (result$status != 0) {
      return(result$errors)
    }
    found <- jsonlite::fromJSON(result$output)
    unique(paste(found$event, found$event_time))
  }
  plain <- c("time,label", "2026-02-09,\"kernel, MPI\"", "2026-02-15,later")
  expect_equal(event(plain), "kernel, MPI 2026-02-09T00:00:00Z")
  expect_equal(event(plain, command = "shifts"), event(plain))
  expect_equal(
    event(
      c("Date;Time;What was done", "09.02.2026;14:00;BIOS"),
      "--tz=Europe/Berlin"
    ),
    "BIOS 2026-02-09T13:00:00Z"
  )
  expect_equal(event("time,label"), "NA NA")
  expect_match(event(c("time,label", "soon,BIOS")), "line 2.*not a date")
  expect_match(event(c("time,label", "2026-02-09,")), "missing on line 2")
  expect_match(event("2026-02-09,BIOS"), "need the columns time and label")
  expect_equal(shell("watch", runs, "--events", "absent.csv")$status, 2)
})

test_that("shifts are dated in the zone of --tz, and have a tolerance", {
  path <- local_file(c(
    "time,value,unit",
    sprintf("2024-03-%02d 20:00,%g,s", 1:16, rep(c(100, 150), each = 8) + 1:2)
  ))
  lines <- shell("shifts", path, "--tz", "America/Los_Angeles")$output
  expect_match(lines[1], "dates in America/Los_Angeles")
  expect_match(lines[3], "2024-03-09")
  expect_match(shell("shifts", path, "--tolerance=60")$output, "No lasting")
})

test_that("nodes lists the slow hosts, and gates on them", {
  nodes <- function(value, ..., node = paste0("cn", 10 + seq_along(value))) {
    path <- runs_file(tibble(blade = node, value, unit = "GB/s"))
    shell("nodes", path, "--host", "blade", "--fail-on-worse", ...)
  }
  slow <- c(140, 150, 198:205)
  expect_equal(nodes(slow)$output[1], "# 2 of 10 hosts are flagged: cn[11-12].")
  expect_equal(nodes(slow)$status, 1)
  expect_equal(nodes(slow, "--hostlist")$output, "cn[11-12]")
  expect_equal(nodes(slow, "--hostlist", "--tolerance=50")$output, character())
  expect_equal(nodes(slow, "--alpha=1e-9")$status, 0)
  expect_equal(nodes(slow[1:4])$status, 3)
  odd <- nodes(slow, "--hostlist", node = c("a;b", paste0("cn", 1:9)))
  expect_equal(odd$output, "cn1")
  expect_match(odd$errors, "a;b.* is left out of the list")
})
