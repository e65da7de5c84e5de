# From paths to text: links, pipes, archives and encodings.

pack <- function(lines, open) {
  path <- withr::local_tempfile()
  connection <- open(path, "wb")
  writeLines(lines, connection)
  close(connection)
  readBin(path, "raw", file.size(path))
}
packers <- list(gzip = gzfile, bzip2 = bzfile, xz = xzfile)

test_that("every cut of an archive is refused, and members are joined", {
  path <- withr::local_tempfile()
  local_mocked_bindings(abort_file = \(...) stop("refused"))
  for (name in names(packers)) {
    first <- pack(c("value", 1:30), packers[[name]])
    both <- c(first, pack(as.character(31:60), packers[[name]]))
    expect_equal(read_text(both)$value, 1:60, label = name)
    # R may need ten bytes to know the format. Fewer are still no table.
    for (size in 6:9) {
      expect_error(read_text(both[seq_len(size)]))
    }
    # A cut between members leaves a whole archive.
    cuts <- setdiff(10:(length(both) - 1), length(first))
    refused <- vapply(
      cuts,
      function(size) {
        writeBin(both[seq_len(size)], path)
        identical(
          tryCatch(read_bytes(path), error = conditionMessage),
          "refused"
        )
      },
      NA
    )
    expect_equal(cuts[!refused], integer(), label = name)
  }
})

test_that("the size limit holds for what an archive unpacks to", {
  for (packer in packers) {
    path <- local_file(pack(rep("1", 1e5), packer))
    expect_identical(read_bytes(path, limit = 2e5), rep(charToRaw("1\n"), 1e5))
    expect_refused(read_bytes(path, limit = 2e5 - 1), "limit", "size")
  }
})

test_that("a long archive that is cut counts as a failed run", {
  withr::local_seed(1)
  lines <- c("value", runif(4e4))
  for (packer in packers) {
    bytes <- pack(lines, packer)
    cut <- utils::head(bytes, 0.9 * length(bytes))
    expect_refused(read_text(cut), "cut short", "truncated")
  }
})

test_that("a gzipped table with a title gives the runs of the clean one", {
  withr::local_seed(1)
  lines <- c(
    "app,phase,value,time",
    sprintf(
      "%s,%s,%s,2026-03-01T00:00:%02dZ",
      sample(letters, 900, TRUE),
      c("before", "after"),
      rlnorm(900),
      0:59
    )
  )
  clean <- read_text(lines)
  local_mocked_bindings(large_bytes = 0, body_rows = function(...) stop("slow"))
  for (title in c("Nightly runs", "\"Runs, nightly\"", "# 5\" disks")) {
    expect_equal(read_text(pack(c(title, "", lines), gzfile)), clean)
  }
})

test_that("a table with a stray byte is refused, whatever its layout", {
  tables <- list(
    c("system,value", "a,1", "\xb3\xf3d\xbc,2"),
    c("system value", "a 1", "\xb3\xf3d\xbc 2"),
    c("system | value", "---|---", "\xb3\xf3d\xbc | 2"),
    c("", '{"value": 1}', '{"system": "\xb3\xf3d\xbc", "value": 2}'),
    c("value,unit", "1,s", "2\xa0000,s"),
    c("system,value", "a,1", "\xf5\x80\x80\x80,2")
  )
  for (lines in tables) {
    expect_refused(read_text(lines), "Line 3 is not text in UTF-8", "encoding")
  }
  large <- c("system,value", rep("alpha,1.25", 1e5), "\xb3\xf3d\xbc,2")
  expect_refused(read_text(large), "Line 100002", "encoding")
  expect_equal(read_text(c("app,value", "a\ufffd,1"))$app, "a\ufffd")
})

test_that("a stray byte in a log does no harm, unless it is in a label", {
  noise <- "\xff\xfe 21 \xb0C \xf5\x80\x80\x80"
  lines <- fixture_lines("namd")
  expect_equal(read_text(append(lines, noise, 3)), read_text(lines))
  read <- \(...) read_text(c(noise, ...), patterns = "{app} took {value} s")
  expect_equal(read("J\xc3\xbclich took 2 s")$app, "J\u00fclich")
  expect_refused(read("\xb3\xf3d\xbc took 2 s"), "not text in", "encoding")
  expect_refused(read_text(c(noise, "Killed")), "Killed", "failed")

  timed <- \(...) read_text(c(...), patterns = "took {value} {unit}")
  expect_refused(timed("took 3 \xb5s"), "Line 1 is not text", "encoding")
  expect_refused(timed(noise, "took"), "failed run")
})

test_that("other text than UTF-8 is read only with its encoding", {
  name <- "\u0142\u00f3d\u017a"
  text <- paste0("system,value\r\n", name, ",1\r\n")
  utf8 <- local_file(c("value", 2))
  for (encoding in c("latin2", "UTF-16", "UTF-16LE", "UTF-16BE")) {
    path <- local_file(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]])
    expect_silent(runs <- read_runs(path, encoding = encoding))
    expect_equal(runs$system, name)
    expect_refused(read_runs(path), paste0("UTF-8.*", encoding), "encoding")
    expect_match(shell("read", path)$errors, "--encoding")

    # Such a file is no failed run, and the warning says how to read it.
    expect_warning(
      runs <- read_runs(c(path, utf8), on_error = "skip"),
      "encoding = "
    )
    expect_equal(skipped_files(runs)$cause, "encoding")
  }
  expect_refused(read_runs(utf8, encoding = "UTF-16"), "UTF-16", "encoding")
  expect_refused(read_runs(path, encoding = "runes"), "encoding", "argument")
})

test_that("sacct's fixed layout is read with a cut letter or in Latin-2", {
  dump <- function(name) {
    c(
      "JobID JobName  Elapsed     State",
      "----- ------- -------- ---------",
      paste("1    ", name, "00:01:00 COMPLETED")
    )
  }
  expect_warning(runs <- read_text(dump("abcde\xc5+")), "cut names short")
  expect_equal(list(runs$app, runs$value), list("abcde?+", 60))
  expect_equal(read_text(c("```", dump("    wrf"), "```"))$value, 60)
  latin <- dump("   \xb3\xf3d\xbc")
  expect_refused(read_text(latin), "Line 3", "encoding")
  expect_equal(read_text(latin, encoding = "latin2")$app, "\u0142\u00f3d\u017a")
})

test_that("links that lead nowhere or in circles are passed over by name", {
  skip_on_os("windows")
  top <- withr::local_tempdir()
  local_file(c("value", 9), "other.csv", top)
  folder <- dirname(local_file(c("value", 1), "new/a.csv", top))
  outside <- local_file(c("value", 2), "b.csv")
  links <- c(
    gone = "none",
    self = "self",
    here = ".",
    up = "..",
    far = dirname(outside)
  )
  file.symlink(links, file.path(folder, names(links)))
  said <- paste(capture_messages(runs <- read_runs(folder)), collapse = "")
  expect_equal(runs$value, c(1, 2))
  for (name in c("gone", "self", "here", "up")) {
    expect_match(said, paste0("new/", name))
  }
  expect_refused(read_runs(file.path(folder, "gone")), "does not exist")
})

test_that("a pipe is read, also when it is compressed", {
  skip_on_os("windows")
  table <- local_file(pack(c("value", 1:3), gzfile))
  pipe <- withr::local_tempfile()
  system2("mkfifo", pipe)
  system2("cat", shQuote(table), stdout = pipe, wait = FALSE)
  runs <- read_runs(c(after = pipe))
  expect_equal(runs$value, 1:3)
  expect_equal(unique(runs$source), pipe)
})

test_that("from_path matches within a name, or shows the pattern that would", {
  folder <- withr::local_tempdir()
  path <- local_file(c("value", 1), "run2_4nodes.csv", folder)
  expect_equal(read_runs(path, from_path = "_{nodes}nodes")$nodes, 4)
  expect_equal(read_runs(path, from_path = "{nodes}nodes")$nodes, 4)
  expect_refused(read_runs(path, from_path = "n{nodes}_"), '"\\*n\\{nodes\\}_"')

  local_file(c("nodes,value", "8,2"), "solver.csv", folder)
  runs <- quietly(read_runs(folder, from_path = "_{nodes}nodes"))
  expect_equal(runs$nodes, c(4, 8))
  local_file(c("value", 3), "unnamed.csv", folder)
  expect_refused(read_runs(folder, from_path = "_{nodes}nodes"), "unnamed.csv")
})

test_that("of two named paths, the first is the baseline", {
  paths <- c(v2 = local_file(c("value", 1)), v1 = local_file(c("value", 2)))
  expect_equal(attr(as_runs(read_runs(paths)), "baseline"), "v2")
  expect_null(attr(
    read_runs(c(after = paths[[1]], before = paths[[2]])),
    "baseline"
  ))
})

test_that("a file of events in another encoding is refused too", {
  runs <- runs_file(tibble(time = as.Date("2026-03-01") + 0:9, value = 1:10))
  events <- local_file(c("time,label", "2026-03-05,\xb3\xf3d\xbc"))
  result <- shell("shifts", runs, "--events", events)
  expect_match(result$errors, "Line 2 is not text in UTF-8.*--encoding")
})

test_that("the file of options is passed over with no word of --exclude", {
  # The folder has the file's name, and its logs are read all the same.
  folder <- file.path(withr::local_tempdir(), "site")
  options <- local_file("--pattern 'took {value} s'", "site", folder)
  read <- \(...) shell("read", folder, "--options", options, ...)
  expect_match(read()$errors, "only file to read is that of options")

  local_file("took 3 s", "a.log", folder)
  expect_match(read()$output[1], "1 run in")
  expect_no_match(read()$errors, "Passed over|exclude")

  local_file("Warning", "a.err", folder)
  local_file("--all", "old/site", folder)
  result <- read("--exclude", "*.err")
  expect_match(result$output[1], "1 run in")
  expect_match(result$errors, "Passed over 2 files of options")
  expect_match(result$errors, "Passed over 1 file that fits `--exclude`")
})
