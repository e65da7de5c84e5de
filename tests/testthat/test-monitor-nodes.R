sweep_of <- function(value, unit = "GB/s", ...) {
  tibble(host = sprintf("cn%02d", seq_along(value)), value, unit, ...)
}

test_that("few sweeps of sound hosts have any beyond the limit", {
  withr::local_seed(1)
  for (hosts in c(16, 100, 1000)) {
    # The rule alone is quick enough for the sweeps that tell 5% from 6%.
    sweep <- rep(1:4000, each = hosts)
    rate <- log(rnorm(length(sweep), 200, 6))
    limit <- host_limits(rate, sweep, rep(-1, 4000), 0.05, numeric(4000))
    is_slow <- rate - group_median(rate, sweep, 4000)[sweep] < limit
    expect_lte(length(unique(sweep[is_slow])) / 4000, 0.06)
  }
})

test_that("a host that lost 3% is found by its own change", {
  withr::local_seed(1)
  nodes <- find_slow_nodes(simulate_sweep_pairs(300, 100), tolerance = 2)
  lost <- nodes$host == "cn0001"
  expect_gte(mean(nodes$status[lost] == "doubted"), 0.95)
  expect_equal(median(nodes$estimate[lost]), -3, tolerance = 0.05)
  expect_lte(sum(nodes$status[!lost] != "ok"), 3)
})

test_that("the rule is the one that the help page gives", {
  withr::local_seed(1)
  runs <- sweep_of(100 * exp(c(0.15, 0.5, rt(38, 3) / 50)), "s")
  x <- log(runs$value)
  limit <- max(qt(1 - 0.1 / 40, 0.37 * 40 + 1) * mad(x), log(1.02))
  nodes <- find_slow_nodes(runs, alpha = 0.1, tolerance = 2)
  expect_setequal(nodes$status, c("ok", "doubted", "worse"))
  expect_equal(nodes$status != "ok", x - median(x) > limit)
  expect_equal(nodes$status == "worse", x - median(x) > max(limit, log(1.25)))
  twice <- find_slow_nodes(rbind(runs, runs), alpha = 0.1, tolerance = 2)
  expect_equal(twice$flagged, x - median(x) > limit)
  expect_equal(nodes$estimate, 100 * expm1(x - median(x)))
  expect_equal(unique(nodes$limit), 100 * expm1(limit))
  rates <- transform(runs, value = 1 / value, unit = "MB/s")
  mirrored <- find_slow_nodes(rates, alpha = 0.1, tolerance = 2)
  expect_equal(mirrored$status != "ok", expm1(median(x) - x) < -limit)
})

test_that("stalled, missing and lone hosts are not passed as sound", {
  nodes <- quietly(find_slow_nodes(sweep_of(c(0, NA, 140, 300, 198:203))))
  expect_equal(nodes$flagged[1:5], c(TRUE, NA, TRUE, FALSE, FALSE))
  expect_equal(nodes$estimate[1], -100)
  expect_output(print(nodes), "2 of 9 hosts are flagged.* tell for 1 more")
  expect_equal(glance(nodes)$hostlist, "cn[01,03]")

  unknown <- find_slow_nodes(sweep_of(c(140, 300, 198:203), "widgets"))
  expect_equal(unknown$verdict[1:3], c("changed", "changed", NA))
  few <- find_slow_nodes(sweep_of(c(1, 200, 201)))
  expect_equal(few$flagged, rep(NA, 3))
  expect_output(print(few), "Cannot tell for any host")
  expect_refused(find_slow_nodes(data.frame(value = 1)), "no column host")
  expect_refused(find_slow_nodes(data.frame(value = 1, host = NA)), "no host")
})

test_that("with phases, old, new and missing hosts are told apart", {
  before <- sweep_of(c(140, 200, 200, 200, 198:203), phase = "before")
  after <- sweep_of(c(140, 180, 150, 200, 198:203), phase = "after")
  nodes <- find_slow_nodes(rbind(after[-4, ], before[-3, ]), by = "host")
  expect_equal(
    nodes$status[1:5],
    c("ok", "doubted", "worse", "not judged", "ok")
  )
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
  expect_equal(nodes$status[1:3], c("not judged", "doubted", "ok"))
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
    replace(value, 3, 250),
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
  expect_lt(nrow(result_part(sound, "findings")) / 500, 0.01)
})

test_that("a second slow run flags a host, and a normal one clears it", {
  first <- sweep_of(c(180, 180, 150, 150, rep(198:202, 4)))
  listed <- \(flag, ...) shell("nodes", runs_file(rbind(...)), flag)$output
  expect_equal(listed("--suspects", first), "cn[01-02]")
  expect_equal(listed("--hostlist", first), "cn[03-04]")
  again <- sweep_of(c(200, 181, 120))
  expect_equal(listed("--suspects", first, again), character())
  expect_equal(listed("--hostlist", first, again), "cn[02-04]")
  expect_equal(find_slow_nodes(rbind(first, again))$value[1], 200)

  # After two slow runs, it takes two normal ones.
  repaired <- sweep_of(c(200, 200))
  expect_equal(listed("--suspects", first, again, repaired), "cn02")
  nodes <- find_slow_nodes(rbind(first, again, repaired, repaired))
  expect_equal(nodes$status[1:4], c("ok", "ok", "worse", "worse"))
  expect_equal(nodes$value[2], 200)
  expect_match(nodes$note[2], "slow earlier")

  # Where many hosts are nearly as far out, one run says less.
  straying <- sweep_of(c(150, 166:169, rep(198:202, 4)))
  expect_equal(listed("--suspects", straying), "cn[01-05]")

  # The runs of one job share its luck.
  repeated <- transform(rbind(first, first), job = host)
  expect_equal(listed("--suspects", repeated), "cn[01-02]")
})

test_that("nightly sweeps speak of the present, night by night", {
  withr::local_seed(1)
  runs <- nightly_sweeps(\(n) rnorm(n, 0, 0.01), 12)
  night <- as.double(runs$time - min(runs$time)) + 1
  is <- \(number) runs$host == sprintf("cn%02d", number)
  runs$value <- runs$value *
    ifelse(night > 8, 1.3, 1) *
    ifelse(is(1) & night > 9 | is(2) & night < 9 | is(3) & night == 12, 0.7, 1)
  # One host was retired before the machine got faster, and one came after.
  runs <- runs[!(is(4) & night > 5) & !(is(5) & night < 11), ]
  nodes <- find_slow_nodes(runs[sample(nrow(runs)), ])
  expect_equal(
    nodes$status,
    rep(c("worse", "ok", "doubted", "ok"), c(1, 1, 1, 61))
  )
  expect_equal(nodes$n_slow[1], 3)
  expect_equal(format(nodes$time_start[1]), "2026-01-11")
  expect_equal(nodes$estimate[1], -30, tolerance = 0.05)
})

test_that("many noisy sweeps show a small loss, but not hosts' own spread", {
  withr::local_seed(1)
  runs <- nightly_sweeps(\(n) rnorm(n, 0, 0.08), 40)
  runs$value <- runs$value / ifelse(runs$host == "cn09", 1.15, 1)
  expect_equal(glance(find_slow_nodes(runs))$hostlist, "cn09")
  spread <- \(n) rnorm(n, rnorm(64, 0, 0.03), 0.005)
  rates <- node_outcomes(node_cases[["ten sweeps"]], spread, 30)
  expect_lte(rates$listed, 10)
})

test_that("a host has one name, and Slurm gets it without a domain", {
  expect_equal(
    short_hosts(c("a1.x.org", "a1", "b.x.org", "b.y.org", "10.0.0.1", NA)),
    c("a1", "a1", "b.x.org", "b.y.org", "10.0.0.1", NA)
  )
  before <- sweep_of(c(200, 198:203), phase = "before")
  after <- sweep_of(c(100, 198:203), phase = "after")
  after$host <- paste0(after$host, ".hpc.example.org")
  expect_equal(glance(find_slow_nodes(after))$hostlist, "cn01")
  expect_equal(find_slow_nodes(rbind(before, after))$basis, rep("change", 7))
  short <- transform(after, host = before$host)
  expect_equal(
    compare_runs(rbind(before, after), block = host),
    compare_runs(rbind(before, short), block = host)
  )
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

test_that("a rerun is newer, though it has no time or its runs start from 1", {
  first <- sweep_of(c(100, 198:204))[rep(1:8, 3), ]
  again <- sweep_of(200)[c(1, 1), ]
  status <- \(...) find_slow_nodes(vctrs::vec_rbind(...))$status[1]
  expect_equal(
    status(tibble(first, run = rep(1:3, each = 8)), tibble(again, run = 1:2)),
    "ok"
  )
  nights <- as.Date("2026-01-01") + rep(1:3, each = 8)
  expect_equal(status(tibble(first, time = nights), again), "ok")
  expect_equal(status(again, tibble(first, time = nights)), "worse")
  expect_equal(status(tibble(first, nodes = factor(1, 2:1))), "worse")
})

test_that("hosts that may only share the machine's loss are doubted", {
  withr::local_seed(1)
  runs <- nightly_sweeps(\(n) rnorm(n, 0, 0.01), 5)
  is_late <- runs$time > max(runs$time) - 2
  few <- transform(
    runs,
    time = time + 60 * is_late,
    value = value / 1.4^is_late
  )
  few <- few[!is_late | few$host <= "cn12", ]
  expect_equal(glance(find_slow_nodes(few))$suspects, "cn[01-12]")
  soon <- transform(few, time = as.POSIXct(time))
  is_moved <- few$time > max(runs$time)
  soon$time[is_moved] <- soon$time[is_moved] - 60.5 * 86400
  expect_equal(glance(find_slow_nodes(soon))$suspects, "cn[01-12]")
  witness <- transform(few[nrow(few), ], host = "cn64", value = 200)
  expect_equal(
    glance(find_slow_nodes(rbind(few, witness)))$hostlist,
    "cn[01-12]"
  )

  most <- transform(runs, value = value / 2^(is_late & host <= "cn40"))
  nodes <- find_slow_nodes(most)
  expect_equal(glance(nodes)$suspects, "cn[01-40]")
  expect_no_warning(expect_draws(plot_nodes(nodes)))
})

test_that("tests on several nodes do not clear a sweep's slow host", {
  pairs <- sweep_of(rep(20, 8), app = "osu")
  pairs$host <- sprintf("cn[%02d-%02d]", seq(1, 15, 2), seq(2, 16, 2))
  runs <- rbind(sweep_of(c(100, 193:207), app = "stream"), pairs)
  expect_equal(glance(find_slow_nodes(runs))$hostlist, "cn01")
})

test_that("rates of zero are never the usual", {
  most <- find_slow_nodes(sweep_of(c(rep(0, 9), 197:203)))
  expect_equal(most$status, rep(c("worse", "ok"), c(9, 7)))
  all <- quietly(find_slow_nodes(sweep_of(rep(0, 16))))
  expect_equal(unique(all$status), "not judged")
})

test_that("rates of zero put no sound host in the list", {
  sweeps <- function(...) {
    runs <- do.call(rbind, lapply(list(...), sweep_of))
    night <- rep(seq_len(...length()), lengths(list(...)))
    find_slow_nodes(transform(runs, time = as.Date("2026-01-01") + night))
  }
  uneven <- c(seq(184, 216, length.out = 15), rep(0, 17))
  expect_equal(glance(sweeps(uneven, uneven))$hostlist, "cn[16-32]")

  # A night on which every host gave zero is no slow run of any one host.
  normal <- 200 + sin(1:16)
  x <- sweeps(normal, rep(0, 16), c(100, normal[-1]))
  expect_equal(c(glance(x)$hostlist, glance(x)$suspects), c("", "cn01"))
  x <- sweeps(normal, rep(0, 16))
  expect_equal(unique(x$value), 0)
  expect_equal(unique(x$note), "Every host gave zero in the latest sweep.")
})

test_that("three hosts that are slow together may show the machine's loss", {
  listed <- function(hosts) {
    runs <- rbind(
      sweep_of(200 + sin(1:16))[-seq_len(hosts), ],
      sweep_of(100 + seq_len(hosts))[rep(seq_len(hosts), 4), ]
    )
    is_late <- runs$value < 150
    runs$time <- at_utc("2026-01-01") + 7200 * is_late + 60 * cumsum(is_late)
    glance(find_slow_nodes(runs))$hostlist
  }
  expect_equal(vapply(2:4, listed, ""), c("cn[01-02]", "", ""))
})

test_that("a rerun is set against the hosts that ran beside it", {
  ran <- function(hosts, hours, factor = 1) {
    tibble(
      host = sprintf("cn%02d", hosts),
      time = at_utc("2026-03-01") + 3600 * hours + seq_along(hosts),
      value = 100 * factor * (1 + sin(7 * hosts + hours) / 100),
      unit = "s"
    )
  }
  listed <- \(...) glance(find_slow_nodes(rbind(...)))$hostlist
  sweep <- ran(1:32, 0, rep(c(1.12, 1), c(3, 29)))
  for (hours in c(0.3, 2, 48)) {
    expect_equal(listed(sweep, ran(1:3, hours, 1.5)), "cn[01-03]")
    expect_equal(listed(sweep, ran(c(1:3, 20), hours, 1.5)), "")
    expect_equal(listed(sweep, ran(c(1, 20), hours, 1.5)), "")
    expect_equal(listed(sweep, ran(c(1, 20), hours, c(1.5, 1))), "cn01")
  }

  untimed <- rbind(sweep, ran(c(1, 20), 1, 1.5))[-2]
  expect_equal(listed(untimed), "")

  # Two slow hosts that were once sound do not excuse each other.
  slow_pair <- \(day) ran(1:32, 24 * day, 1 + (1:32 < 3 & day > 5))
  nights <- do.call(rbind, lapply(1:8, slow_pair))
  expect_equal(listed(nights, ran(1:2, 24 * 8 + 2, 2)), "cn[01-02]")

  # Three hosts ran late, so they need a normal run of their own time.
  late <- rbind(ran(4:32, 0), ran(1:3, 2, 1.5))
  expect_equal(listed(late), "")
  expect_equal(listed(transform(late, time = replace(time, 5, NA))), "")
  expect_equal(listed(late, ran(4:5, 24 * 30)), "")
  expect_equal(listed(late, ran(1:4, 50, c(1.5, 1.5, 1.5, 1))), "cn[01-03]")

  # A drained host stays flagged while the others go on.
  nights <- lapply(24 * 1:80, \(hours) ran(2:32, hours))
  drained <- rbind(ran(1:32, 0, rep(2:1, c(1, 31))), do.call(rbind, nights))
  expect_equal(listed(drained), "cn01")
})

test_that("hosts that are always slow are flagged, though they finish last", {
  withr::local_seed(1)
  last_three <- function(noise) {
    runs <- nightly_sweeps(noise, 10)
    slow <- c("cn62", "cn63", "cn64")
    runs$time <- as.POSIXct(runs$time) + 1:64
    runs$value <- runs$value / 1.15^(runs$host %in% slow)
    list(runs = runs, slow = slow)
  }
  expect_gte(node_outcomes(last_three, \(n) rnorm(n, 0, 0.03), 20)$flagged, 90)
})

test_that("hosts that cannot be told apart have the same slow runs", {
  withr::local_seed(1)
  pairs <- sprintf("cn[%02d-%02d]", seq(1, 31, 2), seq(2, 32, 2))
  runs <- data.frame(host = rep(pairs, 3), unit = "s")
  runs$time <- as.POSIXct("2026-03-01", "UTC") + 3600 * seq_len(nrow(runs))
  is_slow <- runs$host == "cn[07-08]"
  runs$value <- rnorm(nrow(runs), 100) * ifelse(is_slow, 1.4, 1)
  nodes <- find_slow_nodes(runs)
  tied <- nodes[nodes$host %in% c("cn07", "cn08"), ]
  expect_equal(tied$gate_status, c(3, 3))
  expect_equal(tied$n_slow, c(3, 3))
  expect_equal(tied$time_start, rep(runs$time[is_slow][1], 2))
})
