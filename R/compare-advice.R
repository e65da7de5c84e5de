# What would settle the questions that a comparison leaves open.

# The chance that the replicates advised do settle it.
advised_power <- 0.8

# For the `open` pairs, about how many replicates each phase needs. An estimate
# beyond the tolerance must be told from zero, and one within it from its edge.
replicates_to_settle <- function(evidence, open, tolerance, rules) {
  needed <- rep(NA_integer_, nrow(evidence))
  n_tests <- sum(!is.na(evidence$tests$p.value))
  at <- which(open & !is_true(evidence$tests$step > tolerance + slack))
  tests <- vctrs::vec_slice(
    evidence$tests[c("estimate", "conf.low", "conf.high")],
    at
  )
  before <- evidence$replicates_before[at]
  after <- evidence$replicates_after[at]

  width <- log_from_percent(tests$conf.high) - log_from_percent(tests$conf.low)
  # Fieller's interval can reach below a ratio of zero.
  upper <- log_from_percent(tests$conf.high) - log_from_percent(tests$estimate)
  width <- finite_or_na(width) %|% (2 * upper)
  critical <- for_distinct(
    \(df) stats::qt(1 - rules$alpha / 2, df),
    df = pmax(1, before + after - 2)
  )
  size <- abs(log_from_percent(tests$estimate))
  edge <- log_from_percent(tolerance[at])
  beyond <- size > edge
  # Near the edge, no count of runs would settle it for certain.
  distance <- ifelse(beyond, size, pmax(edge - size, edge / 2))
  level <- ifelse(beyond, lone_alpha(rules, n_tests), rules$alpha)
  reach <- stats::qnorm(1 - level / 2) + stats::qnorm(advised_power)
  n <- 2 /
    (1 / before + 1 / after) *
    (reach * width / 2 / critical / distance)^2
  n <- pmax(ceiling(n), pmin(before, after) + 1, fewest_to_predict)
  known <- is_true(width > 0 & n < .Machine$integer.max)
  replace(needed, at[known], as.integer(n[known]))
}

# Both phases ran, but not often enough for a test.
is_observed <- function(x) {
  is.na(x$p.value) & is_true(x$n_before > 0 & x$n_after > 0)
}

# Sentences, for any rows of a comparison.
comparison_advice <- function(x) {
  x <- as_comparison(x)
  fewest <- pmin(x$replicates_before, x$replicates_after)
  once <- sum(is_observed(x) & fewest == 1)
  pooled <- unique(x$pooled[!is.na(x$pooled)])
  needy <- !is.na(x$n_needed)
  more <- (x$n_needed - fewest)[needy]
  typical <- ceiling(stats::median(more))
  advice <- c(
    if (once > 0) {
      "To test {once} series with one run or job in a phase, run
       {fewest_to_predict} separate jobs in each phase. Or give the run-to-run
       noise in percent, if you know it: {setting('noise', 2)}."
    },
    if (length(pooled) > 0) {
      "{setting('block', pooled[1])} would compare like with like, and sees
       smaller changes."
    },
    if (!is.na(typical)) {
      paste0(
        "About {format_count(typical)} more {cli::qty(typical)}",
        if (all(x$method[needy] == "paired")) {
          "block{?s} or round{?s}"
        } else {
          "job{?s} in each phase"
        },
        " should settle ",
        if (sum(x$verdict == "inconclusive") == 1) "the" else "a typical",
        " inconclusive series."
      )
    }
  )
  env <- environment()
  vapply(advice, \(text) plain_sentence(text, env), "", USE.NAMES = FALSE)
}

plain_sentence <- function(text, env) {
  text <- cli::format_inline(text, .envir = env, keep_whitespace = FALSE)
  cli::ansi_strip(text)
}
