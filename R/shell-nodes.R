command_nodes <- function() {
  new_command(
    "nodes",
    "Find the hosts that are slower than the rest",
    c(
      reading_flags,
      "--host COLUMN,...: The columns that name the hosts (host)",
      time_flags,
      alpha_flag,
      "--tolerance [NAME=]N,...: Percent slower that does not matter (5)",
      gate_layout_flags,
      "--hostlist: Print only the flagged hosts, for scontrol",
      "--suspects: Print only the doubted hosts, to run again",
      output_flag,
      gate_flag
    ),
    shell_nodes,
    examples = c(
      "sweep.csv",
      "sweep.csv rerun.csv --hostlist",
      "sacct.txt --suspects",
      "before=old.csv after=new.csv --tolerance 2"
    ),
    excludes = list(hostlist = c("suspects", "format"), suspects = "format")
  )
}

shell_nodes <- function(given) {
  layouts <- intersect(c("hostlist", "suspects"), names(given))
  write <- shell_writer(given)
  runs <- shell_runs(given)
  nodes <- with_flags(find_slow_nodes, given, runs)
  hosts <- hosts_by_status(nodes)
  named <- if (identical(layouts, "suspects")) hosts$doubted else hosts$flagged
  unlisted <- named[!is_host_name(named)]
  if (length(unlisted) > 0) {
    warn(
      "{.val {first_few(unlisted)}} {?is/are} left out of the list of hosts,
       which takes only names that Slurm could have.",
      "host"
    )
  }
  if (length(layouts) > 0) {
    for (finding in nodes_findings(nodes)) {
      inform("{finding}", "gate")
    }
    shell_write(setdiff(hostlist(named), ""), given[["output"]])
  } else {
    nodes$time_start <- .POSIXct(nodes$time_start, given$tz)
    write(nodes)
  }
  shell_gate(nodes$gate_status, given, nodes$gate_reason, nodes$host)
}
