# From what the user named to a list of files, and from a file's path to
# columns.

# A data frame of `path`, `phase` and `stream`, which says that the file can be
# read only once.
find_files <- function(path, readers, call = caller_env()) {
  if (!is.character(path) || length(path) == 0 || anyNA(path)) {
    abort_argument(path, "one or more files, folders or globs", "path", call)
  }
  found <- lapply(unname(path), function(one) {
    if (one == "-" || (file.exists(one) && !dir.exists(one))) {
      return(one)
    }
    matches <- if (file.exists(one)) one else Sys.glob(one)
    files <- unlist(lapply(without_dead_links(matches), files_under, readers))
    if (length(files) == 0) {
      abort(
        c(
          if (any(file.exists(matches))) {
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
  # A pipe that only lies in a folder may have no writer, and is never opened.
  files$stream <- files$path %in% path
  files$stream[files$stream] <- is_read_once(files$path[files$stream])
  drop_repeats(files, call)
}

# Hidden files, and the lock files of open workbooks, are no results.
files_under <- function(path, readers) {
  if (!dir.exists(path)) {
    return(path)
  }
  folders <- sub("(.)/+$", "\\1", path)
  files <- seen <- loops <- character()
  top <- paste0(normalizePath(path, "/"), "/")
  while (length(folders) > 0) {
    real <- normalizePath(folders, "/")
    # A link to a folder that holds this one would bring in the other phase.
    again <- real %in%
      seen |
      duplicated(real) |
      (startsWith(top, sub("/?$", "/", real)) & length(seen) > 0)
    loops <- c(loops, folders[again])
    seen <- c(seen, real)
    entries <- list.files(folders[!again], full.names = TRUE)
    is_folder <- dir.exists(entries)
    files <- c(files, entries[!is_folder])
    folders <- entries[is_folder]
    folders <- folders[order(nzchar(Sys.readlink(folders)))]
  }
  announce_links(loops, "to a folder that is read already, or lies above")
  files <- without_dead_links(files[!startsWith(basename(files), "~$")])
  without_companions(files, readers)
}

without_dead_links <- function(paths) {
  dead <- !file.exists(paths)
  announce_links(paths[dead], "nowhere")
  paths[!dead]
}

announce_links <- function(links, where) {
  if (length(links) > 0) {
    inform(
      "Passed over {.file {first_few(printable(links))}}, which
       {cli::qty(length(links))}lead{?s/} {where}.",
      "skipped"
    )
  }
}

without_companions <- function(files, readers) {
  for (reader in Filter(\(reader) !is.null(reader$companions), readers)) {
    beside <- is_true(reader$companions(files))
    if (any(beside)) {
      inform(
        "Passed over {sum(beside)} file{?s} beside the results of
         {reader$name}.",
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

# "{app}/n{nodes}" as its `template`, `fields` and a `regex` with named groups.
path_pattern <- function(template, call = caller_env()) {
  check_string(template, "from_path", call)
  pieces <- template_pieces(template)
  if (is.null(pieces)) {
    expected <- "a pattern such as {.val {'{app}/n{nodes}/'}}"
    abort_argument(template, expected, "from_path", call)
  }
  field <- pieces$field
  content <- ifelse(field %in% c("nodes", "run"), "\\d+", "[^/]+")
  literal <- ifelse(pieces$text == "*", "[^/]*?", literal_regex(pieces$text))
  regex <- ifelse(is.na(field), literal, sprintf("(?<%s>%s)", field, content))
  # The match nearest the path's end counts, and one at a name's start comes
  # before one within a name. There, "n{nodes}" must not take the 4 of "run4".
  start <- "^(?:(?:.*/)?|.*(?:(?<![\\pL\\pN])|(?![\\pL\\pN])))"
  list(
    template = template,
    fields = field[!is.na(field)],
    regex = paste0(start, paste(regex, collapse = ""))
  )
}

# An empty list if the path does not match.
path_columns <- function(path, pattern) {
  found <- as.list(capture(valid_utf8(path), pattern$regex))
  if (anyNA(found)) list() else found
}

# A path need not match if the file itself says what the path would. If
# no path matches, the pattern is wrong.
check_path_columns <- function(runs, path, pattern) {
  if (is.null(pattern) || length(path_columns(path, pattern)) > 0) {
    return()
  }
  stated <- function(name) !is.null(runs[[name]]) && !anyNA(runs[[name]])
  if (pattern$fits_some && all(vapply(pattern$fields, stated, NA))) {
    inform(
      "Its path does not match {.arg from_path}, so it keeps its own
       {.field {pattern$fields}}.",
      "columns"
    )
    return()
  }
  wider <- paste0("*", pattern$template)
  abort_file(c(
    "Its path does not match {.arg from_path}.",
    i = if (length(path_columns(path, path_pattern(wider))) > 0) {
      "It matches {setting('from_path', wider)}."
    }
  ))
}
