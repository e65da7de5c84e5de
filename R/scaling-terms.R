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
#' #> series    before  after  change         interval  units       p
#' #> serial     41.76  54.83   +13.1  +0.962 to +25.2  Second  0.040 [1]
#' #> parallel   267.2  264.1   -3.12   -37.0 to +30.8  Second  0.809 [1]
#' #> # [1] The model fits only roughly.
#' ```
#'
#' # Method
#'
#' The change is the later phase's term less the baseline's. It gets Welch's
#' t-test, from the two fits' own errors and degrees of freedom. Those errors
#' include how far the means stray from each curve. Where both phases stray from
#' the model in the same way, the test is therefore cautious, and
#' [scaling_trend()] is the sharper test of whether a loss grows with scale.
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
  key <- fit_key(fit)
  layout <- list(
    key = vctrs::vec_unique(plain_tibble(fit$fits)[key]),
    phases = phase_levels(fit$fits$phase),
    baseline = fit$baseline
  )
  pairs <- pair_samples(layout, baseline)
  baseline <- layout$phases[sample_grid(layout)$phase[pairs$before[1]]]

  terms <- tidy(fit)
  terms$df <- rep(fit$quality$df, each = ncol(fit$coef))
  at <- vctrs::vec_expand_grid(pair = pairs, term = unique(terms$term))
  series <- layout$key[at$pair$series, ]
  phase <- layout$phases[at$pair$phase]
  in_phase <- function(phase) {
    wanted <- tibble(series, phase = phase, term = at$term)
    terms[vctrs::vec_match(wanted, terms[names(wanted)]), ]
  }
  before <- in_phase(baseline)
  after <- in_phase(phase)
  variances <- cbind(before$std.error, after$std.error)^2
  df <- welch_df(variances, cbind(before$df, after$df))
  change <- t_inference(
    after$estimate - before$estimate,
    sqrt(rowSums(variances)),
    df,
    1 - alpha
  )
  fit_note <- function(terms, phase) {
    phase <- rep_len(phase, nrow(terms))
    join_notes(
      note_if(is.na(terms$term), "No runs in phase \"%s\".", phase),
      note_if(!is.na(terms$note), "In phase \"%s\": %s", phase, terms$note)
    )
  }
  own <- vctrs::data_frame(
    phase = phase,
    model = fit$model,
    term = at$term,
    unit = first_known(before$unit, after$unit),
    before = before$estimate,
    after = after$estimate,
    tibble::add_column(change, df = df, .before = "p.value"),
    note = ifelse(
      is_true(before$note == after$note),
      before$note,
      join_notes(fit_note(before, baseline), fit_note(after, phase))
    )
  )
  new_result("terms", series, own, 1 - alpha)
}

terms_shape <- list(
  columns = c(
    "phase",
    "model",
    "term",
    "unit",
    "before",
    "after",
    "estimate",
    "std.error",
    "conf.low",
    "conf.high",
    "statistic",
    "df",
    "p.value",
    "note"
  ),
  row = c("phase", "term"),
  noun = "a comparison of terms",
  made_by = "compare_terms"
)

#' @export
describe_result.perfshift_terms <- function(x) {
  counts <- glance(x)
  signed <- function(x) {
    paste0(ifelse(is_true(x > 0), "+", ""), format_number(x, 3))
  }
  interval <- paste(signed(x$conf.low), "to", signed(x$conf.high))
  number <- \(x, name) result_column(format_number(x), x, short = name)
  new_description(
    sprintf(
      "Of %d terms tested, %d rose and %d fell",
      counts$n_tested,
      counts$n_rising,
      counts$n_falling
    ),
    tibble(key_of(x), term = x$term),
    list(
      Before = number(x$before, "before"),
      After = number(x$after, "after"),
      Change = result_column(
        signed(x$estimate),
        x$estimate,
        from = "estimate",
        short = "change"
      ),
      Interval = result_column(
        blank_missing(interval, x$conf.low),
        x$conf.low,
        from = "conf.low to conf.high",
        short = "interval"
      ),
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
  glance_groups(x, "terms", \(x) tibble(n_terms = nrow(x), count_directions(x)))
}
