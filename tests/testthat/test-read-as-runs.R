values <- function(..., decimal_mark = NULL) {
  quietly(as_runs(
    data.frame(value = c(...)),
    decimal_mark = decimal_mark
  ))$value
}
times <- function(time, ...) {
  as_runs(data.frame(time, value = 1), ...)$time
}
convert <- function(..., columns = NULL) {
  without_failures(quietly(as_runs(tibble::tibble(...), columns = columns)))
}

test_that("the column settles its decimal mark", {
  expect_equal(values("1,234", "2,5"), c(1.234, 2.5))
  expect_equal(values("1,234", "2.5", "1,234,567"), c(1234, 2.5, 1234567))
  expect_equal(values("1.234", "2,5"), c(1234, 2.5))
  expect_equal(values("0,123", "1'000", "\u22121,5e3"), c(0.123, 1000, -1500))
  expect_equal(values("1.234", "", "N/A", "Inf"), c(1.234, NA, NA, Inf))
  expect_refused(values("1,234"), "decimal_mark", "ambiguous")
  expect_equal(values("1,234", decimal_mark = ","), 1.234)
  expect_equal(values("1,234", decimal_mark = "."), 1234)
  expect_refused(values("1.5", "2,5"), "row 2", "cell")
  expect_refused(read_text(c("app;value", "a;987", "a;1.012")), "line 3")
  for (text in c("0x10", "1e", "1.2.3", "(5)", "5-", "1:99", "12m")) {
    expect_refused(values("1", text), "row 2", "cell")
  }
})

test_that("numbers survive any way of writing them", {
  withr::local_seed(1)
  x <- c(0.5, round(rlnorm(200, 6, 4), 2))
  for (marks in list(c(".", ","), c(",", "."), c(",", " "), c(".", ""))) {
    text <- formatC(
      x,
      2,
      format = "f",
      decimal.mark = marks[1],
      big.mark = marks[2]
    )
    expect_equal(values(text), x)
  }
})

test_that("durations become seconds", {
  runs <- convert(
    value = c("1:02:03", "1-02:03:04", "02:03.5", "1m2.5s", "1h0m2s")
  )
  expect_equal(runs$value, c(3723, 93784, 123.5, 62.5, 3602))
  expect_equal(unique(runs$unit), "s")
  expect_equal(convert(value = as.difftime(2, units = "mins"))$value, 120)
})

test_that("the usual spellings of a time agree", {
  withr::local_timezone("Asia/Tokyo")
  spellings <- c(
    "2018-01-31T14:30:00Z",
    "2018-01-31 14:30",
    "2018-01-31T20:00:00+05:30",
    "2018-01-31 09:30:00 -0500",
    "2018/01/31 14:30:00.000 UTC",
    "2018-01-31 15:30 Europe/Berlin",
    "31/01/2018 14:30",
    "1/31/18 2:30 PM",
    "31.01.2018 14:30:00",
    "31-Jan-2018 14:30",
    "January 31st, 2018 2:30pm",
    "Wed Jan 31 09:30:00 EST 2018",
    "Wed, 31 Jan 2018 14:30:00 GMT",
    "20180131143000",
    "201801311430",
    "20180131_1430",
    "2018-01-31T14-30-00",
    "1517409000",
    "1517409000000"
  )
  for (text in spellings) {
    expect_equal(times(text), at_utc("2018-01-31 14:30"), label = text)
  }
  expect_equal(times(1517409000), at_utc("2018-01-31 14:30"))
  expect_equal(times(201801311430), at_utc("2018-01-31 14:30"))
  expect_equal(times(2018013114), at_utc("2018-01-31 14:00"))
  expect_equal(times(c(2018013114, 2018019999)), utc(c(2018013114, 2018019999)))
  expect_equal(times(as.Date("2018-01-31")), at_utc("2018-01-31"))
  both <- convert(date = "2018-01-31", time = "14:30:00", value = 1)
  expect_equal(both$time, at_utc("2018-01-31 14:30"))
})

test_that("local times follow their zone's clocks", {
  withr::local_seed(1)
  moments <- at_utc("2018-01-01") + round(runif(200, 0, 3e7))
  for (zone in c("America/Chicago", "Europe/London", "Asia/Kolkata")) {
    text <- format(moments, "%Y-%m-%d %H:%M:%S %Z", tz = zone)
    expect_equal(times(text, tz = zone), moments)
  }
  london <- function(text) times(text, tz = "Europe/London")
  expect_equal(london("2018-10-28 01:30"), at_utc("2018-10-28 00:30"))
  expect_refused(london("2018-03-25 01:30"), "not a time in the zone")
  expect_refused(times("2018-01-31 10:00 CST"), "tz = ")
  expect_refused(times("2018-01-31", tz = "Mars"), "time zone", "argument")
})

test_that("an unclear or impossible date is refused", {
  expect_refused(times("01/02/2018"), "date_order", "ambiguous")
  expect_refused(times(c("13/02/2018", "02/13/2018")), "day", "ambiguous")
  expect_equal(times("01/02/2018", date_order = "mdy"), at_utc("2018-01-02"))
  expect_equal(times(c("01/02/2018", "13/02/2018"))[1], at_utc("2018-02-01"))
  for (text in c("2018-02-30", "2018-01-31 25:00", "2018-01-311", "soon")) {
    expect_refused(times(c("2018-01-01", "2018-01-01", text)), "row 3", "cell")
  }
})

test_that("one column per metric, or per phase, is made long", {
  runs <- convert(phase = "before", `Wall time (s)` = 3, write_mib_s = 40)
  expect_equal(runs$metric, c("Wall time", "write_mib_s"))
  expect_equal(runs$unit, c("s", "MiB/s"))
  expect_equal(runs$value, c(3, 40))

  runs <- convert(app = "a", Before = 1, After = 2)
  expect_equal(runs$phase, c("before", "after"))
  runs <- convert(a = 1, b = 2, columns = list(value = c("a", "b")))
  expect_equal(runs$metric, c("a", "b"))
})

test_that("a name gives a unit only when it is clear", {
  names <- c("t_ms", "ns_per_day", "bw [GB/s]", "files_s", "lat_min", "x (old)")
  expect_equal(name_unit(names), c("ms", "ns/day", "GB/s", NA, NA, NA))
})

test_that("rival columns are refused, with the argument that settles it", {
  expect_refused(
    convert(runtime = 1.5, elapsed = 2.5),
    "columns = ",
    "ambiguous"
  )
  expect_refused(convert(metric = "a", x = 1.5, y = 2.5), "x and y")
  expect_refused(convert(benchmark = "a", program = "b", value = 1), "the app")
  expect_refused(convert(app = "a"), "No column holds")
  expect_refused(convert(x = 1, columns = c(value = "y")), "no column y")
  expect_refused(convert(x = 1, columns = c(x = "value")), "cannot set x")
  expect_refused(convert(value = 1, nodes = 1.5), "count of nodes")
  expect_refused(convert(value = 1, better = "yes"), "neither")
})

test_that("a column with our name and another meaning is not misread", {
  expect_equal(convert(phase = "before", time = 12.5)$value, 12.5)
  expect_refused(convert(run = "first", value = 1), "c\\(run = NA\\)")
  expect_equal(read_text(c("wall_s", "1.5"))$unit, "s")
  runs <- convert(value = 1, secs = 2, columns = c(value = "secs"))
  expect_equal(c(runs$value, runs$value_original), c(2, 1))
  expect_named(
    convert(state = "ok", value = 1, columns = c(phase = NA)),
    c("value", "state")
  )
})

test_that("runs stay as they are", {
  expect_equal(as_runs(study_runs())[names(study_runs())], study_runs())
})
