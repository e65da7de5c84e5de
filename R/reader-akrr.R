reader_akrr <- function() {
  detect <- has_line(akrr_start)
  # AKRR keeps a task's logs around its result.
  logs <- beside_result("(/\\d{4}(\\.\\d\\d){5}\\.\\d+)/.*", "\\1/result.xml")
  # A failed run's report may quote the program's own output.
  new_reader("akrr", detect, read_akrr_file, priority = 1, companions = logs)
}

akrr_start <- "\\A\\s*(<[?!][^<]*)*<(rep:report|performance|xdtas|!DOCTYPE)"

read_akrr_file <- function(file, options) {
  xml <- parse_xml(file$text)
  runs <- akrr_runs(xml)
  own_name <- first_text(xml, "//benchmark/ID")
  folder <- capture(as_utf8(normalizePath(file$path, "/")), akrr_layout)
  runs$system <- runs$system %|% folder$system
  runs$app <- usual_app(runs$app %|% folder$app %|% own_name)
  if (anyNA(runs$time) && !is.na(folder$day)) {
    text <- paste(folder$day, chartr(".", ":", folder$clock))
    runs$time <- log_time(text, options)
  }
  runs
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
  bytes <- charToRaw(text)
  rlang::try_fetch(
    # AKRR's namespace is no URI, which the parser would warn of.
    suppressWarnings(xml2::read_xml(bytes, "UTF-8", options = "NONET")),
    error = function(error) {
      abort_file("Its XML is damaged: {conditionMessage(error)}", "truncated")
    }
  )
}

# The text of the first node at `path` within each of `nodes`, or `NA`.
first_text <- function(nodes, path) {
  trim(xml2::xml_text(xml2::xml_find_first(nodes, path, ns = character())))
}

# The `id`, `value` and `unit` of each "parameter" or each "statistic".
akrr_entries <- function(xml, element) {
  path <- sprintf("//benchmark/%1$ss/%1$s[ID and value]", element)
  nodes <- xml2::xml_find_all(xml, path, ns = character())
  list(
    id = first_text(nodes, "ID"),
    value = first_text(nodes, "value"),
    unit = unless_usual(first_text(nodes, "units"), "")
  )
}

akrr_runs <- function(xml) {
  ends <- xml2::xml_find_all(xml, "//exitStatus/completed", ns = character())
  completed <- trim(xml2::xml_text(ends))
  if (xml2::xml_name(xml) == "xdtas" || any(lower_ascii(completed) != "true")) {
    abort_file("AKRR marked the run as failed.", "failed")
  }
  parameters <- akrr_entries(xml, "parameter")
  # The value of the first of these parameters that the result has.
  parameter <- function(...) {
    at <- stats::na.omit(match(c(...), parameters$id))
    unless_usual(parameters$value[at[1]], "")
  }
  statistics <- akrr_entries(xml, "statistic")
  flag <- is.na(statistics$unit) & statistics$value %in% c("0", "1")
  measured <- !flag & !grepl(akrr_housekeeping, statistics$id)
  statistics <- lapply(statistics, `[`, measured)
  value <- akrr_numbers(statistics$value, statistics$id)
  if (all(is.na(value))) {
    abort_file("It holds no statistic.", "empty")
  }
  inputs <- startsWith(parameters$id, "Input:")
  input <- paste(sub("Input:", "", parameters$id), parameters$value)[inputs]
  start <- parameter("RunEnv:Appkernel Start Time", "RunEnv:Script Start Time")
  end <- parameter("RunEnv:Appkernel End Time", "RunEnv:Script End Time")
  metric <- usual_metric(statistics$id)
  # AKRR passes on IOR's speeds in MiB, but calls them MByte.
  ior <- grepl("N-to-[1N] .*Throughput", metric) &
    statistics$unit %in% "MByte per Second"
  hosts <- unpack_hosts(parameter("RunEnv:Nodes"))
  new_runs(
    parameter("app"),
    metric,
    value,
    replace(statistics$unit, ior, "MiB/s"),
    better = kernel_better(metric, statistics$unit),
    config = akrr_problem(parameters),
    system = parameter("resource"),
    nodes = akrr_numbers(parameter("App:NNodes", "nnodes"), "NNodes") %|%
      unless_usual(as.double(length(hosts)), 0),
    time = if (is.na(start)) NA else argument_times(start, "UTC", "Start Time"),
    version = parameter("App:Version"),
    input = unless_usual(toString(sort(input, method = "radix")), ""),
    host = only_host(hosts[1], length(hosts)),
    time_end = log_end_time(end, list(tz = "UTC"))
  )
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
  do.call(join_config, as.list(paste(names(akrr_sizes), value)[named]))
}

akrr_numbers <- function(text, name) {
  bad <- !is_blank(text) & !grepl(plain_number, text, perl = TRUE)
  if (any(bad)) {
    problem <- "{.val {name[bad][1]}} is {.val {text[bad][1]}}, not a number."
    abort_file(problem, "cell")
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
  text <- decode_text(read_bytes(path, limit = 1e8))
  setdiff(strsplit(text, "[\\s,]+", perl = TRUE, useBytes = TRUE)[[1]], "")
}
