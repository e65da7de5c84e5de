# How much of the input a report rests on, and what was left out.

# The runs that `failed`, and counts of the values that are `unusable` and of
# the files that are `unread`.
left_out <- function(found) {
  skipped <- found$skipped
  failed <- skipped$cause %in% failure_causes
  unread <- !failed & skipped$cause != "unfinished"
  list(
    failed = skipped[failed, ],
    unusable = sum(sort_samples(found$index)$dropped),
    unread = length(unique(skipped$source[unread]))
  )
}

gaps_sentence <- function(found) {
  gaps <- left_out(found)
  sources <- c(as.character(found$index$runs[["source"]]), found$skipped$source)
  phases <- vctrs::vec_count(gaps$failed$phase, "location")
  phases <- phases[!is.na(phases$key), ]
  where <- toString(paste(format_count(phases$count), "in", quoted(phases$key)))
  c(
    if (nrow(gaps$failed) > 0) {
      paste0(
        count_of(nrow(gaps$failed), "run"),
        " failed",
        if (nrow(phases) > 0) paste0(" (", where, ")"),
        "."
      )
    },
    if (gaps$unusable > 0) {
      paste(count_of(gaps$unusable, "value was", "values were"), "not usable.")
    },
    if (gaps$unread > 0) {
      sprintf(
        "%s of %s %s not read.",
        format_count(gaps$unread),
        count_of(vctrs::vec_unique_count(sources), "file"),
        if (gaps$unread == 1) "was" else "were"
      )
    }
  )
}

html_coverage <- function(found) {
  comparison <- found$comparison
  gaps <- left_out(found)
  # A count of zero is shown only where it is news.
  if_any <- function(...) Filter(\(n) n > 0, c(...))
  counts <- if (!is.null(comparison)) {
    untested <- is_untested(comparison)
    c(
      "tested" = sum(!untested),
      "only observed" = sum(untested & is_paired(comparison)),
      if_any("with nothing to compare" = sum(untested & !is_paired(comparison)))
    )
  } else if (!is.null(found$shifts)) {
    long <- is_searched(found)
    c("searched for shifts" = sum(long), "too short to search" = sum(!long))
  } else {
    c("only observed" = nrow(found$index$key))
  }
  names(counts) <- paste(
    if (length(unique(comparison$phase)) > 1) "comparisons" else "series",
    names(counts)
  )
  counts <- c(
    counts,
    "failed runs" = nrow(gaps$failed),
    if_any("unusable values" = gaps$unusable),
    "files not read" = gaps$unread
  )
  meanings <- names(counts)
  meanings[counts == 1] <- sub(
    "(run|value|file|comparison)s",
    "\\1",
    meanings[counts == 1]
  )
  html_tiles(
    stats::setNames(format_count(counts), meanings),
    alert = counts > 0 & seq_along(counts) > 1
  )
}
