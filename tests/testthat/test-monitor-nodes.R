sweep_of <- function(value, unit = "GB/s", ...) {
  tibble(host = sprintf("cn%02d", seq_along(value)), value, unit, ...)
}

test_that("few sweeps of sound hosts have any flag", {
  withr::local_seed(1)
  for (hosts in c(16, 100, 1000)) {
    # The rule alone is quick enough for the sweeps that tell 5% from 6%.
    sweep <- rep(1:4000, each = hosts)
    rate <- log(rnorm(length(sweep), 200, 6))
    judged <- judge_hosts(rate, sweep, rep(-1, 4000), 0.05, numeric(4000))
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
