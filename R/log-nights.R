# Cuts a log into jobs at lines such as "Date: {time}". A script prints the date
# before each run, after it, or around it. The log is cut in all three ways, and
# the way that needs the fewest mishaps to explain it is taken.

# Dates this many seconds apart are taken for those of different nights.
half_day <- 12 * 3600

# A data frame with the line that each job starts `from` and its `time`. Several
# jobs also have the `row` of `dated` that dates them, and whether it `closes`
# them. `results` and `crashes` are line numbers. `ranks` may have each line's
# MPI rank.
split_nights <- function(dated, results, crashes, ranks = NULL) {
  one_job <- vctrs::new_data_frame(list(from = 1L, time = dated$time[1]))
  # A folder may hold thousands of logs with one date each.
  if (nrow(dated) == 1) {
    return(one_job)
  }
  dated$row <- seq_len(nrow(dated))
  dated$rank <- ranks[dated$.line] %||% 1L %|% 0L
  # Ranks' lines come in any order, so one rank's results show the layout.
  lead <- c(intersect(ranks[results], dated$rank), dated$rank)[1]
  dated$is_lead <- dated$rank == lead
  own <- if (lead %in% ranks[results]) ranks[results] %in% lead else TRUE
  dated$time <- shared_times(dated$time, dated$rank, lead)
  if (vctrs::vec_unique_count(dated$time) == 1) {
    return(one_job)
  }
  ways <- lapply(list(dates_before, dates_around, dates_after), function(cut) {
    jobs <- cut(dated, results[own], crashes)
    jobs$time <- dated$time[jobs$row]
    jobs$mishaps <- jobs$mishaps + !has_any(jobs$from, c(results[own], crashes))
    jobs
  })
  mishaps <- vapply(ways, \(jobs) sum(jobs$mishaps), 0)
  best <- ways[mishaps == min(mishaps)]
  meaning <- \(jobs) jobs$time[findInterval(c(results, crashes), jobs$from)]
  jobs <- best[[1]]
  if (length(unique(lapply(best, meaning))) > 1) {
    warn(
      c(
        "Cannot tell whether the log's times stand before or after their runs.
         Each run got the time above it.",
        i = "If that is wrong, remove the lines of the unfinished run at the
             log's start or end."
      ),
      "ambiguous"
    )
  }
  unclear <- stats::na.omit(jobs[["unclear"]])
  if (length(unclear) > 0) {
    warn(
      c(
        "Cannot tell for sure where a job ends near
         {where_text('line', unclear)}: a killed job prints no closing time.",
        i = "Check the runs there. To avoid this, print the time first."
      ),
      "ambiguous"
    )
  }
  # A program may print the time at each of its steps, and one result.
  is_silent <- !has_any(jobs$from, c(results, crashes))
  is_stepwise <- mean(is_silent) >= 0.5
  if (is_stepwise && sum(!is_silent) > 1) {
    notice <- "No result follows {sum(is_silent)} of the {nrow(jobs)} times in
      the log. They are not counted as failed runs."
    inform(notice, "missing")
  }
  jobs <- jobs[!(is_stepwise & is_silent), ]
  jobs$from[1] <- 1L
  jobs
}

# The last of `lines` in each of the parts that start at the lines `from`.
last_in <- function(from, lines) {
  rev(lines)[match(seq_along(from), findInterval(rev(lines), from))]
}

has_any <- function(from, lines) {
  !is.na(last_in(from, lines))
}

# The ranks of one job print slightly different times, so each is replaced by
# the nearest that the `lead` rank printed. Of one rank's times only the closest
# is, since jobs can be minutes apart. For the rest, another rank leads.
shared_times <- function(time, rank, lead) {
  left <- seq_along(time)
  while (any(rank[left] != lead)) {
    own <- sort(as.double(time[left][rank[left] == lead]))
    left <- left[rank[left] != lead]
    seconds <- as.double(time[left])
    nearest <- own[findInterval(seconds, own[-1] - diff(own) / 2) + 1]
    gap <- abs(nearest - seconds)
    closest <- stats::ave(gap, group_ids(rank[left], nearest), FUN = min)
    is_same <- is_true(gap == closest & gap < half_day)
    time[left[is_same]] <- utc(nearest[is_same])
    left <- left[!is_same]
    lead <- rank[left[1]]
  }
  time
}

# Whether each time follows the one before it too soon to be another night's.
is_soon <- function(time) {
  gap <- abs(diff(as.double(time)))
  limit <- min(half_day, if (length(gap) > 1) max(gap, 0, na.rm = TRUE) / 2)
  c(FALSE, is_true(gap < limit))
}

# Each of the three ways returns one row for each job: the line that it starts
# `from`, the `row` of its date, and its `mishaps`. A missing date is one
# mishap. What is only unusual, such as a date at an odd hour, is half of one.
dates_before <- function(dated, results, crashes) {
  dated <- dated[!duplicated(dated$time), ]
  is_odd <- is_soon(dated$time) & !has_any(dated$.line, results)
  jobs_from_dates(dated$.line, dated$row, is_odd / 2, results, crashes)
}

dates_around <- function(dated, results, crashes) {
  # In a loop, one run ends and the next starts within the same second.
  nth <- rank_within(group_ids(dated$rank, dated$time), dated$.line)
  dated <- dated[vctrs::vec_unique_loc(data.frame(dated$time, nth)), ]
  has_result <- has_any(dated$.line, results)
  has_crash <- has_any(dated$.line, crashes)
  soon <- is_soon(dated$time)
  # Where runs take most of the time, only its place shows a closing date.
  is_after_run <- previous(has_result & !has_crash, FALSE) & !has_result
  is_late <- is_after_run & !soon & mean(soon[is_after_run]) <= 0.5
  opens <- !(soon | is_late) | previous(is_late, FALSE)
  # A job has one run, however soon the next one follows.
  used <- which(has_result | has_crash)
  again <- used[duplicated(cumsum(opens)[used])]
  is_new <- has_result | !previous(has_result | has_crash, FALSE)
  opens[again[is_new[again]]] <- TRUE
  # A script may print both dates, and only then the result.
  comes_last <- identical(has_result, rep(c(FALSE, TRUE), nrow(dated) %/% 2))
  if (nrow(dated) > 2 && !has_crash[1] && comes_last) {
    opens[2] <- FALSE
  }
  # Where most jobs have two dates, four dates are two jobs.
  size <- tabulate(cumsum(opens))
  if (stats::median(size) == 2) {
    opens[sequence(size) %% 2 == 1 & sequence(size) < rep(size, size)] <- TRUE
  }
  opens <- opens & !duplicated(replace(dated$time, !opens, NA))
  opens[1] <- TRUE
  from <- dated$.line[opens]
  is_whole <- has_any(from, results) & !has_any(from, crashes)
  is_unclosed <- is_whole & tabulate(cumsum(opens)) == 1
  is_odd <- has_any(from, dated$.line[is_late & !following(soon, FALSE)])
  mishaps <- is_unclosed + is_odd / 2
  jobs_from_dates(from, dated$row[opens], mishaps, results, crashes)
}

# A crash above the first date is that of a job whose date is lost.
jobs_from_dates <- function(from, row, mishaps, results, crashes) {
  jobs <- data.frame(from, row, mishaps, closes = FALSE)
  if (any(crashes < from[1])) {
    undated <- vctrs::data_frame(from = 1L, mishaps = 1, closes = FALSE)
    return(vctrs::vec_rbind(undated, jobs))
  }
  jobs$mishaps[1] <- mishaps[1] + any(results < from[1])
  jobs$from[1] <- 1L
  jobs
}

dates_after <- function(dated, results, crashes) {
  lead_dates <- dated$.line[dated$is_lead]
  dated <- dated[!duplicated(dated$time, fromLast = TRUE), ]
  # Both the program and its script may print a closing date.
  follows_run <- previous(has_any(dated$.line, c(results, crashes)), TRUE)
  is_extra <- is_soon(dated$time) & !follows_run
  if (min(results) < lead_dates[1] && mean(is_extra) >= 0.5) {
    dated <- dated[!is_extra, ]
  }
  from <- c(1L, dated$.line + 1L)
  jobs <- data.frame(from, row = c(dated$row, NA), closes = TRUE)
  has_crash <- has_any(from, crashes)
  count <- tabulate(findInterval(results, from), length(from))
  last_result <- last_in(from, results)
  is_early <- is_true(last_in(from, lead_dates) < last_result)
  is_odd <- c(is_soon(dated$time), FALSE) & count == 0
  # A last date at an odd hour more likely starts a run that is under way.
  ends_soon <- utils::tail(is_soon(dated$time), 1)
  is_odd[1] <- count[1] == 0 && !has_crash[1] && ends_soon
  jobs$mishaps <- is_early + is_odd / 2
  jobs$mishaps[nrow(jobs)] <- 1 - has_crash[nrow(jobs)] / 2

  # A job that is killed prints no date, so its lines run into the next job's.
  # But a script may also go on after a crash, and print how long that took.
  # Only a night that is missing from the dates tells the two apart.
  gap <- c(NA, abs(diff(as.double(dated$time))), NA)
  is_usual <- !has_crash & count <= stats::median(count[count > 0])
  usual <- stats::na.omit(gap[is_usual])
  longest <- if (length(usual) > 0) max(usual) else 2 * half_day
  skips_night <- is_true(gap > 1.5 * longest)
  is_midway <- crashes < last_result[findInterval(crashes, from)]
  crash <- last_in(from, crashes[which(is_midway)])
  jobs$unclear <- crash %|% ifelse(skips_night, from, NA_integer_)
  is_cut <- !is.na(crash) & skips_night
  killed <- jobs[is_cut, c("from", "closes", "mishaps")]
  jobs$from[is_cut] <- crash[is_cut] + 1L
  jobs <- jobs[!is.na(jobs$row) | has_crash | count > 0, ]
  jobs <- vctrs::vec_rbind(jobs, killed)
  jobs[order(jobs$from), ]
}
