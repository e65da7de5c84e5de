# The errors of a scaling fit. Each node count ran on other nodes, and no simple
# model is exact, so each mean has an offset that more runs do not remove. All
# variances here are relative, such as 0.05^2 for 5%.

# `x` is the model's gradient and `residual` its miss, both divided by the
# measured time. `noise` is the variance that the runs explain. Returns, for
# each fit, the variance of the means about a curve that weighs them evenly
# (`total`), and the part of it that the noise leaves to the `offset`s. Both are
# `NA` where no node count is left over to show them.
scatter_variances <- function(x, residual, noise, group, df_residual) {
  n <- length(df_residual)
  spare <- is_true(df_residual > 0)
  even <- fit_groups(x, residual, 1, group, spare)
  leverage <- rowSums(x * multiply_each(even$cov[group, , , drop = FALSE], x))
  explained <- group_sum((1 - leverage) * noise, group, n)
  list(
    total = even$chisq / df_residual,
    offset = pmax(0, (even$chisq - explained) / df_residual)
  )
}

# The covariance of terms that were fitted with `weight`, where the points'
# true variances are `variance`. `bread` is the covariance that would hold if
# they were `1 / weight`.
sandwich_covariance <- function(x, weight, variance, bread, group) {
  pull <- multiply_each(bread[group, , , drop = FALSE], x * weight)
  cov <- bread
  for (i in seq_len(ncol(x))) {
    for (j in seq_len(ncol(x))) {
      products <- pull[, i] * pull[, j] * variance
      cov[, i, j] <- group_sum(products, group, dim(bread)[1])
    }
  }
  cov
}

# Half the width of the interval for one new run, on logarithms. `curve` is the
# variance of the fitted time, and `beyond` counts the doublings from the
# nearest measured node count outwards. A model misses by more the further it is
# taken, so the offset grows with them.
prediction_margin <- function(quality, curve, beyond, confidence) {
  t_value <- function(df) stats::qt((1 + confidence) / 2, df)
  offset <- (quality$offset_pct / 100 * (1 + beyond))^2
  model <- t_value(quality$df)^2 * (curve + offset)
  run <- (t_value(quality$df.noise) * quality$noise_pct / 100)^2
  sqrt(model + run %|% 0)
}
