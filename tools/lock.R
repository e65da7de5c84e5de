# Rewrites renv.lock from the installed versions of what DESCRIPTION names.

fields <- c("Imports", "LinkingTo", "Suggests", "Config/Needs/development")
needs <- unlist(strsplit(read.dcf("DESCRIPTION", fields), ","))
needs <- trimws(sub("\\(.*", "", needs))
with_r <- rownames(utils::installed.packages(priority = "high"))

options(renv.lockfile.version = 1)
lockfile <- renv::lockfile_create(
  packages = setdiff(needs, with_r),
  libpaths = .libPaths(),
  prompt = FALSE
)
lockfile$Packages <- lockfile$Packages[!names(lockfile$Packages) %in% with_r]
# The repository is whatever the `repos` option says at restore time.
lockfile$R$Repositories <- NULL
for (name in names(lockfile$Packages)) {
  lockfile$Packages[[name]]$Repository <- "CRAN"
}
invisible(renv::lockfile_write(lockfile, "renv.lock"))
