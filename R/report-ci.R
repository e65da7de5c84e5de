# Results for the tools that watch a centre: JUnit for GitLab and Jenkins, and
# the text format of Prometheus. Both lay out each row's status for the gate.

# The columns that name each row.
row_names_of <- function(result, format) {
  # Alarms have a status too, but a series that passes has no row among them.
  if (is.null(result[["gate_status"]]) || result_type(result) == "alarms") {
    abort_file(
      "{.code --format {format}} is for results that can pass or fail: those of
       {.code compare}, {.code status} and {.code nodes}.",
      "usage"
    )
  }
  # A series must keep its name when its status changes.
  own <- result_shape(result_type(result))$row
  own <- setdiff(own, c("status", "whole_machine"))
  scoped_key(result, plain_tibble(result)[union(result_key(result), own)])
}

# The word that sums up each row, such as "worse" or "missed".
row_outcomes <- function(result) {
  as.character(result[["status"]] %||% result[["verdict"]])
}

# The change and its interval, by the formula that the console shows.
row_changes <- function(result) {
  columns <- c(estimate = "estimate", low = "conf.low", high = "conf.high")
  lapply(columns, \(name) in_formula(result, column_or(result, name, NA)))
}

junit_lines <- function(result) {
  names <- row_names_of(result, "junit")
  escape <- function(text) {
    # XML has no way to write these two characters.
    text <- gsub("[\ufffe\uffff]", " ", printable(text))
    as.character(htmltools::htmlEscape(text, attribute = TRUE))
  }
  status <- result$gate_status
  change <- row_changes(result)
  interval <- format_interval(change$low, change$high)
  newest <- format_day(column_or(result, "time_last", utc(NA)))
  summary <- escape(squish(paste(
    row_outcomes(result),
    format_percent(change$estimate),
    ifelse(nzchar(interval), paste0("(", interval, ")"), ""),
    as.character(column_or(result, "doubt", NA)) %|% "",
    phrase("Its newest good run was on %s.", newest) %|% ""
  )))
  element <- c("failure", "error")[match(status, c(1, 3))]
  # GitLab shows only the element's text.
  problem <- sprintf(
    "<%1$s message=\"%2$s\">%2$s&#10;%3$s</%1$s>",
    element,
    escape(result$gate_reason %|% ""),
    summary
  )
  suite <- paste("perfshift", result_type(result))
  counts <- sprintf(
    "name=\"%s\" tests=\"%d\" failures=\"%d\" errors=\"%d\"",
    suite,
    length(status),
    sum(status == 1),
    sum(status == 3)
  )
  # GitLab keeps only the first of two cases with one name.
  labels <- make.unique(full_labels(names), sep = " #")
  cases <- sprintf(
    "    <testcase classname=\"%s\" name=\"%s\">%s%s</testcase>",
    suite,
    escape(labels),
    blank_missing(problem, element),
    sprintf("<system-out>%s</system-out>", summary)
  )
  c(
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>",
    sprintf(c("<testsuites %s>", "  <testsuite %s>"), counts),
    cases,
    "  </testsuite>",
    "</testsuites>"
  )
}

gauge_help <- c(
  gate_status = paste(
    "0 if the series passes, 1 if it is worse,",
    "3 if evidence is lacking."
  ),
  verdict = "Always 1. The label verdict has the word.",
  change_percent = "The change of the measured value. A halved rate is -50.",
  change_low_percent = "The lower end of the change's interval.",
  change_high_percent = "The upper end of the change's interval.",
  doubted = "1 if there is a reason to doubt the series, such as a drift.",
  newest_run_timestamp_seconds = paste(
    "When the series' newest run",
    "that gave a value began."
  ),
  written_timestamp_seconds = "When this result was written."
)

# node_exporter refuses two files that have a gauge with the same labels, so the
# name of the `output` file is a label too.
prometheus_lines <- function(result, output = NULL) {
  type <- sprintf("result=\"%s\"", result_type(result))
  if (!is.null(output)) {
    named <- prometheus_labels(tibble(name = basename(output)), type)
    type <- sub(",name=", ",output=", named, fixed = TRUE)
  }
  labels <- prometheus_labels(row_names_of(result, "prometheus"), type)
  change <- row_changes(result)
  gauge <- function(name, value, about = labels) {
    help <- gauge_help[[name]]
    name <- paste0("perfshift_", name)
    c(
      paste("# HELP", name, help),
      paste("# TYPE", name, "gauge"),
      sprintf("%s{%s} %.15g", name, about, as.double(value))[is.finite(value)]
    )
  }
  outcomes <- sprintf("%s,verdict=\"%s\"", labels, row_outcomes(result))
  newest <- result[["time_last"]]
  c(
    gauge("gate_status", result$gate_status),
    gauge("verdict", rep(1, nrow(result)), outcomes),
    gauge("change_percent", change$estimate),
    gauge("change_low_percent", change$low),
    gauge("change_high_percent", change$high),
    if (!is.null(result[["doubt"]])) gauge("doubted", !is.na(result$doubt)),
    if (!is.null(newest)) gauge("newest_run_timestamp_seconds", newest),
    gauge("written_timestamp_seconds", round(as.double(Sys.time())), type)
  )
}

# One set of labels for each row, such as `result="status",app="wrf"`.
prometheus_labels <- function(columns, first) {
  names <- gsub("[^a-z0-9]+", "_", lower_ascii(names(columns)), useBytes = TRUE)
  # Prometheus has its own meaning for the first four, and we for the others.
  taken <- c("job", "instance", "le", "quantile", "result", "verdict", "output")
  unfit <- !grepl("^[a-z]", names) | names %in% taken
  names <- make.unique(ifelse(unfit, paste0("run_", names), names), sep = "_")
  pair <- function(name, column) {
    text <- escape_controls(label_text(column))
    sprintf("%s=\"%s\"", name, gsub("([\\\\\"])", "\\\\\\1", text %|% ""))
  }
  pairs <- Map(pair, names, columns)
  do.call(paste, c(list(rep(first, nrow(columns))), unname(pairs), sep = ","))
}
