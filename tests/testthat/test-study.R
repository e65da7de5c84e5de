test_that("both versions of Table I come out to the printed digit", {
  methods <- list(
    preprint = list(test = "welch", difference = "symmetric"),
    workshop = list(test = "wilcoxon", difference = "baseline")
  )
  for (version in names(methods)) {
    printed <- published() |>
      dplyr::filter(source == version, table == "I", cluster == "test")
    ours <- rlang::inject(
      compare_runs(study_runs(version), !!!methods[[version]], adjust = "none")
    )
    row <- match(paste(printed$app, printed$nodes), paste(ours$app, ours$nodes))
    ours <- ours[row, ]
    # Halves round up in the papers.
    print_as <- function(x, digits) sprintf("%.*f", digits, x + 1e-9)

    expect_equal(nrow(printed), 13)
    for (phase in c("before", "after")) {
      ours_of <- function(name) ours[[paste0(name, "_", phase)]]
      printed_of <- function(name) printed[[paste0(phase, "_", name)]]
      expect_equal(print_as(ours_of("mean"), 1), printed_of("mean"))
      expect_equal(print_as(ours_of("sd"), 2), printed_of("sd"))
      expect_equal(print_as(ours_of("n"), 0), printed_of("n"))
    }
    expect_equal(
      sub("\\.0", "", print_as(ours$change_pct, 1)),
      printed$diff_pct
    )
    expect_equal(ifelse(ours$significant, "Y", "N"), printed$different)
  }
})

test_that("the data are whole", {
  runs <- study_runs("all")
  expect_equal(nrow(runs), 1346)
  expect_equal(nrow(published()), 454)
  expect_equal(nrow(study_boxes()), 32)
  expect_equal(runs$run, sequence(rle(paste(runs$app, runs$nodes))$lengths))
  expect_true(all(apply(study_boxes()[box_columns], 1, diff) >= 0))
})

test_that("summaries come once, from the table with most digits", {
  preprint <- study_summaries("preprint")
  expect_equal(nrow(preprint), 2 * (124 - 13))
  wall <- preprint[preprint$metric == "Wall Clock Time", ]
  expect_equal(wall$mean[wall$app == "NAMD"][1], 306.6)
  expect_equal(wall$mean[wall$app == "MDTest.local"][1], 3.75)
  expect_equal(study_summaries("preprint", table = "II")$mean[3], 307)
  expect_error(study_summaries("preprint", cluster = "production"), "test")
  expect_error(study_summaries(table = 3), class = "perfshift_error_argument")
})

test_that("a metric that the supplement spells in two ways is one series", {
  rows <- study_summaries("supplement", table = 1)
  dgemm <- rows[grepl("Multiplication", rows$metric), ]
  expect_equal(scaling_trend(compare_summaries(dgemm))$n_points, 2)
  table <- study_table(1, source = "supplement")
  expect_length(unique(grep("Multiplication", table$metric, value = TRUE)), 2)
})

test_that("every printed metric has the right direction", {
  rows <- rbind(study_summaries("preprint"), study_summaries("supplement"))
  expect_equal(rows$better, ifelse(rows$unit == "Second", "lower", "higher"))
})

test_that("the production file holds the printed summaries", {
  file <- read.csv(perfshift_example("production_summaries.csv"))
  rows <- study_summaries("supplement", cluster = "production")
  expect_equal(
    compare_summaries(file)$change_pct,
    compare_summaries(rows)$change_pct
  )
})

test_that("the audit accounts for every printed value", {
  audit <- audit_study()
  expect_equal(nrow(audit), 454 * 8)
  expect_false("not reproduced" %in% audit$status)

  differences <- audit[audit$quantity == "change_pct", ]
  expect_setequal(differences$status, "reproduced")
  expect_equal(
    differences$method == "symmetric",
    differences$source == "preprint" & differences$table == "I"
  )
  verdicts <- audit[audit$quantity == "different", ]
  expect_setequal(
    verdicts$status[verdicts$system == "production"],
    "not checkable"
  )
  open <- verdicts[
    verdicts$source == "preprint" & verdicts$status != "reproduced",
  ]
  expect_equal(nrow(open), 10)
  expect_true("Min MPI-2 Window Creation Latency" %in% open$metric)
})

test_that("the audit catches a misprint of each kind", {
  rows <- printed_tables()
  rows$before_mean[1] <- "306.7"
  rows$after_sd[2] <- "3.48"
  rows$after_n[3] <- "58"
  rows$diff_pct[4] <- "10.8"
  rows$different[5] <- "N"
  rows$diff_pct[14] <- "-3.8"
  rows$different[14] <- "N"
  audit <- audit_tables(rows)
  expect_equal(
    audit$quantity[audit$status == "not reproduced"],
    c(
      "mean_before",
      "sd_after",
      "n_after",
      "change_pct",
      "different",
      "change_pct",
      "different"
    )
  )
})

test_that("the footnotes' formula fails the workshop's Table I", {
  audit <- audit_study(difference = "symmetric")
  failed <- audit[audit$status == "not reproduced", ]
  expect_gte(sum(failed$source == "workshop"), 21)
  expect_false(any(failed$source == "preprint" & failed$table == "I"))
})

test_that("the audit tells evidence from agreement and from repeats", {
  audit <- audit_study()
  expect_mapequal(
    c(table(audit$evidence)),
    c(
      `recomputed from runs` = 312,
      `used to cut the runs` = 104,
      `its own printed row` = 490,
      none = 2726
    )
  )
  from_runs <- audit[audit$evidence == "recomputed from runs", ]
  # Each series has a mean and an SD before, and four numbers in each version.
  expect_equal(sum(!from_runs$repeated), 13 * (2 + 4 + 4))
  expect_equal(
    from_runs$times_printed,
    ifelse(endsWith(from_runs$quantity, "_before"), 4, 2)
  )
  expect_equal(sum(audit$times_printed[!audit$repeated]), nrow(audit))
  by_footnote <- audit_study(difference = "symmetric")
  expect_equal(sum(by_footnote$status == "not reproduced"), 248)
})

test_that("the recovered runs and their chart agree with Figure 1", {
  runs <- subset(study_runs("all"), app == "NAMD" & nodes == 2)
  chart <- control_chart(runs)[figure1_points$run, ]
  visible <- figure1_points$seen != "covered"
  pixel <- 30 / 286
  expect_lt(max(abs(chart$value - figure1_points$seconds)[visible]), 2 * pixel)
  expect_equal(round(chart$upper, 1), figure1_points$upper)
  expect_equal(chart$value > chart$upper, figure1_points$flagged)
})

test_that("the data sets hold what the CSV files do", {
  sets <- data(package = "perfshift")$results[, "Item"]
  expect_contains(sets, c("figure2_runs", "figure3_boxes", "published_tables"))
  for (name in sets) {
    set <- getExportedValue("perfshift", name)
    file <- read.csv(
      perfshift_example(paste0(name, ".csv")),
      colClasses = vapply(set, class, "")
    )
    expect_identical(as.data.frame(set), file)
  }
})

test_that("asking for the production runs says what there is instead", {
  expect_error(
    study_runs("production"),
    "unpublished.*study_summaries.*study_boxes",
    class = "perfshift_error_argument"
  )
})
