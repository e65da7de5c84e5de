# ReFrame's performance logs: see reframe/core/logging.py. Version 4 starts with
# a header. Version 3 has labelled fields. Both become a data frame of text
# under ReFrame's own names, with one row per `line` and `perf_var`.
reader_reframe <- function() {
  labelled <- "^[^|\\n]+\\|reframe \\d.*\\|jobid="
  read <- function(file, options) {
    log <- file_log(file)
    # The last field may be a unit, and a cut unit is as wrong as a number.
    if (!endsWith(file$text, "\n")) {
      abort_line(cut_mark, length(log))
    }
    log <- log_grep(stats::setNames(trim(log), names(log)), "[^\\s,;|]")
    starts <- union(1, grep(reframe_header, log, perl = TRUE))
    join_runs(lapply(log_sections(log, from = starts), read_reframe, options))
  }
  new_reader("reframe", has_line(paste0(reframe_header, "|", labelled)), read)
}

read_reframe <- function(log, options) {
  has_header <- log_has(log[1], reframe_header)
  # Every record has the time when its job ended. Lines without one are a title.
  if (!has_header && !log_has(log, "\\d\\d:\\d\\d|\\|jobid=")) {
    announce_unmeasured(names(log))
    return(NULL)
  }
  rows <- if (!has_header) {
    reframe_labelled(log)
  } else if (length(log) == 1) {
    return(NULL)
  } else if (log_has(log[1], "perf_var=perf_value")) {
    reframe_labelled(log[-1])
  } else {
    reframe_table(log)
  }
  reframe_runs(rows, options)
}

# A test that fails before it is measured gets a default header without values.
reframe_header <- paste0(
  "^(?:(?=.*\\bjob_completion_time\\b)(?=.*_value\\b)",
  # A spreadsheet may have quoted the names. A line of JSON is no header.
  "(?:[^\"{\\n]+|[^:{\\n]+)$",
  "|result\\|job_completion_time\\|",
  "|job_completion_time,version,display_name,system,partition,environ,jobid,)"
)

reframe_labelled <- function(log) {
  record <- paste0(
    "^(?<job_completion_time>[^|]+)\\|reframe [^|]+\\|(?<info>[^|]+)",
    "\\|jobid=(?<jobid>[^|]*)(?:\\|num_\\w+=[^|]*)*",
    "\\|(?<perf_var>[^|]+)=(?<perf_value>[^|=]*)",
    "(?=(?:\\|[^|=]*)?\\|ref=)(?:\\|ref=[^|]*)?",
    "(?:\\|(?<perf_unit>[^|=]*)(?=\\||$))?"
  )
  rows <- capture(log, record)
  check_lines(log, !is.na(rows$info), "a ReFrame record")
  count <- \(name) capture(log, paste0("[|,]", name, "=(?<n>[^|,]*)"))$n
  rows$num_nodes <- count("num_nodes")
  rows$num_tasks <- count("num_tasks") %|% count("num_procs")
  rows$num_tasks_per_node <- count("num_tasks_per_node")
  rows$line <- names(log)
  rows
}

reframe_table <- function(log) {
  has_bars <- grepl("|", log[1], fixed = TRUE)
  delimiter <- if (has_bars) "|" else heading_delimiter(log[1])
  # ReFrame separates with bars or commas, and never quotes a field.
  resaved <- !delimiter %in% c("|", ",") ||
    startsWith(log[1], "\"") ||
    (delimiter == "," && log_has(log, ",\"[^\"]*,[^\"]*\"(,|$)"))
  split <- if (resaved) saved_cells else split_fields
  header <- trim(split(log[1], delimiter)[[1]])
  log <- reframe_records(log[-1], header, \(log) lengths(split(log, delimiter)))
  fields <- reframe_rejoin(split(log, delimiter), header, delimiter)
  width <- length(header)
  check_lines(log, lengths(fields) == width, paste(width, "fields"))
  cells <- matrix(trim(unlist(fields)), ncol = width, byrow = TRUE)
  colnames(cells) <- header
  rows <- as.data.frame(cells)[nzchar(header) & !duplicated(header)]
  variables <- sub("_value$", "", grep("_value$", header, value = TRUE))
  # A test's own parameter may end in "_value" too, but has no unit.
  with_unit <- paste0(variables, "_unit") %in% header
  variables <- variables[with_unit | !any(with_unit)]
  rows$settings <- reframe_settings(rows, variables)
  rows$line <- names(log)
  if ("perf_var" %in% header || length(variables) == 0) {
    return(rows)
  }
  vctrs::list_unchop(lapply(variables, function(variable) {
    rows$perf_var <- rep(variable, nrow(rows))
    own <- \(part) column_or(rows, paste0(variable, "_", part), NA_character_)
    rows[paste0("perf_", reframe_parts)] <- lapply(reframe_parts, own)
    rows
  }))
}

# Nothing is quoted, so a test such as "Copy %shape=(1, 2)" has too many fields
# in the comma-separated format of ReFrame 4.0 and 4.1. They belong to its name,
# unless the header has another field that may hold a list.
reframe_rejoin <- function(fields, header, delimiter) {
  free <- "^((display_)?name|info|descr|job_nodelist|modules|tags|env_vars)$"
  at <- grep(free, header)
  if (length(at) != 1) {
    return(fields)
  }
  long <- which(lengths(fields) > length(header))
  fields[long] <- lapply(fields[long], function(cells) {
    if (!grepl(" %", cells[at], fixed = TRUE)) {
      return(cells)
    }
    pieces <- at + 0:(length(cells) - length(header))
    append(cells[-pieces], paste(cells[pieces], collapse = delimiter), at - 1)
  })
  fields
}

# The columns of each variable. Versions 4.0 and 4.1 have no "_thres".
reframe_bounds <- c("lower", "upper", "lower_thres", "upper_thres")
reframe_parts <- c("value", "unit", "ref", reframe_bounds, "result")

# One line for each record. `width` counts the fields of lines.
reframe_records <- function(log, header, width) {
  # Nothing is quoted, so a line end in free text splits its record.
  free <- grep("^(descr|fail_reason)$|_cmds$", header)
  joined <- rep(FALSE, length(log))
  for (i in which(width(log) %in% free)) {
    to <- i
    while (!joined[i] && to < length(log) && width(log[i]) %in% free) {
      longer <- paste(log[i], log[to + 1])
      if (width(longer) > length(header)) {
        break
      }
      log[i] <- longer
      to <- to + 1
      joined[to] <- TRUE
    }
  }
  log <- log[!joined]
  # With `perflog_multiline`, a whole record is repeated for each variable.
  log[log != previous(log, "")]
}

# What ReFrame logs of every test, other than settings that change its work.
reframe_own <- paste0(
  "^(?:[$._].*|(?:job|build|perf|valid|fail|container|sanity)_.*|.*_cmds|",
  "(?:display_|unique_|short_)?name|result|descr|environ|system|partition|",
  "jobid|info|version|hashcode|modules|env_vars|variables|extra_resources|",
  "exclusive_access|num_tasks|num_tasks_per_node|num_cpus_per_task|num_nodes|",
  "executable(?:_opts)?|(?:keep|readonly)_files|local|maintainers|tags|prefix|",
  "max_pending_time|time_limit|(?:output|stage|sources)dir|sourcepath|",
  "strict_check|(?:require_)?reference|perfvalues|ci_extras|spack_spec)$"
)

# From version 4.2 the default format has a column for each of a test's
# variables, which -S can set. Its parameters are already in its name.
reframe_settings <- function(rows, variables) {
  names <- names(rows)
  if (!"job_completion_time_unix" %in% names) {
    return(rep(NA_character_, nrow(rows)))
  }
  measured <- outer(variables, reframe_parts, paste, sep = "_")
  names <- setdiff(names[!grepl(reframe_own, names, perl = TRUE)], measured)
  title <- paste(rows[["name"]], rows[["display_name"]], rows[["info"]])
  settings <- lapply(sort(names, method = "radix"), function(name) {
    value <- rows[[name]]
    # Paths and whole objects differ from run to run.
    is_idle <- value %in% reframe_blanks | grepl("^/|[{<]", value)
    is_in_name <- grepl(paste0("%", name, "="), title, fixed = TRUE)
    replace(paste0(name, "=", value), is_idle | is_in_name, NA)
  })
  rep_len(do.call(join_config, as.list(settings)), nrow(rows))
}
