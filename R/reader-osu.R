reader_osu <- function() {
  log_reader("osu", "OSU", "^# OSU .*Test", read_osu, job = "output")
}

read_osu <- function(log, options) {
  # There is no last line, so only a message shows that a sweep was stopped.
  text <- log_grep(log, "[^ .0-9]")
  other <- text[!startsWith(text, "#")]
  log_refuses(other, paste0("\\hFail\\b|VALIDATION ERROR|", killed_regex))
  name <- log_needs(log[1], "^# OSU (?:MPI[ _-])?(.*) Test", "its name")
  heading <- "^# *(Size\\h|Avg Latency|Overall\\()"
  notes <- text[startsWith(text, "#")]
  if (!log_has(notes, heading)) {
    if (log_has(text, "^# Operation|^nprocs:|^This is a test|size: varied")) {
      abort_file("OSU's {name} test has no table of sizes to read.", "format")
    }
    log_needs(notes, heading, "its table")
  }
  if (log_has(name, "(?i)reduce|gather|scatter|to-?all|cast|barrier|neighb")) {
    announce_unprinted("OSU", "its count of ranks", options)
  }
  about <- list(
    name = name,
    settings = osu_settings(notes[-1], name),
    types = log_values(notes, "^# Datatype: (\\w+)"),
    version = log_value(log[1], "Test v(\\S+)")
  )
  join_runs(lapply(log_sections(log, heading), osu_table, about))
}

# The settings that OSU prints, where they are not its defaults.
osu_settings <- function(notes, name) {
  notes <- log_grep(notes, "^# (?!Size|Datatype|Avg)")
  if (length(notes) == 0) {
    return(NULL)
  }
  setting <- function(format, regex, usual = NULL) {
    phrase(format, unless_usual(log_value(notes, regex), usual))
  }
  both_ways <- grepl("Bi-directional", name, fixed = TRUE)
  usual_sync <- if (both_ways) "post/start/complete/wait" else "flush"
  join_config(
    setting("%s pairs", "[pP]airs: (\\d+)"),
    setting("window %s", "window size: (\\d+)"),
    setting("buffers %s", "^# (?:Send Buffer|Rank 0 Memory) on (.*)"),
    setting("%s", "^# Window creation: (.*)", "MPI_Win_allocate"),
    setting("%s", "^# Synchronization: (.*)", paste0("MPI_Win_", usual_sync)),
    setting("%s senders", "(?:Sender threads|in sender): (\\d+)", "1"),
    setting("%s receivers", "(?:Receiver threads|in receiver): (\\d+)", "2")
  )
}

osu_table <- function(table, about) {
  title <- paste0(
    "((?:Transmit )?Size|Iterations|Validation|(?:MB|Messages)/s",
    "|[A-Z][\\w. -]*?\\(.+?\\))"
  )
  marked <- gsub(paste0(".*?", title, "|.+"), "\\1\n", table[[1]], perl = TRUE)
  header <- strsplit(marked, "\n", fixed = TRUE)[[1]]
  header <- header[!header %in% c("Validation", "")]
  # What is left of a garbled "Max Latency" would pass for the average.
  if ("Latency(us)" %in% header && sum(grepl("Latency", header)) > 1) {
    abort_line(table[[1]], names(table)[1], "a table's heading")
  }
  body <- sub("\\h+Pass\\b", "", table[!startsWith(table, "#")], perl = TRUE)
  rows <- log_table(body, header)

  measures <- "^((Avg )?Latency|(Bi-)?Bandwidth|MB/s|Messages|Overall|Pure)"
  measured <- grep(measures, header, perl = TRUE)
  if (nrow(rows) == 0 || length(measured) == 0) {
    abort_unfinished(table, "table", "has no results")
  }
  metric <- about$name
  if (length(measured) > 1) {
    metric <- paste0(metric, ": ", sub(" *\\(.*", "", header[measured]))
  }
  each <- function(x) rep(x, each = nrow(rows))
  size <- if ("Size" %in% header) rows[, "Size"] else rep(NA_real_, nrow(rows))
  config <- join_config(
    about$settings,
    unless_usual(values_above(about$types, body[rownames(rows)]), "MPI_CHAR"),
    # A derived type sends a part of each buffer.
    if ("Transmit Size" %in% header) {
      share <- rows[, "Transmit Size"] / size
      sprintf("derived type of %.0f%%", 100 * share[nrow(rows)])
    },
    phrase("%s bytes", size)
  )
  new_runs(
    "OSU",
    each(metric),
    c(rows[, measured]),
    each(sub(".*\\((.*)\\)", "\\1", header[measured], perl = TRUE)),
    config = config,
    version = about$version,
    size = size
  )
}
