# The columns of summarise_scaling() that set each size against its curve's
# smallest. `points` is from `size_points()`.

speedup_columns <- function(points, smallest, scaling, alpha) {
  ideal <- points$size / smallest$size
  faster <- (smallest$typical / points$typical)^cost_sign(points$better)
  has_ratio <- !is.na(points$better) & is_true(points$typical > 0)
  faster[!has_ratio | points$n_sizes < 2] <- NA
  # In weak scaling, each run or step holds `ideal` times as much work.
  more_work <- scaling == "weak" &
    (points$better %in% "lower" | is_step_rate(points$unit))
  speedup <- ifelse(more_work, faster * ideal, faster)

  gap <- ratio_error(points, smallest)
  ends <- ln_interval(speedup, gap$error, gap$df, alpha)
  itself <- which(ideal == 1)
  ends <- lapply(ends, \(end) replace(end, itself, speedup[itself]))
  tibble(
    smallest = smallest$size,
    ideal = ideal,
    speedup = speedup,
    speedup_low = ends$low,
    speedup_high = ends$high,
    efficiency = 100 * speedup / ideal,
    conf.low = 100 * ends$low / ideal,
    conf.high = 100 * ends$high / ideal
  )
}

# The standard `error` of the log ratio of two typical values, and its `df`.
ratio_error <- function(a, b) {
  variances <- cbind(a$std_error / a$typical, b$std_error / b$typical)^2
  df <- welch_df(variances, cbind(a$df, b$df))
  list(error = sqrt(rowSums(variances)), df = df)
}

# A rate such as ns/day or timesteps/s says how fast a simulation advances, and
# not how much work that takes.
is_step_rate <- function(unit) {
  steps <- "^((time)?steps?|it|iters?|iterations?|tau|years?) ?(/|per )|^sypd$"
  grepl(steps, lower_ascii(unit)) | parse_units(unit)$dimension == "time/time"
}

# The cost of a run for a time, of a step for s/step, and of a ns for ns/day.
node_hours_columns <- function(points, value, key) {
  nodes <- if (is.numeric(key[["nodes"]])) key$nodes else NA_real_
  unit <- parse_units(points$unit)
  sides <- unit_sides(points$unit)
  side <- \(i) vapply(sides, \(x) c(x, NA, NA)[i], "")
  is_rate <- points$better %in% "higher"
  hours <- function(value) {
    seconds <- ifelse(is_rate, unit$bottom / value, unit$top * value)
    seconds[is.na(points$better) | !is_true(value > 0)] <- NA
    nodes * seconds / 3600
  }
  cost <- hours(points$typical)
  per <- ifelse(is_rate, side(1), side(2) %|% "run")
  tibble(
    node_hours = cost,
    node_hours_low = pmin(hours(value$low), hours(value$high)),
    node_hours_high = pmax(hours(value$low), hours(value$high)),
    node_hours_per = replace(per, is.na(cost), NA)
  )
}

# As for a fit: the gravest problem of each size, and then what was left out.
# `judged` has all the doubts, among them that of `failures`. `changed` is from
# `changed_label_notes()`.
speedup_notes <- function(points, gain, scaling, judged, failures, changed) {
  undirected <- paste(
    "It is not known if lower or higher is better.",
    in_terms(
      "Add a column `unit` or `better`.",
      "Give `--set unit=s` for a time, or `--set better=higher`."
    )
  )
  is_last <- !duplicated(points$line, fromLast = TRUE)
  is_slower <- first_known(gain$speedup_high, gain$speedup) < 1
  problem <- first_known(
    points$note,
    note_if(is.na(points$better) & !is.na(points$typical), undirected),
    note_if(points$typical <= 0, "The typical value is not positive."),
    judged$note,
    note_if(
      scaling == "strong" & is_last & is_slower & points$better == "lower",
      "Slower than at the smallest size. %s, give %s.",
      "If the problem grows with the size",
      cli::ansi_strip(setting("scaling", "weak"))
    ),
    changed,
    judged$remark
  )
  single <- "One run or job, so there is no interval."
  # A doubt about failures has their count already.
  failed <- failed_note(points$failed * !is_true(problem == failures$note))
  join_notes(problem, failed %|% note_if(points$replicates == 1, single))
}

# Says where a column outside the key, such as `problem_size`, has one value in
# a `sample` and another in its `reference`. Hosts and ranks are expected to.
changed_label_notes <- function(index, sample, reference) {
  others <- setdiff(names(index$runs), names(index$key))
  columns <- label_columns(index$runs[others])
  expected <- grepl(allocation_regex, heading_keys(columns)) |
    grepl("host|node|user", heading_keys(columns))
  size <- sample_count(index)
  notes <- lapply(columns[!expected], function(column) {
    label <- label_text(index$runs[[column]])
    only <- label[match(seq_len(size), index$sample)]
    only[group_distinct(label, index$sample, size) > 1] <- NA
    text <- paste(column, "differs from the smallest size's too.")
    note_if(only[sample] != only[reference], text)
  })
  do.call(first_known, c(list(rep(NA_character_, length(sample))), notes))
}
