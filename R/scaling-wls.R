# Weighted least squares for many small groups at once. `x` has one row per
# point and one column per term; `group` holds numbers from 1 to `n`, and
# `solvable` has an element for each group.

# Returns `coef` (n by terms), `cov` (n by terms by terms) and `chisq`. They
# are `NA` for groups that are not `solvable`.
fit_groups <- function(x, y, weight, group, solvable) {
  n <- length(solvable)
  weighted <- weight * x
  normal <- group_products(weighted, x, group, n)
  moment <- matrix(group_products(weighted, cbind(y), group, n), n, ncol(x))
  normal[!solvable, , ] <- NA
  cov <- invert_each(normal)
  coef <- multiply_each(cov, moment)
  residual <- y - rowSums(x * coef[group, , drop = FALSE])
  list(coef = coef, cov = cov, chisq = group_sum(weight * residual^2, group, n))
}

# For each of `n` groups, the matrix that sums `weight` times each column of `a`
# times each column of `b`.
group_products <- function(a, b, group, n, weight = 1) {
  sums <- array(0, c(n, ncol(a), ncol(b)))
  for (i in seq_len(ncol(a))) {
    for (j in seq_len(ncol(b))) {
      sums[, i, j] <- group_sum(a[, i] * b[, j] * weight, group, n)
    }
  }
  sums
}

# Gauss-Jordan elimination. Positive definite matrices need no pivoting.
invert_each <- function(a) {
  terms <- seq_len(dim(a)[2])
  for (k in terms) {
    pivot <- a[, k, k]
    a[, k, k] <- 1
    a[, k, ] <- a[, k, ] / pivot
    for (i in terms[-k]) {
      multiple <- a[, i, k]
      a[, i, k] <- 0
      a[, i, ] <- a[, i, ] - multiple * a[, k, ]
    }
  }
  a
}

# Each matrix of `a` times its row of `x`.
multiply_each <- function(a, x) {
  product <- x
  for (i in seq_len(ncol(x))) {
    product[, i] <- rowSums(x * a[, i, ])
  }
  product
}

# The variance of the log of each `mean` in `samples`. One with no `sd` of its
# own borrows its group's `pooled` relative spread. Where a group has none, that
# and its `df` are `NA`, and the variances are `known` only up to a factor.
relative_variances <- function(samples, group, n_groups) {
  n <- samples$n
  mean <- samples$mean
  sd <- samples$sd
  own <- is_true(sd > 0 & is.finite(sd) & n > 1)
  total <- function(x) group_sum(x[own], group[own], n_groups)
  df <- total(n - 1)
  known <- df > 0
  pooled <- ifelse(known, total((n - 1) * (sd / mean)^2) / df, NA_real_)
  borrowed <- (pooled %|% 1)[group] / n
  borrows <- tabulate(group[!own], n_groups) > 0
  list(
    variance = ifelse(own, variance_of_ln_mean(n, mean, sd), borrowed),
    pooled = pooled,
    df = replace(df, !known, NA),
    known = known,
    note = join_notes(
      note_if(borrows & known, "A zero or missing sd took the pooled one."),
      note_if(borrows & !known, "No sd; errors come from the residuals alone.")
    )
  )
}

# How far to trust a fit. Scatter beyond the runs' own noise widens the errors.
fit_quality <- function(chisq, n_points, n_terms, variances, solvable) {
  df_residual <- replace(n_points - n_terms, !solvable, NA)
  chisq <- replace(chisq, !solvable, NA)
  scatter <- ifelse(df_residual > 0, chisq / df_residual, NA_real_)
  known <- variances$known
  df <- ifelse(known, variances$df, df_residual)
  tested <- ifelse(known & df_residual > 0, chisq, NA_real_)
  dispersion <- ifelse(known, pmax(1, scatter, na.rm = TRUE), scatter)
  tibble(
    n_points = n_points,
    statistic = replace(chisq, !known, NA),
    df.residual = df_residual,
    p.value = stats::pchisq(tested, df_residual, lower.tail = FALSE),
    dispersion = replace(dispersion, !solvable, NA),
    df = as.double(replace(df, !solvable | df == 0, NA))
  )
}
