# Compares the runs of a lazy table, a batch of series at a time.

compare_lazy <- function(runs, by, baseline, rules, call = caller_env()) {
  plan <- plan_batches(runs, by, call, "phase", rules$block)
  check_block(lazy_columns(runs), rules$block, call)
  if (rules$dependence == "serial") {
    warn_unordered(plan)
  }
  if (length(plan$filters) == 1) {
    runs <- fetch_runs(plan, list(), call)
    index <- index_runs(runs, plan$key, call, tolerance = rules$tolerance)
    return(compare_index(index, baseline, rules, call))
  }

  # The engine's phases and its count of series are a first guess, since it may
  # take "Before" and "before" for the same.
  guess <- list(
    phases = phase_levels(fetch_rows(lazy_distinct(plan$runs, "phase"))$phase),
    n_series = count_rows(lazy_distinct(plan$runs, plan$key))
  )
  examine <- function(index) {
    rules <- rules_for_runs(rules, index$runs)
    pairs <- pair_samples(index, baseline, call)
    list(
      evidence = gather_evidence(index, pairs, rules),
      seen = as.character(unique(index$runs$phase)),
      n_series = nrow(index$key),
      in_rounds = rules$in_rounds
    )
  }
  gather <- \(among) for_batches(plan, examine, among, call, rules$tolerance)
  batches <- gather(guess)
  from_all <- \(name) unlist(lapply(batches, `[[`, name))
  found <- list(
    phases = phase_levels(c(guess$phases, from_all("seen"))),
    n_series = sum(as.double(from_all("n_series")))
  )
  if (!identical(found, guess)) {
    # What this second pass would say has been said.
    batches <- hold_notices(gather(found))$value
  }

  phases <- phase_levels(from_all("seen"))
  rules$in_rounds <- all(from_all("in_rounds"))
  evidence <- vctrs::list_unchop(lapply(batches, `[[`, "evidence"))
  rm(batches)
  place <- order(rank_rows(evidence$key), match(evidence$phase, phases))
  if (is.unsorted(place)) {
    evidence <- vctrs::vec_slice(evidence, place)
  }
  check_tolerance_names(evidence$key, rules$tolerance, call)
  conclude(evidence, rules, call)
}
