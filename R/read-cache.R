# Keeps each file's outcome (see `read_each()`) in a cache, so that a nightly
# job parses only the new files. A cache is never needed: whatever is wrong with
# one, the files are simply read again.

# Once unpacked, a cache starts with this line. What `saveRDS()` wrote follows:
# the `key` of the reading, the files' `stamps` and their `outcomes`.
cache_mark <- charToRaw("perfshift cache\n")

check_cache <- function(cache, call = caller_env()) {
  check_output(cache, call = call)
  is_ours <- function() {
    start <- readBin(cache, "raw", 64)
    length(start) == 0 || length(grepRaw(cache_mark, start, fixed = TRUE)) > 0
  }
  if (file.exists(cache) && (is_stream(cache) || !is_ours())) {
    problem <- "{.file {cache}} is not a cache of perfshift's, so it is left as
                it is."
    hint <- "Give {.arg cache} the name of a new file."
    abort(c(problem, i = hint), "file", call = call)
  }
}

# Returns the `key` and the `stamps` of this reading, the `outcomes` that still
# hold for its `files` (`NULL` for the others), and the count that was `stored`.
load_cache <- function(cache, files, plan) {
  if (is.list(plan$format)) {
    problem <- "{.arg cache} cannot be used with a reader of your own, since it
                would not notice a change in that reader."
    abort(problem, "argument", call = NULL)
  }
  # Everything but the file itself that an outcome depends on. Errors are stored
  # in words, which differ between R and the shell and with the terminal.
  key <- rlang::hash(list(
    deparse(plan, control = "exact"),
    utils::packageDescription("perfshift", fields = c("Version", "Built")),
    R.version.string,
    is.null(shell_terms()),
    cli::num_ansi_colors(),
    cli::is_utf8_output()
  ))
  stamps <- file_stamps(files)
  # Unlike readRDS(), read_bytes() gets as far as gzip's checksum.
  read <- function() {
    bytes <- read_bytes(cache)
    sizes <- c(length(cache_mark), length(bytes) - length(cache_mark))
    unserialize(vctrs::vec_chop(bytes, sizes = sizes)[[2]])
  }
  stored <- if (file.exists(cache)) tryCatch(read(), error = \(error) NULL)
  if (!identical(stored$key, key)) {
    stored <- list(stamps = stamps[0, ], outcomes = list())
  }
  at <- vctrs::vec_match(stamps, stored$stamps)
  outcomes <- stored$outcomes[replace(at, is.na(stamps$size), NA)]
  tibble::lst(key, stamps, outcomes, stored = nrow(stored$stamps))
}

# `loaded` is from `load_cache()`. Two jobs may share a cache, so it is replaced
# in one step.
save_cache <- function(cache, loaded, outcomes) {
  # A file that could not be opened may be readable tomorrow, though unchanged.
  # So may a run that `perfshift run` has under way turn out to have died.
  lasts <- function(outcome) {
    is_under_way <- identical(outcome$value$reader, "measured") &&
      "unfinished" %in% outcome$value$runs[["failure"]]
    !inherits(outcome$error, "perfshift_error_file") && !is_under_way
  }
  kept <- !is.na(loaded$stamps$size) & vapply(outcomes, lasts, NA)
  is_new <- lengths(loaded$outcomes) == 0
  if (!any(kept & is_new) && sum(kept) == loaded$stored && file.exists(cache)) {
    return()
  }
  stamps <- loaded$stamps[kept, ]
  content <- list(key = loaded$key, stamps = stamps, outcomes = outcomes[kept])
  write <- function(draft) {
    # The mark is not compressed, so that no later damage can hide it.
    connection <- gzfile(draft, "wb", compression = 0)
    tryCatch(writeBin(cache_mark, connection), finally = close(connection))
    connection <- gzfile(draft, "ab", compression = 1)
    on.exit(close(connection))
    saveRDS(content, connection)
  }
  unwritten <- function(error) {
    problem <- "Cannot write the cache {.file {cache}}:
                {conditionMessage(error)}"
    warn(problem, "cache")
  }
  tryCatch(replace_file(cache, write), error = unwritten, warning = unwritten)
}

# What shows that a file has not changed. `size` is `NA` where nothing does: for
# a pipe, and for a file so new that it could change again within the same tick
# of its file system's clock, which may count whole seconds.
file_stamps <- function(files) {
  info <- file.info(files$path, extra_cols = FALSE)
  modified <- as.double(info$mtime)
  changed <- as.double(info$ctime)
  tick <- ifelse(changed %% 1 == 0, 2, 0.02)
  settled <- is_true(abs(as.double(Sys.time()) - changed) > tick)
  size <- replace(info$size, files$stream | !settled, NA)
  data.frame(files[c("path", "phase")], size, modified, changed)
}
