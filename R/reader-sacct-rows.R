# Splits the rows of sacct's output into fields.

# The `data` by field, and each row's `line`.
sacct_rows <- function(file, header) {
  rows <- if (is.null(header$delimiter)) {
    sacct_fixed_rows(file, header)
  } else if (header$quoted) {
    sacct_quoted_rows(file$lines, header)
  } else {
    sacct_large_rows(file, header) %||% sacct_mended_rows(file$lines, header)
  }
  names(rows$data) <- header$names
  rows$data <- rows$data[nzchar(header$names) & !duplicated(header$names)]
  rows
}

# The numbers of the lines that hold rows. Dumps that were joined repeat their
# header, a spreadsheet saves an empty row as ",,,", and Markdown adds a fence.
sacct_body <- function(lines, header) {
  is_filled <- grepl("[^\\s,;|`]", lines, perl = TRUE)
  is_header <- lines %in% c(lines[header$line], header$rule)
  which(seq_along(lines) > header$line & is_filled & !is_header)
}

abort_sacct_row <- function(line) {
  problem <- "Line {line} does not have the fields that sacct's header names."
  hint <- "Was the file cut short, or joined from dumps with other fields?"
  abort_file(c(problem, i = hint), "table")
}

sacct_fixed_rows <- function(file, header) {
  # sacct may cut a name within a letter, and puts "+" after the stray bytes.
  cut_letter <- "\ufffd(?=\ufffd{0,2}\\+)"
  lines <- gsub(cut_letter, "?", plain_blanks(file$lines), perl = TRUE)
  line <- sacct_body(lines, header)
  data <- fixed_cells(lines[line], header$widths)
  # In an encoding such as Latin-2, each letter was one byte.
  if (anyNA(data[[1]]) && !is.null(file$encoding)) {
    data <- fixed_cells(lines[line], header$widths, in_bytes = FALSE)
  }
  if (anyNA(data[[1]])) {
    refuse_strays(file)
    abort_sacct_row(line[is.na(data[[1]])][1])
  }
  list(data = data, line = line)
}

# Rows that a spreadsheet or R has saved again, with quotes.
sacct_quoted_rows <- function(lines, header) {
  line <- sacct_body(lines, header)
  rows <- split_records(lines[line], line, header$delimiter)
  uneven <- lengths(rows$cells) != length(header$names)
  if (any(uneven)) {
    abort_sacct_row(rows$line[uneven][1])
  }
  cells <- matrix(as.character(unlist(rows$cells)), length(header$names))
  list(data = lapply(seq_len(nrow(cells)), \(i) cells[i, ]), line = rows$line)
}

# Reads a large file with readr. `NULL` if any row needs a closer look.
sacct_large_rows <- function(file, header) {
  names <- header$names
  bytes <- file$utf8
  if (length(bytes) < large_bytes) {
    return(NULL)
  }
  # Fields that repeat are read as factors ("f"), and the others as text ("c").
  distinct <- c(sacct_fields$id, "End", "Submit", "Eligible")
  types <- ifelse(names %in% distinct, "c", "f")
  # "S" is Slurm's usual form of a time. SLURM_TIME_FORMAT may ask for another.
  if (start_has(file, "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d")) {
    types[names == "Start"] <- "S"
  }
  data <- read_cells(bytes, header, types, "", na = c("", "None", "Unknown"))
  first <- levels(data[[1]]) %||% data[[1]]
  repeats_header <- is.character(first) && any(first == names[1], na.rm = TRUE)
  if (!is.null(data) && !repeats_header) {
    list(data = data, line = header$line + seq_along(data[[1]]))
  }
}

# Fields that hold what users typed, which may be a delimiter or a line end.
sacct_free_text <- paste0(
  "Comment$|^(Constraints|Container|Extra|Licenses|Std(Err|In|Out)|",
  "SubmitLine|WCKey|WorkDir)$"
)

# The shapes of the fields by which a row with too many delimiters is aligned.
sacct_shapes <- c(
  JobID = "\\d[][\\w+.,%:-]*",
  JobIDRaw = "\\d[\\w+.]*",
  State = "[A-Z_]+(?: by -?\\d+)?",
  Elapsed = "[\\d:-]+|INVALID",
  Suspended = "[\\d:-]*",
  ExitCode = "\\d+:\\d+"
)

# sacct never quotes. So a line end or a delimiter in a user's text can only be
# told from the count of fields, and from the fields that have a shape.
sacct_mended_rows <- function(lines, header) {
  n <- length(header$names)
  line <- sacct_body(lines, header)
  records <- join_sacct_lines(lines[line], line, header)
  fields <- split_fields(records$text, header$delimiter)
  width <- lengths(fields)
  if (any(width < n)) {
    abort_sacct_row(records$line[width < n][1])
  }
  cells <- matrix("", n, length(width))
  cells[, width == n] <- as.character(unlist(fields[width == n]))
  long <- which(width > n)
  free <- grepl(sacct_free_text, header$names)
  # A job's name is the last place where the extra delimiters are looked for.
  for (loose in list(free, free | header$names == "JobName")) {
    aligned <- capture(records$text[long], sacct_row_regex(header, loose))
    cells[, long] <- t(as.matrix(aligned))
    long <- long[is.na(aligned[[1]])]
  }
  if (length(long) > 0) {
    abort_sacct_row(records$line[long[1]])
  }
  list(data = lapply(seq_len(n), \(i) cells[i, ]), line = records$line)
}

# Only the fields that are `loose` may hold the delimiter.
sacct_row_regex <- function(header, loose) {
  edge <- literal_regex(header$delimiter)
  cells <- ifelse(loose, ".*?", sprintf("(?:(?!%s).)*+", edge))
  cells <- unname(sacct_shapes[header$names]) %|% cells
  ends <- c(rep(edge, length(cells) - 1), "$")
  groups <- sprintf("(?<f%d>%s)%s", seq_along(cells), cells, ends)
  # Once a loose field and the fields up to the next one fit, they are not tried
  # again. `sacct -o ALL` has a dozen loose fields, and far too many ways to
  # share the delimiters among them.
  stretches <- tapply(groups, cumsum(loose), paste, collapse = "")
  paste0("(?s)^", paste0("(?>", stretches, ")", collapse = ""))
}

# Joins the lines of a row whose free text holds a line end. Returns each row's
# `text` and its first `line`.
join_sacct_lines <- function(text, line, header) {
  needed <- length(header$names) - 1
  marks <- lengths(split_fields(text, header$delimiter)) - 1
  free <- grepl(sacct_free_text, header$names)
  starts <- rep(TRUE, length(text))
  for (i in which(marks < needed)) {
    if (!starts[i]) {
      next
    }
    # A line without a delimiter continues the last field of the row above.
    if (marks[i] == 0 && i > 1 && free[needed + 1]) {
      starts[i] <- FALSE
      next
    }
    # Otherwise this row takes the next lines until it has all its fields. It
    # must have broken off in free text, or after delimiters in such text.
    have <- marks[i]
    goes_on <- function() {
      free[have + 1] || (any(free[seq_len(have)]) && marks[i + 1] < needed)
    }
    while (have < needed && i < length(text) && goes_on()) {
      i <- i + 1
      have <- have + marks[i]
      starts[i] <- FALSE
    }
  }
  record <- cumsum(starts)
  long <- record %in% record[!starts]
  joined <- vapply(split(text[long], record[long]), paste, "", collapse = "\n")
  text <- replace(text[starts], unique(record[long]), joined)
  list(text = text, line = line[starts])
}
