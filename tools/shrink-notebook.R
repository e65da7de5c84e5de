# Copies a notebook, and gives each of its plots a palette. They then take a
# quarter of the room, in the repository and in the package's source.
#
#   Rscript tools/shrink-notebook.R FROM TO

paths <- commandArgs(trailingOnly = TRUE)
lines <- readLines(paths[1], encoding = "UTF-8")
regex <- '^( *"image/png": ")([^"]+)(",?)$'
for (i in grep(regex, lines)) {
  parts <- regmatches(lines[i], regexec(regex, lines[i]))[[1]]
  png <- tempfile(fileext = ".png")
  writeBin(jsonlite::base64_dec(gsub("\\n", "", parts[3], fixed = TRUE)), png)
  stopifnot(system2("pngquant", c("--nofs --force --ext .png 32", png)) == 0)
  text <- jsonlite::base64_enc(readBin(png, "raw", file.size(png)))
  lines[i] <- paste0(parts[2], gsub("\n", "", text), parts[4])
}
writeLines(lines, paths[2], useBytes = TRUE)
