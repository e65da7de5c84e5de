# From sacct's text to its fields. The layouts are those of Slurm's
# src/common/print_fields.c, and the fields those of src/sacct/sacct.c.

sacct_field <- paste0(
  "(?:Account|(?:Admin|System)?Comment|AssocID|BlockID|Cluster|Constraints|",
  "Container|CPUTime(?:RAW)?|DBIndex|(?:Derived)?ExitCode|Elapsed(?:Raw)?|",
  "Eligible|End|Extra|FailedNode|Flags|[GU]ID|Group|JobID(?:Raw)?|JobName|",
  "Layout|Licenses|McsLabel|N(?:CPUS|Nodes|Tasks)|NodeList|Partition|",
  "Priority|QOS\\w*|Reason|Restarts|SegmentSize|SLUID|Start|State|",
  "Std(?:Err|In|Out)|Submit(?:Line)?|Suspended|(?:System|Total|User)CPU|",
  "Timelimit(?:Raw)?|User|WCKey(?:ID)?|WorkDir|Planned\\w*|Reserv\\w+|",
  "(?:Alloc|Ave|Consumed|Max|Min|Req|Resv|TRES)[A-Z]\\w+)"
)

# The shape of the fields by which a row with too many delimiters is aligned.
sacct_shapes <- c(
  JobID = "\\d[][\\w+.,%:-]*",
  JobIDRaw = "\\d[\\w+.]*",
  State = "[A-Z_]+(?: by -?\\d+)?",
  Elapsed = "[\\d:-]+|INVALID",
  ExitCode = "\\d+:\\d+"
)

# Fields that hold what users typed, which may be a delimiter or a line end.
sacct_free_text <- paste0(
  "Comment$|^(Constraints|Container|Extra|Licenses|Std(Err|In|Out)|",
  "SubmitLine|WCKey|WorkDir)$"
)

# The header's `line`, its `names`, and the `delimiter` or else the `rule` under
# it. `NULL` if `text` is not sacct's.
sacct_header <- function(text) {
  # A prompt or a warning may stand above the header.
  start <- paste0("\\A(?:.*\\n){0,5}?\\h*\\K", sacct_field, "\\b.*\\n?.*")
  found <- regexpr(start, text, perl = TRUE, useBytes = TRUE)
  if (found < 0) {
    return(NULL)
  }
  top <- valid_utf8(first_lines(text, 7))
  for (line in grep(paste0("^\\h*", sacct_field), top, perl = TRUE)) {
    header <- sacct_names(top[line], top[line + 1])
    # With -p, a line ends in a delimiter, and so in a field without a name.
    names <- setdiff(header$names, "")
    known <- grepl(paste0("^", sacct_field, "$"), names, perl = TRUE)
    # A later Slurm may have more fields, but a table of runs is not sacct's.
    ours <- name_key(names[!known]) %in% c(run_columns, unlist(synonyms))
    by_sacct <- is.null(header$delimiter) || header$delimiter == "|"
    if (
      sum(known) >= 2 && !any(ours) && mean(known) >= if (by_sacct) 0.75 else 1
    ) {
      return(c(header, line = line))
    }
  }
  NULL
}

sacct_names <- function(line, below) {
  if (grepl("^-+( -+)+ ?$", below)) {
    return(list(names = unlist(fixed_cells(line, below)), rule = below))
  }
  delimiter <- capture(line, "^\\w+(?<mark>[^\\w ]+)")$mark
  if (!is.na(delimiter)) {
    list(
      names = split_cells(trimws(line, "right", " "), delimiter)[[1]],
      delimiter = delimiter
    )
  }
}

# sacct counts widths in bytes, and may cut a name within a letter.
fixed_cells <- function(lines, rule) {
  found <- gregexpr("-+", rule)[[1]]
  Encoding(lines) <- "bytes"
  Map(
    function(from, width) {
      on_distinct(substr(lines, from, from + width - 1), function(cells) {
        Encoding(cells) <- "UTF-8"
        trim(valid_utf8(cells))
      })
    },
    c(found),
    attr(found, "match.length")
  )
}

# The `data` by field, and each row's `line`.
sacct_rows <- function(file, header) {
  rows <- if (is.null(header$delimiter)) {
    sacct_fixed_rows(file$lines, header)
  } else {
    sacct_regular_rows(file, header) %||% sacct_mended_rows(file$lines, header)
  }
  names(rows$data) <- header$names
  rows$data <- rows$data[nzchar(header$names) & !duplicated(header$names)]
  rows
}

# The lines below the header, without the headers of dumps that were joined.
sacct_body <- function(lines, header) {
  line <- seq_along(lines)
  which(
    line > header$line &
      grepl("\\S", lines, perl = TRUE) &
      !lines %in% c(lines[header$line], header$rule)
  )
}

sacct_fixed_rows <- function(lines, header) {
  line <- sacct_body(lines, header)
  text <- lines[line]
  Encoding(text) <- "bytes"
  for (gap in setdiff(gregexpr(" ", header$rule)[[1]], -1)) {
    shifted <- !substr(text, gap, gap) %in% c(" ", "")
    if (any(shifted)) {
      abort_sacct_row(line[shifted][1])
    }
  }
  list(data = fixed_cells(text, header$rule), line = line)
}

abort_sacct_row <- function(line) {
  abort_file(
    c(
      "Line {line} does not have the fields that sacct's header names.",
      i = "Was the file cut short, or joined from dumps with other fields?"
    ),
    "table"
  )
}

# The quick way, or `NULL` if any row needs a closer look.
sacct_regular_rows <- function(file, header) {
  names <- header$names
  bytes <- file$utf8
  if (length(bytes) < large_bytes) {
    return(NULL)
  }
  distinct <- c("JobID", "JobIDRaw", "End", "Submit", "Eligible")
  types <- ifelse(names %in% distinct, "c", "f")
  # SLURM_TIME_FORMAT may have asked for another form.
  iso <- "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d"
  if (grepl(iso, file$start_text, perl = TRUE, useBytes = TRUE)) {
    types[match("Start", names, 0)] <- "S"
  }
  letters <- paste(types, collapse = "")
  if (!rows_are_regular(bytes, header$line, header$delimiter, letters, FALSE)) {
    return(NULL)
  }
  data <- read_cells(
    bytes,
    header$delimiter,
    sub("S", "T", types),
    header$line,
    quote = "",
    na = c("", "None", "Unknown")
  )
  first <- levels(data[[1]]) %||% data[[1]]
  joined <- is.character(first) && any(first == names[1], na.rm = TRUE)
  if (nrow(readr::problems(data)) == 0 && !joined) {
    list(data = c(data), line = header$line + seq_len(nrow(data)))
  }
}

# sacct never quotes. So a line end or a delimiter in a user's text can only be
# told from the count of fields, and from the fields that have a shape.
sacct_mended_rows <- function(lines, header) {
  delimiter <- header$delimiter
  n <- length(header$names)
  line <- sacct_body(lines, header)
  records <- join_sacct_lines(lines[line], line, header)
  width <- count_matches(records$text, delimiter) + 1
  if (any(width < n)) {
    abort_sacct_row(records$line[width < n][1])
  }
  cells <- matrix("", n, length(width))
  cells[, width == n] <- as.character(unlist(strsplit(
    paste0(records$text[width == n], delimiter, recycle0 = TRUE),
    delimiter,
    fixed = TRUE
  )))
  long <- which(width > n)
  free <- grepl(sacct_free_text, header$names)
  for (loose in list(free, free | header$names == "JobName")) {
    pattern <- sacct_row_pattern(header, loose)
    found <- capture(records$text[long], pattern)
    cells[, long] <- t(as.matrix(found))
    long <- long[is.na(found[[1]])]
  }
  if (length(long) > 0) {
    abort_sacct_row(records$line[long[1]])
  }
  list(data = lapply(seq_len(n), \(i) cells[i, ]), line = records$line)
}

sacct_row_pattern <- function(header, loose) {
  edge <- literal_regex(header$delimiter)
  cells <- ifelse(loose, ".*?", sprintf("(?:(?!%s).)*+", edge))
  cells <- unname(sacct_shapes[header$names]) %|% cells
  groups <- sprintf("(?<f%d>%s)", seq_along(cells), cells)
  paste0("(?s)^", paste(groups, collapse = edge), "$")
}

join_sacct_lines <- function(text, line, header) {
  needed <- length(header$names) - 1
  marks <- count_matches(text, header$delimiter)
  free <- grepl(sacct_free_text, header$names)
  starts <- rep(TRUE, length(text))
  for (i in which(marks < needed)) {
    if (!starts[i]) {
      next
    }
    # The last field goes on, or this row breaks off within a user's text.
    if (marks[i] == 0 && i > 1 && free[needed + 1]) {
      starts[i] <- FALSE
      next
    }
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
  list(
    text = replace(text[starts], unique(record[long]), joined),
    line = line[starts]
  )
}
