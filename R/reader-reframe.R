# Version 4 starts with a header. Version 3 has labelled fields.
reader_reframe <- function() {
  header <- "^(?=.*\\bjob_completion_time\\b)(?=.*_value\\b)[\\w|,. -]+$"
  old <- "^[^|\\n]+\\|reframe \\d[^|\\n]*\\|[^|\\n]+\\|jobid="
  new_reader(
    "reframe",
    starts_like(paste0("(?m)", header, "|", old)),
    read = function(file, options) {
      lines <- file$lines
      if (!endsWith(file$text, "\n")) {
        abort_line(cut_mark, length(lines))
      }
      log <- log_grep(stats::setNames(trim(lines), seq_along(lines)), "\\S")
      tables <- log_sections(log, header)
      above <- log[seq_len(length(log) - sum(lengths(tables)))]
      vctrs::list_unchop(c(
        if (length(above) > 0) {
          list(reframe_runs(reframe_labelled(above), options))
        },
        lapply(tables, \(table) reframe_runs(reframe_table(table), options))
      ))
    }
  )
}

# Both layouts become a data frame of text under ReFrame's own names, with one
# row per `line` and `perf_var`.
reframe_labelled <- function(log) {
  rows <- capture(
    log,
    paste0(
      "^(?<job_completion_time>[^|]+)\\|reframe [^|]+\\|(?<info>[^|]+)",
      "\\|jobid=(?<jobid>[^|]*)(?:\\|num_\\w+=[^|]*)*",
      "\\|(?<perf_var>[^|]+)=(?<perf_value>[^|=]*)",
      "(?=(?:\\|[^|=]*)?\\|ref=)(?:\\|ref=[^|]*)?",
      "(?:\\|(?<perf_unit>[^|=]*)(?=\\||$))?"
    )
  )
  if (anyNA(rows$info)) {
    bad <- which(is.na(rows$info))[1]
    abort_line(log[[bad]], names(log)[bad], "a ReFrame record")
  }
  for (name in c("num_nodes", "num_tasks", "num_tasks_per_node")) {
    rows[[name]] <- capture(log, paste0("[|,]", name, "=(?<n>[^|,]*)"))$n
  }
  rows$num_tasks <- rows$num_tasks %|%
    capture(log, "[|,]num_procs=(?<n>[^|,]*)")$n
  rows$line <- names(log)
  rows
}

reframe_table <- function(log) {
  delimiter <- if (grepl("|", log[1], fixed = TRUE)) "|" else ","
  fields <- strsplit(paste0(log, delimiter), delimiter, fixed = TRUE)
  header <- fields[[1]]
  check_widths(log, fields, length(header), paste(length(header), "fields"))
  cells <- matrix(
    as.character(unlist(fields[-1])),
    ncol = length(header),
    byrow = TRUE
  )
  columns <- stats::setNames(asplit(cells, 2), header)
  rows <- vctrs::new_data_frame(
    lapply(columns[unique(header[nzchar(header)])], c),
    n = nrow(cells)
  )
  rows$line <- names(log)[-1]
  if ("perf_var" %in% header) {
    return(rows)
  }
  variables <- sub("_value$", "", grep("_value$", header, value = TRUE))
  vctrs::list_unchop(lapply(variables, function(variable) {
    rows$perf_var <- rep(variable, nrow(rows))
    for (part in c("value", "unit", "ref", "lower_thres", "upper_thres")) {
      own <- column_or(rows, paste0(variable, "_", part), NA_character_)
      rows[[paste0("perf_", part)]] <- own
    }
    rows
  }))
}

reframe_runs <- function(rows, options) {
  field <- function(...) {
    text <- lapply(c(...), function(name) {
      text <- column_or(rows, name, NA_character_)
      replace(text, text %in% c("", "null", "None", "<undefined>"), NA)
    })
    stats::setNames(Reduce(`%|%`, text), rows$line)
  }
  number <- function(name) log_numbers(field(name))
  info <- capture(
    field("info", "display_name", "name", "unique_name"),
    paste0(
      "^(?<name>\\S+)(?<parameters>.*?)(?: /[0-9a-f]{8})?",
      "(?: (?:on |@)(?<system>[^ +]+)(?:(?: using |\\+)(?<environ>\\S+))?)?$"
    )
  )
  info[] <- lapply(info, \(text) dplyr::na_if(trim(text), ""))
  tasks <- abs(number("num_tasks"))
  nodes <- number("num_nodes") %|% ceiling(tasks / number("num_tasks_per_node"))
  nodes[!is_true(nodes >= 1 & is.finite(nodes))] <- NA

  # A test that failed only by being slow is the very run to look at.
  value <- number("perf_value")
  excess <- (value - number("perf_ref")) / abs(number("perf_ref"))
  slow <- field("fail_phase") %in%
    "performance" |
    is_true(
      excess < number("perf_lower_thres") | excess > number("perf_upper_thres")
    ) &
      is.na(field("fail_phase"))
  slow <- rows$line %in% rows$line[slow]
  failed <- !field("result") %in% c("pass", NA) & !slow
  announce_unmeasured(
    rows$line[failed | is.na(value)],
    "a failed test or no value"
  )
  partition <- sub(", ", ":", describe(field("system"), field("partition")))
  new_runs(
    info$name,
    rows$perf_var,
    replace(value, failed, NA),
    field("perf_unit"),
    system = partition %|% info$system,
    config = describe(
      info$parameters,
      field("environ") %|% info$environ,
      describe_ranks(tasks, nodes),
      phrase("%s cores per rank", field("num_cpus_per_task"))
    ),
    nodes = nodes,
    time = log_time(field("job_completion_time"), options),
    job = field("jobid"),
    version = field("spack_spec")
  )
}
