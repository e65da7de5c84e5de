# The table on the first screen that says what the change cost each application.

html_app_costs <- function(comparison) {
  apps <- app_changes(comparison)
  by <- c(result_key(apps), "phase")
  app <- vctrs::vec_match(plain_tibble(comparison)[by], plain_tibble(apps)[by])
  names <- row_labels(phase = apps$phase, labels = full_labels(key_of(apps)))
  columns <- c(
    list(Series = result_column(names)),
    describe_result(apps)$columns,
    list(Doubt = doubt_column(app_doubts(comparison, app)))
  )
  if ("app" %in% by) {
    names(columns)[1] <- "Application"
  }
  html_short_table(
    columns,
    apps$n_worse,
    tags$p(
      class = "small",
      "A cost is how much longer the same work takes: a doubled time and a
       halved rate both cost +100%. The typical cost is the geometric mean over
       the series."
    )
  )
}

# The checks flag a few percent of sound series. So an application's row repeats
# a doubt only if this share of its series have one, or if it holds the gate.
doubted_share <- 0.2

# `app` numbers the application of each row of the comparison.
app_doubts <- function(comparison, app) {
  doubts <- change_doubts(comparison)
  is_held <- comparison$gate_status == 3 | comparison$more_failed
  one <- function(rows) {
    doubted <- rows[!is.na(doubts[rows])]
    doubted <- doubted[order(!is_held[doubted])]
    is_rare <- length(doubted) < doubted_share * length(rows)
    if (is_rare && !any(is_held[doubted])) {
      return(NA_character_)
    }
    n <- format_count(c(length(doubted), length(rows)))
    example <- if (length(unique(doubts[doubted])) > 1) ", for example"
    count <- paste0(n[1], " of ", n[2], " series", example, ":")
    sentences(if (length(rows) > 1) count, doubts[doubted[1]])
  }
  vapply(split(seq_along(app), app), one, "", USE.NAMES = FALSE)
}
