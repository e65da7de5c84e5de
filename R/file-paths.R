# From what the user named to a list of files.

# A data frame of `path`, `phase` and `stream`, which says that the file can be
# read only once. The command line gives `path` the attribute `options_name` if
# its file of options lies there.
find_files <- function(path, readers, call = caller_env(), exclude = NULL) {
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
      is_empty <- any(file.exists(matches))
      problem <- if (is_empty) "holds no files." else "does not exist."
      hint <- "The working directory is {.file {getwd()}}."
      abort(c(paste("{.file {one}}", problem), i = hint), "file", call = call)
    }
    files[order(natural_key(files), method = "radix")]
  })
  phase <- rep(clean_phases(rlang::names2(path)), lengths(found))
  files <- vctrs::data_frame(path = unlist(found), phase = phase)
  # A pipe that only lies in a folder may have no writer, and is never opened.
  # A pipe that is named shows itself by having no size.
  is_pipe <- grepl("^(-$|/dev/(stdin|fd/))", path) | file.size(path) %in% 0
  files$stream <- files$path %in% path[is_pipe]
  files <- without_options(files, attr(path, "options_name"), call)
  drop_repeats(without_excluded(files, exclude, call), call)
}

# Each folder of logs may have its own file of options, under the same `name`.
without_options <- function(files, name, call) {
  is_options <- basename(files$path) %in% name
  if (all(is_options)) {
    abort("The only file to read is that of options.", "file", call = call)
  }
  n <- sum(is_options)
  if (n > 1) {
    inform("Passed over {n} files of options named {.file {name}}.", "skipped")
  }
  files[!is_options, ]
}

# A glob may fit a file's name, the name of a folder that it is in, or the end
# of its path, as "*.err", "tmp" and "old/run*" do.
without_excluded <- function(files, exclude, call) {
  if (is.null(exclude)) {
    return(files)
  }
  if (!is.character(exclude) || anyNA(exclude) || !all(nzchar(exclude))) {
    abort_argument(exclude, "globs such as \"*.err\"", "exclude", call)
  }
  globs <- glob_regex(sub("^\\./", "", sub("(.)/+$", "\\1", exclude)), "[^/]")
  regex <- paste0("(^|/)(", paste(globs, collapse = "|"), ")(/|$)")
  excluded <- grepl(regex, valid_utf8(files$path), perl = TRUE)
  if (all(excluded)) {
    abort("{.arg exclude} leaves no file to read.", "file", call = call)
  }
  notice <- "Passed over {sum(excluded)} file{?s} that {?fits/fit}
             {.arg exclude}."
  confirm(notice, "skipped", is_sure = any(excluded))
  files[!excluded, ]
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
    is_above <- startsWith(top, sub("/?$", "/", real)) & length(seen) > 0
    again <- real %in% seen | duplicated(real) | is_above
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
  for (reader in Filter(\(reader) !is.null(reader$companions), readers)) {
    beside <- is_true(reader$companions(files))
    if (any(beside)) {
      notice <- "Passed over {sum(beside)} file{?s} beside the results of
                 {reader$name}."
      confirm(notice, "skipped")
    }
    files <- files[!beside]
  }
  files
}

without_dead_links <- function(paths) {
  dead <- !file.exists(paths)
  announce_links(paths[dead], "nowhere")
  paths[!dead]
}

announce_links <- function(links, where) {
  if (length(links) > 0) {
    notice <- "Passed over {.file {first_few(printable(links))}}, which
               {cli::qty(length(links))}lead{?s/} {where}."
    inform(notice, "skipped")
  }
}

drop_repeats <- function(files, call) {
  real <- normalizePath(files$path, mustWork = FALSE)
  again <- duplicated(data.frame(real, files$phase))
  clash <- files$path[duplicated(real) & !again]
  if (length(clash) > 0) {
    problem <- "{.file {first_few(clash)}} would be in more than one phase."
    abort(problem, "file", call = call)
  }
  if (any(again)) {
    notice <- "Read {sum(again)} file{?s} once that {?was/were} named twice."
    confirm(notice, "skipped")
  }
  files[!again, ]
}
