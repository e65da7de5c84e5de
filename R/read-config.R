# Builds the `config` that keeps runs of different configurations apart.

# Joins the parts that are not missing with commas, as in "ranks: 8, N = 100".
# The parts are recycled to a common length, and may be `NULL`.
join_config <- function(...) {
  parts <- c(list(NA), Filter(length, list(...)))
  parts <- lapply(parts, \(x) rep_len(as.character(x), max(lengths(parts))))
  do.call(join_notes, c(unname(parts), sep = ", "))
}

# `sprintf()` for one value, which gives `NA` where that value is missing.
phrase <- function(format, x) {
  text <- sprintf(format, if (is.numeric(x)) sprintf("%.15g", x) else x)
  replace(text, is.na(x), NA)
}

# A setting is only named where it is not the usual one.
unless_usual <- function(x, usual) {
  replace(x, x %in% usual, NA)
}

# Ranks are counted per node where the nodes are known. Runs on 1, 2 and 4 nodes
# then share a `config`, which a scaling study needs.
ranks_config <- function(ranks, nodes = NA) {
  phrase("ranks: %s per node", signif(ranks / nodes, 4)) %|%
    phrase("ranks: %s", ranks)
}

# The nodes that `set` or `from_path` gives the file, or `NA`.
given_nodes <- function(options) {
  as.double(options$settings[["nodes"]] %||% NA)
}

# For a program that does not print its nodes, which the user may have given.
total_ranks_config <- function(ranks, options) {
  nodes <- rep_len(given_nodes(options), length(ranks))
  ranks_config(ranks, replace(nodes, which(ranks %% nodes != 0), NA))
}

threads_config <- function(threads) {
  phrase("%s threads", unless_usual(threads, 0:1))
}

# A command's flags, each with the words that follow it: "ior -wE -t 1m" gives
# "-w", "-E" and "-t 1m". `switches` holds the letters of the flags that take no
# value, and so may be written together.
split_flags <- function(command, switches = NULL) {
  command <- gsub("['\"]", "", command %|% "", perl = TRUE)
  marked <- gsub("(^|\\h+)(?=--?[A-Za-z])", "\n", command, perl = TRUE)
  marked <- gsub("\\h+", " ", marked, perl = TRUE)
  together <- sprintf("(\n-[%s])([A-Za-z])", switches)
  while (!is.null(switches) && grepl(together, marked, perl = TRUE)) {
    marked <- gsub(together, "\\1\n-\\2", marked, perl = TRUE)
  }
  strsplit(marked, "\n", fixed = TRUE)[[1]][-1]
}

# Flags in a fixed order, without those that match the regex `idle`. A path
# differs from run to run, so "--hints=/tmp/job7/h" becomes "--hints".
flags_config <- function(flags, idle = "$") {
  flags <- flags[!grepl(paste0("^-(?:", idle, ")"), flags, perl = TRUE)]
  flags <- sub("(?:[ =].*)?/.*", "", flags, perl = TRUE)
  if (length(flags) > 0) {
    paste(sort(flags, method = "radix"), collapse = " ")
  }
}

# Someone who gives `set` or `from_path` has presumably seen to it already.
announce_unprinted <- function(app, what, options) {
  if (length(options$settings) == 0) {
    notice <- "{app} does not print {what}. If that varies, take it from the
               paths with {.code {in_terms('from_path', '--from-path')}}."
    inform(notice, "config")
  }
}
