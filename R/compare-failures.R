# Runs that failed or have no usable value. Those that are left are then the
# lucky ones, so the losses are counted beside each verdict.

# A share of lost runs this many points above the baseline's is no accident.
most_lost_points <- 10

# A time of zero, where the baseline has none, is a run that did no work.
# Returns the rows that have one.
zero_times <- function(index, pairs) {
  lowest <- sample_value(sort_samples(index), 1)
  fell <- which(lowest[pairs$before] > 0 & lowest[pairs$after] <= 0)
  if (length(fell) == 0) {
    return(integer())
  }
  series <- pairs$series[fell]
  unit <- parse_units(index$unit[series])
  is_time <- ifelse(
    is.na(index$unit[series]),
    index$better[series] %in% "lower",
    !is.na(unit$top) & is.na(unit$bottom)
  )
  which(index$sample %in% pairs$after[fell[is_time]] & index$value <= 0)
}

no_losses <- function() {
  vctrs::data_frame(
    failed_before = 0L,
    failed_after = 0L,
    lost_pct = 0,
    crashed_before = 0,
    crashed_after = 0,
    zeros = 0L,
    unplaced = 0
  )
}

# For each pair, the counts `failed_before`, `failed_after` and `unplaced`
# (whose phase is unknown), and `lost_pct`: by how many points the later phase's
# share of lost runs is above the baseline's.
count_losses <- function(index, pairs, zeros) {
  samples <- sort_samples(index)
  zeros <- tabulate(index$sample[zeros], sample_count(index))
  unusable <- (samples$dropped + zeros) *
    rep(is.na(index$note), each = length(index$phases))
  failed <- spread_failures(index$failures, index)
  side <- function(sample) {
    phase <- (sample - 1) %% length(index$phases) + 1
    at <- cbind(pairs$series, phase)
    list(
      count = unusable[sample] + failed$count[at],
      lost = unusable[sample] + failed$runs[at],
      kept = samples$n[sample] - zeros[sample]
    )
  }
  before <- side(pairs$before)
  after <- side(pairs$after)
  unplaced <- cbind(pairs$series, length(index$phases) + 1)
  after$lost <- after$lost + failed$runs[unplaced]
  share <- function(side) 100 * side$lost / pmax(side$lost + side$kept, slack)
  vctrs::data_frame(
    failed_before = as.integer(before$count),
    failed_after = as.integer(after$count),
    lost_pct = share(after) - share(before),
    crashed_before = before$count - unusable[pairs$before],
    crashed_after = after$count - unusable[pairs$after],
    zeros = zeros[pairs$after],
    unplaced = failed$count[unplaced]
  )
}

# Two matrices, of series by phases, with a last column for an unknown phase. A
# failure adds to the `count` of every series that it may belong to. `runs` is
# what it cost each: a failed file stands for as many of a series' runs as the
# average good file holds.
spread_failures <- function(records, index) {
  width <- length(index$phases) + 1L
  count <- runs <- matrix(0, nrow(index$key), width)
  if (vctrs::vec_size(records) == 0) {
    return(list(count = count, runs = runs))
  }
  phase <- match(records$phase, index$phases, incomparables = NA)
  phase[is.na(records$phase)] <- width
  source <- column_or(index$runs, "source", NA_character_)
  is_file <- !records$source %in% source &
    !vctrs::vec_duplicate_detect(records$source) &
    !anyNA(source)

  as_text <- function(data) {
    columns <- intersect(names(index$key), names(records$labels))
    tibble::new_tibble(lapply(data[columns], as.character), nrow = nrow(data))
  }
  key <- as_text(index$key)
  labels <- as_text(records$labels)
  kind <- rank_rows(tibble(.file = is_file, !!!lapply(labels, is.na)))
  for (at in split(seq_along(kind), kind)) {
    known <- !vapply(labels[at[1], ], is.na, NA)
    group <- vctrs::vec_match(key[known], key[known])
    place <- vctrs::vec_match(labels[at, known], key[known]) +
      (phase[at] - 1L) * nrow(key)
    own <- matrix(tabulate(place, length(count)), ncol = width)
    own <- own[group, , drop = FALSE]
    count <- count + own
    weight <- if (is_file[at[1]]) runs_per_file(index, group, source) else 1
    runs <- runs + own * weight
  }
  list(count = count, runs = runs)
}

# Each series' runs, over the files that its `group` of series came from.
runs_per_file <- function(index, group, source) {
  series <- series_of(index)
  n <- length(group)
  tabulate(series, n) / group_distinct(source, group[series], n)[group]
}

too_many_lost <- function(lost_pct) {
  is_true(lost_pct > most_lost_points + slack)
}

loss_notes <- function(losses) {
  join_notes(
    note_if(
      losses$crashed_before + losses$crashed_after > 0,
      "Failed runs: %d before, %d after.",
      losses$crashed_before,
      losses$crashed_after
    ),
    note_if(
      losses$unplaced > 0,
      "Failed runs of unknown phase: %d.",
      losses$unplaced
    ),
    note_if(
      losses$zeros > 0,
      "Later times of zero, which are no measurements: %d.",
      losses$zeros
    )
  )
}
