#' @keywords internal
#' @importFrom rlang .data %||% %|% caller_arg caller_env
#' @importFrom stats sd
#' @importFrom tibble tibble
#' @useDynLib perfshift, .registration = TRUE
"_PACKAGE"

#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom ggplot2 autoplot
#' @export
ggplot2::autoplot
