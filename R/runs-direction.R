# Whether lower or higher values are better. `NA` whenever that is unclear.

infer_better <- function(unit, metric) {
  kind <- vctrs::vec_group_id(tibble(unit, metric))
  unit <- group_rows(unit, kind)
  metric <- group_rows(metric, kind)

  better <- dplyr::coalesce(better_by_unit(unit), better_by_name(metric))
  # A share of time, or a rate of faults, may be good or bad.
  share <- has_word(sub("%", " percent ", unit), "percent|pct")
  better[share & !has_word(metric, "efficiency")] <- NA
  faults <- "errors?|fail\\w*|faults?|miss(es)?|retr\\w+|drop\\w*|loss|uptime"
  better[has_word(paste(metric, unit), faults)] <- NA
  better[kind]
}

# Simulated time per day of computing, such as ns/day, is a speed.
better_by_unit <- function(unit) {
  sides <- parse_units(unit)
  time <- !is.na(sides$top)
  per_time <- !is.na(sides$bottom)
  direction_of(
    lower = (time & !per_time) | (sides$top >= 3600 & sides$bottom <= 1),
    higher = (per_time & !time) | (sides$top <= 1 & sides$bottom >= 3600)
  )
}

direction_of <- function(lower, higher) {
  c("higher", NA, "lower")[2 + is_true(lower) - is_true(higher)]
}

better_by_name <- function(metric) {
  lower <- has_word(
    metric,
    "(wall|run|cpu)?time|wallclock|latency|duration|elapsed|seconds"
  )
  higher <- has_word(
    metric,
    "bandwidth|bw|throughput|rate|.?flops|iops|efficiency|speed(up)?"
  )
  # "Steps per unit time" is no time.
  direction_of(lower & (higher | !has_word(metric, "per")), higher)
}

has_word <- function(text, words) {
  pattern <- paste0("(?<![a-z])(", words, ")(?![a-z])")
  grepl(pattern, text, ignore.case = TRUE, perl = TRUE)
}

# +1 where a rise is a cost, -1 where it is a gain, `NA` where that is unknown.
cost_sign <- function(better) {
  c(1, -1)[match(better, c("lower", "higher"))]
}
