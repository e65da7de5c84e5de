# Builds the `config` that keeps runs of different configurations apart.

# Joins the parts that are known. Each has one length, or length 1.
describe <- function(...) {
  parts <- list(...)
  if (all(lengths(parts) <= 1)) {
    parts <- unlist(parts, use.names = FALSE)
    parts <- parts[!is.na(parts)]
    return(
      if (length(parts) > 0) paste(parts, collapse = ", ") else NA_character_
    )
  }
  text <- character(max(lengths(parts)))
  for (part in parts[lengths(parts) > 0]) {
    known <- rep_len(!is.na(part), length(text))
    if (any(known)) {
      text[known] <- paste(text, part, sep = ", ")[known]
    }
  }
  replace(substring(text, 3), text == "", NA)
}

# `NA` where `x` is.
phrase <- function(format, x) {
  if (length(x) == 1 && is.na(x)) {
    return(NA_character_)
  }
  text <- sprintf(format, if (is.numeric(x)) sprintf("%.15g", x) else x)
  text[is.na(x)] <- NA
  text
}

# A setting is only named where it is not the usual one.
unless_usual <- function(x, usual) {
  x[x %in% usual] <- NA
  x
}

# A count per node leaves the node count free to vary within a scaling study.
describe_ranks <- function(ranks, nodes = NA) {
  each <- phrase("ranks: %s per node", signif(ranks / nodes, 4))
  if (anyNA(each)) each %|% phrase("ranks: %s", ranks) else each
}

# For a program that does not print its nodes, which the user may have given.
describe_total_ranks <- function(ranks, options) {
  nodes <- rep_len(options$nodes, length(ranks))
  describe_ranks(ranks, replace(nodes, which(ranks %% nodes != 0), NA))
}

describe_threads <- function(threads) {
  phrase("%s threads", unless_usual(threads, 0:1))
}

# A command's flags, each with the words that follow it.
split_flags <- function(command) {
  command <- gsub("['\"]", "", command %|% "", perl = TRUE)
  marked <- gsub("(^|\\h+)(?=--?[A-Za-z])", "\n", command, perl = TRUE)
  marked <- gsub("\\h+", " ", marked, perl = TRUE)
  strsplit(marked, "\n", fixed = TRUE)[[1]][-1]
}

# Flags in a fixed order, without paths and those that match `ignore`.
describe_flags <- function(flags, ignore = "$") {
  flags <- flags[!grepl(paste0("/|^-(?:", ignore, ")"), flags, perl = TRUE)]
  if (length(flags) > 0) {
    paste(flags[order(flags, method = "radix")], collapse = " ")
  }
}

announce_unsized <- function(app, options) {
  announce_unprinted(app, "its count of ranks", options)
}

# Every file of a folder may say this, and cli would take longer to format it
# than the file takes to read.
announce_unprinted <- function(app, what, options) {
  if (length(c(options[["set"]], options[["pattern"]])) == 0) {
    text <- sprintf(
      "%s does not print %s. If that varies, take it from the paths with `%s`.",
      app,
      what,
      in_terms("from_path", "--from-path")
    )
    class <- c(condition_class("message", "config"), "message", "condition")
    message(structure(list(message = text), class = class))
  }
}
