#' Test whether a term of a scaling fit changed
#'
#' @description
#' Use this to ask which part of the run time a change has grown: the serial
#' part, which more nodes do not shrink, or the parallel part.
#'
#' ```r
#' namd <- subset(study_summaries(cluster = "production"), app == "NAMD")
#' compare_terms(fit_scaling(namd))
#' #> # Of 2 terms tested, 1 rose and 0 fell
#' #> # system: production; app: NAMD; metric: Wall Clock Time
#' #> series    before  after  change        interval  units       p
#' #> serial     41.82  53.75   +11.9  +8.42 to +15.4  Second  0.005
#' #> parallel   268.1  265.8   -2.30  -10.8 to +6.24  Second  0.366
#' ```
#'
#' # Method
#'
#' A program strays from a simple model in much the same way before and after a
#' change, and that cancels in the difference. So the model is fitted to after
#' less before, at the node counts that both phases have, in percent of their
#' mean. The error of each difference is the scatter of all of them about that
#' fit, or what its runs' noise implies if that is more. Intervals use Student's
#' t, with as many degrees of freedom as there are node counts beyond the terms.
#'
#' `before` and `after` are the terms of each phase under those same weights, so
#' that the change is their difference. They can differ from `coef()`, which
#' weighs each phase by its own noise.
#'
#' Where the phases share no node count beyond the terms, the two fits' own
#' terms get Welch's t-test, which is far more cautious. If a fit has no node
#' count to spare either, there is no test, since one slow node could pass for a
#' change of a term.
#'
#' @inheritParams compare_runs
#' @param fit An object from [fit_scaling()], with two phases or more.
#' @param alpha Number. Intervals have the confidence `1 - alpha`.
#' @param x A data frame from `compare_terms()`.
#' @returns A tibble of class `perfshift_terms`, with one row per series, later
#'   phase and term: the series columns, `phase`, `model`, `term` and `unit`
#'   (character), the doubles `before`, `after`, `estimate` (their difference),
#'   `std.error`, `conf.low`, `conf.high`, `statistic` (t), `df` and `p.value`
#'   (not adjusted), and `note`. For a rate, the terms are those of its
#'   reciprocal, so a rise is a cost there too.
#'
#'   `glance()` returns one row that counts the terms (`n_terms`), those with a
#'   test (`n_tested`), and those whose interval lies above or below zero
#'   (`n_rising`, `n_falling`).
#' @export
#' @examples
#' compare_terms(fit_scaling(study_summaries(cluster = "production")))
compare_terms <- function(fit, ..., baseline = "before", alpha = 0.05) {
  check_dots()
  if (!inherits(fit, "perfshift_scaling")) {
    expected <- "a fit from {.fn fit_scaling}"
    abort_argument(fit, expected, "fit", rlang::current_env())
  }
  check_probability(alpha)
  fits <- plain_tibble(fit$fits)[c(fit_key(fit), "phase")]
  layout <- list(
    key = vctrs::vec_unique(fits[fit_key(fit)]),
    phases = phase_levels(fits$phase),
    baseline = fit$baseline
  )
  pairs <- pair_samples(layout, baseline)
  baseline <- layout$phases[sample_grid(layout)$phase[pairs$before[1]]]

  series <- layout$key[pairs$series, ]
  phase <- layout$phases[pairs$phase]
  fit_in <- \(phase) vctrs::vec_match(tibble(series, phase = phase), fits)
  before <- fit_in(baseline)
  after <- fit_in(phase)
  compared <- tibble(before, after, baseline, phase)

  changes <- term_differences(fit, before, after)
  apart <- is.na(changes$df)
  changes[apart, ] <- separate_terms(fit, before, after)[apart, ]
  terms <- tidy(fit)
  n_terms <- ncol(fit$coef)
  pair <- rep(seq_along(before), each = n_terms)
  term <- rep_len(seq_len(n_terms), length(pair))
  estimate <- changes$after - changes$before
  test <- t_inference(estimate, changes$std.error, changes$df, 1 - alpha)
  own <- vctrs::data_frame(
    phase = phase[pair],
    model = fit$model,
    term = terms$term[term],
    unit = terms$unit[((before %|% after)[pair] - 1) * n_terms + term],
    changes[c("before", "after")],
    tibble::add_column(test, df = changes$df, .before = "p.value"),
    note = terms_notes(fit$runs, changes, compared[pair, ])
  )
  new_result("terms", series[pair, ], own, 1 - alpha)
}

# The next two functions take the numbers of each pair's two fits. They give a
# row for each pair and term: the term `before` and `after`, the `std.error` and
# `df` of its change, and a `note`. `df` is `NA` where they have no test.

term_differences <- function(fit, before, after) {
  model <- scaling_models[[fit$model]]
  n <- length(before)
  n_terms <- length(model$terms)
  points <- fit$points
  own <- vctrs::vec_locate_matches(after, points$fit, no_match = "drop")
  own <- own[!is.na(own$haystack), ]
  later <- points[own$haystack, ]
  wanted <- tibble(fit = before[own$needles], nodes = later$nodes)
  twin <- vctrs::vec_match(wanted, points[c("fit", "nodes")])
  pair <- own$needles[!is.na(twin)]
  sides <- list(points[twin[!is.na(twin)], ], later[!is.na(twin), ])
  nodes <- sides[[1]]$nodes
  level <- (sides[[1]]$time + sides[[2]]$time) / 2
  shared <- tabulate(pair, n)
  df <- replace(shared - n_terms, shared <= n_terms, NA)

  sides <- lapply(sides, function(side) {
    coef <- model$fit(nodes, side$time, 1 / level^2, pair, !is.na(df))$coef
    at <- coef[pair, , drop = FALSE]
    list(
      coef = coef,
      gradient = model$gradient(nodes, at) / level,
      residual = (side$time - model$time(nodes, at)) / level,
      noise = side$noise * (side$time / level)^2
    )
  })
  x <- (sides[[1]]$gradient + sides[[2]]$gradient) / 2
  residual <- sides[[2]]$residual - sides[[1]]$residual
  line <- fit_groups(x, residual, 1, pair, !is.na(df))
  noise <- sides[[1]]$noise + sides[[2]]$noise
  variance <- pmax((line$chisq / df)[pair], noise)
  cov <- sandwich_covariance(x, 1, variance, line$cov, pair)
  measured <- fit$quality$n_points
  vctrs::data_frame(
    before = by_term(sides[[1]]$coef),
    after = by_term(sides[[2]]$coef),
    std.error = term_errors(cov),
    df = rep(as.double(df), each = n_terms),
    note = note_if(
      rep(pmax(measured[before], measured[after]) > shared, each = n_terms),
      "Left out the node counts that only one phase has."
    )
  )
}

separate_terms <- function(fit, before, after) {
  n_terms <- ncol(fit$coef)
  errors <- \(at) term_errors(fit$cov[at, , , drop = FALSE])
  variances <- cbind(errors(before), errors(after))^2
  spare <- \(at) rep(fit$quality$df.residual[at], each = n_terms)
  testable <- is_true(spare(before) > 0 & spare(after) > 0)
  df <- welch_df(variances, cbind(spare(before), spare(after)))
  vctrs::data_frame(
    before = by_term(fit$coef[before, , drop = FALSE]),
    after = by_term(fit$coef[after, , drop = FALSE]),
    std.error = replace(sqrt(rowSums(variances)), !testable, NA),
    df = replace(df, !testable, NA),
    note = ifelse(
      testable,
      "The phases share too few node counts, so this test is cautious.",
      paste("Cannot tell: each phase needs", n_terms + 1, "node counts.")
    )
  )
}

terms_shape <- list(
  # fmt: skip
  columns = c(
    "phase", "model", "term", "unit", "before", "after", "estimate",
    "std.error", "conf.low", "conf.high", "statistic", "df", "p.value", "note"
  ),
  row = c("phase", "term"),
  noun = "a comparison of terms",
  made_by = "compare_terms"
)

#' @export
describe_result.perfshift_terms <- function(x) {
  n <- glance(x)
  title <- "Of %d terms tested, %d rose and %d fell"
  signed <- \(x) paste0(ifelse(is_true(x > 0), "+", ""), format_number(x, 3))
  interval <- paste(signed(x$conf.low), "to", signed(x$conf.high))
  new_description(
    sprintf(title, n$n_tested, n$n_rising, n$n_falling),
    tibble(key_of(x), term = x$term),
    list(
      Before = number_column(x$before, short = "before"),
      After = number_column(x$after, short = "after"),
      Change = result_column(
        signed(x$estimate),
        x$estimate,
        from = "estimate",
        short = "change"
      ),
      Interval = interval_column(x, blank_missing(interval, x$conf.low)),
      Unit = result_column(x$unit %|% "", short = "units"),
      p = p_column(x)
    ),
    x$note,
    x$phase
  )
}

#' @rdname compare_terms
#' @export
glance.perfshift_terms <- function(x, ...) {
  check_dots()
  glance_groups(x, "terms", \(x) tibble(n_terms = nrow(x), count_signs(x)))
}
