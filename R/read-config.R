# Builds the `config` that keeps runs of different configurations apart.

# Joins the parts that are known.
describe <- function(...) {
  parts <- lapply(Filter(Negate(is.null), list(...)), as.character)
  join <- function(text, more) {
    both <- paste(text, more, sep = ", ", recycle0 = TRUE)
    replace(both, is.na(text) | is.na(more), NA) %|% text %|% more
  }
  Reduce(join, vctrs::vec_recycle_common(!!!parts))
}

# `NA` where `x` is.
phrase <- function(format, x) {
  text <- if (is.numeric(x)) sprintf("%.15g", x) else x
  replace(sprintf(format, text), is.na(x), NA)
}

# A count per node leaves the node count free to vary within a scaling study.
describe_ranks <- function(ranks, nodes = NA) {
  each <- phrase("%s per node", signif(ranks / nodes, 4))
  phrase("ranks: %s", ifelse(is.na(each), phrase("%s", ranks), each))
}

# A command's flags in a fixed order, without paths and those in `ignore`.
describe_flags <- function(command, ignore) {
  words <- log_words(gsub("['\"]", "", command %|% ""))[[1]]
  flag <- cumsum(grepl("^--?[A-Za-z]", words))
  flags <- vapply(
    split(words[flag > 0], flag[flag > 0]),
    paste,
    "",
    collapse = " "
  )
  flags <- flags[!grepl(paste0("/|^-(", ignore, ")([ =0-9]|$)"), flags)]
  if (length(flags) > 0) paste(sort(flags, method = "radix"), collapse = " ")
}

announce_unsized <- function(app, options) {
  if (length(c(options$set, options$pattern)) == 0) {
    inform(
      "{app} does not print its count of ranks. If that varies, take it from the
       paths with {.arg from_path}.",
      "config"
    )
  }
}
