# Dates and times, as people and programs write them, in any locale.

# Hours east of UTC. Abbreviations with several meanings, such as CST, IST and
# BST, are known only when `tz` is a zone that uses them.
zone_offsets <- c(
  Z = 0,
  UTC = 0,
  GMT = 0,
  WET = 0,
  WEST = 1,
  CET = 1,
  CEST = 2,
  EET = 2,
  EEST = 3,
  JST = 9,
  KST = 9,
  AEST = 10,
  AEDT = 11,
  EDT = -4,
  EST = -5,
  CDT = -5,
  MDT = -6,
  MST = -7,
  PDT = -7,
  PST = -8
)

clock_pattern <- paste0(
  "^(?<date>.+?)(?:[T_, ]+(?<hour>\\d\\d?):(?<minute>\\d\\d)",
  "(?::(?<second>\\d\\d(?:[.,]\\d+)?))? *(?<half>(?i:[ap]m)\\b)? *",
  "(?<zone>(?:UTC|GMT)?[-+]\\d\\d?(?::?\\d\\d)?|[A-Za-z][A-Za-z/_]*)?",
  "(?<year> \\d{4})?)?$"
)

check_zone <- function(tz, call = caller_env()) {
  check_string(tz, call = call)
  if (tz != "UTC" && !tz %in% OlsonNames()) {
    abort_argument(tz, "a time zone such as \"Europe/London\"", "tz", call)
  }
}

parse_times <- function(x, place, options) {
  if (isTRUE(attr(x, "local"))) {
    none <- character(length(x))
    return(utc(apply_zones(as.double(x), none, format(x), place, options$tz)))
  }
  if (inherits(x, "POSIXt")) {
    return(utc(as.POSIXct(x)))
  }
  if (is.numeric(x) && all(is_epoch(x) | is.na(x))) {
    return(utc(ifelse(x > 1e11, x / 1000, x)))
  }
  text <- on_distinct(x, clean_labels)
  time <- on_distinct(text, function(distinct) {
    place$at <- place$at[match(distinct, text)]
    text_seconds(distinct, place, options)
  })
  utc(time)
}

# In seconds or milliseconds, from 1973 to 2128.
is_epoch <- function(x) {
  (x >= 1e8 & x < 5e9) | (x >= 1e11 & x < 5e12)
}

text_seconds <- function(text, place, options) {
  compact <- "^((?:19|20)\\d\\d)(\\d\\d)(\\d\\d)"
  spelt <- text |>
    sub(
      pattern = paste0(compact, "[T_ -]?(\\d\\d)(\\d\\d)(\\d\\d)(Z?)$"),
      replacement = "\\1-\\2-\\3 \\4:\\5:\\6\\7",
      perl = TRUE
    ) |>
    sub(
      pattern = paste0(compact, "$"),
      replacement = "\\1-\\2-\\3",
      perl = TRUE
    )
  parts <- capture(gsub("\\h+", " ", spelt, perl = TRUE), clock_pattern)
  day <- parse_days(paste0(parts$date, parts$year), text, place, options)

  hour <- clock_number(parts$hour)
  minute <- clock_number(parts$minute)
  second <- clock_number(parts$second)
  half <- match(lower_ascii(parts$half), c("am", "pm"))
  valid <- hour <= ifelse(is.na(half), 23, 12) &
    minute < 60 &
    second < 61
  hour <- ifelse(is.na(half), hour, hour %% 12 + 12 * (half - 1))
  clock <- (hour * 60 + minute) * 60 + second
  wall <- replace(day * 86400 + clock, !is_true(valid), NA)
  seconds <- apply_zones(wall, parts$zone, text, place, options$tz)

  epoch <- which(grepl("^\\d{9,13}(\\.\\d+)?(e\\+\\d+)?$", spelt))
  epoch <- epoch[is_epoch(as.double(spelt[epoch]))]
  seconds[epoch] <- parse_times(as.double(spelt[epoch]))
  bad <- is.na(seconds) & !is_blank(text)
  if (any(bad)) {
    abort_cells(
      text,
      bad,
      place,
      "is not a date or time.",
      "Write it as 2018-01-31 or 2018-01-31 14:30:00."
    )
  }
  seconds
}

# Days since 1970.
parse_days <- function(date, text, place, options) {
  weekday <- "^(?i)(mon|tue|wed|thu|fr[iI]|sat|sun)[a-z]*,? "
  date <- sub(weekday, "", date, perl = TRUE)
  three <- capture(
    sub("(?<=\\d)(st|nd|rd|th)\\b", "", date, perl = TRUE),
    "^(?<a>\\w+)(?<mark>[-/., ]+)(?<b>\\w+)[-/., ]+(?<c>\\d+)$"
  )
  month <- function(word) {
    (match(lower_ascii(word), lower_ascii(c(month.abb, month.name))) - 1) %%
      12 +
      1
  }
  number <- function(part) {
    digits <- replace(part, !grepl("^\\d{1,4}$", part), NA)
    first_known(as.double(digits), month(part))
  }
  a <- number(three$a)
  b <- number(three$b)
  c <- number(three$c)
  order <- dplyr::case_when(
    grepl("^\\d{4}$", three$a) ~ "ymd",
    !nchar(three$c) %in% c(2, 4) ~ "none",
    !is.na(month(three$a)) ~ "mdy",
    !is.na(month(three$b)) ~ "dmy",
    .default = options$date_order %||% NA_character_
  )
  order[is.na(order) & three$mark %in% "." & nchar(three$c) %in% 4] <- "dmy"
  open <- is.na(order) & !is.na(a + b + c)
  if (any(open)) {
    order[open] <- date_order(a, b, three, open, text, place)
  }
  pick <- function(...) {
    cbind(...)[cbind(seq_along(a), match(order, c("ymd", "dmy", "mdy")))]
  }
  year <- pick(a, c, c)
  year <- year + ifelse(year >= 100, 0, ifelse(year < 69, 2000, 1900))
  iso <- paste(year, pick(b, b, a), pick(c, a, b), sep = "-")
  on_distinct(replace(iso, is_true(pick(c, a, b) > 31), NA), function(iso) {
    as.double(as.Date(iso, "%Y-%m-%d"))
  })
}

# A day above 12 settles the order for the whole column.
date_order <- function(a, b, three, open, text, place) {
  day_first <- any(a[open] > 12)
  month_first <- any(b[open] > 12)
  # 18-01-31 may start with its year.
  unclear <- open & nchar(three$c) == 2 & three$mark == "-"
  if (day_first == month_first) {
    unclear <- unclear | (open & a != b)
  }
  if (any(unclear)) {
    abort_cells(
      text,
      unclear,
      place,
      "does not show which part is the day.",
      "Give {setting('date_order', 'dmy')}, {setting('date_order', 'mdy')} or
       {setting('date_order', 'ymd')}.",
      "ambiguous"
    )
  }
  if (month_first) "mdy" else "dmy"
}

# `wall` is what the clock on the wall showed, as if in UTC.
apply_zones <- function(wall, zone, text, place, tz) {
  seconds <- wall
  for (name in unique(zone[!is.na(wall)])) {
    at <- zone %in% name & !is.na(wall)
    offset <- zone_offset(name)
    if (!is.na(offset)) {
      seconds[at] <- wall[at] - 3600 * offset
      next
    }
    named <- grepl("/", name, fixed = TRUE) && name %in% OlsonNames()
    own <- if (named) name else tz
    seconds[at] <- local_seconds(wall[at], own, if (!named) name else "")
    if (anyNA(seconds[at])) {
      abort_cells(
        text,
        at & is.na(seconds),
        place,
        "is not a time in the zone {.val {own}}.",
        "Name its zone, as in {setting('tz', 'America/Chicago')}."
      )
    }
  }
  seconds
}

zone_offset <- function(name) {
  parts <- capture(name, "(?<sign>[-+])(?<hours>\\d\\d?):?(?<minutes>\\d\\d)?$")
  hours <- as.double(parts$hours) + clock_number(parts$minutes) / 60
  if (is.na(hours)) {
    return(unname(zone_offsets[chartr("a-z", "A-Z", name)]))
  }
  if (parts$sign == "-") -hours else hours
}

# `NA` for a time that the clocks skipped. Of an hour that they repeated, the
# first is taken, unless `abbreviation` names the second.
local_seconds <- function(wall, tz, abbreviation = "") {
  if (tz == "UTC" && abbreviation == "") {
    return(wall)
  }
  # Clocks change on a quarter of an hour.
  offset_at <- function(seconds) {
    on_distinct(floor(seconds / 900) * 900, function(seconds) {
      local <- as.POSIXlt(utc(seconds), tz)
      clock <- (local$hour * 60 + local$min) * 60 + local$sec
      as.double(as.Date(local)) * 86400 + clock - seconds
    })
  }
  attempt <- function(nearby) {
    offset <- offset_at(nearby)
    seconds <- wall - offset
    fits <- offset_at(seconds) == offset
    if (nzchar(abbreviation)) {
      fits <- fits & format(utc(seconds), "%Z", tz = tz) == abbreviation
    }
    replace(seconds, !fits, NA)
  }
  first_known(attempt(wall - 86400), attempt(wall + 86400))
}

argument_times <- function(x, tz, arg = caller_arg(x), call = caller_env()) {
  check_zone(tz, call)
  parse_times(unname(x), list(column = arg), list(tz = tz))
}

utc <- function(seconds) {
  .POSIXct(as.double(seconds), "UTC")
}

# Hours, minutes or seconds as a number. A part that was left out is 0.
clock_number <- function(part) {
  as.double(chartr(",", ".", sub("^$", "0", part)))
}
