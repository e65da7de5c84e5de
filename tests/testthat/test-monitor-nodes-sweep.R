test_that("each host that cannot be judged is given its own series' reason", {
  runs <- data.frame(
    app = rep(c("many", "stalled", "three"), c(6, 12, 3)),
    phase = rep(c("after", "before", "after"), c(6, 6, 9)),
    host = paste0("cn", c(1:6, 1:6, 1:6, 1:3)),
    value = c(100:105 / 10 + 100, 100:105, rep(0, 6), 100:102),
    unit = "GB/s"
  )
  nodes <- expect_no_warning(suppressMessages(find_slow_nodes(runs)))
  notes <- split(nodes$note, nodes$app)
  expect_match(notes$stalled, "Every host gave zero")
  expect_match(notes$three, "under 5 hosts")
})
