# Where the project's library is, from the top of the checkout. tools/load.R
# tells renv the same, and what must start quickly uses it without renv.
project_library <- file.path(
  "renv",
  "library",
  paste0("R-", format(getRversion()[, 1:2])),
  R.version$platform
)
