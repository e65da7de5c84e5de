# The arguments that say how to compare, checked and in one list.

comparison_rules <- function(test, difference, adjust, alpha, tolerance) {
  call <- caller_env()
  check_string(adjust, call = call)
  check_probability(alpha, call = call)
  check_tolerance(tolerance, call)
  # The default lists the usual choices, and "auto" first.
  if (identical(test[1], "auto")) {
    test <- "auto"
  }
  list(
    test = check_choice(test, named_tests(), call = call),
    difference = check_choice(difference, difference_formulas, call = call),
    adjust = check_choice(adjust, stats::p.adjust.methods, call = call),
    alpha = alpha,
    tolerance = tolerance,
    dependence = if (test[1] == "auto") "auto" else "none",
    in_rounds = FALSE
  )
}

# Adds to the `rules` what only single runs can be allowed for.
allow_for <- function(rules, dependence, block = NULL, noise = NULL) {
  call <- caller_env()
  check_noise(noise, call)
  if (!is.null(block) && (!is.character(block) || anyNA(block))) {
    abort_argument(block, "a character vector of column names", "block", call)
  }
  dependences <- c("auto", "serial", "none")
  rules$dependence <- check_choice(dependence, dependences, call = call)
  rules$block <- if (length(block) > 0) unique(block)
  rules$noise <- noise
  if (rules$test == "auto") {
    return(rules)
  }
  # A test that is asked for by name makes no allowances.
  asked <- c(
    if (!is.null(rules$block)) "block",
    if (rules$dependence == "serial") "dependence",
    if (!is.null(noise)) "noise"
  )
  if (length(asked) > 0) {
    problem <- "{.arg {asked}} {?has/have} no effect with
      {setting('test', rules$test)}, which takes the runs as given."
    warn(c(problem, i = "Leave out {.arg test}."), "argument")
  }
  replace(rules, c("block", "dependence", "noise"), list(NULL, "none", NULL))
}

check_noise <- function(noise, call = caller_env()) {
  if (!is.null(noise) && !(is_number(noise) && noise > 0 && noise < Inf)) {
    abort_argument(noise, "a percentage above 0", "noise", call)
  }
}

# Runs from `measure_runs()` are paired by their rounds without being asked.
rules_for_runs <- function(rules, runs) {
  rounds <- if (rules$test == "auto") measured_block(runs)
  rules$in_rounds <- !is.null(rounds) && all(rules$block %in% rounds)
  if (rules$in_rounds) {
    rules$block <- rounds
  }
  rules
}
