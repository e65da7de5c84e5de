# Matching a small log takes ten times as long as reading it, nearly all of that
# in setting up. So the plain ones among many are matched in one pass.

most_bytes_at_once <- 2^14

# A number such as "1,234", or a date such as "10/03/2026", may be unclear. It
# must not be settled by another file's.
unclear_regex <- "\\d,\\d|(?<!\\d)\\d\\d?([-/., ])\\d\\d?\\1\\d"

# Opens the `files` at the positions `at` that are small, and gives `NULL` for
# the others. One in which each pattern matches one line, and nothing is amiss,
# has its runs in `matched`. Any other is left to be read by itself.
match_at_once <- function(files, at, open, choice, plan) {
  opened <- vector("list", length(at))
  is_small <- is_true(file.size(files$copy[at]) <= most_bytes_at_once)
  logs <- lapply(seq_along(at), function(i) {
    if (is_small[i]) null_if_refused(file_log(opened[[i]] <<- open(at[i])))
  })
  owner <- rep(seq_along(at), lengths(logs))
  lines <- unlist(logs)
  held <- attempt_source({
    is_plain <- rep(TRUE, length(at))
    for (pattern in plan$patterns) {
      found <- matching_lines(lines, pattern)
      is_clear <- !grepl(unclear_regex, lines[found], perl = TRUE)
      is_plain <- is_plain & tabulate(owner[found], length(at)) == 1
      is_plain[owner[found[!is_clear]]] <- FALSE
    }
    plain <- which(is_plain)
    plain <- plain[are_unclaimed(opened[plain], program_readers(choice))]
    if (length(plain) > 1) {
      size <- lengths(logs[plain])
      starts <- cumsum(size) - size + 1L
      paths <- files$path[at[plain]]
      joined <- lines[owner %in% plain]
      match_patterns(joined, plan$patterns, plan$options, paths, starts)
    }
  })
  runs <- held$value
  if (!is.null(runs) && length(held$notices) == 0) {
    is_good <- !runs$.log %in% runs$.log[!is.na(failure_of(runs))]
    own <- runs[is_good, !names(runs) %in% c(".log", failure_columns)]
    parts <- vctrs::vec_split(own, plain[runs$.log[is_good]])
    for (i in seq_along(parts$key)) {
      opened[[parts$key[i]]]$matched <- parts$val[[i]]
    }
  }
  opened
}

# Whether each of the `files` is neither named as a table, nor of a format that
# one of the `readers` may know.
are_unclaimed <- function(files, readers) {
  part <- \(name) vapply(files, `[[`, "", name)
  all <- list(name = part("name"), start_text = part("start_text"))
  asked <- \(reader) vapply(files, knows, NA, list(reader))
  claims <- lapply(readers, function(reader) {
    signature <- attr(reader$detect, "signature")
    if (is.null(signature)) asked(reader) else start_has(all, signature)
  })
  !Reduce(`|`, claims, has_table_name(all))
}
