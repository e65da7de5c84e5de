reader_nwchem <- function() {
  banner <- "^\\h+Northwest Computational Chemistry Package \\(NWChem\\)"
  log_reader("nwchem", "NWChem", banner, read_nwchem)
}

read_nwchem <- function(log, options) {
  died <- "For more information see the NWChem manual|^ *Calculation failed to"
  log_refuses(log, died)
  total <- log_needs(log, "^ Total times +(cpu:.*wall:.*s)$", "its total times")
  seconds <- function(name) {
    needed_number(total, paste0(name, ": *(\\S+)s\\b"), "its total times")
  }
  job <- function(name) log_values(log, paste0("^ +", name, " += +(.+)"))[1]
  ranks <- log_numbers(job("nproc"))
  start <- log_time(job("date"), options)
  new_runs(
    "NWChem",
    c("Wall Clock Time", "User Time"),
    c(seconds("wall"), seconds("cpu")),
    "Second",
    config = join_config(
      total_ranks_config(ranks, options),
      basename(job("input")),
      # A restart begins with the results of an earlier run.
      unless_usual(job("status"), "startup")
    ),
    time = start,
    version = log_value(log[1], "\\(NWChem\\) (\\S+)"),
    host = only_host(job("hostname"), given_nodes(options), ranks),
    time_end = start + seconds("wall")
  )
}
