# Packages come from R's `repos` option.
repositories <- function() {
  repos <- getOption("repos")
  if (length(repos) == 0 || any(repos == "@CRAN@")) {
    # R lists its default mirror first.
    repos["CRAN"] <- utils::getCRANmirrors(local.only = TRUE)$URL[1]
  }
  sub("/$", "", repos)
}
