#' @section Where to start:
#' * **The study:** [study_table()], [study_figure()] and
#'   `vignette("test-cluster")`.
#' * **Your own runs:** [read_runs()], then [compare_runs()] or
#'   [render_report()]. See `vignette("your-own-cluster")`.
#' * **No runs yet:** [measure_runs()] and `vignette("maintenance-window")`.
#' * **Every night:** [watch_runs()], [current_status()] and
#'   `vignette("monitoring")`.
#' * **A new machine:** [compare_targets()], [summarise_scaling()] and
#'   [find_slow_nodes()].
#' * **Without R:** `vignette("administrators")`.
#' * **A word that you do not know:** the [glossary].
#' @importFrom generics augment glance tidy
#' @importFrom rlang .data %||% %|% caller_arg caller_env
#' @importFrom stats sd
#' @importFrom tibble tibble
#' @useDynLib perfshift, .registration = TRUE
"_PACKAGE"

#' @export
generics::tidy

#' @export
generics::glance

#' @export
generics::augment

#' Draw a result
#'
#' This is [ggplot2::autoplot()]. Each result's help page says what it draws.
#'
#' @name autoplot
#' @keywords internal
#' @rawNamespace export(autoplot)
NULL
