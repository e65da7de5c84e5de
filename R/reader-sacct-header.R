# Recognises sacct's output, and finds its header. The layouts are those of
# Slurm's src/common/print_fields.c, and the fields those of src/sacct/sacct.c.

# The fields that the reader uses, by what they tell. Of those that tell the
# same, the first that a file has is read.
sacct_fields <- list(
  id = c("JobID", "JobIDRaw"),
  user = c("User", "UID"),
  nodes = c("NNodes", "AllocNodes"),
  cpus = c("NCPUS", "AllocCPUS"),
  elapsed = c("Elapsed", "ElapsedRaw"),
  times = c("Submit", "Start", "End", "Suspended", "Timelimit"),
  ending = c("State", "ExitCode", "DerivedExitCode", "Restarts"),
  place = c("Cluster", "Partition", "NodeList"),
  work = c("JobName", "NTasks", "AllocTRES")
)
sacct_used_fields <- unlist(sacct_fields, use.names = FALSE)

# A regex for the name of any field.
sacct_field <- paste0(
  "(?:",
  paste(sacct_used_fields, collapse = "|"),
  "|Account|(?:Admin|System)?Comment|AssocID|BlockID|Constraints|Container|",
  "CPUTime(?:RAW)?|DBIndex|Eligible|Exclusive|Extra|FailedNode|Flags|GID|",
  "Group|Layout|Licenses|McsLabel|OverSubscribe|Priority|QOS\\w*|Reason|",
  "SegmentSize|(?:Original)?SLUID|Std(?:Err|In|Out)|SubmitLine|TimelimitRaw|",
  "(?:System|Total|User)CPU|WCKey(?:ID)?|WorkDir|Planned\\w*|Reserv\\w+|",
  "(?:Alloc|Ave|Consumed|Max|Min|Req|Resv|TRES)[A-Z]\\w+)"
)

# A prompt, a warning or a title may stand above the header.
sacct_header_reach <- 6

# The header in the start of a file, or `NULL` if that is not sacct's. It has:
# * `line`, its number, and `names`, the fields;
# * the `delimiter`, and whether a spreadsheet has `quoted` the cells;
# * or else the `rule` of dashes under it, the columns' `widths`, and the
#   headings that were cut so short as to be `unclear`.
sacct_header <- function(file) {
  top <- plain_blanks(first_lines(file$start_text, sacct_header_reach + 1))
  has_steps <- start_has(file, "\\d\\.(batch|extern)\\b")
  # With steps it is surely sacct's, even if someone has respelt the headings.
  field <- paste0("\\b", sacct_field, "\\b")
  named <- grep(field, top, ignore.case = has_steps, perl = TRUE)
  for (line in named[named <= sacct_header_reach]) {
    header <- if (grepl("^-+( -+)+ *$", top[line + 1])) {
      sacct_fixed_header(top[line], top[line + 1])
    } else {
      sacct_delimited_header(top[line], file)
    }
    if (has_steps && !is.null(header)) {
      # "JOBID" and "Job ID" become "JobID".
      at <- match(name_key(header$names), name_key(sacct_used_fields))
      header$names <- sacct_used_fields[at] %|% header$names
    }
    if (is_sacct_header(header, has_steps)) {
      return(c(header, line = line))
    }
  }
  NULL
}

# Text that was pasted from a mail or a web page has spaces that do not break.
plain_blanks <- function(lines) {
  gsub("\u00a0", " ", lines, fixed = TRUE)
}

is_sacct_header <- function(header, has_steps) {
  # With -p, a line ends in a delimiter, and so in a field without a name.
  names <- setdiff(header$names, "")
  known <- grepl(paste0("^", sacct_field, "$"), names, perl = TRUE)
  if (sum(known) < 2) {
    return(FALSE)
  }
  # Read as a plain table, each step such as "12.batch" would count as a run.
  if (has_steps && any(sacct_fields$id %in% names)) {
    return(TRUE)
  }
  # Otherwise a column such as `phase` shows that someone made a table of runs.
  # Only in sacct's own layouts may an unknown name be a field of a later Slurm.
  roles <- c(run_columns, unlist(synonyms))
  has_roles <- any(name_key(names[!known]) %in% roles)
  own_layout <- is.null(header$delimiter) || header$delimiter == "|"
  !has_roles && mean(known) >= if (own_layout) 0.75 else 1
}

sacct_delimited_header <- function(line, file) {
  bare <- trimws(gsub("\"", "", line, fixed = TRUE), whitespace = " ")
  delimiter <- capture(bare, "^[,;\t]*+[\\w ]+(?<mark>[^\\w ]+)")$mark
  if (is.na(delimiter)) {
    return(NULL)
  }
  # sacct never quotes, so a quote in its own output is part of a job's name.
  is_csv <- delimiter %in% c(",", ";", "\t")
  has_quoted_cell <- is_csv && start_has(file, "(^|[,;\t])\"")
  list(
    names = trim(split_fields(bare, delimiter)[[1]]),
    delimiter = delimiter,
    quoted = nchar(delimiter) == 1 && (grepl("\"", line) || has_quoted_cell)
  )
}

# `-o NNodes%4` prints the heading "NNod", which can only be NNodes.
sacct_fixed_header <- function(line, rule) {
  widths <- nchar(strsplit(trim(rule), " ", fixed = TRUE)[[1]])
  names <- unlist(fixed_cells(line, widths), use.names = FALSE) %|% ""
  known <- grepl(paste0("^", sacct_field, "$"), names, perl = TRUE)
  unclear <- character()
  for (i in which(!known & nchar(names) == widths)) {
    fields <- sacct_used_fields[startsWith(sacct_used_fields, names[i])]
    # "Elaps" is Elapsed or ElapsedRaw, which are read alike.
    fields <- fields[!fields %in% paste0(fields, "Raw")]
    if (length(fields) == 1) {
      names[i] <- fields
    } else if (length(fields) > 1) {
      unclear <- c(unclear, names[i])
    }
  }
  list(names = names, rule = rule, widths = widths, unclear = unclear)
}

# A list of the columns that have these `widths`, with `NA` for a line that does
# not fit. sacct cuts text to its width in bytes. But it prints a long number or
# time such as "10-16:00:00" whole, which moves the rest of the line.
fixed_cells <- function(lines, widths, in_bytes = TRUE) {
  cell <- "(?<f%d>.{%d}|[\\d:.-]{%d,}) "
  cells <- sprintf(cell, seq_along(widths), widths, widths + 1L)
  padded <- paste0(lines, strrep(" ", sum(widths + 1)), recycle0 = TRUE)
  Encoding(padded) <- if (in_bytes) "bytes" else "UTF-8"
  row <- paste(c("^", cells), collapse = "")
  lapply(capture(padded, row, useBytes = in_bytes), function(column) {
    Encoding(column) <- "UTF-8"
    on_distinct(column, \(cells) trim(valid_utf8(cells)))
  })
}

# A row of `sacct -nP`: a job's number, and then a time and a state.
sacct_bare_row <- paste0(
  "\\A(?=\\d[][\\w+.,-]*+\\|)(?=.*\\|(?:\\d+-)?\\d\\d:\\d\\d:\\d\\d\\b)",
  ".*\\|(?:COMPLETED|FAILED|TIMEOUT|CANCELLED|RUNNING|PENDING)\\b"
)

# What `sacct --json` and `sacct --yaml` print.
sacct_document <- "(?s)\\bjobs\"? *:.*?\\ballocation_nodes\"? *:"

# The forms that we cannot read are recognised too, so that the error can give
# the right command.
is_sacct <- function(file) {
  header <- sacct_header(file)
  if (is.null(header)) {
    return(start_has(file, sacct_bare_row) || start_has(file, sacct_document))
  }
  # People borrow sacct's headings for tables of their own, in which State may
  # hold "before" and "after".
  states <- "\\b(COMPLET|FAILED|TIMEOUT|CANCEL|RUNNING|PENDING|NODE_F|OUT_OF)"
  !"State" %in% header$names || start_has(file, states)
}
