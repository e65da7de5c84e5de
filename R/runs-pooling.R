# Finds the series that mix different things, such as two users' jobs or two
# models of CPU, from a column that is not part of the key.

# A column splits a series if it explains over this share of its variance.
least_share_explained <- 0.2

# A mix has changed if over this share of the runs would have to be exchanged to
# make it the same again.
most_mix_change <- 0.1

# With fewer degrees of freedom, a setting that explains little may matter.
fewest_df_to_clear <- 10

# The doubt that one `column` of `n_columns` raises about each series, or
# `NULL`. See `find_doubts()`. Here a `kind` of runs is one label in one series.
# `has_blocks` says whether the analysis could be given a `block`.
pooling_doubt <- function(index, column, n_columns, across, host, has_blocks) {
  n <- nrow(index$key)
  labels <- index$runs[[column]]
  runs <- labelled_runs(index, labels, across, host)
  # Runs that may have failed have a doubt of their own.
  is_marked <- marked_runs(index, column)
  if (any(is_marked)) {
    runs <- vctrs::vec_slice(runs, !is_marked[runs$row])
  }
  runs$kind <- distinct_rows(runs[c("label", "series")])$id
  kinds <- tabulate(group_rows(runs$series, runs$kind), n)
  if (!any(kinds > 1)) {
    return(NULL)
  }
  is_change <- kinds > 1 & changes_wholly(runs, kinds, across)
  is_mixed <- kinds > 1 & !is_change
  # A job that was given other hosts has changed nothing that is worth a note.
  # Over time, `news_at()` names a label at the very run where it changed.
  is_setting <- is_known_setting(labels, column)
  is_news <- across != "time" && (is_setting || !column %in% c("host", "user"))
  changed <- if (is_news) new_doubt(change_notes(runs, is_change, column))
  if (!any(is_mixed)) {
    return(changed)
  }
  if (!all(is_mixed)) {
    runs <- vctrs::vec_slice(runs, is_mixed[runs$series])
  }

  # A setting such as the count of ranks is expected to matter, so it splits a
  # series unless the runs show that it does not. Any other column must prove
  # that it does, beyond the chance of all the series and columns.
  fit <- variance_explained(runs, n, singles = is_setting)
  explains <- is_true(fit$share > least_share_explained)
  splits <- is_mixed &
    if (is_setting) {
      fit$df < 2 | (explains & fit$p < 0.05)
    } else {
      explains & fit$df > 0 & fit$p < 0.01 / (index$n_series * n_columns)
    }
  runs <- vctrs::vec_slice(runs, splits[runs$series])
  if (any(splits)) {
    advice <- grouping_advice(index, column, runs, has_blocks)
    warn(
      c(
        "Column {.field {column}} seems to split
         {.val {first_few(series_labels(index$key)[splits])}}.",
        i = "{advice[1]}.",
        " " = if (length(advice) > 1) "{advice[2]}"
      ),
      "pooling",
      once = column
    )
  }

  uneven <- mix_differs(runs, across, n)
  is_cleared <- !explains & fit$df >= fewest_df_to_clear
  join_doubts(
    new_doubt(
      note_if(
        splits,
        "Runs that differ in %s are pooled%s.",
        column,
        ifelse(uneven, paste(", and their mix", mix_words[[across]]), "")
      ),
      sprintf("pools runs that differ in %s", column),
      overrules = ifelse(uneven, "any", "nothing"),
      pooled = column
    ),
    new_doubt(note_if(
      is_mixed & is_setting & !splits,
      "The runs differ in %s, %s.",
      column,
      ifelse(
        is_cleared,
        "which does not seem to matter",
        "and are too few to tell whether that matters"
      )
    )),
    changed
  )
}

# A changed mix does not explain a loss that is still there within each of the
# `column`'s values. So for those of the `changes`, the `doubt` lets "worse"
# stand, and gives the size of the loss without the mix.
spare_losses <- function(doubt, index, column, across, changes) {
  at <- which(overrules_any(doubt))
  if (is.null(changes) || length(at) == 0) {
    return(doubt)
  }
  runs <- labelled_runs(index, index$runs[[column]], across)
  size <- for_changes(changes[at, ], runs, 0, function(runs, is_later) {
    change <- change_within(runs$value, is_later, runs$label)
    if (isTRUE(change$is_sure)) change$size else NA
  })
  series <- changes$series[at]
  cost <- cost_sign(index$better[series]) * size
  remains <- is_true(cost > ln_from_percent(index$tolerance[series]))
  doubt$overrules[at[remains]] <- overruling[["good"]]
  doubt$note[at[remains]] <- sprintf(
    "%s Among runs with the same %s, the change is %s.",
    doubt$note[at[remains]],
    column,
    format_percent(percent_from_ln(size[remains]))
  )
  doubt
}

mix_words <- c(
  phases = "differs between the phases",
  time = "changes over time",
  hosts = "differs among the hosts"
)

# For each series, whether the label is the change itself, as `kernel` is when
# each phase has one. Over time, such a label comes back at most once, as when a
# new kernel is rolled back. `kinds` counts each series' labels.
changes_wholly <- function(runs, kinds, across) {
  count <- \(group) tabulate(group_rows(runs$series, group), length(kinds))
  if (across == "time") {
    return(count(vctrs::vec_identify_runs(runs$kind)) <= kinds + 1)
  }
  count(group_ids(runs$stratum, runs$kind)) == count(runs$stratum)
}

# "kernel changed too, from 5.14 to 6.1.", for each series that `has_changed`.
change_notes <- function(runs, has_changed, column) {
  runs <- vctrs::vec_slice(runs, has_changed[runs$series])
  label_in <- function(order) {
    first <- group_first(runs$series, length(has_changed), order)
    printable(label_text(runs$label[first]) %|% "none")
  }
  first <- label_in(runs$stratum)
  # With three phases, the last one may be back at the first label.
  is_other <- printable(label_text(runs$label) %|% "none") != first[runs$series]
  last <- label_in(-runs$stratum * is_other)
  note_if(has_changed, "%s changed too, from %s to %s.", column, first, last)
}

# For each series, the `share` of the variance within its strata that the labels
# explain, and an F test's `df` and `p`. Without `singles`, a label that only
# one run has explains nothing.
variance_explained <- function(runs, n, singles) {
  count <- \(group) tabulate(group_rows(runs$series, group), n)
  strata <- max(runs$stratum)
  mean <- group_sum(runs$value, runs$stratum, strata) / tabulate(runs$stratum)
  residual <- runs$value - mean[runs$stratum]
  size <- tabulate(runs$kind)
  counted <- size > if (singles) 0 else 1
  # Adds up a number for each label that is counted, by series.
  series <- group_rows(runs$series, runs$kind)[counted]
  total <- \(x) group_sum(x[counted], series, n)
  by_label <- \(x) group_sum(x, runs$kind, length(size))
  labels <- tabulate(series, n)
  df <- total(size) - labels - (count(runs$stratum) - 1)
  between <- total(by_label(residual)^2 / size)
  share <- ifelse(labels > 1, pmin(1, between / total(by_label(residual^2))), 0)
  share[is.nan(share)] <- 0
  between_df <- pmax(labels - 1, 1)
  p <- stats::pbeta(share, between_df / 2, pmax(df, 1) / 2, lower.tail = FALSE)
  list(share = share, df = df, p = p)
}

# For each series, whether the labels' shares differ between what is compared.
mix_differs <- function(runs, across, n) {
  if (nrow(runs) == 0) {
    return(logical(n))
  }
  if (across == "time") {
    return(mix_drifts(runs, n))
  }
  # Each phase is set against its series' other phases, and each host against
  # the other hosts of its phase.
  whole <- if (across == "hosts") runs$stratum else runs$series
  count <- function(...) {
    group <- group_ids(...)
    tabulate(group)[group]
  }
  own <- count(runs$side)
  own_alike <- count(runs$side, runs$label)
  others_share <- (count(whole, runs$label) - own_alike) / (count(whole) - own)
  excess <- pmax(own_alike / own - others_share, 0, na.rm = TRUE)
  change <- group_sum(excess / own_alike, runs$side, max(runs$side))
  tabulate(runs$series[change[runs$side] > most_mix_change + slack], n) > 0
}

# Gives each run its label's mean value, and looks for a point in the history
# before and after which these differ by over 2.5 standard errors.
mix_drifts <- function(runs, n) {
  sum_by <- \(x, group) group_sum(x, group, max(group))[group]
  label <- group_ids(runs$kind)
  size <- tabulate(runs$series)[runs$series]
  effect <- sum_by(runs$value, label) / tabulate(label)[label]
  effect <- effect - sum_by(effect, runs$series) / size
  variance <- sum_by(effect^2, runs$series) / size
  before <- sequence(tabulate(runs$series))
  so_far <- stats::ave(effect, runs$series, FUN = cumsum)
  z <- abs(so_far) / sqrt(variance * before * (size - before) / size)
  tabulate(runs$series[is_true(z > 2.5) & before < size], n) > 0
}

# With this many labels in both phases, one verdict from blocks serves better
# than a verdict for each label.
fewest_blocks_advised <- 5

# The one way to group that suits the split series' `runs`, and in the shell
# the whole command.
grouping_advice <- function(index, column, runs, has_blocks) {
  cells <- vctrs::vec_unique(runs[c("series", "kind", "stratum")])
  series <- unique(cells$series)
  recurring <- match(unique(cells$kind[duplicated(cells$kind)]), cells$kind)
  shared <- tabulate(cells$series[recurring], max(series))[series]
  has_phases <- length(unique(cells$stratum)) > length(series)
  advise <- function(words, name, value, text = setting(name, value)) {
    c(paste(words, text), command_with(name, value))
  }
  if (has_phases && all(shared == 0)) {
    # Kept apart, no label would have runs in both phases to compare.
    words <- "To count each of its values once, use"
    advise(words, "collapse", column, collapse_setting(column))
  } else if (has_blocks && all(shared >= fewest_blocks_advised)) {
    advise("To compare like with like, give", "block", column)
  } else {
    by <- c(names(index$key), column)
    advise("To keep its values apart, give", "by", by)
  }
}

collapse_setting <- function(column) {
  call <- sprintf("`collapse_runs(runs, %s)`", deparse1(column))
  in_terms(call, setting("collapse", column))
}
