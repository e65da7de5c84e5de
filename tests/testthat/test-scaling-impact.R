sites <- study_sites()

test_that("Sandia's eight rows come out within their rounding", {
  rows <- sites[!is.na(sites$overall_pct), ]
  impact <- project_impact(rows)
  rounding <- 0.05 + 0.05 * (rows$share_pct + abs(rows$loss_pct)) / 100
  expect_equal(
    abs(impact$impact_pct - rows$overall_pct) <= rounding,
    rep(TRUE, 8)
  )
  expect_equal(glance(impact)$impact_pct, c(15.3323, 12.7912))
  expect_draws(autoplot(impact))
})

test_that("a lost rate costs more than the same gain in time", {
  xrage <- data.frame(activity = "I/O", share_pct = 5, loss_pct = 40)
  expect_equal(project_impact(xrage)$impact_pct, 2)
  expect_equal(project_impact(xrage, loss = "rate")$impact_pct, 10 / 3)
})

test_that("impossible profiles are refused", {
  profile <- data.frame(
    activity = c("a", "b"),
    share_pct = 60,
    loss_pct = c(1, 100)
  )
  expect_refused(project_impact(profile), "over 100%")
  expect_refused(project_impact(profile, loss = "rate"), "row 2")
  expect_refused(project_impact(profile[-2]), "share_pct")
})

test_that("the bundled figures are those of the sources", {
  post <- readLines(shared_path("sources", "dkrz-io500.txt"), warn = FALSE)
  ratios <- read.table(text = grep("^\\w+ = \\d", post, value = TRUE))
  dkrz <- sites[sites$site == "DKRZ", ]
  expect_equal(
    stats::setNames(dkrz$ratio, dkrz$activity),
    stats::setNames(ratios$V3, ratios$V1)
  )

  slides <- readLines(shared_path("sources", "sandia-slides.txt"), warn = FALSE)
  rows <- grep("%\t", slides, value = TRUE)
  printed <- as.double(unlist(regmatches(rows, gregexpr("-?\\d+\\.\\d", rows))))
  expect_equal(
    c(t(sites[1:8, c("share_pct", "loss_pct", "overall_pct")])),
    printed
  )
})
