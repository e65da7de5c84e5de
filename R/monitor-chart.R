#' XDMoD's control chart
#'
#' Use this to see what XDMoD's application kernel module would say of each run.
#' The first `training` runs give a mean and a population standard deviation. A
#' later run is flagged if it lies over `sigmas` standard deviations from that
#' mean.
#'
#' The rule reacts to a single run, and so raises many false alarms.
#' [find_shifts()] finds changes that last. Failed runs and times of zero are
#' left out.
#'
#' @inheritParams summarise_runs
#' @param regions Dates, times or text in UTC, or `NULL`. Each starts a new
#'   region, which gets its own limits from its own first runs. Use it after a
#'   change that you accept. Numbers are positions in each series.
#' @param training Number. The runs that set a region's limits.
#' @param sigmas Number. How many standard deviations the limits allow.
#' @returns A tibble of class `perfshift_chart`, sorted by series and
#'   [order][runs]: the series columns, `index` (integer, the position in the
#'   series), the other columns of `runs`, and
#'
#'   * `region` (integer), and its limits `lower` and `upper` (double);
#'   * `running_mean` (double), of the last five runs. It is only for plots;
#'   * `score` (double): the distance beyond the nearer limit, over the width
#'     between the limits (or 1 if that is zero). It is 0 within or on them,
#'     positive when better, otherwise negative, and `NA` in training;
#'   * `status`: `"training"`, `"in control"`, `"worse"`, `"better"`, or
#'     `"changed"` if it is unknown which direction is better. It is `NA` for a
#'     missing value. A quick run is only `"changed"` if its series' share of
#'     failed runs has lately risen, or if it has a blocking [doubt][glossary];
#'   * `outside` (logical): whether the run lies beyond the limits. Unlike
#'     `status`, it shows that for a training run too, as XDMoD does.
#' @seealso [plot_history()] and [plot_status()] draw it.
#' @export
#' @examples
#' runs <- data.frame(value = c(rep(c(98, 102), 10), 106, 109, 91), unit = "s")
#' tail(control_chart(runs), 3)
control_chart <- function(
  runs,
  ...,
  by = NULL,
  regions = NULL,
  training = 20,
  sigmas = 3
) {
  check_dots()
  by <- select_columns({{ by }}, runs)
  check_runs_table(runs)
  check_number(training, 2, whole = TRUE)
  check_number(sigmas)
  runs <- keep_groups(without_chart(runs), runs)
  index <- index_runs(runs, by)
  runs <- index$runs
  call <- rlang::current_env()
  # Where many runs fail, a quick one may be a crash that went unnoticed.
  failures <- failure_doubt(recent_shares(history_of(index, call)))
  doubts <- list(failures, find_doubts(index, "time"))
  is_suspect <- judge(rep("better", nrow(index$key)), doubts)$overruled
  rows <- order_runs(index, call)
  series <- series_of(index)[rows]
  value <- finite_or_na(index$value[rows])
  position <- sequence(tabulate(series, nrow(index$key)))
  region <- find_regions(regions, position, run_times(runs, call)[rows], call)

  group <- rank_rows(tibble(series, region))
  count <- cumsum(!is.na(value))
  count <- count - (count - !is.na(value))[match(group, group)]
  trains <- count <= training
  moments <- sort_groups(value[trains], group[trains], max(group))
  # XDMoD divides by n, not n - 1.
  sd <- (moments$sd %|% 0) * sqrt(1 - 1 / pmax(moments$n, 1))
  lower <- (moments$mean - sigmas * sd)[group]
  upper <- (moments$mean + sigmas * sd)[group]

  beyond <- pmax(value - upper, 0) + pmin(value - lower, 0)
  # Rounding must not push a run that is on a limit beyond it.
  beyond[is_true(abs(beyond) <= 1e-13 * abs(value))] <- 0
  status <- change_verdict(sign(beyond), index$better[series])
  status[status == "better" & is_suspect[series]] <- "changed"
  status[is_true(beyond == 0)] <- "in control"
  status[trains] <- "training"
  width <- ifelse(upper == lower, 1, upper - lower)
  score <- ifelse(status == "better", 1, -1) * abs(beyond) / width

  chart <- runs[rows, ]
  converted <- is.na(index$note[series])
  chart$value[converted] <- index$value[rows][converted]
  if (!is.null(runs[["unit"]])) {
    as_given <- as.character(chart$unit)
    chart$unit <- ifelse(converted, index$unit[series], as_given)
  }
  own <- vctrs::data_frame(
    index = position,
    without_chart(chart[setdiff(names(chart), names(index$key))]),
    region = region,
    lower = lower,
    upper = upper,
    running_mean = trailing_mean(value, series),
    score = replace(as.double(score), trains, NA),
    status = replace(status, is.na(value), NA),
    outside = beyond != 0
  )
  new_result("chart", chart[names(index$key)], own, call = call)
}

chart_shape <- list(
  # fmt: skip
  columns = c(
    "index", "region", "lower", "upper", "running_mean", "score", "status",
    "outside"
  ),
  row = "index",
  carries = TRUE,
  noun = "a control chart",
  made_by = "control_chart"
)

is_chart <- function(x) {
  is.data.frame(x) && all(chart_shape$columns %in% names(x))
}

# A chart may be charted again. Other columns with a chart's names are kept.
without_chart <- function(runs) {
  runs <- plain_tibble(runs)
  clash <- names(runs) %in% chart_shape$columns
  if (is_chart(runs)) {
    return(runs[!clash])
  }
  if (any(clash)) {
    taken <- names(runs)[clash]
    renamed <- paste0(taken, "_original")
    inform("Kept {.field {taken}} as {.field {renamed}}.", "columns")
    names(runs)[clash] <- renamed
  }
  runs
}

find_regions <- function(regions, position, time, call = caller_env()) {
  if (length(regions) == 0) {
    return(rep(1L, length(position)))
  }
  if (!is.numeric(regions) || all(is_true(is_epoch(regions)))) {
    regions <- as.double(argument_times(regions, "UTC", call = call))
    position <- as.double(time)
  }
  if (anyNA(regions) || anyNA(position)) {
    abort(
      c(
        "{.arg regions} cannot be placed.",
        i = "None may be missing. Without {.field time}, give positions."
      ),
      "argument",
      call = call
    )
  }
  findInterval(position, sort(unique(regions))) + 1L
}

trailing_mean <- function(value, series, width = 5) {
  known <- which(!is.na(value))
  count <- pmin(sequence(rle(series[known])$lengths), width)
  earlier <- \(back) dplyr::lag(value[known], back, 0) * (count > back)
  sums <- Reduce(`+`, lapply(seq_len(width) - 1, earlier))
  replace(value, known, sums / count)
}
