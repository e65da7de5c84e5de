# The runs in `lines`, and whether the reader said that it was `unsure`.
read_nights <- function(lines) {
  path <- withr::local_tempfile(lines = lines)
  heard <- new.env()
  note <- function(condition) {
    heard$text <- c(heard$text, conditionMessage(condition))
    rlang::cnd_muffle(condition)
  }
  runs <- withCallingHandlers(
    read_runs(path, patterns = c("at {time}", "took {value} s")),
    warning = note,
    message = note
  )
  runs <- runs[order(match(runs$job, runs$job), runs$value), ]
  list(
    runs = data.frame(
      value = runs$value,
      time = substr(format(runs$time, "%F %T"), 1, 16),
      failed = !is.na(failure_of(runs)),
      job = match(runs$job, unique(runs$job))
    ),
    unsure = any(grepl("Cannot\\s+tell|not\\s+counted", heard$text))
  )
}

# What each fate leaves of a night's Opening date, Results, crash (X) and
# Closing date.
night_fates <- c(
  good = "ORC",
  crashed = "OXC",
  crashed_late = "ORXC",
  killed = "OX",
  killed_late = "ORX",
  crashed_at_exit = "ORCX",
  silent = "OC",
  vanished = "O"
)

# One night's `lines`, and the `runs` that they should give.
made_night <- function(day, fate, script) {
  steps <- strsplit(night_fates[[fate]], "")[[1]]
  steps <- setdiff(steps, switch(script$dates, before = "C", after = "O"))
  ranks <- script$ranks
  printing <- utils::head(ranks, script$printing)
  start <- as.POSIXct("2026-03-01 02:00", "UTC") + (day - 1) * script$period
  times <- list(O = start, C = start + script$duration)
  values <- rep(day * 10 + seq_len(script$results), each = length(printing))
  lines <- lapply(steps, function(step) {
    switch(
      step,
      R = paste0(printing, "took ", values, " s"),
      X = paste0(ranks[length(ranks)], "Segmentation fault"),
      sample(paste0(ranks, "at ", format(times[[step]] + seq_along(ranks))))
    )
  })
  lines <- unlist(lines)
  if (script$by_rank && length(ranks) > 1 && fate == "good") {
    lines <- lines[order(substr(lines, 1, 1))]
  }
  date <- intersect(steps, names(times))[1]
  runs <- data.frame(
    value = if ("R" %in% steps) values else NA_real_,
    time = if (is.na(date)) NA_character_ else format(times[[date]], "%F %R"),
    failed = fate != "good",
    job = day
  )
  runs$value[runs$failed] <- NA
  list(lines = lines, runs = if (length(steps) > 0) runs)
}

test_that("each night of a made-up log gets its value, time and failure", {
  withr::local_seed(1)
  pick <- \(...) sample(list(...), 1)[[1]]
  for (case in seq_len(as.integer(Sys.getenv("PERFSHIFT_NIGHTS", 120)))) {
    script <- list(
      dates = pick("before", "after", "both"),
      ranks = pick("", paste0(0:1, ": "), paste0(0:2, ": ")),
      printing = pick(1, 3),
      results = pick(1, 3),
      by_rank = pick(FALSE, TRUE),
      period = pick(1, 24, 24, 168) * 3600
    )
    script$duration <- min(script$period, 86400) * pick(1 / 60, 1 / 6)
    n <- pick(5, 6, 9)
    fates <- rep("good", n)
    lost <- sample(n, pick(0, 1, 1, 2, 2))
    fates[lost] <- sample(names(night_fates)[-1], length(lost), replace = TRUE)
    if (script$dates == "after") {
      # Such a crash looks just like one at the start of the next night.
      fates[fates == "crashed_at_exit"] <- "crashed_late"
    }
    nights <- Map(made_night, seq_len(n), fates, list(script))
    truth <- vctrs::vec_rbind(!!!lapply(nights, `[[`, "runs"))
    truth$job <- match(truth$job, unique(truth$job))
    read <- read_nights(unlist(lapply(nights, `[[`, "lines")))

    # Only these logs can be read in two ways: one whose first or last date
    # stands alone, and one in which a night has no date.
    is_undated <- script$dates == "after" & !grepl("C", night_fates[fates])
    ends <- fates[c(1, n)]
    is_open <- script$dates != "both" && any(ends %in% c("silent", "vanished"))
    label <- paste(c(case, script$dates, fates), collapse = " ")
    if (!any(is_undated) && !is_open) {
      expect_false(read$unsure, label = label)
    }
    is_clear <- length(lost) == 1 && !any(lost %in% c(1, n))
    # Two crashes with no date between them look like one.
    is_merged <- any(is_undated[-n] & fates[-1] != "good")
    # With a lone date first and a lone crash last, every date opens a run.
    is_mirrored <- fates[1] == "silent" && is_undated[n]
    if (is_clear || !(read$unsure || is_merged || is_mirrored)) {
      expect_equal(read$runs, truth, label = label)
    }
  }
})

dated <- function(day, clock = "02:00:00") {
  sprintf("at 2026-03-0%d %s", day, clock)
}

test_that("a log that can be read in two ways says so", {
  read <- read_nights(c(dated(1), "took 1 s", dated(2), "took 2 s", dated(3)))
  expect_true(read$unsure)
  expect_equal(read$runs$value, c(1, 2, NA))

  # No night is missing, so the quick result is that of the run that crashed.
  timed <- c("Segmentation fault", "took 0.1 s")
  read <- read_nights(c("took 1 s", dated(1), timed, dated(2)))
  expect_true(read$unsure)
  expect_equal(read$runs$value, c(1, NA))
})

test_that("runs in a loop, and long runs, have closing dates too", {
  for (end in list(dated(2:4), dated(1:3, "23:00:00"))) {
    read <- read_nights(c(rbind(dated(1:3), paste("took", 1:3, "s"), end)))
    expect_false(read$unsure)
    expect_equal(read$runs$value, 1:3)
    expect_equal(read$runs$time, sprintf("2026-03-0%d 02:00", 1:3))
  }
})

test_that("the times of a job's steps are no failed runs", {
  steps <- dated(1, sprintf("02:0%d:00", 1:5))
  expect_equal(read_nights(c(steps, "took 1 s"))$runs$value, 1)
})

test_that("a first crash moves no other line that follows its run", {
  lines <- c("Segmentation fault", "on 1 nodes", dated(1))
  lines <- c(lines, rbind("took 5 s", paste("on", 2:3, "nodes"), dated(2:3)))
  patterns <- c("at {time}", "took {value} s", "on {nodes} nodes")
  path <- withr::local_tempfile(lines = lines)
  runs <- suppressWarnings(quietly(read_runs(path, patterns = patterns)))
  expect_equal(runs$nodes[!is.na(runs$value)], 2:3)
})

test_that("logs with irregular times keep each run's value and time", {
  # A clock is a line with a date, a number is a result, and "x" is a crash.
  read <- function(text) {
    words <- strsplit(text, " ")[[1]]
    lines <- sub("^(\\d)$", "took \\1 s", words)
    lines <- sub("^(\\d)/(.*)", "at 2026-03-0\\1 \\2:00", lines)
    runs <- read_nights(sub("^x$", "Segmentation fault", lines))$runs
    paste(runs$value, sub("2026-03-0(.) ", "\\1/", runs$time))
  }
  expect_setequal(
    read(paste(
      "1/01:00 1 1/01:05 1/02:00 2 1/02:05 1/05:00 5 1/05:05",
      "1/06:00 x 1/06:05 1/07:00 x 1/07:05"
    )),
    c("1 1/01:00", "2 1/02:00", "5 1/05:00", "NA 1/06:00", "NA 1/07:00")
  )
  expect_setequal(
    read("1/02:00 1 2/02:00 2 3/02:00 3 3/10:00"),
    c("1 1/02:00", "2 2/02:00", "3 3/02:00", "NA 3/10:00")
  )
  expect_equal(
    read("1/01:00 1/01:40 1 1/02:00 1/02:40 2 1/03:00 1/03:40 3") |>
      substr(1, 6),
    c("1 1/01", "2 1/02", "3 1/03")
  )
  expect_setequal(
    read("1/02:00 2/02:00 2 2/02:10 3/02:00 3 3/02:10 x 4/02:00 4 4/02:10"),
    c("NA 1/02:00", "2 2/02:00", "NA 3/02:00", "4 4/02:00")
  )
  expect_equal(
    read("1 1/02:00 1/02:01 2 2/02:00 2/02:01 3 3/02:00 3/02:01"),
    c("1 1/02:00", "2 2/02:00", "3 3/02:00")
  )
})

test_that("a crash on the first and last night moves no node count", {
  night <- \(day, ...) c(sprintf("at 2026-03-0%d 02:00:00", day), ...)
  whole <- \(n) night(n, sprintf(c("on %d nodes", "took %d s"), n))
  crash <- "Segmentation fault"
  lines <- c(night(1, crash), whole(2), whole(3), night(4, "on 4 nodes", crash))
  patterns <- c("at {time}", "took {value} s", "on {nodes} nodes")
  runs <- suppressMessages(read_runs(local_file(lines), patterns = patterns))
  expect_equal(runs$nodes[!is.na(runs$value)], 2:3)
})
