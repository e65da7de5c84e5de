# From what the user named to a list of files, and from a file's path to
# columns.

# A tibble of `path` and `phase`.
find_files <- function(path, readers, call = caller_env()) {
  if (!is.character(path) || length(path) == 0 || anyNA(path)) {
    abort_argument(path, "one or more files, folders or globs", "path", call)
  }
  found <- lapply(unname(path), function(one) {
    matches <- if (file.exists(one)) one else Sys.glob(one)
    files <- unlist(lapply(matches, files_under, readers))
    if (length(files) == 0) {
      abort(
        c(
          if (length(matches) > 0) {
            "{.file {one}} holds no files."
          } else {
            "{.file {one}} does not exist."
          },
          i = "The working directory is {.file {getwd()}}."
        ),
        "file",
        call = call
      )
    }
    files[order(natural_key(files), method = "radix")]
  })
  files <- vctrs::data_frame(
    path = unlist(found),
    phase = rep(clean_phases(rlang::names2(path)), lengths(found))
  )
  drop_repeats(files, call)
}

# Hidden files, and the lock files of open workbooks, are no results.
files_under <- function(path, readers) {
  if (!dir.exists(path)) {
    return(path)
  }
  files <- list.files(
    sub("(.)/+$", "\\1", path),
    recursive = TRUE,
    full.names = TRUE
  )
  without_companions(files[!startsWith(basename(files), "~$")], readers)
}

without_companions <- function(files, readers) {
  for (reader in Filter(\(reader) !is.null(reader$companions), readers)) {
    beside <- is_true(reader$companions(files))
    if (any(beside)) {
      inform(
        "Passed over {sum(beside)} file{?s} beside the results of {reader$name}.",
        "skipped"
      )
    }
    files <- files[!beside]
  }
  files
}

# Sorts run2 before run10.
natural_key <- function(text) {
  padded <- gsub("(\\d+)", "000000000000\\1", text, useBytes = TRUE)
  key <- gsub("0*(\\d{12,})", "\\1", padded, perl = TRUE, useBytes = TRUE)
  Encoding(key) <- "bytes"
  key
}

drop_repeats <- function(files, call) {
  real <- normalizePath(files$path, mustWork = FALSE)
  again <- duplicated(data.frame(real, files$phase))
  clash <- files$path[duplicated(real) & !again]
  if (length(clash) > 0) {
    abort(
      "{.file {first_few(clash)}} would be in more than one phase.",
      "file",
      call = call
    )
  }
  if (any(again)) {
    inform(
      "Read {sum(again)} file{?s} once that {?was/were} named twice.",
      "skipped"
    )
  }
  files[!again, ]
}

# "{app}/n{nodes}" as a regular expression with named groups.
path_pattern <- function(template, call = caller_env()) {
  check_string(template, "from_path", call)
  pieces <- regmatches(
    template,
    gregexpr("\\{[A-Za-z]\\w*\\}|[^{]", template, perl = TRUE)
  )[[1]]
  field <- nchar(pieces) > 1
  name <- gsub("[{}]", "", pieces)
  whole <- paste(pieces, collapse = "") == template
  if (!any(field) || !whole || anyDuplicated(name[field])) {
    expected <- "a pattern such as {.val {'{app}/n{nodes}/'}}"
    abort_argument(template, expected, "from_path", call)
  }
  content <- ifelse(name %in% c("nodes", "run"), "\\d+", "[^/]+")
  literal <- ifelse(pieces == "*", "[^/]*?", sprintf("\\Q%s\\E", pieces))
  pieces <- ifelse(field, sprintf("(?<%s>%s)", name, content), literal)
  # The match nearest the path's end counts.
  paste0("^(?:.*/)?", paste(pieces, collapse = ""))
}

path_columns <- function(path, pattern) {
  found <- as.list(capture(as_utf8(path), pattern))
  if (anyNA(found)) {
    abort_file("Its path does not match {.arg from_path}.")
  }
  found
}
