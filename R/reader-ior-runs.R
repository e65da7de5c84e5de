# What IOR's text, JSON and CSV share. The options are those of src/
# parse_options.c in IOR 2.10 to 4.

# `setting` gives an option as IOR prints it, `about` lists what is known of the
# invocation, and `test` counts its tests.
ior_runs <- function(rows, setting, about, test, options) {
  fact <- \(name) about[[name]] %||% NA_character_
  clients <- setting("clients")
  tasks <- log_numbers(sub(" .*", "", setting("tasks") %|% clients))
  each <- setting("clients per node") %|%
    log_value(clients, "\\((\\S+) per node\\)")
  nodes <- log_numbers(setting("nodes")) %|% ceiling(tasks / log_numbers(each))
  flags <- split_flags(fact("command"), ior_switches)
  name <- ior_name(setting, flags)
  access <- c(write = "Write", read = "Read")[rows$access]
  metrics <- c("%s%s Aggregate Throughput", "%sFile Open Time (%s)")
  new_runs(
    "IOR",
    sprintf(rep(metrics, each = length(access)), name, access),
    c(rows$rate, replace(rows$open, is.na(rows$rate), NA)),
    rep(c("MiB/s", "Second"), each = length(access)),
    config = join_config(
      ranks_config(tasks, nodes %|% given_nodes(options)),
      phrase("xfer %s", setting("xfersize")),
      phrase("block %s", setting("blocksize")),
      flags_config(ior_directives(flags), ior_idle_flags),
      # The flags already show segments that -s asked for.
      if (!any(startsWith(flags, "-s"))) {
        phrase("%s segments", unless_usual(setting("segments"), "1"))
      },
      ior_script(flags, setting),
      if (test > 1) paste("test", test)
    ),
    nodes = nodes,
    time = log_time(fact("start"), options),
    version = fact("version"),
    directory = dirname(setting("test filename")),
    host = only_host(log_value(fact("machine"), "^\\S+ (\\S+)"), nodes),
    time_end = log_end_time(fact("end"), options)
  )
}

# The study's name for an API and access pattern, and a space.
ior_name <- function(setting, flags) {
  if (is.na(setting("api"))) {
    return("")
  }
  api <- chartr("a-z", "A-Z", sub(" .*", "", setting("api"), perl = TRUE))
  api <- if (api == "NCMPI") "Parallel NetCDF" else api
  access <- paste(setting("access"), setting("type"))
  collective <- grepl("collective", access, fixed = TRUE) || "-c" %in% flags
  if (startsWith(access, "file-per-process")) {
    paste(c(api, if (collective) "Collective", "N-to-N "), collapse = " ")
  } else if (api == "POSIX") {
    "POSIX N-to-1 "
  } else {
    paste(api, if (collective) "Collective" else "Independent", "N-to-1 ")
  }
}

# The flags that take no value.
ior_switches <- "BcCeEFgHIkKmnpPqrRSuvVwWxyYzZ"

# The options of IOR's and mdtest's back ends that name a place or a user, hold
# a key, or only change what is printed.
ior_idle_backend_flags <- paste0(
  "-[\\w-]+\\.(?:cont|destroy|showHints|user|conf|(?:remote_)?prefix|url",
  "|bucket(?:-name(?:-prefix)?)?|(?:access|secret)-key)(?:[ =]|$)"
)

# These flags stay out of `config`. They are already in the metric or elsewhere
# in `config`, only change what is printed or kept, or give a name or a seed.
ior_idle_flags <- paste0(
  "[aAbdfGijNotTX]|[cFHkKqrvw](?:[ =\\d]|$)",
  "|-(?:collective|warningAsErrors|random-offset-seed)|",
  ior_idle_backend_flags
)

ior_idle_directives <- paste0(
  "(?i)/|^(api|blockSize|transferSize|filePerProc|collective|numTasks|",
  "(read|write|test)File|keepFile\\w*|repetitions|",
  "interTestDelay|maxTimeDuration|summary\\w+|save\\w+|stoneWallingStatusFile|",
  "refNum|debug|platform|verbose|outlierThreshold|warningAsErrors|showHints|",
  "setTimeStampSignature|reorderTasksRandomSeed) *="
)

# -O takes a list, of which only some may change the work.
ior_directives <- function(flags) {
  for (i in which(startsWith(flags, "-O"))) {
    list <- sub("^-O[ =]?", "", flags[i], perl = TRUE)
    each <- strsplit(list, ",", fixed = TRUE)[[1]]
    each <- each[!grepl(ior_idle_directives, each, perl = TRUE)]
    flags[i] <- phrase("-O %s", unless_usual(paste(each, collapse = ","), ""))
  }
  flags[!is.na(flags)]
}

# A script's settings are not among the flags. IOR prints some of them, and the
# script's name has to stand for the rest.
ior_script <- function(flags, setting) {
  script <- flags[startsWith(flags, "-f")]
  if (length(script) > 0) {
    usual <- c("sequential", "sequential offsets", "no tasks offsets")
    join_config(
      paste("-f", basename(sub("^-f[ =]?", "", script[1]))),
      unless_usual(setting("ordering in a file"), usual),
      unless_usual(setting("ordering inter file"), usual),
      phrase("stonewall %s s", setting("stonewallingTime")),
      if (!is.na(setting("dryRun"))) "dry run"
    )
  }
}
