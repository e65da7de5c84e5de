#' Base R's methods for scaling fits
#'
#' They give what [tidy() and augment()][scaling-methods] do, as the vectors and
#' matrices that `lm()`'s methods give.
#'
#' @param object An object from [fit_scaling()].
#' @param parm Character or numeric: the terms to keep, by name or position.
#' @param level Number. The level of the intervals.
#' @param ... Ignored.
#' @returns
#'   * `coef()`: a double vector, and `confint()` a matrix with one row for
#'     each of its elements. Where there are several fits, names start with the
#'     series and phase, as in `"NAMD: after: serial"`.
#'   * `fitted()` and `residuals()`: a double vector, in the order of
#'     `augment()`.
#'   * `summary()`: the tibble of `tidy()`, with each fit's `n_points` and the
#'     p-value of its lack of fit as `p.fit`.
#' @name scaling-base
#' @importFrom stats coef confint fitted residuals
#' @examples
#' namd <- subset(study_summaries(cluster = "production"), app == "NAMD")
#' fit <- fit_scaling(namd)
#' coef(fit)
#' confint(fit, "serial")
#' summary(fit)
NULL

#' @rdname scaling-base
#' @export
coef.perfshift_scaling <- function(object, ...) {
  terms <- tidy(object)
  stats::setNames(terms$estimate, term_names(terms, object))
}

term_names <- function(terms, fit) {
  key <- terms[fit_key(fit)]
  fits <- if (vctrs::vec_unique_count(key) > 1) {
    row_labels(key, terms$phase)
  } else if (nrow(fit$fits) > 1) {
    terms$phase
  }
  if (is.null(fits)) terms$term else paste0(fits, ": ", terms$term)
}

#' @rdname scaling-base
#' @export
confint.perfshift_scaling <- function(object, parm, level = 0.95, ...) {
  check_probability(level)
  terms <- tidy(object, conf.level = level)
  names <- term_names(terms, object)
  ends <- cbind(terms$conf.low, terms$conf.high)
  dimnames(ends) <- list(names, sprintf("%g %%", 50 * (1 + c(-level, level))))
  if (missing(parm)) {
    return(ends)
  }
  known <- if (is.numeric(parm)) seq_along(names) else c(names, terms$term)
  if (!all(parm %in% known)) {
    abort("The fit has no term {.val {setdiff(parm, known)}}.", "argument")
  }
  rows <- if (is.numeric(parm)) parm else names %in% parm | terms$term %in% parm
  ends[rows, , drop = FALSE]
}

#' @rdname scaling-base
#' @export
fitted.perfshift_scaling <- function(object, ...) {
  augment(object)$.fitted
}

#' @rdname scaling-base
#' @export
residuals.perfshift_scaling <- function(object, ...) {
  augment(object)$.resid
}

#' @rdname scaling-base
#' @export
summary.perfshift_scaling <- function(object, ...) {
  terms <- tidy(object)
  each <- nrow(terms) / nrow(object$fits)
  quality <- vctrs::vec_rep_each(object$quality, each)
  tibble(terms, n_points = quality$n_points, p.fit = quality$p.value)
}
