#' Difference in percent
#'
#' The study's two ways to state a difference. From 100 to 50, the baseline
#' formula gives -50% and the symmetric one -66.7%.
#'
#' @param before,after Numeric vectors of the same length, or of length 1.
#' @param ... Must be empty.
#' @param difference String. What `after - before` is divided by: `"baseline"`
#'   for `before`, or `"symmetric"` for the mean of the two.
#' @returns A double vector, positive where `after` is larger. The divisor's
#'   sign is ignored, so that holds for negative values too. The result is `NA`
#'   where the divisor is zero or a value is not finite.
#' @export
#' @examples
#' percent_change(100, c(50, 103))
#' percent_change(100, c(50, 103), difference = "symmetric")
percent_change <- function(
  before,
  after,
  ...,
  difference = c("baseline", "symmetric")
) {
  check_dots()
  difference <- check_choice(difference, difference_formulas)
  call <- rlang::current_env()
  if (!holds_numbers(before)) {
    abort_argument(before, "numeric", "before", call)
  }
  if (!holds_numbers(after)) {
    abort_argument(after, "numeric", "after", call)
  }
  as_argument_error(
    vctrs::vec_size_common(before = before, after = after, .call = call)
  )

  storage.mode(before) <- "double" # Integers would overflow.
  divisor <- if (difference == "baseline") before else (before + after) / 2
  finite_or_na(100 * (after - before) / abs(divisor))
}

difference_formulas <- c("baseline", "symmetric")

# Percentages are compared with this slack, so that 101 / 100 is 1% exactly.
slack <- 1e-9

percent_from_ln <- function(ln_ratio) {
  finite_or_na(100 * expm1(ln_ratio))
}

# Not finite for a fall of 100% or more.
ln_from_percent <- function(percent) {
  log1p(pmax(percent, -100) / 100)
}

ratio_percent <- function(ratio) {
  finite_or_na(100 * (ratio - 1))
}

# The squared relative standard error of a mean: the variance of its log.
variance_of_ln_mean <- function(n, mean, sd) {
  (sd / mean)^2 / n
}
