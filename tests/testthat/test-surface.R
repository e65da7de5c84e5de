# What is in these snapshots is released. It may grow, but must keep working.

test_that("the exported signatures stay", {
  lines <- readLines(system.file("NAMESPACE", package = "perfshift"))
  exports <- sub(
    "export\\((.*)\\)",
    "\\1",
    grep("^export\\(", lines, value = TRUE)
  )
  signatures <- vapply(
    exports,
    function(name) {
      defaults <- vapply(formals(name), deparse1, "")
      arguments <- paste0(
        names(defaults),
        ifelse(nzchar(defaults), " = ", ""),
        defaults
      )
      sprintf("%s(%s)", name, toString(arguments))
    },
    ""
  )
  expect_snapshot(writeLines(c(
    signatures,
    grep("^S3method", lines, value = TRUE)
  )))
})

runs <- study_runs()
comparison <- compare_runs(runs)
production <- study_summaries(cluster = "production")
fit <- fit_scaling(production)
trend <- scaling_trend(compare_summaries(production))
shifts <- find_shifts(runs)
alarms <- quietly(watch_runs(runs))
hosts <- quietly(find_slow_nodes(data.frame(
  host = 1:9,
  value = 1:9,
  unit = "s"
)))
impact <- project_impact(study_sites()[1:8, 2:7])

test_that("the results' columns stay", {
  results <- rlang::dots_list(
    .named = TRUE,
    runs,
    production,
    study_boxes(),
    study_sites(),
    audit_study(),
    study_table("I"),
    study_table(1, source = "supplement"),
    figure1_points,
    figure2_runs,
    figure3_boxes,
    published_tables,
    skipped_files(runs),
    summarise_runs(runs),
    check_runs(runs),
    runs_needed(runs, 2),
    comparison,
    glance(comparison),
    augment(comparison, runs),
    format_comparison(comparison),
    tidy(fit),
    glance(fit),
    augment(fit),
    predict(fit),
    trend,
    glance(trend),
    control_chart(runs),
    shifts,
    glance(shifts),
    impact,
    glance(impact),
    summarise_changes(comparison),
    alarms,
    glance(alarms),
    hosts,
    glance(hosts),
    current_status(runs),
    compare_targets(runs, data.frame(value = 100, unit = "s")),
    compare_spread(runs),
    summarise_scaling(production),
    compare_terms(fit),
    predict(trend, data.frame(nodes = 16)),
    comparison_table(comparison),
    summarise_machine(nightly(matrix(1:10, 2)))
  )
  columns <- vapply(
    results,
    function(result) {
      types <- vapply(result, vctrs::vec_ptype_abbr, "")
      paste0(names(types), ":", types, collapse = " ")
    },
    ""
  )
  expect_snapshot(writeLines(strwrap(
    paste(names(results), "->", columns),
    76,
    exdent = 4
  )))
})

test_that("the flags and formats stay", {
  flags <- vapply(
    names(shell_commands()),
    \(command) toString(shell_commands()[[command]]$flags$name),
    ""
  )
  lines <- paste0(
    c(names(flags), "formats"),
    ": ",
    c(flags, toString(names(readers())))
  )
  expect_snapshot(writeLines(strwrap(lines, 76, exdent = 4)))
})

test_that("every version of R gives the same numbers", {
  digest <- function(x) {
    writeLines(strwrap(paste(sprintf("%.8g", x), collapse = " "), 76))
  }
  expect_snapshot({
    digest(unlist(comparison[c(
      "estimate",
      "conf.low",
      "conf.high",
      "p.adjusted"
    )]))
    digest(tidy(fit)$std.error)
    digest(trend$p.value)
    digest(c(shifts$index, shifts$conf.low))
    digest(runs_needed(runs, 2)$n_needed)
  })
})
