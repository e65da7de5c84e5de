command_nodes <- function() {
  new_command(
    "nodes",
    "Find the hosts that are slower than the rest",
    vctrs::vec_rbind(
      reading_flags(),
      flag("host", "COLUMN,...", "The columns that name the hosts (host)"),
      time_flags(),
      alpha_flag(),
      tolerance_flag("Percent slower that does not matter (5)"),
      gate_layout_flag(),
      flag("hostlist", "", "Print only the flagged hosts, for scontrol"),
      output_flag(),
      flag("fail-on-worse", "", "Make the exit status a gate")
    ),
    shell_nodes,
    examples = c(
      "sweep.csv",
      "sacct.txt --hostlist",
      "before=old.csv after=new.csv --tolerance 2"
    )
  )
}

shell_nodes <- function(given) {
  write <- shell_writer(given)
  only_list <- isTRUE(given[["hostlist"]])
  if (only_list && !is.null(given[["format"]])) {
    abort_usage("Give {.code --hostlist} or {.code --format}, not both.")
  }
  runs <- shell_runs(given)
  nodes <- with_flags(find_slow_nodes, given, runs)
  flagged <- unique(nodes$host[is_true(nodes$flagged)])
  unlisted <- flagged[!is_host_name(flagged)]
  if (length(unlisted) > 0) {
    warn(
      "{.val {first_few(unlisted)}} {?is/are} flagged, but left out of the list
       of hosts, which takes only names of single hosts.",
      "host"
    )
  }
  if (only_list) {
    for (finding in nodes_findings(nodes)) {
      inform("{finding}", "gate")
    }
    shell_write(setdiff(hostlist(flagged), ""), given[["output"]])
  } else {
    write(nodes)
  }
  shell_gate(nodes$gate_status, given, nodes$gate_reason, nodes$host)
}
