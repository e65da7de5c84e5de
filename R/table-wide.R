# Tables with one column for each phase: "before" and "after", "old (s)" and
# "new (s)", "time_pre" and "time_post".

before_words <- paste0(
  "before|old|pre|baseline|base|unpatched|prepatch|original|previous|",
  "reference|control"
)

after_words <- paste0(
  "after|new|post|patched|postpatch|candidate|current|updated|upgraded|head|",
  "contender|treatment"
)

# Each name's `phase`, or `NA`, and the `rest` of it.
split_phase_names <- function(names) {
  regex <- sprintf("(?<![a-z])(?:%s|%s)(?![a-z])", before_words, after_words)
  spaced <- gsub("(?<=[a-z])(?=[A-Z][a-z]{2})", " ", names, perl = TRUE)
  found <- regexpr(regex, lower_ascii(spaced), perl = TRUE)
  end <- found + attr(found, "match.length")
  word <- lower_ascii(substr(spaced, found, end - 1))
  phase <- ifelse(has_word(word, before_words), "before", "after")
  phase[found < 0] <- NA_character_
  rest <- paste0(
    sub("[\\h_.:-]+$", " ", substr(spaced, 1, found - 1), perl = TRUE),
    sub("^[\\h_.:-]+", "", substring(spaced, end), perl = TRUE)
  )
  rest <- trim(gsub("\\(\\h*\\)", "", rest, perl = TRUE))
  vctrs::data_frame(word = word, phase = phase, rest = rest)
}

# For the columns that pair up as before and after: their `position`, `phase`,
# `metric` and `unit`. `NULL` if the table is not of that kind. `names` are
# those of the columns that may hold values, and `open` says that nothing else
# gives the phase.
phase_pairs <- function(names, position, open = TRUE) {
  pairs <- split_phase_names(names)
  if (!all(c("before", "after") %in% pairs$phase)) {
    return(NULL)
  }
  pairs$position <- position
  pairs$unit <- name_unit(pairs$rest)
  pairs$metric <- bare_name(pairs$rest)
  # In "before_ms" and "pre-patch", the rest names no metric.
  neutral <- c("", "patch", "update", "upgrade", "change")
  neutral <- c(neutral, "value", synonyms$value)
  only_unit <- is_unit(pairs$metric)
  no_metric <- only_unit | name_key(pairs$metric) %in% neutral
  pairs$unit <- pairs$unit %|% replace(pairs$metric, !only_unit, NA)
  pairs$metric[no_metric] <- NA
  id <- vctrs::vec_group_id(name_key(pairs$metric))
  count <- \(phase) tabulate(id[pairs$phase %in% phase], max(id))[id]
  paired <- !is.na(pairs$phase) & count("before") == 1 & count("after") == 1
  if (!any(paired)) {
    return(NULL)
  }
  # "pre" and "post" may be stages of one run, beside "solve".
  plain <- all(pairs$word[paired] %in% c("before", "after"))
  others <- !paired & !is_difference(names)
  if ((plain && !any(others & !is.na(pairs$phase))) || (open && !any(others))) {
    pairs[paired, ]
  }
}
