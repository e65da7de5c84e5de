# Alarms and hosts print as every other result does.

#' @rdname print-methods
#' @export
print.perfshift_alarms <- print.perfshift_comparison

#' @rdname print-methods
#' @export
print.perfshift_nodes <- print.perfshift_comparison
