# Marks the user's events, and new versions, in plots over time.

# The events that were given, or else those that `result` names.
events_to_draw <- function(events, result, call = caller_env()) {
  if (is.null(events) && !all(is.na(result[["event"]]))) {
    events <- vctrs::vec_unique(tibble(
      time = result$event_time,
      label = result$event,
      system = system_of(key_of(result))
    ))
    events <- events[!is.na(events$label), ]
  }
  check_events(events, zone_of(result[["time"]]), call)
}

# An event is drawn up to this long before the first thing on the axis, which it
# may have caused.
event_lead_days <- 7

# `x` is what the axis holds, and `key` has the series that are drawn. With
# `panel`, their panels, each gets the events of its own system.
event_layers <- function(events, x, key, panel = NULL) {
  if (is.null(events) || !inherits(x, "POSIXct")) {
    return(NULL)
  }
  events$time <- .POSIXct(events$time, zone_of(x))
  first <- min(x) - event_lead_days * day_seconds
  events <- events[events$time >= first & events$time <= max(x), ]
  marks <- lapply(system_of(key), events_on, events = events)
  marks <- vctrs::vec_unique(tibble(
    vctrs::list_unchop(marks)[c("time", "label")],
    .x = .data$time,
    panel = rep(panel, vctrs::list_sizes(marks))
  ))
  # A label in the right half of the plot goes to the left of its line.
  hjust <- ifelse(marks$time > mean(range(x)), 1.05, -0.05)
  labelled_lines(marks, "label", "dotdash", hjust, colour = "#0072B2")
}

# An upright line at each `.x` of `marks`, with the column `label` at its foot.
# `line` is its type.
labelled_lines <- function(marks, label, line, hjust = -0.1, ...) {
  if (nrow(marks) == 0) {
    return(NULL)
  }
  marks$.hjust <- hjust
  list(
    ggplot2::geom_vline(aes_of(xintercept = ".x"), marks, linetype = line, ...),
    ggplot2::geom_text(
      ggplot2::aes(y = -Inf, label = .data[[label]], hjust = .data$.hjust),
      data = marks,
      vjust = -0.4,
      size = 2.8,
      check_overlap = TRUE,
      ...
    )
  )
}
