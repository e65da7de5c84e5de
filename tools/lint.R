# Lints all R code: the package, its tests, vignettes, scripts and reports.

# Outside R/, lintr cannot see sourced helpers or the columns in dplyr's verbs.
scripts <- dir(
  c("bench", "data-raw", "tests", "tools", "vignettes"),
  "\\.R(md)?$",
  full.names = TRUE,
  recursive = TRUE
)
exclusions <- c(
  list("renv", "out", "doc", "R/cpp11.R", "tests/testthat/_problems"),
  sapply(scripts, \(file) list(object_usage_linter = Inf), simplify = FALSE)
)
lints <- lintr::lint_dir(exclusions = exclusions)
print(lints)
quit(status = length(lints) > 0)
