#' Fit run time against node count
#'
#' Fits a scaling model to each series and phase, so that you can see which part
#' of the run time a change has grown.
#'
#' # Method
#'
#' | `model` | Time on p nodes |
#' |---|---|
#' | `"amdahl"` | `serial + parallel / p` |
#' | `"overhead"` | `serial + parallel / p + overhead * log2(p)` |
#' | `"power"` | `scale * p^exponent` |
#'
#' The fit is by weighted least squares on the means, with weights `n / sd^2`.
#' Where higher is better, the reciprocal of the mean is fitted, since that is
#' a time. A mean whose `sd` is zero or missing takes the pooled relative `sd`
#' of its fit; if there is none, the errors come from the residuals.
#'
#' The variances count as known. Where the means stray further from the curve
#' than they explain, the covariance is multiplied by chi-squared over its
#' degrees of freedom. Intervals use t with the runs' pooled degrees of freedom.
#' Look at the lack of fit in [glance()][scaling-methods] before you trust the
#' terms: with many runs, these simple models often fit only roughly.
#'
#' @inheritParams summarise_runs
#' @param x A data frame of [runs] or of summaries, with a numeric `nodes`
#'   column. `nodes` is never part of the key here.
#' @param model String: `"amdahl"`, `"overhead"` or `"power"`.
#' @returns An object of class `perfshift_scaling`. Use it through
#'   [its tidiers][scaling-methods], [base R's methods][scaling-base] and
#'   [plot_scaling()]. A series with fewer
#'   node counts than terms has `NA` terms and a note.
#' @seealso [scaling_trend()] tests whether a change grows with node count.
#' @export
#' @examples
#' fit <- fit_scaling(study_summaries(cluster = "production"))
#' fit
#' glance(fit)
fit_scaling <- function(
  x,
  ...,
  by = NULL,
  model = c("amdahl", "overhead", "power")
) {
  check_dots()
  model <- check_choice(model, names(scaling_models))
  check_positive_column(x, "nodes")
  if (is_summary(x)) {
    check_summaries(x)
  } else {
    check_runs_table(x)
  }
  index <- new_index(x, setdiff(series_key(x, by), "nodes"))
  if ("value" %in% names(x)) {
    warn_dependence(split_by_nodes(index))
  }
  points <- scaling_points(x, index)

  samples <- sort(unique(points$sample))
  grid <- sample_grid(index)[samples, ]
  fits <- with_key(
    vctrs::vec_slice(index$key, grid$series),
    tibble(
      phase = index$phases[grid$phase],
      unit = index$unit[grid$series],
      better = index$better[grid$series]
    )
  )
  points$fit <- match(points$sample, samples)
  usable <- is_true(!is.na(points$nodes) & points$n > 0 & points$mean > 0)
  unused <- tabulate(points$fit[!usable], nrow(fits))

  fitted <- fit_points(points[usable, ], fits$better, scaling_models[[model]])
  fitted$note <- dplyr::coalesce(
    index$note[grid$series],
    join_notes(
      fitted$note,
      note_if(unused > 0, "Left out data with no node count or positive mean."),
      dropped_note(group_sum(points$dropped, points$fit, nrow(fits))),
      note_if(is.na(fits$better), "Direction unknown; fitted as a time.")
    )
  )
  structure(
    c(list(model = model, fits = fits), fitted),
    class = "perfshift_scaling"
  )
}

fit_key <- function(fit) {
  setdiff(names(fit$fits), c("phase", "unit", "better"))
}

#' @export
describe_result.perfshift_scaling <- function(x) {
  model <- scaling_models[[x$model]]
  terms <- tidy(x)
  by_term <- split(terms, factor(terms$term, model$terms))
  columns <- Map(
    function(term, name) {
      text <- format_term(term$estimate, term$std.error)
      result_column(text, term$estimate, short = name)
    },
    by_term,
    model$terms
  )
  unit <- by_term[[1]]$unit
  columns$unit <- result_column(unit, short = "unit", brief = unit %|% "")
  names(columns) <- sub("^(.)", "\\U\\1", names(columns), perl = TRUE)
  new_description(
    paste0("Time on p nodes = ", model$formula, " (standard errors)"),
    x$fits[fit_key(x)],
    columns,
    x$note,
    x$fits$phase,
    hint = "tidy() has the intervals and glance() the lack of fit."
  )
}

# A fit's series span node counts; runs are alike only within one.
split_by_nodes <- function(index) {
  key <- tibble(
    vctrs::vec_slice(index$key, series_of(index)),
    nodes = index$runs$nodes
  )
  series <- rank_rows(key)
  index$sample <- sample_number(index, series, phase_of(index))
  index$key <- group_rows(key, series)
  index$known <- new.env(parent = emptyenv())
  index
}

# One row per sample and node count.
scaling_points <- function(x, index, call = caller_env()) {
  where <- tibble(sample = index$sample, nodes = x$nodes)
  point <- rank_rows(where)
  points <- group_rows(where, point)
  if ("value" %in% names(x)) {
    moments <- sort_groups(index$value, point, nrow(points))
    return(tibble(points, !!!moments[c("n", "mean", "sd", "dropped")]))
  }
  check_one_row_each(index, point, call)
  tibble(
    points,
    dropped = 0L,
    group_rows(
      tibble(
        n = as.integer(x$n),
        mean = finite_or_na(convert_values(x$mean, index$factor)),
        sd = convert_values(x$sd, index$factor)
      ),
      point
    )
  )
}

# From a measurement to a time, and back.
invert_rates <- function(x, better) {
  ifelse(better %in% "higher", 1 / x, x)
}

fit_points <- function(points, better, model) {
  n <- length(better)
  n_terms <- length(model$terms)
  n_points <- tabulate(points$fit, n)
  solvable <- n_points >= n_terms
  variances <- relative_variances(
    points$n,
    points$mean,
    points$sd,
    points$fit,
    n
  )
  time <- as.double(invert_rates(points$mean, better[points$fit]))
  weight <- 1 / (variances$variance * time^2)
  fit <- model$fit(points$nodes, time, weight, points$fit, n, solvable)
  quality <- fit_quality(fit$chisq, n_points, n_terms, variances, solvable)
  list(
    points = points[c("fit", "nodes", "n", "mean", "sd")],
    coef = fit$coef,
    cov = fit$cov * quality$dispersion,
    quality = quality,
    note = join_notes(
      note_if(
        !solvable,
        paste("Needs", n_terms, "node counts; has %d."),
        n_points
      ),
      replace(variances$note, !solvable, NA),
      note_if(n_points == n_terms, "No node count is left to check the fit."),
      note_if(quality$p.value < 0.05, "The model fits only roughly.")
    )
  )
}
