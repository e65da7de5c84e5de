sweep_of <- function(value, unit = "GB/s", ...) {
  tibble(host = sprintf("cn%02d", seq_along(value)), value, unit, ...)
}

test_that("few sweeps of sound hosts have any flag", {
  withr::local_seed(1)
  for (hosts in c(16, 100, 1000)) {
    # The rule alone is quick enough for the sweeps that tell 5% from 6%.
    sweep <- rep(1:4000, each = hosts)
    rate <- log(rnorm(length(sweep), 200, 6))
    judged <- host_distances(rate, sweep, rep(-1, 4000), 0.05, numeric(4000))
    expect_lte(length(unique(sweep[judged$flagged])) / 4000, 0.06)
  }
})

test_that("a host that lost 3% is found by its own change", {
  withr::local_seed(1)
  nodes <- find_slow_nodes(simulate_sweep_pairs(300, 100), tolerance = 2)
  lost <- nodes$host == "cn0001"
  expect_gte(mean(nodes$flagged[lost]), 0.95)
  expect_equal(median(nodes$estimate[lost]), -3, tolerance = 0.05)
  expect_lte(sum(nodes$flagged[!lost]), 3)
})

test_that("the rule is the one that the help page gives", {
  withr::local_seed(1)
  runs <- sweep_of(100 * exp(rt(40, 1) / 20), "s")[rep(1:40, 4), ]
  runs$value <- runs$value * rlnorm(160, 0, 0.01)
  x <- as.vector(tapply(log(runs$value), runs$host, median))
  limit <- max(qt(1 - 0.1 / 40, 0.37 * 40 + 1) * mad(x), log(1.02))
  nodes <- find_slow_nodes(runs, alpha = 0.1, tolerance = 2)
  expect_gt(sum(nodes$flagged), 0)
  expect_equal(nodes$flagged, x - median(x) > limit)
  expect_equal(nodes$estimate, 100 * expm1(x - median(x)))
  expect_equal(unique(nodes$limit), 100 * expm1(limit))
  rates <- transform(runs, value = 1 / value, unit = "MB/s")
  mirrored <- find_slow_nodes(rates, alpha = 0.1, tolerance = 2)
  expect_equal(mirrored$flagged, expm1(median(x) - x) < -limit)
})

test_that("stalled, missing and lone hosts are not passed as sound", {
  nodes <- quietly(find_slow_nodes(sweep_of(c(0, NA, 140, 300, 198:203))))
  expect_equal(nodes$flagged[1:5], c(TRUE, NA, TRUE, FALSE, FALSE))
  expect_equal(nodes$estimate[1], -100)
  expect_output(print(nodes), "2 of 9 hosts are flagged .1 more")
  expect_equal(glance(nodes)$hostlist, "cn[01,03]")

  unknown <- find_slow_nodes(sweep_of(c(140, 300, 198:203), "widgets"))
  expect_equal(unknown$verdict[1:3], c("changed", "changed", NA))
  few <- find_slow_nodes(sweep_of(c(1, 200, 201)))
  expect_equal(few$flagged, rep(NA, 3))
  expect_output(print(few), "No host could be judged")
  expect_refused(find_slow_nodes(data.frame(value = 1)), "no column host")
  expect_refused(find_slow_nodes(data.frame(value = 1, host = NA)), "no host")
})

test_that("with phases, old, new and missing hosts are told apart", {
  before <- sweep_of(c(140, 200, 200, 200, 198:203), phase = "before")
  after <- sweep_of(c(140, 180, 150, 200, 198:203), phase = "after")
  nodes <- find_slow_nodes(rbind(after[-4, ], before[-3, ]), by = "host")
  expect_equal(nodes$flagged[1:5], c(FALSE, TRUE, TRUE, NA, FALSE))
  expect_equal(nodes$basis[1:3], c("change", "change", "level"))
  expect_equal(nodes$estimate[2], -10)
  expect_match(nodes$note[1], "has not changed, but its level is -29.6%")
})

test_that("a host whose run failed is listed, and a tolerance may be named", {
  runs <- sweep_of(
    c(1, 180, 198:203),
    app = "stream",
    exit_code = c(1, rep(0, 7))
  )
  nodes <- quietly(find_slow_nodes(runs))
  expect_equal(nodes$flagged[1:3], c(NA, TRUE, FALSE))
  expect_match(nodes$note[1], "no usable run")
  expect_false(quietly(find_slow_nodes(
    runs,
    tolerance = c(stream = 20)
  ))$flagged[2])
  expect_refused(find_slow_nodes(runs, tolerance = c(hpl = 20)), "hpl")
})

test_that("host lists are Slurm's, and hold nothing but names", {
  expect_equal(
    hostlist(c("cn17", "gpu2", "cn04", "cn03", "cn05", "login", "cn17")),
    "cn[03-05,17],gpu2,login"
  )
  expect_equal(hostlist(c("n9", "n10", "n11", "n010")), "n9,n[10-11],n010")
  expect_equal(hostlist(c("r1n1", "r1n2", "r2n1")), "r1n[1-2],r2n1")
  expect_equal(hostlist(c("a b", "$(x)", "-x", "n1\n", "ALL", "n2")), "n2")
  expect_equal(hostlist(character()), "")
})

test_that("the plot names the flagged host, at its size", {
  plot <- autoplot(find_slow_nodes(sweep_of(c(200, 140, 198:202))))
  expect_draws(plot)
  expect_equal(drawn(plot, "text")$label, "cn02")
  expect_equal(drawn(plot, "text")$y, -30)
})

test_that("sound hosts of another kind are never listed", {
  withr::local_seed(1)
  value <- rnorm(32, rep(c(370, 280), c(26, 6)), 1)
  runs <- sweep_of(
    replace(value, 3, 300),
    sku = rep(c("sxm", "pcie"), c(26, 6))
  )
  expect_warning(nodes <- find_slow_nodes(runs), "sku")
  expect_equal(glance(nodes)$hostlist, "")
  expect_equal(unique(nodes$gate_status), 3)
  expect_match(describe_result(nodes)$title, 'by = "sku"')
  expect_equal(glance(find_slow_nodes(runs, by = sku))$hostlist, "cn03")
})

test_that("a machine that moved, or is half slow, does not pass", {
  withr::local_seed(1)
  sweep <- \(factor, ...) sweep_of(rnorm(64, 200, 2) * factor, ...)
  both <- \(factor) {
    rbind(sweep(1, phase = "before"), sweep(factor, phase = "after"))
  }
  halved <- find_slow_nodes(both(0.5))
  expect_match(
    describe_result(halved)$title,
    "whole machine moved.* -(49|50)\\."
  )
  expect_equal(unique(halved$gate_status), 3)
  expect_equal(unique(find_slow_nodes(both(1))$gate_status), 0)
  for (slow in c(32, 45)) {
    factor <- rep(c(0.8, 1), c(slow, 64 - slow))
    for (runs in list(sweep(factor), both(factor))) {
      nodes <- find_slow_nodes(runs)
      expect_equal(which(nodes$status == "doubted"), seq_len(slow))
      expect_equal(glance(nodes)$hostlist, "")
    }
  }
  sound <- find_slow_nodes(simulate_sweeps(500, 16))
  expect_lt(length(unique(sound$app[sound$status == "doubted"])) / 500, 0.01)
})

test_that("a host whose retry was normal is doubted, and not listed", {
  first <- sweep_of(c(150, 150, 150, 198:203))
  runs <- rbind(
    first,
    sweep_of(c(200, 151, 152)),
    sweep_of(c(NA, NA, 200))[3, ]
  )
  nodes <- find_slow_nodes(runs)
  expect_equal(nodes$status[1:4], c("doubted", "worse", "worse", "ok"))
  expect_equal(glance(nodes)$hostlist, "cn[02-03]")
})

test_that("host lists open as Slurm's do", {
  hosts <- function(...) {
    found <- expand_hosts(c(...))
    unname(split(found$names[found$host], found$list))
  }
  expect_equal(
    hosts("cn[08-10,12],gpu1", "r[1-2]n[9-10]-ib", "a b", "cn08", "x[1-"),
    list(
      c("cn08", "cn09", "cn10", "cn12", "gpu1"),
      c("r1n9-ib", "r1n10-ib", "r2n9-ib", "r2n10-ib"),
      "a b",
      "cn08",
      "x[1-"
    )
  )
  expect_refused(expand_hosts("n[1-999999999]"), "name over 40,000,000")
  withr::local_seed(1)
  names <- sprintf("n%0*d", sample(3:4, 300, TRUE), sample(400, 300))
  expect_setequal(hosts(hostlist(names))[[1]], names)
})

test_that("jobs on several nodes show which hosts are slow", {
  withr::local_seed(1)
  runs <- simulate_node_jobs(1500, slow = c(17, 90))
  nodes <- find_slow_nodes(runs)
  expect_equal(glance(nodes)$hostlist, "n[00017,00090]")
  expect_equal(nodes$estimate[c(17, 90)], c(20, 20), tolerance = 0.15)
  expect_equal(
    max(
      nodes$n[c(17, 90)] -
        c(sum(grepl("00017", runs$host)), sum(grepl("00090", runs$host)))
    ),
    0
  )
  expect_draws(autoplot(nodes))
  expect_false(any(find_slow_nodes(runs, tolerance = 30)$flagged))
  expect_false(any(find_slow_nodes(simulate_node_jobs(1500))$flagged))

  rates <- transform(runs, value = 1 / value, unit = "MB/s")
  expect_equal(find_slow_nodes(rates)$flagged, nodes$flagged)
})

test_that("the z of a host is that of Wilcoxon's test", {
  withr::local_seed(1)
  cost <- round(rnorm(40), 1)
  z <- rank_scores(cost, rep(1L, 40), 8, \(x) sum(x[1:8]))
  test <- wilcox.test(
    cost[1:8],
    cost[-(1:8)],
    "greater",
    exact = FALSE,
    correct = FALSE
  )
  expect_equal(pnorm(z, lower.tail = FALSE), test$p.value)
})

test_that("hosts that were always together are one row, and not listed", {
  withr::local_seed(1)
  runs <- simulate_node_jobs(600, 50, slow = 7)
  runs$host <- sub("00007", "00007,00099", runs$host)
  nodes <- find_slow_nodes(runs)
  expect_equal(nodes$host[is_true(nodes$flagged)], "n[00007,00099]")
  result <- shell("nodes", runs_file(runs), "--hostlist", "--fail-on-worse")
  expect_equal(
    result[c("status", "output")],
    list(status = 1L, output = character())
  )
})

test_that("pairs blame either end, and other columns name a device", {
  withr::local_seed(1)
  pairs <- as.data.frame(t(combn(sprintf("cn%02d", 1:12), 2)))
  pairs$value <- rnorm(66, 400, 4) * ifelse(pairs$V2 == "cn12", 0.7, 1)
  pairs$unit <- "MB/s"
  listed <- \(runs, ...) {
    shell("nodes", runs_file(runs), "--hostlist", ...)$output
  }
  expect_equal(listed(dplyr::rename(pairs, host = V1, peer = V2)), "cn12")
  expect_equal(listed(pairs, "--host", "V1,V2"), "cn12")

  gpus <- sweep_of(rep(200, 4))[rep(1:4, each = 4), ]
  gpus$gpu <- rep(0:3, 4)
  gpus$value <- replace(rnorm(16, 200), 7, 150)
  nodes <- find_slow_nodes(gpus, host = c(host, gpu))
  expect_equal(nodes$host[nodes$flagged], "cn02/2")
})
