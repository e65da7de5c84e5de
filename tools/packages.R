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

# The fields of DESCRIPTION that name each set of packages. A set includes those
# above it.
sets <- list(
  use = c("Imports", "LinkingTo", "Config/Needs/use"),
  test = c("Suggests", "Config/Needs/test"),
  all = "Config/Needs/development"
)

needed <- function(set) {
  fields <- unlist(sets[seq_len(match(set, names(sets)))])
  needs <- unlist(strsplit(read.dcf("DESCRIPTION", fields), ","))
  setdiff(trimws(sub("\\(.*", "", needs)), with_r())
}

with_r <- function() {
  rownames(utils::installed.packages(.Library, priority = "high"))
}
