# Which packages are needed, and where they come from.

# Packages come from R's `repos` option.
repositories <- function() {
  repos <- getOption("repos")
  if (length(repos) == 0 || any(repos == "@CRAN@")) {
    # R lists its default mirror first.
    repos["CRAN"] <- utils::getCRANmirrors(local.only = TRUE)$URL[1]
  }
  sub("/$", "", repos)
}

with_r <- rownames(utils::installed.packages(.Library, priority = "high"))

# Those that DESCRIPTION names in `fields`, and that do not come with R.
needed <- function(fields) {
  needs <- unlist(strsplit(read.dcf("DESCRIPTION", fields), ","))
  setdiff(trimws(sub("\\(.*", "", needs)), with_r)
}
