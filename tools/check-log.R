# Fails unless the log of `R CMD check` is clean. The one note allowed is that
# the database engines, which `make test-engines` covers, are not installed.

source("tools/packages.R")

log <- commandArgs(trailingOnly = TRUE)
found <- tools::check_packages_in_dir_details(logs = log)
found <- found[!found$Status %in% c("OK", "INFO", "Note_to_CRAN_maintainers"), ]
absent <- sub(
  "^Packages? suggested but not available for checking:",
  "",
  found$Output
)
only_engines <- vapply(
  regmatches(absent, gregexpr("[[:alnum:].]+", absent)),
  \(words) {
    length(words) > 0 && all(words %in% packages_in("Config/Needs/engines"))
  },
  NA
)
found <- found[!(found$Status == "NOTE" & only_engines), ]
writeLines(sprintf("%s: %s", found$Status, found$Check))
quit(status = nrow(found) > 0 || !any(startsWith(readLines(log), "Status:")))
