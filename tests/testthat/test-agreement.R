# The same awkward runs must get the same answers, whichever way they come in,
# and wherever the answer is shown. All the runs are simulated.

awkward <- local({
  withr::local_seed(1)
  series <- function(app, later = 1, config = "x") {
    tibble(
      app = app,
      config = config,
      phase = rep(c("before", "after"), each = 30),
      time = at_utc("2026-01-01") + 86400 * 1:60,
      value = round(rnorm(60, 100, 0.2) * rep(c(1, later), each = 30), 3),
      unit = "s",
      exit_code = 0,
      user = "a"
    )
  }
  crashes <- series("crashes", 0.9)
  crashes[seq(32, 60, 2), c("value", "exit_code")] <- list(1, 139)
  zeros <- series("zeros")
  zeros$value[51:60] <- 0
  pooled <- series("pooled")
  is_b <- c(1:30 %% 5 == 0, 1:30 %% 5 != 0)
  pooled$user[is_b] <- "b"
  pooled$value[is_b] <- 3 * pooled$value[is_b]
  # These crashed before they printed their `config`.
  unlabelled <- rbind(series("unlabelled"), series("unlabelled", config = "y"))
  unlabelled[53:60, c("config", "exit_code")] <- list(NA, 1)
  steady <- series("steady", config = NA)
  steady$exit_code[3] <- 2
  rbind(
    crashes,
    pooled,
    series("slower", 1.1),
    steady,
    series("tolerated", 1.1),
    unlabelled,
    zeros
  )
})
tolerance <- c(1, tolerated = 20)

# What follows from how the runs were made.
truth <- tibble::tribble(
  ~app, ~verdict, ~n_after, ~failed_after, ~gate_status,
  "crashes", "inconclusive", 15, 15, 3,
  "pooled", "inconclusive", 30, 0, 3,
  "slower", "worse", 30, 0, 1,
  "steady", "equivalent", 30, 0, 0,
  "tolerated", "equivalent", 30, 0, 0,
  "unlabelled", "inconclusive", 22, 8, 3,
  "unlabelled", "inconclusive", 30, 8, 3,
  "zeros", "inconclusive", 20, 10, 3
)

# These take a table in a database too.
analyses <- list(
  summary = \(runs) summarise_runs(runs)[c("app", "n", "mean", "n_failed")],
  comparison = \(runs) compare_runs(runs, tolerance = tolerance),
  shifts = \(runs) find_shifts(runs, tolerance = tolerance),
  alarms = \(runs) watch_runs(runs, tolerance = tolerance),
  status = \(runs) current_status(runs, tolerance = tolerance)
)
in_memory <- list(
  checks = check_runs,
  spread = compare_spread,
  needs = \(runs) runs_needed(runs, 5),
  targets = \(runs) compare_targets(runs, data.frame(value = 105, unit = "s"))
)
answer <- function(analysis, runs) {
  plain_tibble(hushed(analysis(runs)))
}
expected <- lapply(c(analyses, in_memory), answer, awkward)

test_that("the answers are those that the runs were made to have", {
  expect_equal(expected$comparison[names(truth)], truth)
  good <- awkward[awkward$exit_code == 0 & awkward$value > 0, ]
  means <- tapply(
    good$value,
    list(good$phase, paste(good$app, good$config)),
    mean
  )
  expect_equal(expected$summary$mean, c(means[2:1, ]))

  of_series <- \(x) x[!is.na(x$app), ]
  for (result in lapply(expected[c("shifts", "alarms")], of_series)) {
    expect_equal(unique(result$app[result$verdict == "worse"]), "slower")
    expect_false(any(result$verdict == "better"))
  }
  status <- of_series(expected$status)
  expect_equal(status$app[status$status == "worse"], "slower")
  expect_false(any(status$status == "better"))
  expect_equal(status$gate_status[1:5], truth$gate_status[1:5])
})

test_that("every run is used, failed or set aside", {
  counts <- account_for_runs(hushed(index_runs(awkward, NULL)))
  expect_equal(counts, list(used = 446, failed = 34, set_aside = 0, files = 0))
  expect_equal(sum(expected$summary$n), counts$used)
  expect_equal(counts$used + counts$failed, nrow(awkward))
})

for (route in setdiff(names(routes), "frame")) {
  test_that(paste("every analysis agrees by the route:", route), {
    runs <- hushed(routes[[route]](awkward, environment()))
    for (name in names(c(analyses, if (!is_lazy(runs)) in_memory))) {
      found <- answer(c(analyses, in_memory)[[name]], runs)
      expect_equal(found, expected[[name]], label = name)
    }
  })
}

test_that("the console, the CSV file and the report show the same", {
  path <- runs_file(awkward)
  run <- \(...) shell(..., path, "--tolerance", "1,tolerated=20")
  changes <- format_percent(expected$comparison$estimate)

  csv <- run("compare", "--format", "csv", "--fail-on-worse")
  expect_equal(csv$status, 1)
  expect_equal(read.csv(text = csv$output)[names(truth)], as.data.frame(truth))

  console <- run("compare", "--all")$output
  report <- withr::local_tempfile(fileext = ".html")
  expect_equal(run("report", "--output", report)$status, 0)
  skip_if_not_installed("xml2")
  rows <- xml2::xml_find_all(xml2::read_html(report), "//tr")
  rows <- vapply(
    rows,
    \(row) toString(xml2::xml_text(xml2::xml_children(row))),
    ""
  )
  for (i in c(1:5, 8)) {
    for (lines in list(console, rows)) {
      shows <- \(text) grepl(text, lines, fixed = TRUE)
      together <- shows(truth$app[i]) &
        shows(changes[i]) &
        shows(truth$verdict[i])
      expect_true(any(together), label = truth$app[i])
    }
  }
})

test_that("JUnit, Prometheus and the report show what the result holds", {
  skip_if_not_installed("xml2")
  path <- runs_file(awkward)
  run <- \(...) {
    shell(..., path, "--tolerance=1,tolerated=20", "--until=2026-03-02")$output
  }
  for (command in c("compare", "status")) {
    result <- expected[[if (command == "compare") "comparison" else "status"]]
    words <- result[["status"]] %||% result$verdict

    junit <- xml2::read_xml(paste(
      run(command, "--format=junit"),
      collapse = ""
    ))
    cases <- xml2::xml_find_all(junit, "//testcase")
    first <- xml2::xml_name(xml2::xml_find_first(cases, "*"))
    status <- c(`system-out` = 0, failure = 1, error = 3)[first]
    expect_equal(unname(status), result$gate_status)
    text <- xml2::xml_text(xml2::xml_find_first(cases, "system-out"))
    change <- format_percent(result$estimate)
    expect_true(all(startsWith(text, trimws(paste(words, change)))))
    expect_true(all(mapply(grepl, result$doubt %|% "", text, fixed = TRUE)))

    lines <- run(command, "--format=prometheus")
    gauge <- function(name) {
      own <- lines[startsWith(lines, paste0("perfshift_", name, "{"))]
      as.double(sub(".* ", "", own))
    }
    expect_equal(gauge("gate_status"), result$gate_status)
    expect_equal(gauge("change_percent"), c(stats::na.omit(result$estimate)))
    expect_equal(gauge("doubted") == 1, !is.na(result$doubt))
  }

  report <- withr::local_tempfile(fileext = ".html")
  run("report", "--output", report)
  page <- xml2::xml_text(xml2::read_html(report))
  doubts <- stats::na.omit(expected$comparison$doubt)
  expect_length(doubts, 5)
  for (doubt in doubts) {
    expect_match(page, doubt, fixed = TRUE)
  }
})

test_that("hosts and scaling leave out the same runs", {
  runs <- vctrs::vec_expand_grid(nodes = c(1, 2, 4, 8), host = 1:6)
  runs$value <- (10 + 80 / runs$nodes) * (1 + runs$host / 1000)
  runs[c("unit", "exit_code")] <- list("s", 0)
  bad <- data.frame(nodes = c(8, 16), host = 7, value = 0:1, unit = "s")
  all <- rbind(runs, transform(bad, exit_code = c(0, 139)))
  expect_equal(coef(hushed(fit_scaling(all))), coef(fit_scaling(runs)))
  efficiency <- \(runs) hushed(summarise_scaling(runs))$efficiency[1:4]
  expect_equal(efficiency(all), efficiency(runs))
  nodes <- hushed(find_slow_nodes(all))
  expect_equal(nodes$status[nodes$host == "7"], rep("not judged", 2))
})

test_that("once failures have risen, no route says that all is well", {
  withr::local_seed(2)
  for (route in rep(names(routes), 2)) {
    n <- sample(8:20, 1)
    runs <- simulate_runs(1, n, ratio = sample(c(0.8, 1), 1), cv = 0.001)
    runs$exit_code <- 0
    lost <- n + sample(n, sample((n %/% 10 + 1):(n - 3), 1))
    runs[lost, c("value", "exit_code")] <- sample(
      list(list(1, 9), list(0, 0)),
      1
    )[[1]]
    result <- hushed(compare_runs(routes[[route]](runs, environment())))
    expect_equal(result$failed_after, length(lost), label = route)
    expect_equal(c(result$verdict, result$gate_status), c("inconclusive", "3"))
  }
})

test_that("failed runs survive what users do to a table", {
  runs <- awkward[awkward$app %in% c("crashes", "slower"), ]
  paths <- phase_files(runs, environment())
  read <- read_runs(paths)
  changed <- list(
    dplyr::mutate(read[read$app == "crashes", ], app = "renamed"),
    dplyr::select(read, -source),
    dplyr::bind_rows(lapply(split(runs, runs$phase), as_runs)),
    merge(read, data.frame(site = "x"))
  )
  for (table in changed) {
    result <- quietly(compare_runs(table))
    expect_equal(result$failed_after[1], 15)
    expect_equal(result$verdict[1], "inconclusive")
  }
  expect_silent(alone <- compare_runs(dplyr::filter(read, app == "slower")))
  expect_equal(alone$failed_after, 0)
})

test_that("what was read earlier changes no result", {
  crashes <- transform(awkward[awkward$app == "crashes", ], source = "nightly")
  sound <- crashes[crashes$exit_code == 0, ]
  first <- compare_runs(sound)
  read_runs(runs_file(crashes))
  expect_identical(expect_silent(compare_runs(sound)), first)
  expect_equal(first$verdict, "better")
})

test_that("a table that was saved gives the same in a new R process", {
  skip_if(system.file("Meta", package = "perfshift") == "", "Not installed")
  files <- withr::local_tempfile(pattern = c("runs", "results"))
  saveRDS(hushed(routes$bound(awkward, environment())), files[1])
  code <- c(
    "library(perfshift); files <- commandArgs(TRUE); runs <- readRDS(files[1])",
    "analyses <- list(compare_runs, find_shifts, watch_runs, current_status)",
    "run <- function(f) f(runs, tolerance = c(1, tolerated = 20))",
    "saveRDS(lapply(analyses, run), files[2])"
  )
  processx::run(
    file.path(R.home("bin"), "Rscript"),
    c("--vanilla", local_file(code, "analyse.R"), files),
    env = c(
      "current",
      R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep)
    )
  )
  expect_equal(
    lapply(readRDS(files[2]), plain_tibble),
    unname(expected[c("comparison", "shifts", "alarms", "status")])
  )
})

test_that("a crash in a user's reader is a whole file's failure", {
  folder <- withr::local_tempdir()
  for (i in 1:10) {
    local_file(format(100 + i / 50 + 1:40 / 500), paste0("old/", i), folder)
    later <- if (i > 3) format(90 + i / 50 + 1:40 / 500) else "Killed"
    local_file(later, paste0("new/", i), folder)
  }
  reader <- new_reader("numbers", \(file) TRUE, function(file) {
    data.frame(value = scan(file$path, quiet = TRUE), unit = "s")
  })
  paths <- c(
    before = file.path(folder, "old"),
    after = file.path(folder, "new")
  )
  runs <- hushed(read_runs(paths, format = reader, on_error = "skip"))
  result <- hushed(compare_runs(runs))
  expect_equal(c(result$failed_after, result$lost_pct), c(3, 30))
  expect_equal(result$verdict, "inconclusive")
})

test_that("the order of timed rows changes no result, even with equal times", {
  withr::local_seed(3)
  runs <- transform(awkward, time = trunc(time, "months"))
  runs <- runs[runs$app %in% c("pooled", "slower"), ]
  runs$time <- as.POSIXct(runs$time)
  for (analysis in list(compare_runs, find_shifts, watch_runs)) {
    expect_equal(
      answer(analysis, runs[sample(nrow(runs)), ]),
      answer(analysis, runs)
    )
  }
})
