# Builds the manual. pkgdown fetches its current template's scripts online.
# Where it cannot, the older template leaves that to the reader's browser.

failure <- tryCatch(pkgdown::init_site(), error = identity)
offline <- inherits(failure, "error")
if (offline) {
  message("Using the older template, because: ", conditionMessage(failure))
}
unlink("out/site", recursive = TRUE)
pkgdown::build_site(
  override = if (offline) list(template = list(bootstrap = 3)) else list(),
  install = FALSE,
  preview = FALSE
)
