# Pairs the phases within blocks, such as hosts, that were measured in both.

check_block <- function(runs, block, call = caller_env()) {
  hint <- "{.arg block} names columns whose values were measured in both phases,
    such as {.field host}."
  check_table(runs, block, hint = hint, arg = "runs", call = call)
  reserved <- intersect(block, never_in_key)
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
  worst <- list(gone = 0L, worst = NA_character_, worst_pct = NA_real_)
  table <- vctrs::data_frame(none, !!!counts, of_means = none, !!!worst)
  list(value = double(), table = table)
}

# The sorted log ratios of the blocks' medians (`value`), and a `table` with one
# row per pair, whose direction is in `better`. `of_means` describes the log
# ratios of their means. A pair whose runs all lie in one block is not
# `blocked`. Blocks are `gone` if they had several runs and then none, and the
# `worst` is that in which all later runs lost most.
pair_blocks <- function(rows, labels, job, better) {
  n_pairs <- length(better)
  labels <- vctrs::vec_slice(labels, rows$row)
  pair <- pair_of(rows$side)
  block <- group_ids(pair, labels)
  n <- attr(block, "n")
  owner <- group_rows(pair, block, n)
  sides <- sort_groups(rows$value, 2L * block - !is_later(rows$side), 2L * n)
  ln_ratio <- function(level) {
    level[!is_true(level > 0)] <- NA
    finite_or_na(log(level[c(FALSE, TRUE)] / level[c(TRUE, FALSE)]))
  }
  medians <- ln_ratio(sample_quantile(sides, 0.5))
  labels <- group_rows(labels, block, n)
  is_unlabelled <- !vctrs::vec_detect_complete(labels)
  matched <- !is.na(medians) & !is_unlabelled
  n_runs <- split(sides$n, c("before", "after"))

  unit <- seq_len(n)
  if (!is.null(job)) {
    kept <- matched[block]
    unit <- link_blocks(rows[kept, ], block[kept], job, n)
  }
  unit <- vctrs::vec_group_id(unit[matched])
  units <- function(x) {
    own <- group_median(x[matched], unit, attr(unit, "n"))
    sort_groups(own, group_rows(owner[matched], unit), n_pairs)
  }
  ratios <- units(medians)
  of_means <- units(ln_ratio(sides$mean))[c("n", "mean", "sd")]
  table <- vctrs::data_frame(
    blocked = tabulate(owner, n_pairs) > 1,
    !!!ratios[c("start", "n", "mean", "sd")],
    matched = tabulate(owner[matched], n_pairs),
    unmatched = tabulate(owner[!matched], n_pairs),
    gone = tabulate(owner[n_runs$before > 1 & n_runs$after == 0], n_pairs),
    of_means = vctrs::new_data_frame(of_means)
  )
  # The test is about the typical block, and so would miss one that tripled.
  # Among many noisy blocks, only a gap between the phases' runs shows a loss.
  rise <- \(from, to) percent_change(from[c(TRUE, FALSE)], to[c(FALSE, TRUE)])
  least <- sample_value(sides, 1)
  most <- sample_value(sides, sides$n)
  gap <- pmax(rise(most, least), 0) + pmin(rise(least, most), 0)
  gap[is_unlabelled | n_runs$after < 2] <- NA
  loss <- measured_loss(gap, better[owner])
  worst <- group_first(owner, n_pairs, -loss)
  table$worst <- full_labels(vctrs::vec_slice(labels, worst))
  table$worst_pct <- loss[worst]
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
