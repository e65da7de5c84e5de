# The judge, and each doubt that it weighs. All the runs are simulated.

steady <- function(n, level = 100) {
  level * (1 + rep_len(c(0, 3, -2, 1, -3, 2, -1), n) / 1e3)
}

outcome <- function(result) {
  paste(result[["status"]] %||% result$verdict, result$gate_status)
}

test_that("a doubt reaches as far as it says, and no further", {
  findings <- c("worse", "better", "equivalent", "steady", "changed", "silent")
  judged <- function(...) {
    x <- judge(findings, list(new_doubt(rep("Why.", 6), ...)), unsure = "?")
    paste0(x$verdict, x$gate_status)
  }
  expect_equal(judged(), paste0(findings, c(1, 0, 0, 0, 3, 3)))
  expect_equal(judged("why"), paste0(findings, c(1, 3, 3, 3, 3, 3)))
  expect_equal(
    judged(overrules = "good"),
    c("worse1", "?0", "?0", "steady0", "changed3", "silent3")
  )
  expect_equal(judged("why", overrules = "any"), c(rep("?3", 5), "silent3"))
  expect_equal(
    vapply(list(integer(), c(0L, 3L), c(3L, 1L, 0L)), exit_status, 0L),
    c(0, 3, 1)
  )
})

test_that("a rise in failures holds the gate by the binomial test", {
  withr::local_seed(1)
  for (trial in 1:30) {
    n <- sample(10:40, 2)
    failed <- rbinom(2, n - 5, c(0.15, 0.5))
    runs <- two_phases(steady(n[1]), steady(n[2], 90))
    runs$exit_code <- as.integer(sequence(n) <= rep(failed, n))
    result <- quietly(compare_runs(runs))
    rate <- failed[1] / n[1]
    risen <- failed[2] / n[2] - rate > 0.1 + 1e-9
    p <- binom.test(failed[2], n[2], rate, "greater")$p.value
    expect_equal(result$more_failed, risen && p <= 0.05)
    expect_equal(result$gate_status, 3 * result$more_failed)
    expect_equal(result$verdict, if (risen) "inconclusive" else "better")
  }
})

test_that("a machine's usual failures raise no alarm, and new ones do", {
  withr::local_seed(1)
  runs <- simulate_runs(400, 15, cv = 0.002)
  runs$time <- at_utc("2026-01-01") + 86400 * rep(1:30, 400)
  runs$exit_code <- as.integer(runif(nrow(runs)) < 0.15)
  runs$exit_code[runs$app == 1] <- rep(0:1, c(17, 13))
  result <- quietly(compare_runs(runs))
  expect_gt(sum(result$lost_pct > 10), 50)
  expect_equal(which(result$more_failed), 1)
  expect_false(any(result$verdict[result$lost_pct > 10.1] == "equivalent"))
  expect_match(comparison_answer(result), "In 1 series, many more runs failed")
  expect_equal(summarise_changes(result, by = NULL)$n_failing, 1)
  status <- quietly(current_status(runs))
  expect_equal(status$app[grepl("More runs failed", status$doubt)], 1)
})

test_that("a gain that is too good stays better, but does not pass", {
  for (unit in c("s", "MB/s")) {
    judged <- function(factor) {
      level <- if (unit == "s") 100 / factor else 100 * factor
      outcome(compare_runs(two_phases(
        steady(8),
        steady(8, level),
        unit = unit
      )))
    }
    expect_equal(c(judged(2.9), judged(3.1)), c("better 0", "better 3"))
  }
  noisy <- compare_runs(two_phases(c(100, 300, 900), c(20, 90, 400)))
  expect_equal(outcome(noisy), "inconclusive 0")
  sweep <- tibble(host = 1:20, value = c(steady(19), 20), unit = "s")
  hosts <- find_slow_nodes(sweep)
  expect_equal(hosts$host[hosts$gate_status == 3], "20")
  history <- \(n) nightly(c(steady(40), steady(n, 20)))
  expect_equal(outcome(current_status(history(19))), "better 3")
  expect_equal(outcome(current_status(history(20))), "steady 0")
  expect_equal(outcome(watch_runs(history(5))), "better 3")
  expect_match(find_shifts(history(19))$note, "same work")
})

test_that("a sum of fewer steps is no gain", {
  folder <- withr::local_tempdir()
  read <- function(steps, take = "sum") {
    for (run in 1:12) {
      phase <- if (run <= 6) "before" else "after"
      seconds <- steady(12, if (run <= 6) 1 else 1.3)[run] + run / 1e5
      lines <- sprintf("step %d took %f s", 1:steps[1 + (run > 6)], seconds)
      local_file(lines, file.path(phase, paste0(run, ".log")), folder)
    }
    phases <- c(before = "before", after = "after")
    hushed(read_runs(
      vapply(phases, \(phase) file.path(folder, phase), ""),
      patterns = "step {step} took {value} {unit}",
      take = take
    ))
  }
  result <- compare_runs(read(c(20, 10)))
  expect_equal(outcome(result), "inconclusive 3")
  expect_match(result$doubt, "a sum of 20 lines, and others of 10")
  targets <- compare_targets(read(c(20, 10)), data.frame(value = 100))
  expect_equal(outcome(targets), rep("unclear 3", 2))
  expect_equal(outcome(current_status(read(c(20, 10)))), "unclear 3")
  expect_equal(outcome(compare_runs(read(c(20, 20)))), "worse 1")
  expect_equal(outcome(compare_runs(read(c(20, 10), "last"))), "worse 1")
})

test_that("an unknown column removes no run, and blocks if its runs differ", {
  marked <- rep(c(FALSE, TRUE), c(26, 14))
  columns <- list(
    validation = ifelse(marked, "skipped", "passed"),
    ended = ifelse(marked, "FAILED", "fine"),
    reply = ifelse(marked, "error", "ok"),
    trouble = ifelse(marked, "error", NA),
    slurm = ifelse(marked, "OUT_OF_ME+", "COMPLETED"),
    error = marked
  )
  for (name in names(columns)) {
    runs <- two_phases(steady(20), steady(20))
    runs[[name]] <- columns[[name]]
    role <- if (name == "error") "failed" else "state"
    expect_warning(result <- compare_runs(runs), paste0("rename it to `", role))
    flag <- paste0("--columns=", role, "=", name)
    named <- shell("compare", runs_file(runs), flag, "--format=csv")
    expect_equal(read.csv(text = named$output)$n_after, 6, label = name)
    expect_equal(c(outcome(result), result$n_after), c("equivalent 0", 20))
    for (factor in c(1.5, 0.5)) {
      changed <- transform(runs, value = value * ifelse(marked, factor, 1))
      result <- hushed(compare_runs(changed))
      expect_equal(c(outcome(result), result$n_after), c("inconclusive 3", 20))
      expect_match(result$doubt, name)
      for (table in list(changed, routes$database(changed, environment()))) {
        summarised <- compare_summaries(hushed(summarise_runs(table)))
        expect_equal(outcome(summarised), "inconclusive 3")
      }
      expect_equal(outcome(hushed(current_status(changed))), "unclear 3")
    }
  }
  runs <- two_phases(steady(10), steady(10, 50))
  runs$check <- rep(c("ok", "failed"), each = 10)
  expect_equal(outcome(hushed(compare_runs(runs))), "inconclusive 3")
  path <- runs_file(runs)
  expect_match(shell("compare", path)$errors, "--columns state=check")
  named <- shell("compare", path, "--columns=state=check", "--format=csv")
  expect_equal(read.csv(text = named$output)$failed_after, 10)
})

test_that("a setting is no outcome, and runs that all failed do not pass", {
  runs <- two_phases(steady(8), steady(8), on_error = "abort")
  runs$scheduler <- rep(c("deadline", "cfq"), each = 8)
  expect_equal(outcome(expect_silent(compare_runs(runs))), "equivalent 0")
  runs$validation <- "failed"
  expect_equal(outcome(hushed(compare_runs(runs))), "inconclusive 3")
})

test_that("a changed mix overrules a loss only if it explains that loss", {
  withr::local_seed(1)
  is_long <- c(1:40 %% 5 == 0, 1:40 %% 5 != 0)
  mixed <- function(ratio) {
    value <- rnorm(80, 100) *
      ifelse(is_long, 1.3, 1) *
      rep(c(1, ratio), each = 40)
    nightly(value, user = is_long, phase = rep(c("before", "after"), each = 40))
  }
  for (analysis in list(compare_runs, current_status)) {
    expect_match(
      outcome(hushed(analysis(mixed(1)))),
      "^(inconclusive|unclear) 3"
    )
    expect_equal(outcome(hushed(analysis(mixed(1.1)))), "worse 1")
    expect_match(
      outcome(hushed(analysis(mixed(0.9)))),
      "^(inconclusive|unclear) 3"
    )
  }
  runs <- mixed(1.1)
  within <- coef(lm(log(value) ~ I(phase == "after") + user, runs))[[2]]
  expect_match(
    hushed(compare_runs(runs))$doubt,
    format_percent(100 * expm1(within)),
    fixed = TRUE
  )
})

test_that("only enough runs can show that a setting does not matter", {
  doubt <- \(runs) hushed(compare_runs(runs))$doubt
  ntasks <- 2^(0:5)
  expect_match(
    doubt(two_phases(
      10 + 20 / ntasks,
      15 + 160 / ntasks,
      ntasks = rep(ntasks, 2)
    )),
    "differ in ntasks are pooled"
  )
  few <- two_phases(steady(4), steady(4), ntasks = rep(c(1, 1, 2, 2), 2))
  expect_match(doubt(few), "too few to tell")
  many <- two_phases(steady(28), steady(28), ntasks = rep(1:2, 28))
  expect_match(doubt(many), "does not seem to matter")
})

test_that("a cancelled job fails only if it had overrun", {
  failed <- function(value, state = "CANCELLED by 500", code = "0:0") {
    runs <- two_phases(rep(100, 5), c(rep(100, 5), value))
    runs$State <- c(rep("COMPLETED", 10), state)
    runs$ExitCode <- c(rep("0:0", 10), code)
    result <- quietly(compare_runs(runs))
    expect_equal(result$n_after, 5)
    expect_equal(quietly(compare_runs(as_runs(runs))), result)
    if (rlang::is_installed("RSQLite")) {
      in_database <- routes$database(runs, environment())
      summary <- quietly(summarise_runs(in_database))
      expect_equal(sum(summary[["n_failed"]]), result$failed_after)
    }
    result$failed_after
  }
  expect_equal(c(failed(2), failed(124), failed(126)), c(0, 0, 1))
  expect_equal(failed(2, code = "0:15"), 0)
  expect_equal(failed(2, "CANCELLED", "0:9"), 1)
})

test_that("a job that was set aside breaks nothing, and hides no host", {
  for (state in c("CANCELLED by 5", "RUNNING")) {
    runs <- two_phases(steady(8), steady(9), app = "a", source = "jobs.csv")
    runs$state <- c(rep("COMPLETED", 16), state)
    runs$app[17] <- "b"
    expect_equal(outcome(quietly(compare_runs(runs))), "equivalent 0")

    sweep <- tibble(host = 1:17, value = steady(17), unit = "s", runs["state"])
    hosts <- quietly(find_slow_nodes(sweep))
    expect_equal(outcome(hosts[hosts$host == "17", ]), "not judged 3")
  }
})

test_that("every output shows a drift, or a step, within a phase", {
  phase <- rep(c("before", "after"), each = 30)
  later <- list(
    "drift by \\+1[78]" = steady(30) * seq(1, 1.18, length.out = 30),
    "stepped by \\+20.\\d% on 2026-02-20" = c(steady(20), steady(10, 120))
  )
  for (doubt in names(later)) {
    runs <- nightly(c(steady(30), later[[doubt]]), phase = phase)
    for (test in c("auto", "welch")) {
      expect_match(compare_runs(runs, test = test)$doubt, doubt)
    }
    path <- runs_file(runs)
    for (format in c("table", "markdown", "csv", "json", "junit")) {
      output <- shell("compare", path, "--format", format)$output
      text <- squish(paste(sub("^#", "", output), collapse = " "))
      expect_match(text, doubt, label = format)
    }
    gauges <- shell("compare", path, "--format", "prometheus")$output
    expect_match(gauges, "^perfshift_doubted.* 1$", all = FALSE)
  }

  withr::local_seed(1)
  sound <- simulate_runs(500, 30)
  sound$time <- at_utc("2026-01-01") + 86400 * rep(1:60, 500)
  expect_lt(mean(!is.na(compare_runs(sound)$doubt)), 0.05)
})

test_that("every output shows the change by the formula that was asked for", {
  path <- runs_file(two_phases(steady(7), steady(7, 200)))
  for (format in c("table", "markdown", "junit", "prometheus")) {
    flags <- c("--difference", "symmetric", "--format", format)
    output <- shell("compare", path, flags)$output
    expect_match(output, "66\\.[67]", all = FALSE, label = format)
  }
})

test_that("the report gives hosts the tolerance that it was given", {
  runs <- tibble(host = 1:20, value = c(steady(19), 110), unit = "s")
  report <- function(...) {
    path <- withr::local_tempfile(fileext = ".html")
    quietly(render_report(runs, path, ...))
    paste(readLines(path), collapse = " ")
  }
  expect_match(report(), "None of 20 hosts is flagged .1 doubted")
  expect_match(report(tolerance = 20), "None of 20 hosts is flagged")
})

test_that("a column that only ends in `status` removes no run by a rare word", {
  marked <- 1:40 > 28
  for (words in list(c("hit", "skip"), c(NA, "running"), c("hit", "failed"))) {
    runs <- two_phases(steady(20), steady(20))
    runs$value[marked] <- 2 * runs$value[marked]
    runs$cache_status <- words[1 + marked]
    result <- hushed(compare_runs(runs))
    expect_equal(c(outcome(result), result$n_after), c("inconclusive 3", 20))
  }
  runs <- two_phases(steady(8), steady(8, 130), vm_status = "running")
  expect_equal(outcome(compare_runs(runs)), "worse 1")
  runs$vm_status[1:8] <- "stopped"
  expect_equal(outcome(hushed(compare_runs(runs))), "worse 1")
})

test_that("odd cells beside the marks of failure do not hide them", {
  runs <- two_phases(steady(1100), steady(10, 70))
  columns <- list(
    error = c("unknown", rep(c("false", "true"), c(1099, 10))),
    is_error = rep(c("N", "Y"), c(1100, 10)),
    check = c("warning", rep(c("ok", "error"), c(1099, 10))),
    checksum = c(sprintf("%08x", 1:1100), rep("FAILED", 10))
  )
  for (name in names(columns)) {
    result <- hushed(compare_runs(cbind(runs, columns[name])))
    expect_equal(outcome(result), "inconclusive 3", label = name)
  }
})

test_that("a column that is named as the failed runs is read or refused", {
  runs <- two_phases(steady(8), steady(8, 70))
  failures <- function(words, role = "failed", beside = list()) {
    runs$bad <- rep(words, each = 8)
    runs[names(beside)] <- beside
    columns <- stats::setNames("bad", role)
    read <- quietly(read_runs(runs_file(runs), columns = columns))
    sum(!is.na(read$failure))
  }
  expect_equal(failures(c("N", "Y")), 8)
  expect_equal(failures(c("0.0", "1.0")), 8)
  expect_equal(failures(c(NA, NA)), 0)
  expect_equal(failures(c("valid", "valid"), "state"), 0)
  expect_equal(failures(c("converged", "error"), "state"), 8)
  for (role in c("state", "failed")) {
    for (words in list(c(NA, "Segmentation fault"), c(0, 2))) {
      expect_error(failures(words, role), "which runs failed")
      own <- list(state = "COMPLETED", failed = FALSE)
      expect_error(failures(words, role, own), "which runs failed")
    }
  }
})

test_that("a word that all of a series' runs have is a setting", {
  runs <- rbind(
    two_phases(steady(8), steady(8), app = "a", checkpoint = "write"),
    two_phases(steady(8), steady(8, 130), app = "b", checkpoint = "skip")
  )
  result <- hushed(compare_runs(runs))
  expect_equal(outcome(result), c("equivalent 0", "worse 1"))
  runs$checkpoint[runs$app == "a"] <- "timeout"
  result <- hushed(compare_runs(runs))
  expect_equal(outcome(result), c("inconclusive 3", "worse 1"))
  summarised <- compare_summaries(hushed(summarise_runs(runs)))
  expect_equal(outcome(summarised)[1], "inconclusive 3")
  runs$checkpoint <- ifelse(runs$app == "b", "timeout", "write")
  result <- hushed(compare_runs(runs))
  expect_equal(outcome(result), c("equivalent 0", "worse 1"))
})

test_that("a rare error raises a doubt under a heading that ends in `status`", {
  runs <- two_phases(steady(30), steady(8, 60))
  runs$solver_status <- rep(c("converged", "error"), c(30, 8))
  expect_equal(outcome(hushed(compare_runs(runs))), "inconclusive 3")
})

test_that("a rare failure counts in a column that is called `status`", {
  for (word in c("failed", "timeout", "error")) {
    runs <- two_phases(steady(12), steady(12), status = "valid")
    runs$status[20:24] <- word
    result <- hushed(compare_runs(runs))
    expect_equal(outcome(result), "inconclusive 3")
    expect_equal(result$failed_after, 5)
  }
})

test_that("runs of which most skip their work do not pass", {
  runs <- two_phases(steady(10), c(steady(6, 1), steady(4, 103)))
  expect_equal(outcome(compare_runs(runs)), "inconclusive 3")
})

test_that("a host is missed in each series, but a queued job names none", {
  sweep <- tibble(
    app = rep(c("a", "b"), each = 17),
    host = rep(letters[1:17], 2),
    value = steady(34),
    unit = "s",
    state = replace(rep("COMPLETED", 34), c(3, 20), c("CANCELLED", "PENDING"))
  )
  sweep$host[c(20, 21)] <- c("None assigned", "c")
  hosts <- quietly(find_slow_nodes(sweep))
  held <- hosts[hosts$gate_status > 0, ]
  expect_equal(paste(held$app, held$host, held$status), "a c not judged")
})

test_that("scaling heeds the doubt of a summary", {
  runs <- tibble(nodes = rep(c(1, 2), each = 8), unit = "s", app = "a")
  runs$validation <- rep(c("ok", "skipped"), c(11, 5))
  runs$value <- c(steady(11), steady(5, 40))
  scaling <- summarise_scaling(hushed(summarise_runs(runs)))
  expect_equal(scaling$efficient[2], NA)
})
