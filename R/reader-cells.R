# For programs whose CSV files people save again from a spreadsheet.

# The cells of each line, without their quotes. A spreadsheet that separates
# cells with semicolons also writes 1.5 as "1,5".
saved_cells <- function(lines, delimiter) {
  lapply(lines, function(line) {
    cells <- trim(scan_cells(line, delimiter))
    if (delimiter == ";") sub("^(-?\\d+),(\\d+)$", "\\1.\\2", cells) else cells
  })
}

# The first of the usual delimiters in a line of headings.
heading_delimiter <- function(line) {
  unname(log_value(line, "([,;\\t|])")) %|% ","
}
