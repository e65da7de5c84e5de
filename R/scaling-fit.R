#' Fit run time against node count
#'
#' @description
#' Use this to see which part of the run time a change has grown, or to predict
#' a node count that you have not measured. It fits one curve to each series and
#' phase. The default model splits the time into a `serial` part, which every
#' run pays, and a `parallel` part, which the nodes share.
#'
#' ```r
#' namd <- subset(study_summaries(cluster = "production"), app == "NAMD")
#' coef(fit_scaling(namd))
#' #>   before: serial before: parallel    after: serial  after: parallel
#' #>         41.75760        267.20246         54.82919        264.08554
#' ```
#'
#' The models are for a problem of a fixed size. For speedup and efficiency, or
#' for a problem that grows with the node count, use [summarise_scaling()].
#'
#' # Models
#'
#' | `model` | Time on p nodes |
#' |---|---|
#' | `"amdahl"` | `serial + parallel / p` |
#' | `"overhead"` | `serial + parallel / p + overhead * log2(p)` |
#' | `"power"` | `scale * p^exponent` |
#'
#' The fit is by weighted least squares on the mean at each node count, with
#' weights `n / sd^2`. Failed runs are left out, and the runs of one job count
#' once, by their median. For a rate, such as ns/day, the reciprocal of the mean
#' is fitted, since that is a time. A mean whose `sd` is zero or missing takes
#' the pooled relative `sd` of its fit.
#'
#' # How sure the terms are
#'
#' Each node count ran on other nodes, and no simple model is exact. So each
#' mean may have an offset from the curve, which more runs do not remove. The
#' errors therefore rest on how far the means stray from the curve, and are
#' never smaller than the runs' own noise implies. Each mean is given the
#' largest of three variances:
#'
#' * its own, times chi-squared over its degrees of freedom if that is above 1;
#' * its own, plus that of an offset which is the same share of the time at
#'   every node count;
#' * the relative variance of all the means about the curve.
#'
#' Intervals use Student's t, with as many degrees of freedom as there are node
#' counts beyond the number of terms. To narrow them, measure more node counts.
#' With no node count to spare, they show the runs' noise alone, and a note says
#' so.
#'
#' @inheritParams summarise_runs
#' @param x A data frame of [runs] or of summaries, with a numeric `nodes`
#'   column. `nodes` is never part of the key here.
#' @param model String: `"amdahl"`, `"overhead"` or `"power"`.
#' @returns An object of class `perfshift_scaling`. Use it through
#'   [its tidiers and predictions][scaling-methods],
#'   [base R's methods][scaling-base] and [plot_scaling()]. A series with fewer
#'   node counts than terms has `NA` terms. A fit's note names its gravest
#'   problem, such as a [doubt][runs], times that rise again where the curve
#'   does not, or a negative term. It then says what was left out or assumed.
#' @seealso [compare_terms()] tests whether a term changed between phases, and
#'   [scaling_trend()] whether a change grows with node count.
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
  by <- select_columns({{ by }}, x)
  model <- check_choice(model, names(scaling_models))
  index <- index_sizes(x, by, "nodes")
  columns <- setdiff(names(index$key), "nodes")
  curves <- find_curves(index, "nodes", columns, rlang::current_env())
  points <- scaling_points(index, curves)
  first <- group_rows(points, points$fit)
  n <- nrow(first)
  own <- tibble(
    phase = index$phases[first$phase],
    unit = curves$unit[first$curve],
    better = curves$better[first$curve]
  )
  fits <- new_result("fits", curves$key[first$curve, ], own)

  usable <- is_true(!is.na(points$nodes) & points$n > 0 & points$mean > 0)
  fitted <- fit_points(points[usable, ], own$better, scaling_models[[model]])
  # These are about the runs, and hold whatever is fitted to them.
  fitted$runs <- tibble(
    clash = curves$note[first$curve],
    doubt = first_doubts(points$doubt, points, n),
    remark = first_doubts(points$remark, points, n),
    failed = group_sum(points$failed, points$fit, n),
    unused = group_sum(replace(points$n, usable, 0) %|% 0, points$fit, n),
    assumed = note_if(is.na(own$better), "Direction unknown; fitted as a time.")
  )
  fitted[c("problem", "note")] <- fit_notes(fitted)
  fit <- c(list(model = model, fits = fits), fitted, baseline = index$baseline)
  structure(fit, class = "perfshift_scaling")
}

# A fit is a list, not a tibble. Its table `fits`, which says what each curve is
# of, is a result like any other.
fits_shape <- list(
  columns = c("phase", "unit", "better"),
  row = "phase",
  noun = "a table of fits",
  made_by = "fit_scaling"
)

fit_key <- function(fit) {
  result_key(fit$fits)
}

#' @export
describe_result.perfshift_scaling <- function(x) {
  model <- scaling_models[[x$model]]
  terms <- tidy(x)
  each_term <- split(terms, factor(terms$term, model$terms))
  columns <- lapply(each_term, function(term) {
    se <- sprintf(" (%s)", format_number(term$std.error, 2))
    se <- blank_missing(se, term$std.error)
    text <- paste0(format_number(term$estimate), se)
    result_column(text, term$estimate, short = term$term[1])
  })
  unit <- each_term[[1]]$unit
  columns$unit <- result_column(unit, short = "unit", brief = unit %|% "")
  names(columns) <- sub("^(.)", "\\U\\1", names(columns), perl = TRUE)
  new_description(
    paste0("Time on p nodes = ", model$formula, " (standard errors)"),
    plain_tibble(x$fits)[fit_key(x)],
    columns,
    x$note,
    x$fits$phase,
    hint = c(
      "tidy() has the intervals and glance() the lack of fit.",
      if (length(unique(x$fits$phase)) > 1) {
        "compare_terms() tests whether a term changed between phases."
      }
    )
  )
}

# One row for each sample that has run: its `fit`, its `nodes`, and the `n`,
# `mean` and `sd` of its replicates in the unit of its curve. It may have a
# `doubt`, or a lesser `remark`.
scaling_points <- function(index, curves) {
  grid <- sample_grid(index)
  doubts <- find_doubts(index)
  moments <- if (is_summary(index$runs)) {
    sample_summaries(index)
  } else {
    replicates <- phase_replicates(index)
    sort_groups(replicates$value, replicates$sample, nrow(grid))
  }
  factor <- curves$factor[grid$series]
  points <- tibble(
    curve = curves$curve[grid$series],
    phase = grid$phase,
    nodes = index$key$nodes[grid$series],
    n = moments$n,
    mean = convert_values(moments$mean, factor),
    sd = convert_values(moments$sd, factor),
    failed = sample_losses(index)$failed,
    doubt = (index$note %|% doubts$note)[grid$series],
    remark = doubts$remark[grid$series]
  )
  points <- points[seq_len(nrow(grid)) %in% index$sample | points$failed > 0, ]
  points$fit <- rank_rows(points[c("curve", "phase")])
  points[order(points$fit, points$nodes), ]
}

# From a measurement to a time, and back.
invert_rates <- function(x, better) {
  ifelse(better %in% "higher", 1 / x, x)
}

fit_points <- function(points, better, model) {
  n <- length(better)
  group <- points$fit
  n_terms <- length(model$terms)
  n_points <- tabulate(group, n)
  solvable <- n_points >= n_terms
  variances <- relative_variances(points, group, n)
  own <- variances$variance
  time <- as.double(invert_rates(points$mean, better[group]))
  weight <- 1 / (own * time^2)
  fit <- model$fit(points$nodes, time, weight, group, solvable)
  quality <- fit_quality(fit$chisq, n_points, n_terms, variances, solvable)
  spare <- is_true(quality$df.residual > 0)
  quality$df[spare] <- quality$df.residual[spare]

  coef <- fit$coef[group, , drop = FALSE]
  gradient <- model$gradient(points$nodes, coef) / time
  curve <- model$time(points$nodes, coef)
  noise <- ifelse(variances$known[group], own, 0)
  points <- tibble(points[c("fit", "nodes", "n", "mean", "sd")], time, noise)
  df <- quality$df.residual
  scatter <- scatter_variances(gradient, 1 - curve / time, noise, group, df)
  variance <- pmax(
    own * quality$dispersion[group],
    noise + scatter$offset[group] %|% 0,
    scatter$total[group] %|% 0
  )
  quality$offset_pct <- 100 * sqrt(scatter$offset)
  quality$noise_pct <- 100 * sqrt(variances$pooled)
  quality$df.noise <- variances$df
  list(
    points = points,
    coef = fit$coef,
    cov = sandwich_covariance(gradient, 1 / own, variance, fit$cov, group),
    quality = quality,
    problem = tibble(points, curve, variance) |>
      curve_problems(fit$coef, quality, model$terms),
    note = replace(variances$note, !solvable, NA)
  )
}
