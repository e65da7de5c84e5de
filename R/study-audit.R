#' Check every printed value of the study
#'
#' Tells how much of the Meltdown and Spectre study can be confirmed. The result
#' has one row for each value in the tables of the preprint, the workshop paper
#' and the supplement, beside the value that we compute from the
#' [bundled data][study]. For example, Table I prints 306.6 s as NAMD's mean on
#' one node before the patches, and the mean of the 24 runs rounds to that.
#'
#' Only the rows whose `evidence` is `"recomputed from runs"`, and that are not
#' `repeated`, are independent evidence: `vignette("audit")` says why.
#'
#' # Rules
#'
#' * The test cluster's wall times are recomputed from the recovered runs. A
#'   value is reproduced if it rounds to the printed one. Their counts prove
#'   little, since they were used to cut the runs into phases and versions.
#' * For all other rows only the printed summaries exist. Their counts, means
#'   and standard deviations are not checkable. A difference is reproduced if
#'   some means that round to the printed ones give it. A difference printed as
#'   `2` is read as 2.0, because the tables drop trailing zeros.
#' * The preprint's Welch verdicts are recomputed from the summaries. One is not
#'   checkable if their rounding allows p on either side of 0.05.
#' * Wilcoxon verdicts need single runs, so those of the production cluster and
#'   of metrics other than wall time are not checkable.
#' * Two values count as one number if they give the same quantity of the same
#'   runs, whatever their digits or formula. The preprint and the workshop paper
#'   share their "before" runs, and the supplement has the workshop paper's
#'   "after" runs.
#'
#' @param ... Must be empty.
#' @param difference String, or `NULL`. The formula of [percent_change()] to
#'   hold every printed difference to. By default, each table is held to the
#'   formula that fits more of its rows. The papers' footnotes state
#'   `"symmetric"`.
#' @returns A tibble with one row per printed value:
#'
#'   * `source`, `table`, `system`, `app`, `nodes` (integer) and `metric`;
#'   * `quantity`: `"n_before"`, `"mean_before"`, `"sd_before"`, the same with
#'     `_after`, `"change_pct"`, or `"different"` for the Y/N verdict;
#'   * `printed` (character): the value, with its printed digits;
#'   * `recomputed` (double): ours, which for a verdict is the p-value;
#'   * `low` and `high` (double): its range over what the rounding allows;
#'   * `basis` (`"runs"`, `"summaries"` or `NA`) and `method` (the formula or
#'     test, else `NA`);
#'   * `status` (`"reproduced"`, `"not reproduced"` or `"not checkable"`) and
#'     `reason`;
#'   * `evidence`, what the check rests on: `"recomputed from runs"`,
#'     `"used to cut the runs"`, `"its own printed row"` or `"none"`;
#'   * `times_printed` (integer), how often the tables give this number, and
#'     `repeated` (logical), whether an earlier row gives it.
#' @export
#' @examples
#' audit <- audit_study()
#' with(subset(audit, !repeated), table(evidence, status))
audit_study <- function(..., difference = NULL) {
  check_dots()
  if (!is.null(difference)) {
    difference <- check_choice(difference, difference_formulas)
  }
  audit_tables(printed_tables(), difference)
}

# The significance level of both papers.
study_alpha <- 0.05

audit_tables <- function(rows, difference = NULL) {
  rows$system <- rows$cluster
  rows$test <- ifelse(rows$source == "preprint", "welch", "wilcoxon")
  ours <- recomputed_from_runs(rows)
  quantities <- outer(c("n", "mean", "sd"), c("_before", "_after"), paste0)
  checks <- c(
    lapply(quantities, audit_statistic, rows, ours),
    list(audit_difference(rows, ours, difference), audit_verdict(rows, ours))
  )
  where <- rows[c("source", "table", "system", "app", "nodes", "metric")]
  audit <- tibble(
    vctrs::vec_rep_each(where, length(checks)),
    vctrs::vec_interleave(!!!checks)
  )
  # `agrees` is `NA` where nothing can be said.
  status <- c("not reproduced", "reproduced")[audit$agrees + 1]
  audit$agrees <- status %|% "not checkable"
  audit <- dplyr::rename(audit, status = "agrees")
  audit$evidence <- dplyr::case_when(
    audit$status == "not checkable" ~ "none",
    audit$basis == "summaries" ~ "its own printed row",
    startsWith(audit$quantity, "n_") ~ "used to cut the runs",
    .default = "recomputed from runs"
  )
  number <- group_ids(
    audit[c("system", "app", "nodes", "quantity")],
    metric = in_one_spelling(audit$metric),
    preprint_only = audit$source == "preprint" &
      !endsWith(audit$quantity, "_before")
  )
  audit$times_printed <- tabulate(number)[number]
  audit$repeated <- duplicated(number)
  audit
}

# For each printed row, its comparison by its source's method, or `NA`s.
recomputed_from_runs <- function(rows) {
  ours <- vctrs::vec_rbind(
    welch = tidy(compare_runs(study_runs("preprint"), test = "welch")),
    wilcoxon = tidy(compare_runs(study_runs("workshop"), test = "wilcoxon")),
    .names_to = "test"
  )
  key <- c("test", "system", "app", "nodes", "metric")
  ours[vctrs::vec_match(rows[key], ours[key]), ]
}

exact_range <- function(x) {
  tibble(recomputed = as.double(x), low = as.double(x), high = as.double(x))
}

rounds_to <- function(range, printed, half) {
  half <- half * (1 + 1e-9)
  range$low <= as.numeric(printed) + half &
    range$high >= as.numeric(printed) - half
}

unpublished <- "The single runs are unpublished."

audit_statistic <- function(quantity, rows, ours) {
  # The printed tables call "mean_before" "before_mean".
  printed <- rows[[sub("(.*)_(.*)", "\\2_\\1", quantity)]]
  range <- exact_range(ours[[quantity]])
  from_runs <- !is.na(range$recomputed)
  tibble(
    quantity,
    printed,
    range,
    basis = note_if(from_runs, "runs"),
    method = NA_character_,
    agrees = rounds_to(range, printed, half_digit(printed)),
    reason = ifelse(from_runs, "From the recovered runs.", unpublished)
  )
}

# A printed number, moved to the lower (-1) or upper (+1) end of its rounding.
moved <- function(printed, end) {
  as.numeric(printed) + end * half_digit(printed)
}

audit_difference <- function(rows, ours, difference) {
  from_runs <- !is.na(ours$test)
  ranges <- lapply(rlang::set_names(difference_formulas), function(formula) {
    change <- function(end) {
      before <- ours$mean_before %|% moved(rows$before_mean, -end)
      after <- ours$mean_after %|% moved(rows$after_mean, end)
      percent_change(before, after, difference = formula)
    }
    tibble(recomputed = change(0), low = change(-1), high = change(1))
  })
  fits <- lapply(ranges, rounds_to, rows$diff_pct, 0.05)

  share_of_table <- \(fit) stats::ave(as.double(fit), rows$source, rows$table)
  fits_more <- share_of_table(fits$symmetric) > share_of_table(fits$baseline)
  formula <- difference %||% ifelse(fits_more, "symmetric", "baseline")
  origin <- ifelse(from_runs, "recovered runs", "printed means")
  symmetric <- rep_len(formula == "symmetric", nrow(rows))
  tibble(
    quantity = "change_pct",
    printed = rows$diff_pct,
    dplyr::if_else(symmetric, ranges$symmetric, ranges$baseline),
    basis = ifelse(from_runs, "runs", "summaries"),
    method = formula,
    agrees = ifelse(symmetric, fits$symmetric, fits$baseline),
    reason = sprintf("From the %s, by the %s formula.", origin, formula)
  )
}

# Welch's p at face value, and its extremes over the corners of the rounding.
welch_range <- function(rows) {
  p_value <- function(mean, sd_before, sd_after) {
    side <- function(phase, mean, sd) {
      printed <- function(name) rows[[paste0(phase, "_", name)]]
      list(
        n = as.numeric(printed("n")),
        mean = moved(printed("mean"), mean),
        sd = moved(printed("sd"), sd)
      )
    }
    before <- side("before", -mean, sd_before)
    welch_test(before, side("after", mean, sd_after), study_alpha)$p.value
  }
  ends <- c(-1, 1)
  corners <- do.call(Map, c(p_value, unname(expand.grid(ends, ends, ends))))
  overlap <- moved(rows$after_mean, -1) <= moved(rows$before_mean, 1) &
    moved(rows$before_mean, -1) <= moved(rows$after_mean, 1)
  tibble(
    recomputed = p_value(0, 0, 0),
    low = do.call(pmin, corners),
    high = replace(do.call(pmax, corners), overlap, 1)
  )
}

audit_verdict <- function(rows, ours) {
  from_runs <- !is.na(ours$test)
  from_summaries <- !from_runs & rows$test == "welch"
  exact <- exact_range(ours$p.value)
  p <- dplyr::if_else(from_summaries, welch_range(rows), exact)
  same_verdict <- (p$high <= study_alpha) == (rows$different == "Y")
  undecided <- is_true(p$low <= study_alpha & p$high > study_alpha)
  tibble(
    quantity = "different",
    printed = rows$different,
    p,
    basis = ifelse(from_runs, "runs", note_if(from_summaries, "summaries")),
    method = rows$test,
    agrees = replace(same_verdict, undecided, NA),
    reason = dplyr::case_when(
      from_runs ~ "From the recovered runs.",
      undecided ~ "The printed rounding allows either verdict.",
      from_summaries ~ "From the printed summaries.",
      .default = paste("Wilcoxon's test needs ranks.", unpublished)
    )
  )
}
