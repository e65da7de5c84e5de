# The R half of the command line, which the shell script `perfshift` starts.
# Where there is no shell, as on Windows, use `Rscript perfshift.R --help`.

# On SIGUSR1 and SIGUSR2, R calls this to write .RData. Loading the package
# takes a moment, and only then can it switch that off.
# The name is R's, so the linter must let it pass.
sys.save.image <- function(name) quit("no", 140, runLast = FALSE) # nolint

# The package is compiled already. Compiling the rest costs more than it saves.
if (isNamespaceLoaded("compiler")) {
  invisible(compiler::enableJIT(0))
}

# Called through a link, it still finds the library that it was installed in,
# or that of its checkout.
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1])
home <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
if (file.exists(file.path(home, "Meta", "package.rds"))) {
  .libPaths(c(dirname(home), .libPaths()))
} else if (file.exists(file.path(home, "tools", "library.R"))) {
  source(file.path(home, "tools", "library.R"))
  if (!in_conda) {
    .libPaths(c(file.path(home, project_library), .libPaths()))
  }
}

# For `perfshift run`, the shell script has named its record of the caller here.
if (!nzchar(Sys.getenv("PERFSHIFT_CALLER"))) {
  Sys.setenv(PERFSHIFT_CALLER = "unrecorded")
}

# R would exit with 1 on an error or an interrupt, and 1 means "worse".
status <- tryCatch(
  {
    perfshift:::end_on_user_signals()
    perfshift:::run_shell(commandArgs(trailingOnly = TRUE))
  },
  packageNotFoundError = function(error) {
    message("perfshift: an R package is not installed: ", error$package, ".")
    message("Run `make install`.")
    2
  },
  error = function(error) {
    message("perfshift: ", conditionMessage(error))
    2
  },
  interrupt = function(interrupt) 130
)
quit(status = status)
