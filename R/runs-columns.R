# What a table's further columns are. Only those that label the runs, such as
# `host` or `compiler`, can show that a series mixes different things.

# The names of the columns outside our own that label the runs. Measurements
# that came with a run, such as its energy, and its ids do not.
label_columns <- function(runs) {
  ours <- c(our_columns, "node_hours", "failure_original")
  ours <- c(ours, if (is_measured(runs)) measured_columns)
  names <- setdiff(names(runs), setdiff(ours, series_columns))
  Filter(\(name) labels_runs(runs[[name]], name), names)
}

labels_runs <- function(column, name) {
  is_time <- inherits(column, c("POSIXt", "Date", "difftime"))
  if (!rlang::is_atomic(column) || !is.null(dim(column)) || is_time) {
    return(FALSE)
  }
  if (name %in% series_columns || is_known_setting(column, name)) {
    return(TRUE)
  }
  key <- heading_keys(name)
  if (key %in% c(iteration_names, outcome_names) || grepl(id_regex, key)) {
    return(FALSE)
  }
  # A number that was measured has a name that says so, or is seldom the same.
  values <- column[distinct_rows(list(column))$first]
  values <- values[!is.na(values)]
  is_amount <- is.numeric(column) ||
    all(grepl("^[-+]?\\d[\\d.:-]*[KMGTP]?$", values, perl = TRUE))
  seldom_repeats <- length(values) > max(4, sum(!is.na(column)) / 2)
  !(is_amount && (seldom_repeats || grepl(measured_regex, key)))
}

id_regex <- paste0(
  "^(((slurm|pbs)?(job|run|task|step|array(job|task)?|p|uu|gu|test|)id(raw)?)|",
  "index|attempt|seed|column\\d+|.*(timestamp|date))$"
)

measured_regex <- paste0(
  "energy|power|watts?$|joules?$|temperature|^temp|rss|vmsize|elapsed|",
  "(cpu|wall|run|user|sys(tem)?|wait)time|(total|user|system|ave|min)cpu|",
  "disk(read|write)|latency|bandwidth|throughput|stddev|residual"
)

# How much of the machine a run was given.
allocation_regex <- paste0(
  "^(n|num|no|omp|ompnum|mpi|alloc)?(threads?|ranks?|procs?|process(es|ors)|",
  "cores?|cpus|gpus|tasks|workers|clients|sockets)(count|pernode)?$|^(np|ppn)$"
)

# What hardware a run was given.
hardware_regex <- paste0(
  "^((cpu|gpu|processor|node|instance|machine|hardware|hw|device|accelerator)",
  "(model|type|kind|name|class|family|gen(eration)?)|cpu|gpu|processor|",
  "hardware|sku|arch(itecture)?|microarch(itecture)?|partition|constraint)$"
)

# Runs that differ in such a column are expected to differ in speed. A column
# `cpu` of numbers is a percentage or a core's number, not a model.
is_known_setting <- function(column, name) {
  key <- heading_keys(name)
  grepl(allocation_regex, key) ||
    (grepl(hardware_regex, key) && !is.numeric(column))
}
