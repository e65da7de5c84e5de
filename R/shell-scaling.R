command_scaling <- function() {
  new_command(
    "scaling",
    "Give speedup, efficiency and cost at each node count",
    c(
      reading_flags,
      "--along COLUMN: The column that holds the size (nodes)",
      scaling_flags,
      "--among COLUMN,...: Rank the values of these at each size (system)",
      time_flags,
      baseline_flag,
      alpha_flag,
      layout_flags,
      output_flag
    ),
    function(given) {
      write <- shell_writer(given)
      write(with_flags(summarise_scaling, given, shell_runs(given)))
    },
    examples = c(
      "runs.csv --efficiency 80",
      "logs/ --from-path '{system}/n{nodes}/' --scaling weak",
      "before=old.csv after=new.csv --along ranks"
    )
  )
}
