# Jupyter starts R in this folder, where the project's profile is not read.
if (file.exists("~/.Rprofile")) {
  source("~/.Rprofile")
}
local({
  source("../../tools/library.R", local = TRUE)
  .libPaths(c(file.path("../..", project_library), .libPaths()))
})
