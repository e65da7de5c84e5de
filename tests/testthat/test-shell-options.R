site_runs <- function(env = parent.frame()) {
  runs <- tibble(
    app = rep(c("wrf solver", "old"), each = 20),
    time = as.Date("2026-03-01") + c(0:19, 0:19),
    kernel = rep(c("a", "b"), 20),
    took = rep(c(100, 103, 100, 200), each = 10) + sin(1:40) / 10
  )
  runs_file(runs, env)
}

test_that("one file of options serves every command, and typed flags win", {
  path <- site_runs()
  options <- local_file(paste(
    "# The site's options",
    "--columns value=took --set unit=s   # it's in seconds",
    "--where 'app!=old' \\",
    "  --at \"2026-03-11\" --tolerance=5",
    "--reference 2026-03-05 --runs 3 --block kernel --format csv",
    "--fail-on-worse\n",
    sep = "\r\n"
  ))
  compare <- \(...) shell("compare", path, "--options", options, ...)
  typed <- shell(
    "compare",
    path,
    c("--columns", "value=took", "--set", "unit=s", "--where", "app!=old"),
    c("--at", "2026-03-11", "--tolerance", "5", "--block", "kernel"),
    c("--format", "csv", "--fail-on-worse")
  )
  expect_equal(compare(), typed)
  expect_equal(compare()$status, 0)
  expect_equal(compare("--tolerance", "1")$status, 1)
  expect_match(compare("--where", "app=old")$output[2], "^old,")
  status <- shell("status", path, "--options", options, "--until=2026-03-20")
  expect_equal(c(status$status, length(status$output)), c(0, 2))
  expect_equal(shell("formats", "--options", options)$status, 0)
})

test_that("a fault in the options is named by its line", {
  refused <- function(...) {
    options <- local_file(paste(c("# Ours", "--all", ...), collapse = "\n"))
    result <- shell("compare", "runs.csv", "--options", options)
    expect_equal(result$status, 2)
    result$errors
  }
  expect_match(refused("--tolerence 5"), "No command has.*tolerence.* line 3")
  expect_match(refused("", "--where app=a b"), "not an option.* line 4")
  expect_match(refused("--state", "--machine"), "needs a value.* line 3")
  expect_match(refused("--where 'a=b", "--by 'c'"), "not closed on line 3")
  expect_match(refused("--options x"), "cannot name another")
  expect_match(shell("read", "x", "--options", "absent")$errors, "absent")
})

test_that("options are split as a shell splits them, and never run", {
  text <- "--a 'b #c' d#e \"f\\\"g\\h\" i\\ j=\"k\"'l' '' $(touch\\ x)\n"
  expect_equal(
    option_words(local_file(text))$text,
    c("--a", "b #c", "d#e", "f\"g\\h", "i j=kl", "", "$(touch x)")
  )
})

test_that("the file of options is no log, though it lies among them", {
  folder <- withr::local_tempdir()
  writeLines("took 3 s", file.path(folder, "a.log"))
  options <- file.path(folder, "site")
  writeLines("--pattern 'took {value} s'", options)
  expect_match(
    shell("read", folder, "--options", options)$output[1],
    "1 run in"
  )
})

test_that("an ignored column is gone, once it has chosen the runs", {
  read <- \(...) shell("read", site_runs(), "--columns=value=took", ...)
  kept <- read("--where=kernel=a", "--ignore=Kernel", "--format=csv")$output
  expect_equal(c(length(kept), grepl("kernel", kept[1])), c(21, 0))
  expect_match(read("--ignore=kernal")$errors, "names kernal")
  expect_match(read("--ignore=value")$errors, "cannot drop")
})

test_that("each item of a list must match some run", {
  read <- \(...) shell("read", site_runs(), "--columns=value=took", ...)
  expect_equal(read("--where=app=wfr*,old")$status, 2)
  expect_match(read("--where=app!=wfr*,old")$errors, "no run has \"wfr\\*\"")
  expect_equal(read("--where=app=wrf*,old")$status, 0)
})

test_that("a site's options serve runs that lack some of what they name", {
  options <- local_file(c(
    "--tolerance 5,wrf=3 --ignore kernel --where app!=old",
    "--hostlist"
  ))
  sweep <- runs_file(tibble(
    host = paste0("cn", 1:8),
    seconds = c(200, 112, 100 + sin(1:6))
  ))
  nodes <- \(...) shell("nodes", sweep, "--options", options, ...)
  expect_equal(nodes()$output, "cn1")
  expect_equal(nodes("--suspects")$output, "cn2")
  expect_equal(nodes("--tolerance", "wrf=3")$status, 2)
  nights <- runs_file(nightly(100 + correlated_noise(40, 6)))
  for (command in c("status", "watch")) {
    expect_equal(shell(command, nights, "--options", options)$status, 0)
  }
})
