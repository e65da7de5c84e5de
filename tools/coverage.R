# Prints the share of lines that the tests run, and the lines that they do not.

# gcov must be that of conda's compiler.
bin <- file.path(Sys.getenv("CONDA_PREFIX"), "bin")
options(covr.gcov = c(Sys.glob(file.path(bin, "*-gcov")), "gcov")[1])
Sys.setenv(NOT_CRAN = "true")

coverage <- covr::package_coverage(pre_clean = TRUE)
print(coverage)
missed <- covr::zero_coverage(coverage)
lines <- tapply(missed$line, missed$filename, \(line) toString(unique(line)))
writeLines(paste0(names(lines), ": ", lines))
