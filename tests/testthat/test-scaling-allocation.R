# Simulated jobs whose CPUs grow with their nodes, as sacct lists them.
jobs <- vctrs::vec_expand_grid(
  nodes = c(2, 4, 8),
  phase = c("before", "after"),
  run = 1:3
)
jobs$config <- sprintf("user ann, %d CPUs", 64 * jobs$nodes)
jobs$value <- (10 + 800 / jobs$nodes) *
  c(0.99, 1, 1.01) *
  ifelse(jobs$phase == "after", 1.1^log2(jobs$nodes), 1)
jobs$unit <- "s"

test_that("a count that grows with the nodes does not split a curve", {
  for (count in c("user ann, %d CPUs", "ranks: %d, N = 5", "%d MPI tasks")) {
    jobs$config <- sprintf(count, 64 * jobs$nodes)
    scaling <- summarise_scaling(jobs)
    expect_equal(glance(scaling)$largest, c(8, 8))
    expect_equal(glance(scaling)$growth[2], 10)
    fit <- fit_scaling(jobs)
    expect_equal(unname(coef(fit)[1:2]), c(10, 800))
    expect_equal(augment(fit, jobs)$.fitted[1], 410)
    comparison <- compare_runs(jobs)
    expect_equal(scaling_trend(comparison)$estimate, 10)
    expect_equal(node_curves(comparison)$curve, c(1, 1, 1))
    expect_length(unique(drawn(plot_scaling(comparison), "point")$PANEL), 1)
  }
})

test_that("counts that differ per node, or never, stay as they are", {
  half <- transform(jobs, config = sprintf("user ann, %d CPUs", 32 * nodes))
  expect_equal(
    scaling_trend(compare_runs(rbind(jobs, half)))$config,
    c("user ann, 32 CPUs per node", "user ann, 64 CPUs per node")
  )
  fixed <- scaling_trend(compare_runs(transform(jobs, config = "16 ranks")))
  expect_equal(fixed$config, "16 ranks")
  expect_equal(
    config_per_node(
      c("8 threads", "ranks: 8 per node", "8 GPUs, 16 ranks"),
      rep(4, 3)
    ),
    c("8 threads", "ranks: 8 per node", "2 GPUs per node, 4 ranks per node")
  )
})

test_that("systems are ranked across counts of ranks, not across problems", {
  ranks <- function(config, value = c(30, 20, 10), system = c("a", "b", "c")) {
    runs <- tibble::tibble(system, config, nodes = 1, value, unit = "s")
    suppressWarnings(summarise_scaling(runs))$rank
  }
  expect_equal(ranks(c("16 ranks", "16 ranks", "128 ranks")), 3:1)
  expect_equal(
    ranks(c("ranks: 4 per node, N = 5", "8 threads, N = 5", "N = 5")),
    3:1
  )
  expect_equal(
    ranks(c("16 ranks, N = 5", "8 ranks, N = 5", "N = 9")),
    c(2, 1, NA)
  )
  # Where both systems ran both counts, like is set against like.
  expect_equal(
    ranks(rep(c("2 ranks", "8 ranks"), 2), 4:1, rep(c("a", "b"), each = 2)),
    c(2, 2, 1, 1)
  )
})
