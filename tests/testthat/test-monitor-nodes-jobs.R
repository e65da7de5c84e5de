quiet_noise <- \(n) rnorm(n, 0, 0.02)

# The same `runs` as sacct prints them.
as_sacct <- function(runs, ...) {
  record <- data.frame(
    JobID = seq_len(nrow(runs)),
    JobName = "wrf",
    ...,
    NNodes = runs$nodes,
    NodeList = runs$host,
    Start = format(runs$time, "%FT%T"),
    ElapsedRaw = round(runs$value),
    State = "COMPLETED"
  )
  lines <- c(
    paste(names(record), collapse = "|"),
    do.call(paste, c(record, sep = "|"))
  )
  quietly(read_runs(local_file(lines)))
}

# Hourly jobs on one of the `hosts` each.
single_jobs <- function(hosts, n, noise = quiet_noise) {
  data.frame(
    nodes = 1,
    host = rep_len(hosts, n),
    time = as.POSIXct("2026-01-01", tz = "UTC") + 3600 * seq_len(n),
    value = 1000 * exp(noise(n)),
    unit = "s"
  )
}

test_that("planted faults are found, and a sound host is seldom listed", {
  withr::local_seed(1)
  # A quick form of bench/nodes.R, on simulated noise.
  rates <- lapply(node_cases, node_outcomes, quiet_noise, trials = 10)
  rates <- vctrs::vec_rbind(!!!rates)
  expect_lte(mean(rates$listed), 2)
  expect_equal(min(rates$suspected, na.rm = TRUE), 100)
  expect_gte(mean(rates$flagged, na.rm = TRUE), 85)
})

test_that("jobs on several nodes show which hosts are slow", {
  withr::local_seed(1)
  runs <- simulate_node_jobs(1500, slow = c(17, 90))
  nodes <- find_slow_nodes(runs)
  expect_equal(glance(nodes)$hostlist, "n[00017,00090]")
  expect_equal(nodes$estimate[c(17, 90)], c(20, 20), tolerance = 0.15)
  expect_equal(nodes$n[17], sum(grepl("00017", runs$host)))
  expect_match(autoplot(nodes)$labels$y, "jobs against the usual")
  expect_false(any(find_slow_nodes(runs, tolerance = 30)$flagged))
  expect_false(any(find_slow_nodes(simulate_node_jobs(1500))$flagged))

  rates <- transform(runs, value = 1 / value, unit = "MB/s")
  expect_equal(find_slow_nodes(rates)$flagged, nodes$flagged)
})

test_that("a score is the largest running sum, until the host was sound", {
  withr::local_seed(1)
  weights <- matrix(rnorm(600, 0, 2), ncol = 3)
  lists <- replicate(50, sort(sample(200, 30)), simplify = FALSE)
  plain <- function(jobs) {
    sums <- apply(weights[jobs, ], 2, cumsum)
    max(0, sums[apply(sums, 2, cummin) > -5])
  }
  scores <- score_hosts(lists, weights, rep(TRUE, 200), -5, FALSE)
  expect_equal(scores$score, vapply(lists, plain, 0))
})

test_that("a host is dated, and from sacct needs three slow jobs", {
  withr::local_seed(1)
  runs <- single_jobs(sprintf("cn%02d", 1:20), 400)
  slowed_in <- function(last) {
    at <- utils::tail(which(runs$host == "cn07"), last)
    runs$value[at] <- 1.5 * runs$value[at]
    find_slow_nodes(as_sacct(runs))[7, ]
  }
  expect_equal(slowed_in(1)$status, "ok")
  expect_equal(slowed_in(2)$status, "doubted")
  host <- slowed_in(3)
  expect_equal(c(host$status, host$n_slow, host$n), c("worse", 3, 20))
  expect_equal(host$time_start, runs$time[347])
  expect_output(print(host), "3  2026-01-15  worse")
})

test_that("hosts that were always together are doubted, and named together", {
  withr::local_seed(1)
  runs <- simulate_node_jobs(600, 50, slow = 7)
  runs$host <- sub("00007", "00007,00099", runs$host)
  nodes <- find_slow_nodes(runs)
  expect_equal(glance(nodes)$suspects, "n[00007,00099]")
  expect_match(nodes$note[c(7, 51)], "ran on n.00007,00099.*without the others")
  result <- shell("nodes", runs_file(runs), "--hostlist", "--fail-on-worse")
  expect_equal(c(result$status, length(result$output)), c(3, 0))
})

test_that("a host that could not have been flagged is not ok", {
  withr::local_seed(1)
  pairs <- node_cases[["three rounds of pairs"]](\(n) rnorm(n, 0, 0.01))$runs
  one_round <- find_slow_nodes(pairs[1:32, ])
  expect_equal(c(table(one_round$status)), c(doubted = 2, `not judged` = 62))
  expect_equal(c(table(find_slow_nodes(pairs)$status)), c(ok = 63, worse = 1))

  # Jobs on the whole machine are all as slow as its slowest host.
  runs <- neighbour_jobs(quiet_noise, 20)$runs
  whole <- transform(
    runs[291:300, ],
    nodes = 66,
    host = "cn[01-66]",
    job = job + 10
  )
  whole$time <- whole$time + 86400
  nodes <- find_slow_nodes(rbind(runs, whole))
  expect_equal(nodes$status[c(20, 66)], c("worse", "not judged"))

  runs$host <- sub("\\[(\\d+).*", "\\1", runs$host)
  expect_output(
    print(find_slow_nodes(runs)),
    "Cannot tell for any host.*only some"
  )
})

test_that("slow hosts are found although they were in most of the jobs", {
  withr::local_seed(1)
  members <- replicate(200, sort(sample(16, 8)))
  runs <- data.frame(
    host = apply(members, 2, \(x) paste0("n", x, collapse = ",")),
    value = exp(quiet_noise(200)) *
      2^(colSums(members == 3 | members == 8) > 0),
    unit = "s"
  )
  named <- glance(find_slow_nodes(runs))
  expect_equal(c(named$hostlist, named$suspects), c("n[3,8]", ""))
})

test_that("a machine that slows is allowed for, also in jobs without times", {
  withr::local_seed(1)
  runs <- node_cases[["hosts join as the machine slows"]](quiet_noise)$runs
  expect_equal(
    glance(find_slow_nodes(runs[names(runs) != "time"]))$suspects,
    ""
  )
})

test_that("widely varying jobs, or a slow last hour, flag no host", {
  withr::local_seed(1)
  skewed <- single_jobs(sprintf("cn%02d", 1:50), 5000, \(n) rexp(n, 2))
  expect_equal(glance(find_slow_nodes(as_sacct(skewed)))$hostlist, "")
  late <- function(noise) {
    runs <- neighbour_jobs(noise)$runs
    list(runs = transform(runs, value = value * (1 + (job > 290))))
  }
  expect_lte(node_outcomes(late, quiet_noise, 20)$listed, 5)
})

test_that("another kind of host is doubted, unless its partition is known", {
  withr::local_seed(1)
  runs <- single_jobs(c(sprintf("new%02d", 1:16), sprintf("old%02d", 1:5)), 420)
  is_old <- startsWith(runs$host, "old")
  runs$value <- runs$value * 1.3^is_old * 1.3^(runs$host == "new03")
  expect_equal(
    unlist(glance(find_slow_nodes(as_sacct(runs)))[c("hostlist", "suspects")]),
    c(hostlist = "new03", suspects = "old[01-05]")
  )
  nodes <- find_slow_nodes(as_sacct(runs, Partition = substr(runs$host, 1, 3)))
  expect_equal(nodes$host[nodes$status != "ok"], "new03")
})

test_that("a return code fails only its own benchmark's metrics", {
  table <- c(
    "node,gemm/tflops,disk/iops,gemm/return_code,disk/return_code",
    "n1,600.5,10.5,0,0",
    "n2,300.5,error,0,1",
    "n3,,11.5,2,0"
  )
  runs <- quietly(read_runs(local_file(table)))
  expect_equal(runs$value, c(600.5, 300.5, NA, 10.5, NA, 11.5))
  expect_equal(is.na(runs$failure), !is.na(runs$value))
})

test_that("fio's clients each have a bandwidth, beside their total", {
  client <- \(host, bw) {
    list(jobname = "w", groupid = 0, hostname = host, write = list(bw = bw))
  }
  report <- list(
    `fio version` = "fio-3.40",
    timestamp = 1780000000,
    client_stats = unname(Map(client, paste0("io", 1:6), c(500:504, 300)))
  )
  text <- jsonlite::toJSON(report, auto_unbox = TRUE, pretty = TRUE)
  runs <- read_runs(local_file(text))
  expect_equal(runs$value, c(2810, 500:504, 300))
  expect_equal(glance(quietly(find_slow_nodes(runs)))$hostlist, "io6")
})

test_that("a measured run names its job's nodes, unless it is a task", {
  withr::local_envvar(
    SLURM_JOB_NODELIST = "cn[01-04]",
    SLURM_STEP_NODELIST = NA,
    SLURM_PTY_PORT = NA
  )
  expect_equal(run_context()$host, "cn[01-04]")
  withr::local_envvar(SLURM_STEP_NODELIST = "cn[01-04]")
  expect_equal(run_context()$host, Sys.info()[["nodename"]])
})
