# The part of a report that compares phases.

html_findings <- function(found, baseline, alpha) {
  ranked <- found$comparison
  drawable <- !all(is.na(ranked$estimate) & is.na(ranked$change_pct))
  columns <- all_columns(describe_result(ranked))
  tagList(
    html_headline(found, columns, baseline, alpha),
    tags$h2("Changes"),
    if (drawable) html_changes(ranked),
    html_table(columns),
    html_boxes(found$boxes, key_of(ranked), "worst"),
    if (!is.null(found$trend)) html_scaling(ranked, found$trend)
  )
}

html_headline <- function(found, columns, baseline, alpha) {
  ranked <- found$comparison
  checks <- found$checks
  count <- function(verdict) sum(ranked$verdict == verdict)
  overall <- found$overall[found$overall$n_matched > 1, ]
  interval <- format_interval(overall$conf.low, overall$conf.high)
  tiles <- c(
    stats::setNames(format_count(vapply(verdicts, count, 0L)), verdicts),
    stats::setNames(
      format_percent(overall$estimate),
      paste0(
        "overall cost",
        if (length(unique(ranked$phase)) > 1) paste(",", overall$phase) else "",
        ifelse(nzchar(interval), paste0(" (", interval, ")"), ""),
        recycle0 = TRUE
      )
    )
  )
  top <- utils::head(which(ranked$verdict %in% c("worse", "changed")), 5)
  shown <- c("Series", "Change", "Interval", "Verdict", "Adjusted p")
  leading <- all_columns(describe_result(ranked[top, ]))[shown]
  leading$Series <- columns$Series$text[top]
  flagged <- count_series(checks[checks$flagged, ])
  tagList(
    tags$p(
      class = "lead",
      paste(headline(ranked, baseline, alpha), collapse = " ")
    ),
    html_tiles(tiles[names(tiles) != "changed" | tiles != "0"]),
    if (length(top) > 0) html_table(leading, sortable = FALSE),
    if (flagged > 0 || !all(is.na(checks$note))) {
      tags$p(
        class = "small",
        if (flagged > 0) {
          paste("The checks flag", format_count(flagged), "series.")
        },
        tags$a(href = "#cautions", "See the cautions.")
      )
    }
  )
}

headline <- function(ranked, baseline, alpha) {
  worse <- sum(ranked$verdict == "worse")
  changed <- sum(ranked$verdict == "changed")
  untested <- sum(!ranked$testable)
  top <- ranked[1, ]
  interval <- format_interval(top$conf.low, top$conf.high)
  c(
    sprintf(
      "%s of %s %s worse than \u201c%s\u201d.",
      if (worse == 0) "None" else format_count(worse),
      cli::pluralize(
        "{format_count(nrow(ranked))} {cli::qty(nrow(ranked))}comparison{?s}"
      ),
      if (worse > 1) {
        "are"
      } else if (worse == 1) {
        "is"
      } else {
        "is shown to be"
      },
      baseline
    ),
    if (worse > 0 && !is.na(top$estimate)) {
      paste0(
        "The worst is ",
        row_labels(key_of(ranked), ranked$phase)[1],
        ", at ",
        format_percent(top$estimate),
        if (nzchar(interval)) {
          sprintf(" (%g%% interval %s)", 100 * (1 - alpha), interval)
        },
        "."
      )
    },
    if (changed > 0) {
      paste(
        format_count(changed),
        "changed, but it is not known if for the worse."
      )
    },
    if (untested > 0) {
      paste(format_count(untested), "could not be tested; the table says why.")
    }
  )
}

html_scaling <- function(ranked, trend, n = 9) {
  own <- rows_of_first(ranked, tibble(key_of(trend), phase = trend$phase), n)
  tagList(
    tags$h2("Scaling"),
    tags$p(
      "Does the change grow with the node count? The table gives the growth of
       the after/before ratio for each doubling, within the range measured."
    ),
    html_shown(min(n, nrow(trend)), nrow(trend), "top"),
    html_panels(
      \(ncol) plot_scaling(own, ncol = ncol),
      min(n, nrow(trend)),
      2.2
    ),
    html_result(trend)
  )
}
