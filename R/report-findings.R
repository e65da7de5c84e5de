# The part of a report that compares phases.

html_findings <- function(runs, comparison, checks, baseline, rules) {
  key <- result_key(comparison)
  ranked <- worst_first(comparison)
  drawable <- !all(is.na(comparison$estimate) & is.na(comparison$change_pct))
  tagList(
    html_headline(ranked, checks, baseline, rules$alpha),
    tags$h2("Changes"),
    if (drawable) html_changes(comparison),
    html_comparison(ranked),
    html_boxes(runs, ranked, key, "worst"),
    if ("nodes" %in% key) html_scaling(ranked, rules$alpha)
  )
}

html_headline <- function(ranked, checks, baseline, alpha) {
  count <- function(verdict) sum(ranked$verdict == verdict)
  overall <- glance(ranked, conf.level = 1 - alpha)
  overall <- overall[overall$n_matched > 1, ]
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
  found <- utils::head(which(ranked$verdict %in% c("worse", "changed")), 5)
  shown <- c("Series", "Change", "Interval", "Verdict", "Adjusted p")
  columns <- comparison_columns_html(ranked[found, ])[shown]
  columns$Series <- row_labels(ranked)[found]
  flagged <- count_flagged(checks)
  tagList(
    tags$p(
      class = "lead",
      paste(headline(ranked, baseline, alpha), collapse = " ")
    ),
    html_tiles(tiles[names(tiles) != "changed" | tiles != "0"]),
    if (length(found) > 0) html_table(columns, sortable = FALSE),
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

count_flagged <- function(checks) {
  series <- rank_rows(plain_tibble(checks)[result_key(checks)])
  length(unique(series[checks$flagged]))
}

headline <- function(ranked, baseline, alpha) {
  worse <- sum(ranked$verdict == "worse")
  changed <- sum(ranked$verdict == "changed")
  untested <- sum(lacks_evidence(ranked))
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
        row_labels(ranked)[1],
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

html_scaling <- function(ranked, alpha, n = 9) {
  if (!is.numeric(ranked$nodes) || any(ranked$nodes <= 0, na.rm = TRUE)) {
    return(NULL)
  }
  trend <- scaling_trend(ranked, alpha = alpha)
  trend <- trend[trend$n_points > 1, ]
  if (nrow(trend) == 0) {
    return(NULL)
  }
  trend <- trend[
    order(-trend$statistic * dplyr::coalesce(cost_sign(trend$better), 1)),
  ]
  key <- c(result_key(trend), "phase")
  own <- runs_of(ranked, trend, key, n)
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
    html_trend(trend)
  )
}
