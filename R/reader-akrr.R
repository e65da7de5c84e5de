reader_akrr <- function() {
  new_reader(
    "akrr",
    has_line(
      "\\A\\s*(<[?!][^<]*)*<(rep:report|performance|xdtas|!DOCTYPE)",
      "<"
    ),
    read = function(file, options) {
      runs <- akrr_runs(file$text)
      folder <- capture(as_utf8(normalizePath(file$path, "/")), akrr_layout)
      runs$system <- runs$system %|% folder$system
      runs$app <- usual_app(runs$app %|% folder$app %|% attr(runs, "id"))
      if (anyNA(runs$time) && !is.na(folder$day)) {
        text <- paste(folder$day, chartr(".", ":", folder$clock))
        runs$time <- log_time(text, options)
      }
      runs
    },
    # A failed run's report may quote the program's own output.
    priority = 1,
    # AKRR keeps a task's logs around its result.
    companions = function(files) {
      task <- "(/\\d{4}(\\.\\d\\d){5}\\.\\d+)/.*"
      result <- sub(task, "\\1/result.xml", files)
      result != files & result %in% files
    }
  )
}

# resource/app/[year/month/]task/, where a task is named by its time.
akrr_layout <- paste0(
  "(?<system>[^/]+)/(?<app>[^/]+?)/(?:\\d{4}/\\d\\d/)?",
  "(?<day>\\d{4}\\.\\d\\d\\.\\d\\d)\\.",
  "(?<clock>\\d\\d\\.\\d\\d\\.\\d\\d)\\.\\d+/"
)

akrr_housekeeping <- paste0(
  " (exists|accessible)$|^(Attempts to Launch|Number of Tests \\w+",
  "|Total Cycles|Final Simulation Time)$"
)

parse_xml <- function(text) {
  check_installed("xml2", "to read AKRR's results")
  # Entities can only be declared there, and AKRR declares none.
  if (grepl("<!DOCTYPE", text, fixed = TRUE)) {
    abort_file("It has a DOCTYPE, which is not read.", "format")
  }
  rlang::try_fetch(
    # AKRR's namespace is no URI, which the parser would warn of.
    suppressWarnings(xml2::read_xml(
      charToRaw(text),
      "UTF-8",
      options = "NONET"
    )),
    error = function(error) {
      abort_file("Its XML is damaged: {conditionMessage(error)}", "truncated")
    }
  )
}

# The attribute `id` is the kernel's name for itself.
akrr_runs <- function(text) {
  xml <- parse_xml(text)
  find <- function(path) xml2::xml_find_all(xml, path, ns = character())
  completed <- trim(xml2::xml_text(find("//exitStatus/completed")))
  if (xml2::xml_name(xml) == "xdtas" || any(lower_ascii(completed) != "true")) {
    abort_file("AKRR marked the run as failed.", "failed")
  }
  entries <- function(kind) {
    path <- sprintf("//benchmark/%1$ss/%1$s[ID and value]", kind)
    part <- function(name) {
      text <- rep(NA_character_, length(has))
      nodes <- find(sprintf("%s/%s[1]", path, name))
      replace(
        text,
        if (name == "units") has else TRUE,
        trim(xml2::xml_text(nodes))
      )
    }
    nodes <- find(path)
    has <- rep(TRUE, length(nodes))
    if (length(find(paste0(path, "[not(units)]"))) > 0) {
      has <- xml2::xml_find_lgl(nodes, "boolean(units)", ns = character())
    }
    list(
      id = part("ID"),
      value = part("value"),
      unit = dplyr::na_if(part("units"), "")
    )
  }
  parameters <- entries("parameter")
  parameter <- function(...) {
    dplyr::na_if(
      parameters$value[stats::na.omit(match(c(...), parameters$id))[1]],
      ""
    )
  }
  found <- entries("statistic")
  flag <- is.na(found$unit) & found$value %in% c("0", "1")
  found <- lapply(found, `[`, !flag & !grepl(akrr_housekeeping, found$id))
  value <- akrr_numbers(found$value, found$id)
  if (all(is.na(value))) {
    abort_file("It holds no statistic.", "empty")
  }
  inputs <- startsWith(parameters$id, "Input:")
  input <- paste(sub("Input:", "", parameters$id), parameters$value)[inputs]
  start <- parameter("RunEnv:Appkernel Start Time", "RunEnv:Script Start Time")
  metric <- usual_metric(found$id)
  # AKRR passes on IOR's figures in MiB, under another name.
  ior <- grepl("N-to-[1N] .*Throughput", metric) &
    found$unit %in% "MByte per Second"
  hosts <- unpack_hosts(parameter("RunEnv:Nodes"))
  runs <- new_runs(
    parameter("app"),
    metric,
    value,
    replace(found$unit, ior, "MiB/s"),
    better = kernel_better(metric, found$unit),
    config = akrr_problem(parameters),
    system = parameter("resource"),
    nodes = akrr_numbers(parameter("App:NNodes", "nnodes"), "NNodes") %|%
      unless_usual(as.double(length(hosts)), 0),
    time = if (is.na(start)) {
      utc(NA)
    } else {
      argument_times(start, "UTC", "Start Time")
    },
    version = parameter("App:Version"),
    input = if (any(inputs)) {
      toString(sort(input, method = "radix"))
    } else {
      NA_character_
    },
    host = only_host(hosts[1], length(hosts))
  )
  structure(runs, id = trim(xml2::xml_text(find("//benchmark/ID")))[1])
}

# The parameters of AKRR's parsers that set a problem's size and are not marked
# as inputs, with the value of AKRR's own job where it has a fixed one.
akrr_sizes <- c(
  "Scale" = NA,
  "Edge Factor" = NA,
  "Number of Roots to Check" = NA,
  "Number of Darts Throws" = NA,
  "Number of Rounds" = NA,
  "Number of OpenMP Threads" = 1,
  "Per-Process Data Size" = 200,
  "Per-Process I/O Block Size" = 200,
  "Transfer Size Per I/O" = 20,
  "2D Per-Process Data Topology" = NA,
  "3D Per-Process Data Topology" = NA
)

akrr_problem <- function(parameters) {
  value <- parameters$value[match(names(akrr_sizes), parameters$id)]
  number <- replace(value, !grepl(plain_number, value, perl = TRUE), NA)
  named <- !is_blank(value) & !is_true(as.double(number) == akrr_sizes)
  rlang::inject(describe(!!!paste(names(akrr_sizes), value)[named]))
}

akrr_numbers <- function(text, name) {
  bad <- !is_blank(text) & !grepl(plain_number, text, perl = TRUE)
  if (any(bad)) {
    abort_file(
      "{.val {name[bad][1]}} is {.val {text[bad][1]}}, not a number.",
      "cell"
    )
  }
  as.double(replace(text, is_blank(text), NA))
}

# AKRR lists one host per rank, compressed and in base 64.
unpack_hosts <- function(packed) {
  if (!grepl("^H4sI", packed)) {
    return(character())
  }
  path <- tempfile()
  on.exit(unlink(path))
  bytes <- tryCatch(jsonlite::base64_dec(packed), error = \(error) raw())
  writeBin(bytes, path)
  hosts <- strsplit(
    decode_text(read_bytes(path, limit = 1e8)),
    "[\\s,]+",
    perl = TRUE,
    useBytes = TRUE
  )
  setdiff(hosts[[1]], "")
}
