# What runs used of the machine, as measure_runs() records it with `resources`.
# These metrics explain a change in wall time, and get no verdict beside it.

wall_metric <- "wall time"

resource_prefix <- "resource: "

resource_units <- c(
  `user time` = "s",
  `system time` = "s",
  `peak memory` = "KiB",
  `voluntary context switches` = "count",
  `involuntary context switches` = "count"
)

# The rows that only explain the others. A table that holds nothing else was
# filtered to these metrics on purpose, and is then analysed like any other.
explanatory_rows <- function(runs) {
  metric <- as.character(runs[["metric"]])
  # Comparing the start of each name first is quicker than looking it up.
  rows <- which(startsWith(metric, resource_prefix))
  rows <- rows[metric[rows] %in% paste0(resource_prefix, names(resource_units))]
  if (length(rows) < nrow(runs)) rows else integer()
}

announce_resources <- function(runs, resources) {
  if (NROW(resources) == 0) {
    return(invisible())
  }
  means <- resource_means(runs, resources)
  baseline <- measured_baseline(runs) %||% phase_levels(runs$phase)[1]
  before <- means[means$phase == baseline, ]
  after <- means[means$phase != baseline, ]
  before <- before[vctrs::vec_match(after$benchmark, before$benchmark), ]
  moved <- abs(log(after$mean[, wall_metric] / before$mean[, wall_metric]))
  explained <- order(moved, decreasing = TRUE, na.last = NA)
  for (i in utils::head(explained, most_explained)) {
    lines <- resource_lines(before$mean[i, ], after$mean[i, ])
    text <- c(
      "Where the time went in {after$benchmark[i]}{after$phase[i]}, against
       {baseline} (means of runs):",
      rlang::set_names(sprintf("{lines[%d]}", seq_along(lines)), "*"),
      i = if (before$launched[i] || after$launched[i]) launcher_warning
    )
    inform(text, "resources")
  }
  n <- length(explained)
  if (n > most_explained) {
    inform("Those are the largest changes, of {n} with resources.", "resources")
  }
}

most_explained <- 3

uses_launcher <- function(runs) {
  any(grepl("\\b(srun|mpirun|mpiexec|aprun|jsrun|ibrun)\\b", runs[["command"]]))
}

launcher_warning <- "Under srun or mpirun, these numbers describe only the
  launcher and what it starts itself, not the tasks that a daemon starts. To
  measure a task, run perfshift inside the step:
  {.code srun perfshift run ...}."

# One row for each benchmark and phase. `mean` is a matrix with a column for the
# wall time and each resource, over the runs that recorded their resources.
resource_means <- function(runs, resources) {
  labels <- intersect(setdiff(series_columns, "metric"), names(resources))
  run <- intersect(c(labels, "phase", "invocation", "round"), names(resources))
  columns <- union(run, c("metric", "value", "command"))
  columns <- intersect(columns, names(resources))
  resources <- plain_tibble(resources)[columns]
  wall <- plain_tibble(runs)[runs$metric %in% wall_metric, columns]
  wall <- wall[vctrs::vec_in(wall[run], resources[run]), ]
  rows <- vctrs::vec_rbind(wall, resources)
  groups <- vctrs::vec_split(rows, rows[c(labels, "phase")])
  names <- c(wall_metric, names(resource_units))
  metrics <- c(wall_metric, paste0(resource_prefix, names(resource_units)))
  average <- \(x) c(tapply(x$value, factor(x$metric, metrics, names), mean))
  benchmark <- character(nrow(groups))
  for (label in groups$key[labels]) {
    text <- ifelse(is.na(label), "", paste0(label, ", "))
    benchmark <- paste0(benchmark, text)
  }
  tibble(
    benchmark = printable(benchmark),
    phase = printable(as.character(groups$key$phase)),
    mean = t(vapply(groups$val, average, double(length(metrics)))),
    launched = vapply(groups$val, uses_launcher, NA)
  )
}

# A sentence on the largest part of the change in wall time, and a line for each
# mean. `before` and `after` are named means, from resource_means().
resource_lines <- function(before, after) {
  units <- c(" s", paste0(" ", resource_units))
  units[units == " count"] <- ""
  change <- after - before
  digits <- ifelse(units == " s", 3L, 0L)
  shown <- ifelse(round(change, digits) == 0, 0, change)
  ends <- sprintf("%.*f to %.*f%s", digits, before, digits, after, units)
  lines <- sprintf("%s: %s (%+.*f)", names(before), ends, digits, shown)

  # What CPU time does not account for was spent waiting, or comes from using
  # fewer cores at once.
  wall <- change[[wall_metric]]
  cpu <- change[c("user time", "system time")]
  parts <- c(cpu, wall - sum(cpu))
  places <- c(
    "in the program's own code (user time)",
    "in the kernel (system time), as for system calls and page faults",
    "not CPU time: it is waiting, as for I/O, or the use of fewer cores at once"
  )
  largest <- if (!anyNA(parts)) {
    whole <- if (wall < 0) "time saved" else "extra time"
    place <- places[which.max(if (wall < 0) -parts else parts)]
    sprintf("The largest part of the %s is %s.", whole, place)
  }
  c(largest, lines[!is.na(change)])
}
