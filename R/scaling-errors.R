# The errors of a scaling fit. Each node count ran on other nodes, and no simple
# model is exact, so each mean has an offset that more runs do not remove. All
# variances here are relative, such as 0.05^2 for 5%.

# `x` is the model's gradient and `residual` its miss, both divided by the
# measured time. `noise` is the variance that the runs explain. Returns, for
# each fit, the variance of the means about a curve that weighs them evenly
# (`total`), and the part of it that the noise leaves to the `offset`s. Both are
# `NA` where `df` leaves no node count over to show them.
scatter_variances <- function(x, residual, noise, group, df) {
  even <- fit_groups(x, residual, 1, group, is_true(df > 0))
  leverage <- rowSums(x * multiply_each(even$cov[group, , , drop = FALSE], x))
  explained <- group_sum((1 - leverage) * noise, group, length(df))
  list(total = even$chisq / df, offset = pmax(0, (even$chisq - explained) / df))
}

# The covariance of terms that were fitted with `weight`, where the points'
# true variances are `variance`. `bread` is the covariance that would hold if
# they were `1 / weight`.
sandwich_covariance <- function(x, weight, variance, bread, group) {
  pull <- multiply_each(bread[group, , , drop = FALSE], x * weight)
  group_products(pull, pull, group, dim(bread)[1], variance)
}

# What a prediction needs of a line through the points at `position`, which
# misses them by `residual`. For each of `n` groups: its count `n` of points,
# their `centre`, their `spread` (the sum of squares about it), and the `sd` of
# a new point, on `df` degrees of freedom. That `sd` pools the group's own
# misses with the `usual$miss`, which counts as `usual$df` more points.
line_scatter <- function(position, residual, group, n, usual) {
  count <- tabulate(group, n)
  centre <- group_sum(position, group, n) / count
  df <- usual$df + count - 2
  vctrs::data_frame(
    n = count,
    centre = centre,
    spread = group_sum((position - centre[group])^2, group, n),
    sd = sqrt((usual$df * usual$miss^2 + group_sum(residual^2, group, n)) / df),
    df = df
  )
}

# A matrix with a row for each fit, as a vector: one fit's terms after another.
by_term <- function(coef) {
  finite_or_na(as.vector(t(coef)))
}

term_errors <- function(cov) {
  variances <- lapply(seq_len(dim(cov)[2]), \(term) cov[, term, term])
  sqrt(by_term(do.call(cbind, variances)))
}
