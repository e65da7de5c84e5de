# Access to the study's source documents, shared by the scripts in this folder.

checksums <- c(
  "00aeafc3bcd9779392a0ed936844c0d32a98b193b8a13efa20a7d78554dec789",
  "abc1af24a3cbab1e0ba11d7074547f42e48e5595c54a8027eac87cbb3864f4df"
)
names(checksums) <- c("workshop", "supplement")

# The script's arguments, named. The last one is the output folder.
script_arguments <- function(...) {
  wanted <- c(..., "folder")
  given <- commandArgs(trailingOnly = TRUE)
  if (length(given) != length(wanted)) {
    stop("Arguments: ", paste(toupper(wanted), collapse = " "), call. = FALSE)
  }
  as.list(stats::setNames(given, wanted))
}

# The recovery relies on the exact layout of these files, so refuse any other.
verify_pdf <- function(path, document) {
  found <- cli::hash_file_sha256(path)
  if (found != checksums[[document]]) {
    stop(
      path,
      " is not the ",
      document,
      " PDF: its SHA-256 is ",
      found,
      ", not ",
      checksums[[document]],
      ".",
      call. = FALSE
    )
  }
}

# Runs a poppler tool on a PDF and returns the path of its output.
poppler <- function(tool, options, pdf) {
  output <- tempfile()
  if (system2(tool, c(options, shQuote(c(pdf, output)))) != 0) {
    stop(tool, " failed. It is in the package poppler-utils.", call. = FALSE)
  }
  output
}

write_data <- function(data, folder, name) {
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  readr::write_csv(data, file.path(folder, name))
  message("Wrote ", nrow(data), " rows to ", file.path(folder, name))
}
