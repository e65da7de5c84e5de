# A `config` such as "user ann, 128 CPUs" names a problem, and how much of the
# machine it was given. Only the problem decides what belongs on one curve, and
# what may be ranked.

# A part of a config that counts ranks, CPUs or the like. Its first group is the
# number.
count_regex <- paste0(
  "(?i)(?<=^|, )(?|ranks: ([\\d.]+)|([\\d.]+) (?:MPI )?",
  "(?:rank|CPU|core|thread|GPU|task|proc|process)(?:e?s)?)"
)

# The config without its counts, such as "user ann".
problem_of <- function(config) {
  parts <- paste0(count_regex, "(?: per \\w+)?(?:, |$)")
  on_distinct(as.character(config), \(x) {
    sub(", $", "", gsub(parts, "", x %|% "", perl = TRUE))
  })
}

# "128 CPUs" on 2 nodes becomes "64 CPUs per node". Threads belong to one rank,
# so their count is no total.
config_per_node <- function(config, nodes) {
  total <- paste0(count_regex, "(?<!thread|threads)(?=, |$)")
  share_out <- function(parts, nodes) {
    count <- as.double(sub(count_regex, "\\1", parts, perl = TRUE))
    share <- sprintf("%.4g", count / nodes)
    sprintf("%s per node", mapply(sub, "[0-9.]+", share, parts))
  }
  restate <- function(config, nodes) {
    at <- gregexpr(total, config, perl = TRUE)
    regmatches(config, at) <- Map(share_out, regmatches(config, at), nodes)
    config
  }
  config <- as.character(config)
  at <- which(grepl(total, config, perl = TRUE) & nodes > 0)
  config[at] <- for_distinct(restate, config = config[at], nodes = nodes[at])
  config
}

# `key` with the counts in its `config` stated per node, for the problems where
# that joins node counts. Jobs on 2 and 4 nodes with 128 and 256 CPUs are then
# one curve, and "16 ranks" at every node count stays one.
join_node_counts <- function(key, nodes = key[["nodes"]]) {
  if (!is.character(key[["config"]]) || !is.numeric(nodes)) {
    return(key)
  }
  restated <- config_per_node(key$config, nodes)
  others <- plain_tibble(key)[setdiff(names(key), c("config", "nodes"))]
  problem <- group_ids(others, problem = problem_of(key$config))
  curves <- \(config) group_distinct(config, problem, attr(problem, "n"))
  joins <- (curves(restated) < curves(key$config))[problem]
  key$config[joins] <- restated[joins]
  key
}
