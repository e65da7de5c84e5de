# A notice is a message or a warning. Work that is done many times, such as for
# each file or each batch, holds its notices back as rows. They are merged and
# put into words once, at the end, since wording one takes milliseconds.

# `once` names what the notice is about. Of held notices with the same template
# and `once`, only the first is said.
notify <- function(severity, template, class, env, once) {
  classes <- condition_class(severity, class)
  is_warning <- severity == "warning"
  if (is.null(getOption("perfshift.holding_notices"))) {
    say <- if (is_warning) cli::cli_warn else cli::cli_inform
    return(invisible(say(template, class = classes, .envir = env)))
  }
  notice <- c(
    list(severity = severity, class = class, once = once),
    freeze_template(template, env)
  )
  condition <- structure(
    list(message = template[[1]], call = NULL, notice = notice),
    class = c(classes, severity, "condition")
  )
  if (is_warning) warning(condition) else message(condition)
}

# Evaluates the R code in a cli template's braces now, so that the notice can be
# worded later, or in another process. "Read {nrow(x)} run{?s}." becomes the
# `template` "Read {v1} run{?s}." and the `values` list(v1 = 3).
freeze_template <- function(template, env) {
  found <- gregexpr("(?<!\\{)\\{(?![.?{])[^{}]+\\}", template, perl = TRUE)
  pieces <- regmatches(template, found)
  values <- lapply(unlist(pieces), \(code) eval(str2lang(code), env))
  names(values) <- sprintf("v%d", seq_along(values))
  regmatches(template, found) <- vctrs::vec_chop(
    sprintf("{%s}", names(values)),
    sizes = unname(lengths(pieces))
  )
  list(template = template, values = values)
}

# Evaluates `expr`. Returns its `value`, and a list of the `notices` that it
# raised, which have not been said.
hold_notices <- function(expr) {
  held <- rlang::env(notices = list())
  hold <- function(condition) {
    held$notices <- c(held$notices, list(condition$notice))
    rlang::cnd_muffle(condition)
  }
  earlier <- options(perfshift.holding_notices = TRUE)
  on.exit(options(earlier))
  value <- withCallingHandlers(
    expr,
    perfshift_message = hold,
    perfshift_warning = hold
  )
  list(value = value, notices = held$notices)
}

# Of the notices that share a template, this many different ones are said.
most_notices_alike <- 3

# Says held notices, and those that are the same only once. `sources` names the
# file that each came from, where there were several files.
say_notices <- function(notices, sources = NULL, most = most_notices_alike) {
  wording <- vctrs::vec_group_id(lapply(notices, `[`, c("template", "class")))
  subject <- lapply(notices, \(notice) notice$once %||% notice$values)
  same <- split(seq_along(notices), group_ids(wording, subject))
  first <- vapply(same, `[`, 0L, 1)
  nth <- stats::ave(first, wording[first], FUN = seq_along)
  for (i in which(nth <= most)) {
    notice <- notices[[first[i]]]
    unsaid <- unlist(same[wording[first] == wording[first[i]] & nth > most])
    if (!is.null(sources)) {
      notice$values$place <- first_and_others(unique(sources[same[[i]]]))
      notice$template[[1]] <- paste0("{place}: ", notice$template[[1]])
    }
    if (nth[i] == most && length(unsaid) > 0) {
      notice$values$unsaid <- length(unsaid)
      more <- "{unsaid} more {?message is/messages are} like this."
      notice$template <- c(notice$template, i = more)
    }
    env <- rlang::new_environment(notice$values, baseenv())
    notify(notice$severity, notice$template, notice$class, env, notice$once)
  }
}

# "'run1.log' and 9 more"
first_and_others <- function(files) {
  paste0(
    cli::format_inline("{.file {files[1]}}"),
    if (length(files) > 1) paste(" and", length(files) - 1, "more")
  )
}

# See `notify()` for `once`.
warn <- function(message, class, env = caller_env(), once = NULL) {
  notify("warning", message, class, env, once)
}

inform <- function(message, class, env = caller_env(), once = NULL) {
  notify("message", message, class, env, once)
}

# For a message that tells of no guess and of nothing lost, such as "Read
# seconds as value". The shell shows it only in `read` and with `--verbose`.
confirm <- function(message, class, is_sure = TRUE, env = caller_env()) {
  inform(message, c(class, if (is_sure) "confirmation"), env)
}
