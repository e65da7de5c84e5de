# Puts the project's own library first on R's search path. Packages that only
# your own library has, such as devtools, stay available.
project_library <- file.path(
  getwd(),
  "renv",
  "library",
  paste0("R-", format(getRversion()[, 1:2])),
  R.version$platform
)
.libPaths(c(project_library, .libPaths()))
