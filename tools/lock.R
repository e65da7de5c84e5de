# Rewrites renv.lock from the installed versions of what DESCRIPTION names.

source("tools/packages.R")

options(renv.lockfile.version = 1)
lockfile <- renv::lockfile_create(
  packages = needed("all"),
  libpaths = .libPaths(),
  prompt = FALSE
)
lockfile$Packages <- lockfile$Packages[!names(lockfile$Packages) %in% with_r()]
# The repository is whatever the `repos` option says at restore time.
lockfile$R$Repositories <- NULL
for (name in names(lockfile$Packages)) {
  lockfile$Packages[[name]]$Repository <- "CRAN"
}
invisible(renv::lockfile_write(lockfile, "renv.lock"))
