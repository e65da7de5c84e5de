# A comparison as the console shows it: the roll-up first, one row for each
# sweep, and advice last.

# Beyond this many rows, nobody takes the table in at a glance.
most_rows_alone <- 20

digest_comparison <- function(x, description, all) {
  description$digest <- NULL
  sweeps <- find_sweeps(x)
  if (!all && nrow(sweeps$key) > 0) {
    description <- merge_sweeps(x, description, sweeps)
  }
  if (
    length(description$labels) > most_rows_alone || !all(is.na(x$node_hours))
  ) {
    description$lead <- roll_ups(x)
  }
  description$footnotes <- c(description$footnotes, comparison_advice(x))
  description
}

# The costliest apps lead. Slurm's records give the cost to the whole machine.
roll_ups <- function(x) {
  weight <- if (any(is_true(x$node_hours > 0))) "node_hours"
  roll_up <- function(by, title = NULL) {
    changes <- summarise_changes(x, by = by, weight = weight)
    costliest <- utils::head(order(-changes$estimate), most_rows_alone)
    description <- describe_result(changes[costliest, ])
    description$title <- title %||% description$title
    description$footnotes <- left_out_caption(
      length(costliest),
      nrow(changes),
      "costliest"
    )
    description
  }
  apps <- vctrs::vec_unique_count(column_or(x, "app", NA))
  by_app <- apps > 1 && apps * length(unique(x$phase)) < nrow(x)
  c(
    if (!is.null(weight)) {
      list(roll_up(
        NULL,
        "Cost to the machine, weighted by the baseline's node-hours"
      ))
    },
    if (by_app) {
      list(roll_up("app"))
    } else if (is.null(weight)) {
      list(roll_up(NULL))
    }
  )
}

# Each sweep takes the place of its first row.
merge_sweeps <- function(x, description, sweeps) {
  members <- unname(split(seq_len(nrow(x)), sweeps$sweep))
  first <- vapply(members, min, 0L)
  kept <- sort(c(which(is.na(sweeps$sweep)), first))
  each <- function(f) vapply(members, f, "")
  change <- shown_change(x)
  told <- told_verdict(x)

  key <- key_of(x)
  key[first, names(sweeps$key)] <- sweeps$key
  if ("size" %in% names(key)) {
    key$size[first] <- NA
  }
  own <- list(
    Verdict = each(\(at) {
      urgent <- intersect(
        c("worse", "changed", "better", "untested", verdicts),
        told[at]
      )
      if (length(urgent) == 1) urgent else paste("partly", urgent[1])
    }),
    Change = each(function(at) {
      logs <- finite_or_na(log_from_percent(change[at]))
      text <- format_percent(percent_from_log(mean(logs, na.rm = TRUE)))
      if (anyNA(x$estimate[at]) && nzchar(text)) sprintf("(%s)", text) else text
    }),
    Failed = each(\(at) {
      sprintf("%d, %d", max(x$failed_before[at]), max(x$failed_after[at]))
    })
  )
  description$columns <- Map(
    function(column, name) {
      column$brief <- replace(column$brief, first, own[[name]] %||% "")[kept]
      column
    },
    description$columns,
    names(description$columns)
  )
  details <- each(function(at) {
    counts <- table(factor(told[at], c(verdicts, "untested")))
    counts <- paste(counts, names(counts))[counts > 0]
    paste0(
      length(at),
      " sizes",
      if (length(counts) > 1) sprintf(" (%s)", toString(counts)),
      ": ",
      sweep_text(x$size[at], change[at])
    )
  })
  commonest_note <- function(at) {
    vctrs::vec_count(x$note[at], sort = "count")$key[1]
  }
  description$labels <- row_labels(key[kept, ], x$phase[kept])
  description$shared <- shared_with_unit(key[kept, ], x$unit[kept])
  description$details <- replace(rep(NA, nrow(x)), first, details)[kept]
  description$notes <- replace(x$note, first, each(commonest_note))[kept]
  description$footnotes <- c(
    description$footnotes,
    in_terms("print(n = Inf) lists each size.", "--all lists each size.")
  )
  description
}
