# `perfshift compare --machine`

# Compares the phases of summarise_machine()'s table, for runs whose series are
# told apart `by` these columns. That table has no failed runs, so they are
# counted from the runs themselves.
compare_machine <- function(
  runs,
  by = NULL,
  baseline = "before",
  test = "auto",
  difference = "baseline",
  adjust = "BH",
  alpha = 0.05,
  tolerance = machine_tolerance,
  dependence = "auto",
  margin = NULL,
  tz = "UTC",
  call = caller_env()
) {
  rules <- comparison_rules(test, difference, adjust, alpha, tolerance) |>
    allow_for(dependence)
  rules$margin <- margin
  check_zone(tz)
  jobs <- index_runs(runs, by, call)
  costs <- daily_costs(jobs, tz, by_phase = TRUE, call = call)
  days <- needed_machine(costs, intersect("system", names(jobs$key)), call)
  # A system with too few series must not pass unmentioned.
  absent <- setdiff(system_of(jobs$key), system_of(days))
  if (length(absent) > 0) {
    # A condition cannot name the runs that have no system.
    others <- unique(system_of(days))
    named <- paste(if (anyNA(absent)) others else absent, collapse = ",")
    where <- paste0(if (anyNA(absent)) "system=" else "system!=", named)
    where <- setting("where", where)
    problem <- "{.val {absent %|% 'no system'}} {?has/have} no day with runs of
      {fewest_machine_series} series, and so no value for the machine."
    hint <- "A sweep counts as one series. Compare those series one by one. To
      leave them out here, give {where}."
    abort(c(problem, i = hint), "empty", call = call)
  }
  among <- list(phases = jobs$phases[!is.na(jobs$phases)])
  index <- new_index(days, usual_key(days), call, among, tolerance)
  index$baseline <- jobs$baseline
  pairs <- pair_samples(index, baseline, call)

  grid <- sample_grid(jobs)
  system <- match(system_of(jobs$key), system_of(index$key))[grid$series]
  phase <- match(jobs$phases, index$phases)[grid$phase]
  sample <- sample_number(index, system, phase)
  own <- !is.na(sample)
  losses <- lapply(sample_losses(jobs)[own, ], function(count) {
    vctrs::vec_cast(group_sum(count, sample[own], sample_count(index)), count)
  })
  evidence <- gather_evidence(index, pairs, rules)
  evidence$losses <- compare_losses(index, pairs, vctrs::new_data_frame(losses))
  conclude(evidence, rules, call)
}
