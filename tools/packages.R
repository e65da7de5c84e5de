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
  report = c("Imports", "LinkingTo", "Config/Needs/report"),
  use = "Config/Needs/use",
  test = c("Suggests", "Config/Needs/test"),
  all = "Config/Needs/development"
)

# The database engines take long to compile, so `make test-engines` fetches them
# built, and they belong to no set.
needed <- function(set) {
  named <- packages_in(unlist(sets[seq_len(match(set, names(sets)))]))
  setdiff(named, c(with_r(), packages_in("Config/Needs/engines")))
}

packages_in <- function(fields) {
  needs <- unlist(strsplit(read.dcf("DESCRIPTION", fields), ","))
  trimws(sub("\\(.*", "", needs))
}

with_r <- function() {
  rownames(utils::installed.packages(.Library, priority = "high"))
}
