# Makes the README's picture of a report, from the study's runs on the test
# cluster. It needs Chromium. Without a file name, it writes into out/.
#
#   Rscript tools/readme-report.R man/figures/README-report.png

source("tests/testthat/helper-browser.R")

picture <- c(commandArgs(trailingOnly = TRUE), "out/README-report.png")[1]
dir.create(dirname(picture), showWarnings = FALSE)
report <- tempfile(fileext = ".html")
perfshift::render_report(
  perfshift::study_runs(),
  report,
  title = "Meltdown and Spectre patches on the test cluster"
)
invisible(run_chromium(
  report,
  "--hide-scrollbars",
  "--force-device-scale-factor=0.75",
  "--window-size=1200,1215",
  paste0("--screenshot=", picture)
))
stopifnot(file.exists(picture))
