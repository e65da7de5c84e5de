# What readxl does not tell of a sheet: how far its cells reach, and which are
# merged. The names are those of ECMA-376, part 1.

xml_attribute <- function(tags, name) {
  regex <- sprintf("\\s%s=[\"'](?<value>[^\"']*)", name)
  capture(tags, regex, useBytes = TRUE)$value
}

# The XML of one sheet. `parts` lists the files in the workbook's archive.
sheet_xml <- function(path, parts, number) {
  part <- function(name) {
    at <- match(lower_ascii(name), lower_ascii(parts$Name))
    if (is.na(at)) {
      return("")
    }
    rawToChar(drain(unz(path, parts$Name[at], "rb"), parts$Length[at]))
  }
  sheets <- all_matches(part("xl/workbook.xml"), "<(?:\\w+:)?sheet\\s[^>]*>")
  id <- xml_attribute(sheets[number], "\\w+:id")
  links <- part("xl/_rels/workbook.xml.rels")
  links <- all_matches(links, "<(?:\\w+:)?Relationship\\s[^>]*>")
  link <- links[match(id, xml_attribute(links, "Id"))]
  part(sub("^/?(xl/)?", "xl/", xml_attribute(link, "Target")))
}

# "AB12" as its `row` and `column`.
cell_position <- function(reference) {
  number <- \(name) Reduce(\(a, b) 26 * a + b, utf8ToInt(name) - 64)
  numbers <- \(names) vapply(names, number, 0, USE.NAMES = FALSE)
  list(
    row = as.double(sub("^[A-Z]+", "", reference)),
    column = on_distinct(sub("\\d+$", "", reference), numbers)
  )
}

# readxl makes room for every cell up to the farthest. So many may be empty.
max_empty_cells <- 1e6

check_reach <- function(xml) {
  regex <- "<(?:\\w+:)?c\\s[^>]*?\\br=[\"']\\K[A-Z]+\\d+(?=[\"'][^>]*+(?<!/)>)"
  filled <- all_matches(xml, regex)
  if (length(filled) == 0) {
    return()
  }
  at <- cell_position(filled)
  if (max(at$row) * max(at$column) > max_empty_cells + 10 * length(filled)) {
    far <- at$row / stats::median(at$row) + at$column / stats::median(at$column)
    filled <- filled[which.max(far)]
    problem <- "Cell {filled} lies far outside the table."
    abort_file(c(problem, i = "Delete it."), "size")
  }
}

# A label that is merged over several rows belongs to each. Returns the `cells`,
# and which of them are `copied`.
fill_merged <- function(cells, xml) {
  copied <- array(FALSE, dim(cells))
  regex <- "<(?:\\w+:)?mergeCell\\s[^>]*?\\bref=[\"']\\K[A-Z]+\\d+:[A-Z]+\\d+"
  ranges <- all_matches(xml, regex)
  from <- cell_position(sub(":.*", "", ranges))
  to <- pmin(cell_position(sub(".*:", "", ranges))$row, nrow(cells))
  for (i in which(to > from$row & from$column <= ncol(cells))) {
    below <- seq(from$row[i] + 1, to[i])
    cells[below, from$column[i]] <- cells[from$row[i], from$column[i]]
    copied[below, from$column[i]] <- TRUE
  }
  list(cells = cells, copied = copied)
}
