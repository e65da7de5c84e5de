# What the first screen says of shifts.

is_searched <- function(found) {
  found$drawn$series$n >= least_searched()
}

shifts_sentences <- function(found) {
  shifts <- found$shifts
  searched <- sum(is_searched(found))
  if (searched == 0) {
    return(sprintf(
      "Nothing could be tested: there is one phase, and no series has the %d
       runs that a search for shifts needs. Label the runs from before and after
       a change, or keep running.",
      least_searched()
    ))
  }
  series <- find_series(found$catalogue, shifts)
  count <- \(verdict) length(unique(series[shifts$verdict == verdict]))
  top <- match("worse", shifts$verdict)
  c(
    sprintf(
      "%s of %s series shifted for the worse at some time.",
      if (is.na(top)) "None" else format_count(count("worse")),
      format_count(searched)
    ),
    if (!is.na(shifts$estimate[top])) {
      sprintf(
        "The largest is a %s of %s in %s, from %s%s.",
        shifts$shape[top],
        format_percent(shifts$estimate[top]),
        found$catalogue$name[series[top]],
        report_columns(shifts[top, ])$When$text,
        if (
          any(is_true(
            series == series[top] &
              shifts$verdict == "better" &
              shifts$index > shifts$index[top]
          ))
        ) {
          "; it later shifted for the better"
        } else {
          ""
        }
      )
    },
    if (count("changed") > 0) {
      paste(
        format_count(count("changed")),
        "shifted, but it is not known if for the worse."
      )
    }
  )
}

# A series that runs every other day shows a shift up to two days late.
common_days <- 3

# The day on which most of these times fall, or else the few days: its `text`,
# and how many it holds (`n`).
common_date <- function(time, zone) {
  day <- as.Date(day_of(time[!is.na(time)], zone))
  busiest <- function(width) {
    starts <- sort(unique(day))
    sorted <- sort(day)
    n <- findInterval(starts + width - 1, sorted) -
      findInterval(starts - 1, sorted)
    inside <- day[
      day >= starts[which.max(n)] & day < starts[which.max(n)] + width
    ]
    list(text = paste(unique(range(inside)), collapse = " to "), n = max(n))
  }
  if (length(day) == 0) {
    return(list(text = "", n = 0L))
  }
  one <- busiest(1)
  if (one$n > length(day) / 2) one else busiest(common_days)
}

# A date is named only if a quarter of the shifts share it.
date_sentence <- function(found) {
  total <- nrow(found$shifts)
  date <- common_date(found$shifts$time, found$zone)
  when <- paste0(date$text, " (", found$zone, ").")
  if (date$n == 0 || (total == 1 && is.null(found$comparison))) {
    NULL
  } else if (total == 1) {
    paste("The one lasting shift began on", when)
  } else if (date$n > 1 && date$n >= total / 4) {
    paste(
      format_count(date$n),
      "of",
      format_count(total),
      "lasting shifts fell on",
      when
    )
  } else {
    paste("The", format_count(total), "lasting shifts have no one date.")
  }
}

# Older alarms are history, which the shifts tell better.
recent_days <- 7

alarms_sentence <- function(found) {
  alarms <- found$alarms
  newest <- max(run_times(found$index$runs), na.rm = TRUE)
  age <- as.double(newest) - as.double(alarms$time)
  recent <- alarms[is_true(age < recent_days * day_seconds), ]
  recent <- recent[recent$verdict %in% c("worse", "changed"), ]
  silent <- sum(alarms$kind == "silent")
  top <- recent[which.max(abs(log_from_percent(recent$estimate))), ]
  c(
    if (nrow(recent) > 0) {
      paste0(
        "The last ",
        recent_days,
        " days of runs raised ",
        count_of(nrow(recent), "alarm"),
        " of a possible loss",
        if (nrow(top) > 0) {
          sprintf(
            "%s a %s of %s in %s, on %s",
            if (nrow(recent) > 1) ", the largest for" else ":",
            top$kind,
            format_percent(top$estimate),
            found$catalogue$name[find_series(found$catalogue, top)],
            format_day(top$time)
          )
        },
        "."
      )
    },
    if (silent > 0) paste(format_count(silent), "series stopped running.")
  )
}

html_app_shifts <- function(found) {
  shifts <- found$shifts
  if (nrow(shifts) == 0) {
    return(NULL)
  }
  apps <- vctrs::vec_group_loc(found$index$key[app_columns(found$index$key)])
  series <- find_series(found$catalogue, shifts)
  cost <- cost_sign(found$index$better[series]) *
    log1p(pmax(shifts$estimate, -100) / 100)
  pooled <- pooling_doubts(first_split(found$index, "version"))
  app <- rep(seq_along(apps$loc), lengths(apps$loc))[order(unlist(apps$loc))]
  rows <- split(seq_along(series), factor(app[series], seq_along(apps$loc)))
  rows <- vctrs::list_unchop(unname(Map(
    function(rows, total) {
      worse <- rows[shifts$verdict[rows] == "worse"]
      loss <- cost[worse][is.finite(cost[worse])]
      date <- common_date(shifts$time[worse], found$zone)
      vctrs::data_frame(
        worse = length(worse),
        doubt = stats::na.omit(pooled[series[worse]])[1],
        typical = percent_from_log(mean(loss)),
        low = percent_from_log(min(loss, Inf)),
        high = percent_from_log(max(loss, -Inf)),
        evidence = shifted_text(shifts$verdict[rows], series[rows], total),
        when = if (date$n > length(worse) / 2) date$text else ""
      )
    },
    rows,
    vapply(apps$loc, \(series) sum(is_searched(found)[series]), 0L)
  )))
  rank <- order(-rows$typical)
  rows <- rows[rank, ]
  html_app_table(
    c(
      app_names(apps$key[rank, , drop = FALSE]),
      list(
        `Typical loss` = result_column(
          format_percent(rows$typical),
          rows$typical
        ),
        Range = range_column(rows$low, rows$high),
        Shifts = result_column(rows$evidence),
        `Most losses from` = result_column(rows$when, class = "unbroken"),
        `Reason for doubt` = prose_column(rows$doubt)
      )
    ),
    rows$worse,
    tags$p(
      class = "small",
      "The typical loss is the geometric mean of the shifts for the worse alone,
     whether or not they were undone later. A halved rate is a loss of +100%."
    )
  )
}

# "2 of 5 series shifted: 3 worse", of the `total` series that were searched.
shifted_text <- function(verdict, series, total) {
  if (total == 0) {
    return("too few runs to search")
  }
  paste0(
    format_count(length(unique(series))),
    " of ",
    format_count(total),
    " series shifted",
    if (length(verdict) > 0) paste0(": ", verdict_counts(verdict))
  )
}
