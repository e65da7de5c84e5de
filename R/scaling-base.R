#' Base R's methods for scaling fits
#'
#' Use a fit as you would one from `lm()`: `coef(fit)` gives its terms, and
#' `confint(fit, "serial")` the interval of one. The numbers are those of
#' [tidy() and augment()][scaling-methods], as vectors and matrices.
#'
#' @inheritParams scaling-methods
#' @param object An object from [fit_scaling()].
#' @param parm Character or numeric: the terms to keep, by name or position.
#' @returns
#'   * `coef()`: a double vector, and `confint()` a matrix with one row for
#'     each of its elements. Where there are several fits, names start with the
#'     series and phase, as in `"NAMD: after: serial"`.
#'   * `vcov()`: the covariance matrix of `coef()`. Terms of different fits
#'     have a covariance of zero.
#'   * `fitted()` and `residuals()`: a double vector, in the order of
#'     `augment()`.
#'   * `summary()`: the tibble of `tidy()`, with each fit's `n_points` and the
#'     p-value of its lack of fit as `p.fit`.
#' @name scaling-base
#' @importFrom stats coef confint fitted residuals vcov
#' @examples
#' namd <- subset(study_summaries(cluster = "production"), app == "NAMD")
#' fit <- fit_scaling(namd)
#' coef(fit)
#' confint(fit, "serial")
#' vcov(fit)
#' summary(fit)
NULL

#' @rdname scaling-base
#' @export
coef.perfshift_scaling <- function(object, ...) {
  check_dots()
  terms <- tidy(object)
  stats::setNames(terms$estimate, term_names(terms, object))
}

term_names <- function(terms, fit) {
  key <- terms[fit_key(fit)]
  several <- vctrs::vec_unique_count(key) > 1
  fits <- if (several) row_labels(key, terms$phase) else terms$phase
  if (nrow(fit$fits) > 1) paste0(fits, ": ", terms$term) else terms$term
}

#' @rdname scaling-base
#' @export
confint.perfshift_scaling <- function(
  object,
  parm,
  level = 0.95,
  ...,
  conf.level = NULL
) {
  check_dots()
  confidence <- one_confidence(if (!missing(level)) level, conf.level)
  terms <- tidy(object, conf.level = confidence)
  names <- term_names(terms, object)
  ends <- cbind(terms$conf.low, terms$conf.high)
  tails <- 50 * (1 + c(-confidence, confidence))
  dimnames(ends) <- list(names, sprintf("%g %%", tails))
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
vcov.perfshift_scaling <- function(object, ...) {
  check_dots()
  names <- names(coef(object))
  cov <- matrix(0, length(names), length(names), dimnames = list(names, names))
  n_terms <- ncol(object$coef)
  for (fit in seq_len(nrow(object$fits))) {
    at <- (fit - 1) * n_terms + seq_len(n_terms)
    cov[at, at] <- finite_or_na(object$cov[fit, , ])
  }
  cov
}

#' @rdname scaling-base
#' @export
fitted.perfshift_scaling <- function(object, ...) {
  check_dots()
  augment(object)$.fitted
}

#' @rdname scaling-base
#' @export
residuals.perfshift_scaling <- function(object, ...) {
  check_dots()
  augment(object)$.resid
}

#' @rdname scaling-base
#' @export
summary.perfshift_scaling <- function(object, ..., conf.level = 0.95) {
  check_dots()
  terms <- tidy(object, conf.level = conf.level)
  each <- nrow(terms) / nrow(object$fits)
  quality <- vctrs::vec_rep_each(object$quality, each)
  tibble(terms, n_points = quality$n_points, p.fit = quality$p.value)
}
