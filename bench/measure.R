# The stopping rule of measure_runs() on simulated rounds, beside two other
# rules, and its timing of real commands, beside hyperfine's.

source("bench/helpers.R")
inside <- new.env(parent = asNamespace("perfshift"))
source("tests/testthat/helper-rounds.R", local = inside)

# The other rules use the usual 95% interval, which is ours without its
# allowances, and the usual verdict: significant, with an estimate beyond 1%.
usual_verdict <- function(interval, n) {
  estimate <- log1p(interval$estimate / 100)
  reach <- qt(0.975, n - 1) * estimate / interval$statistic
  moved <- abs(estimate) > reach & abs(interval$estimate) > 1
  within <- expm1(estimate - reach) >= -0.01 & expm1(estimate + reach) <= 0.01
  ifelse(moved, sign(estimate), ifelse(within, 0, NA))
}

rules <- list(
  "measure_runs()" = list(),
  "a fixed 40 rounds" = list(looks = 40, judge = usual_verdict),
  "peeking at each round from 3" = list(looks = 3:60, judge = usual_verdict)
)
cases <- data.frame(
  noise = c(3, 3, 0.5, 3, 3),
  change = c(0, 5, 0, 0, 5),
  later = c(1, 1, 1, 4, 4)
)
trials <- 20000
table <- vctrs::vec_expand_grid(cases = cases, rule = names(rules))
table <- data.frame(table$cases, rule = table$rule)
figures <- lapply(seq_len(nrow(table)), function(i) {
  case <- table[i, ]
  design <- list(trials, 1 + case$change / 100, case$noise / 100, case$later)
  tries <- do.call(inside$simulate_trials, c(design, rules[[case$rule]]))
  data.frame(
    found = 100 * mean(tries$found),
    equivalent = 100 * mean(tries$equivalent),
    rounds = mean(tries$rounds),
    covered = if (case$rule == names(rules)[1]) {
      100 * mean(tries$covered)
    } else {
      NA
    }
  )
})
table <- cbind(table, do.call(rbind, figures))
show(
  paste(
    "Percent of",
    trials,
    "tries that found a change, called all `later`",
    "commands equivalent, or whose intervals all covered the truth"
  ),
  table
)
ours <- table[table$rule == names(rules)[1], ]

if (!nzchar(Sys.which("hyperfine"))) {
  stop("The rest needs hyperfine: apt-get install hyperfine")
}
hyperfine <- function(command, runs) {
  json <- tempfile()
  options <- c("--warmup=1", "--runs", runs, "--export-json", json)
  processx::run("hyperfine", c(options, command))
  jsonlite::fromJSON(json)$results$times[[1]]
}
our_times <- function(command, runs) {
  suppressMessages(measure_runs(c(a = command), runs = runs))$value
}
commands <- c(
  sleeps = "sleep 0.1",
  computes = "awk 'BEGIN { for (i = 0; i < 4e6; i++) s += i }'"
)
# They take turns, so that the machine's load falls on all. hyperfine runs
# twice, to show how far it is from itself.
timing <- lapply(commands, function(command) {
  times <- replicate(
    50,
    cbind(hyperfine(command, 2), our_times(command, 2), hyperfine(command, 2))
  )
  median <- 1000 * apply(times, 2, median)
  data.frame(ours = median[2], hyperfine = median[1], again = median[3])
})
timing <- data.frame(command = names(commands), do.call(rbind, unname(timing)))
timing$difference <- timing$ours - timing$hyperfine
show("Median of 100 runs, in ms", format(timing, nsmall = 1, digits = 1))

itself <- lapply(rep(commands, each = 20), function(command) {
  suppressMessages({
    comparison <- compare_runs(measure_runs(c(
      before = command,
      after = command
    )))
  })
  data.frame(verdict = comparison$verdict, rounds = comparison$n_after)
})
itself <- data.frame(command = names(itself), do.call(rbind, unname(itself)))
show(
  "A command against itself, 20 times",
  dplyr::summarise(
    itself,
    tries = dplyr::n(),
    rounds = mean(rounds),
    .by = c(command, verdict)
  )
)

show(
  "Targets",
  rbind(
    target("False verdicts at 3% noise, %", ours$found[1], 2),
    target("The same with four later commands, %", ours$found[4], 2),
    target("A 5% change is missed, %", 100 - ours$found[2], 1),
    target("Rounds to find it", ours$rounds[2], 20),
    target("Rounds to call no change equivalent at 0.5%", ours$rounds[3], 14),
    target(
      paste("ms from hyperfine, for a command that", timing$command),
      abs(timing$difference),
      pmax(2, 0.02 * timing$hyperfine)
    )
  )
)
