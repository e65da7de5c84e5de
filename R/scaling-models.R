# The scaling models. `gradient()` differentiates the time on `p` nodes by each
# term, and `coef` has one row per element of `p`.

linear_model <- function(terms, formula, basis) {
  list(
    terms = terms,
    formula = formula,
    gradient = function(p, coef) basis(p),
    time = function(p, coef) rowSums(basis(p) * coef),
    fit = function(p, ...) fit_groups(basis(p), ...)
  )
}

power_time <- function(p, coef) {
  coef[, 1] * p^coef[, 2]
}

power_gradient <- function(p, coef) {
  cbind(p^coef[, 2], power_time(p, coef) * log(p))
}

# Gauss-Newton from the straight line on logs. A group whose step makes its fit
# worse tries half that step in the next round.
fit_power <- function(p, y, weight, group, solvable) {
  n <- length(solvable)
  line <- fit_groups(cbind(p^0, log(p)), log(y), weight * y^2, group, solvable)
  coef <- cbind(exp(line$coef[, 1]), line$coef[, 2])
  residual <- function(coef) y - power_time(p, coef[group, , drop = FALSE])
  chisq <- function(coef) group_sum(weight * residual(coef)^2, group, n)

  stride <- rep(1, n)
  for (round in 1:200) {
    gradient <- power_gradient(p, coef[group, , drop = FALSE])
    step <- fit_groups(gradient, residual(coef), weight, group, solvable)
    move <- stride * step$coef
    if (!any(abs(move / cbind(coef[, 1], 1)) > 1e-10, na.rm = TRUE)) {
      break
    }
    improved <- is_true(chisq(coef + move) < chisq(coef))
    coef[improved, ] <- (coef + move)[improved, ]
    stride <- ifelse(improved, pmin(1, 2 * stride), stride / 2)
  }
  list(coef = coef, cov = step$cov, chisq = chisq(coef))
}

scaling_models <- list(
  amdahl = linear_model(
    c("serial", "parallel"),
    "serial + parallel / p",
    function(p) cbind(p^0, 1 / p)
  ),
  overhead = linear_model(
    c("serial", "parallel", "overhead"),
    "serial + parallel / p + overhead * log2(p)",
    function(p) cbind(p^0, 1 / p, log2(p))
  ),
  power = list(
    terms = c("scale", "exponent"),
    formula = "scale * p^exponent",
    gradient = power_gradient,
    time = power_time,
    fit = fit_power
  )
)
