# The words in which results give their verdicts, and how they rank.

verdicts <- c("worse", "better", "changed", "equivalent", "inconclusive")

# The word for a real change in `direction`, which is +1 or -1.
change_verdict <- function(direction, better) {
  cost <- direction * cost_sign(better)
  c("worse", "better", "changed")[match(cost, c(1, -1), nomatch = 3)]
}

# "10 worse, 3 inconclusive"
verdict_counts <- function(verdict) {
  counts <- tabulate(match(verdict, verdicts), length(verdicts))
  paste(paste(format_count(counts), verdicts)[counts > 0], collapse = ", ")
}
