# A folder of made-up logs.
local_logs <- function(env = parent.frame()) {
  folder <- withr::local_tempdir(.local_envir = env)
  for (i in 1:4) {
    local_file(c("solver", paste("took", 10 + i)), paste0(i, ".log"), folder)
  }
  local_file("solver", "crashed.log", folder)
  local_file(c("seconds", "1", "2"), "table.csv", folder)
  wait_for_clock()
  folder
}

# A file that is younger than a tick of the clock is never cached.
wait_for_clock <- function() {
  probe <- local_file("probe")
  Sys.sleep(if (as.double(file.mtime(probe)) %% 1 == 0) 2.1 else 0.05)
}

test_that("only new and changed files are read again, to the same effect", {
  folder <- local_logs()
  cache <- withr::local_tempfile()
  opened <- character()
  run <- run_reader
  local_mocked_bindings(run_reader = function(reader, file, options) {
    opened <<- c(opened, file$name)
    run(reader, file, options)
  })
  read <- function(cache, patterns = "took {value}", ...) {
    opened <<- character()
    evaluate_promise(read_runs(
      folder,
      patterns = patterns,
      on_error = "skip",
      cache = cache,
      ...
    ))
  }
  plain <- read(NULL)
  expect_gt(length(plain$messages) * length(plain$warnings), 0)
  expect_identical(read(cache), plain)
  expect_length(opened, 6)
  expect_identical(read(cache), plain)
  expect_length(opened, 0)

  # The same size, and the old time put back.
  changed <- file.path(folder, "2.log")
  time <- file.mtime(changed)
  writeLines(c("solver", "took 99"), changed)
  Sys.setFileTime(changed, time)
  local_file(c("solver", "took 20"), "5.log", folder)
  unlink(file.path(folder, "1.log"))
  cached <- read(cache)
  expect_equal(opened, c("2.log", "5.log"))
  expect_identical(cached, read(NULL))

  expect_equal(read(cache, set = list(app = "x"))$result$app[2], "x")
  expect_equal(read(cache, c(wall = "took {value}"))$result$metric[2], "wall")
})

test_that("a cache is refused with a reader of the user's own", {
  reader <- new_reader("mine", \(file) TRUE, \(file) data.frame(value = 1))
  cache <- withr::local_tempfile()
  expect_refused(
    read_runs(local_file("x"), format = reader, cache = cache),
    "reader of your own",
    "argument"
  )
  expect_false(file.exists(cache))
})

test_that("a damaged cache is rebuilt, and another file is left alone", {
  withr::local_seed(1)
  folder <- local_logs()
  path <- file.path(folder, "table.csv")
  cache <- file.path(folder, "runs.cache")
  expected <- quietly(read_runs(path, cache = cache))
  whole <- readBin(cache, "raw", 1e6)
  # The mark that shows a cache lies within these bytes.
  marked <- 31
  late <- c(32, seq(50, 100, 10), sample(100:(length(whole) - 4), 5))
  damaged <- c(
    lapply(c(0, marked, length(whole) - 1), \(n) whole[seq_len(n)]),
    lapply(late, \(i) replace(whole, i, !whole[i])),
    list(charToRaw("perfshift cache\nof an earlier release"))
  )
  for (bytes in damaged) {
    writeBin(bytes, cache)
    expect_identical(quietly(read_runs(path, cache = cache)), expected)
    expect_identical(readBin(cache, "raw", 1e6), whole)
  }
  expect_message(read_runs(c(path, cache)), "Passed over") |> quietly()

  expect_refused(read_runs(path, cache = path), "is not a cache")
  expect_equal(readLines(path), c("seconds", "1", "2"))
  saveRDS(expected, cache)
  expect_refused(read_runs(path, cache = cache), "is not a cache")
  expect_identical(readRDS(cache), expected)
})
