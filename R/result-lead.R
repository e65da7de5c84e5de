# The pieces from which a result's opening sentences are written, for the
# console and the report alike.

# The verdicts and statuses of which a sentence says "cannot tell".
unknown_verdicts <- c("inconclusive", "untested", "unclear", "too young")

# "2 worse, 1 better; cannot tell for 3, because the runs are too few", in the
# order of `words`. See `because()` for `why`.
tally_sentence <- function(verdict, words, why = NULL) {
  open <- verdict %in% unknown_verdicts
  known <- verdict_counts(verdict[!open], words)
  unknown <- if (any(open)) {
    paste0("cannot tell for ", format_count(sum(open)), because(why[open]))
  }
  paste(c(known[nzchar(known)], unknown), collapse = "; ")
}

# `why` says what is wrong with each row's runs, such as "are too few". It is
# `NULL` where only the rows' notes can say.
because <- function(why) {
  if (is.null(why)) {
    return(" (the reasons are below)")
  }
  why <- vctrs::vec_count(why, sort = "location")
  why <- why[order(-why$count), ]
  counts <- if (nrow(why) > 1) paste0(" (", format_count(why$count), ")")
  paste(", because the runs", paste0(why$key, counts, collapse = " or "))
}

# The answer where no row has one.
cannot_tell_any <- function(why, noun = "series") {
  n <- format_count(length(why))
  rows <- if (length(why) > 1) paste(" for any of the", n, noun)
  paste0("Cannot tell", rows %||% " whether it is worse", because(why), ".")
}

# A sentence has room for this many applications or series.
most_named <- 3

# Says which rows of `x` are `hit`, or is `NULL` if none is: "7 of 30 series are
# worse now: all of wrf (6 series), by about 8%, since 2026-03-31; ior, 1 node
# (+20.0% since 2026-04-02)."
#
# * `verb` has the words for one row, and for several if those differ.
# * `change` is each row's change in percent, and `size` ranks the changes.
# * `dates` has a day or a run for each row, under the words that lead up to it,
#   such as `list(since = )`.
# * With `worst`, the worst row is named even if it is one of many.
sum_up <- function(
  x,
  hit,
  verb,
  change = NA_real_,
  dates = list(),
  size = abs(ln_from_percent(change)),
  worst = FALSE
) {
  if (!any(hit)) {
    return(NULL)
  }
  rows <- tibble(
    label = row_labels(key_of(x), x[["phase"]]),
    app = app_names(x),
    change = change,
    size = size,
    dates = tibble(!!!dates, .rows = nrow(x))
  )
  # Once rows have been filtered out, nobody knows how many an application has.
  apps <- if (!isTRUE(result_part(x, "is_partial"))) rows$app
  rows <- rows[which(hit)[order(-rows$size[hit])], ]
  # The application with the most change in all comes first.
  group <- group_ids(rows$app, seq_len(nrow(rows)) * is.na(rows$app))
  total <- group_sum(rows$size %|% 0, group, max(group))
  named <- utils::head(order(-total), most_named)
  told <- vapply(named, \(i) app_phrase(rows[group == i, ], apps), "")
  more <- sum(!group %in% named)
  is_worst_named <- group[1] %in% named && sum(group == group[1]) == 1
  paste0(
    paste(format_count(nrow(rows)), "of", format_count(nrow(x)), row_noun(x)),
    " ",
    verb[min(nrow(rows), length(verb))],
    ": ",
    paste(told, collapse = "; "),
    if (more > 0) paste("; and", format_count(more), "more"),
    if (worst && !is_worst_named) {
      paste(". The worst is", app_phrase(rows[1, ]))
    },
    "."
  )
}

# The `rows` of one application, or a single series. `apps` has the application
# of every row of the result, if it is whole.
app_phrase <- function(rows, apps = NULL) {
  when <- unlist(Map(date_range, names(rows$dates), rows$dates))
  when <- paste(when, collapse = " ")
  if (nrow(rows) == 1) {
    facts <- trimws(paste(format_percent(rows$change), when))
    return(paste0(rows$label, if (nzchar(facts)) paste0(" (", facts, ")")))
  }
  app <- rows$app[1]
  n <- format_count(c(nrow(rows), sum(apps %in% app)))
  name <- if (is.null(apps)) {
    sprintf("%s (%s series)", app, n[1])
  } else if (n[1] == n[2]) {
    sprintf("all of %s (%s series)", app, n[2])
  } else {
    sprintf("%s (%s of %s series)", app, n[1], n[2])
  }
  toString(c(name, amount_text(rows$change), when[nzchar(when)]))
}

row_noun <- function(x) {
  if (length(unique(x[["phase"]])) > 1) "comparisons" else "series"
}

# The name under which each row is summed up: its application, with its metric
# unless there are several applications. Systems and phases are never mixed. It
# is `NA` for a row that has no such name, and so stands alone.
app_names <- function(x) {
  key <- key_of(x)
  varies <- \(column) length(unique(key[[column]])) > 1
  by_metric <- varies("metric") && !varies("app")
  by <- c(if (varies("system")) "system", "app", if (by_metric) "metric")
  key <- key[intersect(by, names(key))]
  names <- row_labels(phase = x[["phase"]], labels = full_labels(key))
  replace(names, ncol(key) == 0 | !vctrs::vec_detect_complete(key), NA)
}

# "by about 8%", or "by 5% to 20%" if the changes differ by over a fifth. A loss
# raises a time and lowers a rate, so a fall is "down by about 8%".
amount_text <- function(change) {
  if (!all(is.finite(change))) {
    return(NULL)
  }
  size <- stats::quantile(abs(change), c(0, 0.5, 1), names = FALSE)
  text <- sub("[-+]", "", format_rough(if (max(change) < 0) -size else size))
  is_alike <- size[3] - size[1] <= size[2] / 5 || text[1] == text[3]
  text <- if (is_alike) c("about", text[2]) else c(text[1], "to", text[3])
  paste(c(if (max(change) < 0) "down", "by", text), collapse = " ")
}

# "since 2026-03-31", or "since times between run 9 and run 12".
date_range <- function(word, days) {
  if (!anyNA(days)) {
    days <- days[order(natural_key(days), method = "radix")]
    ends <- unique(days[c(1, length(days))])
    between <- if (length(ends) > 1) "times between"
    paste(c(word, between, paste(ends, collapse = " and ")), collapse = " ")
  }
}

format_rough <- function(percent) {
  whole <- paste0(ifelse(percent > 0, "+", ""), format_count(round(percent)))
  is_whole <- abs(percent) >= 2 & percent > -95 & percent < 1e6
  ifelse(is_whole, paste0(whole, "%"), format_percent(percent))
}
