# Compares the runs of a lazy table, a batch of series at a time.

compare_lazy <- function(runs, by, baseline, rules, call = caller_env()) {
  plan <- plan_batches(runs, by, "phase", rules$block, call)
  check_block(lazy_columns(runs), rules$block, call)
  if (rules$dependence == "serial") {
    warn_unordered(plan)
  }
  if (length(plan$filters) == 1) {
    runs <- fetch_runs(plan$runs, call)
    return(compare_index(
      index_runs(runs, plan$key, call),
      baseline,
      rules,
      call
    ))
  }

  # A batch's tests depend on how many there are in all. The engine's counts are
  # a first guess, since it may fold case and cannot tell what is testable.
  guess <- list(
    phases = phase_levels(fetch_rows(distinct_rows(plan, "phase"))$phase),
    n_series = count_distinct(plan, plan$key)
  )
  guess$n_tests <- guess$n_series * (sum(!is.na(guess$phases)) - 1)
  gather <- function(among, which = seq_along(plan$filters)) {
    examine <- \(index) {
      examine_batch(index, baseline, rules, among$n_tests, call)
    }
    for_batches(plan, examine, among, which, call)
  }
  batches <- gather(guess)
  found <- tally_batches(batches, guess)
  if (
    !identical(found[c("phases", "n_series")], guess[c("phases", "n_series")])
  ) {
    guess <- found
    batches <- quietly_again(gather(guess))
    found <- tally_batches(batches, guess)
  }
  stale <- which(vapply(
    batches,
    is_stale,
    NA,
    rules,
    guess$n_tests,
    found$n_tests
  ))
  batches[stale] <- quietly_again(gather(found, stale))

  phases <- phase_levels(unlist(lapply(batches, `[[`, "seen")))
  rules$in_rounds <- all(unlist(lapply(batches, `[[`, "in_rounds")))
  evidence <- vctrs::list_unchop(lapply(batches, `[[`, "evidence"))
  rm(batches)
  place <- order(rank_rows(evidence$key), match(evidence$phase, phases))
  if (is.unsorted(place)) {
    evidence <- vctrs::vec_slice(evidence, place)
  }
  check_tolerance_names(evidence$key, rules$tolerance, call)
  conclude(evidence, rules, call)
}

examine_batch <- function(index, baseline, rules, n_tests, call) {
  rules <- rules_for_runs(rules, index$runs)
  rules$n_tests <- n_tests
  list(
    evidence = gather_evidence(
      index,
      pair_samples(index, baseline, call),
      rules
    ),
    seen = as.character(unique(index$runs$phase)),
    n_series = nrow(index$key),
    in_rounds = rules$in_rounds
  )
}

tally_batches <- function(batches, guess) {
  batches <- batches[lengths(batches) > 0]
  total <- function(f) sum(vapply(batches, f, 0))
  list(
    phases = phase_levels(c(
      guess$phases,
      unlist(lapply(batches, `[[`, "seen"))
    )),
    n_series = total(\(batch) batch$n_series),
    n_tests = total(\(batch) sum(!is.na(batch$evidence$tests$method)))
  )
}

# Whether a batch might have chosen other tests, had it known their true count.
is_stale <- function(batch, rules, guessed, found) {
  if (is.null(batch) || guessed == found) {
    return(FALSE)
  }
  levels <- sort(c(lone_alpha(rules, guessed), lone_alpha(rules, found)))
  tests <- batch$evidence$tests
  any(
    tests$method %in%
      "paired" |
      is_true(tests$smallest_p > levels[1] & tests$smallest_p <= levels[2])
  )
}

# What a second pass would say has been said.
quietly_again <- function(expr) {
  suppressWarnings(
    suppressMessages(expr, "perfshift_message"),
    "perfshift_warning"
  )
}
