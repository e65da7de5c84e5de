# Pairs the phases within blocks, such as hosts, that were measured in both.

check_block <- function(runs, block, call = caller_env()) {
  hint <- "{.arg block} names columns whose values were measured in both phases,
    such as {.field host}."
  check_table(runs, block, hint = hint, arg = "runs", call = call)
  reserved <- intersect(block, c(never_in_key, failure_columns))
  if (length(reserved) > 0) {
    problem <- "{.arg block} cannot name {.field {reserved}}."
    abort(c(problem, i = hint), "argument", call = call)
  }
}

# The columns that `block` accounts for: its own, and those that follow from it.
within_blocks <- function(runs, block) {
  if (!is.null(block)) {
    distinct <- \(column) vctrs::vec_unique_count(runs[union(block, column)])
    others <- setdiff(names(runs), setdiff(run_columns, series_columns))
    others[vapply(others, distinct, 0) == distinct(NULL)]
  }
}

no_blocks <- function(n) {
  none <- vctrs::data_frame(n = 0L, mean = NA_real_, sd = NA_real_, .size = n)
  counts <- list(blocked = FALSE, start = 0L, matched = 0L, unmatched = 0L)
  table <- vctrs::data_frame(none, !!!counts, of_means = none)
  list(value = double(), table = vctrs::data_frame(table, loss = NA_character_))
}

# The sorted log ratios of the blocks' medians (`value`), and a `table` with one
# row per pair. `of_means` describes the log ratios of their means. A pair whose
# runs all lie in one block is not `blocked`. `loss` is from `block_losses()`.
pair_blocks <- function(rows, index, pairs, job, rules) {
  labels <- vctrs::vec_slice(index$runs[rules$block], rows$row)
  pair <- pair_of(rows$side)
  block <- group_ids(pair, labels)
  n <- attr(block, "n")
  blocks <- group_rows(tibble(pair, labels = labels), block, n)
  side <- 2L * block - !is_later(rows$side)
  sides <- sort_groups(rows$value, side, 2L * n)
  ln_ratio <- function(level) {
    level[!is_true(level > 0)] <- NA
    finite_or_na(log(level[c(FALSE, TRUE)] / level[c(TRUE, FALSE)]))
  }
  medians <- ln_ratio(sample_quantile(sides, 0.5))
  matched <- !is.na(medians) & vctrs::vec_detect_complete(blocks$labels)
  # The runs of one job count once, unless it measured the block in both phases.
  own <- job[rows$row]
  visit <- paste(block, own)
  own[visit %in% visit[!is_later(rows$side)]] <- NA
  again <- duplicated(number_units(index, rows$row, own, side))
  blocks$n_later <- (sides$n - tabulate(side[again], 2L * n))[c(FALSE, TRUE)]

  kept <- matched[block]
  unit <- if (!is.null(job)) link_blocks(rows[kept, ], block[kept], job, n)
  unit <- vctrs::vec_group_id((unit %||% seq_len(n))[matched])
  units <- function(x) {
    own <- group_median(x[matched], unit, attr(unit, "n"))
    sort_groups(own, group_rows(blocks$pair[matched], unit), nrow(pairs))
  }
  ratios <- units(medians)
  of_means <- units(ln_ratio(sides$mean))[c("n", "mean", "sd")]
  table <- vctrs::data_frame(
    blocked = tabulate(blocks$pair, nrow(pairs)) > 1,
    !!!ratios[c("start", "n", "mean", "sd")],
    matched = tabulate(blocks$pair[matched], nrow(pairs)),
    unmatched = tabulate(blocks$pair[!matched], nrow(pairs)),
    of_means = vctrs::new_data_frame(of_means),
    loss = block_losses(blocks, sides, index, pairs, rules$margin)
  )
  list(value = ratios$value, table = table)
}

# Blocks that one job measured in one phase share its luck, as the message sizes
# of a sweep do. Gives each block the lowest number among those it is linked to.
link_blocks <- function(rows, block, job, n) {
  job <- vctrs::vec_slice(job, rows$row)
  group <- group_ids(pair_of(rows$side), job)
  n_jobs <- attr(group, "n")
  confounds <- group_distinct(rows$side, group, n_jobs)[group] == 1 &
    !is.na(job)
  links <- vctrs::vec_unique(tibble(group, block)[confounds, ])
  unit <- seq_len(n)
  repeat {
    own <- unit[links$block]
    lowest <- own[group_first(links$group, n_jobs, own)][links$group]
    if (all(lowest == own)) {
      return(unit)
    }
    # Where a block has several jobs, the lowest number is written last.
    last <- order(lowest, decreasing = TRUE)
    unit[links$block[last]] <- lowest[last]
    unit <- unit[unit]
  }
}

block_notes <- function(blocks) {
  kept <- blocks$matched
  lost <- blocks$unmatched
  left_out <- "Left out %d of %d blocks, unmatched or without a ratio."
  merged <- "Blocks that share a job count as one: %d count as %d."
  join_notes(
    note_if(blocks$blocked & lost > 0, left_out, lost, lost + kept),
    note_if(blocks$blocked & blocks$n < kept, merged, kept, blocks$n)
  )
}
