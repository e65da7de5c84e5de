# Summaries of a table that stays in its database.

summarise_lazy <- function(runs, by, call = caller_env()) {
  columns <- lazy_columns(runs)
  check_table(columns, "value", arg = "runs", call = call)
  key <- series_key(columns, by, call)
  labels <- union(key, c("phase", "metric", "unit", "better"))
  parts <- fetch_rows(lazy_moments(runs, intersect(labels, names(columns))))
  check_rows(parts[as.double(parts$.rows) > 0, ], "runs", call)

  # A sample has several parts where its units or metrics differ.
  index <- new_index(parts, key, call)
  sample <- index$sample
  total <- function(x) group_sum(x %|% 0, sample, sample_count(index))
  mean <- convert_values(parts$.mean, index$factor)
  sd <- convert_values(parts$.sd, index$factor)
  n <- as.double(parts$.n) * !is.na(mean)
  samples <- list(n = total(n), dropped = total(parts$.rows - n))
  samples$mean <- finite_or_na(total(n * mean) / samples$n)
  squares <- total((n - 1) * sd^2) + total(n * (mean - samples$mean[sample])^2)
  samples$sd <- finite_or_na(sqrt(squares / pmax(samples$n - 1, 0)))
  samples$n <- as.integer(samples$n)
  boxes <- tibble(!!!rlang::rep_named(box_columns, list(NA_real_)))
  summary_table(index, samples, boxes, call)
}

# Only what every engine has: COUNT, SUM, AVG, STDDEV_SAMP, ABS and CASE.
lazy_moments <- function(runs, labels) {
  # 1e0 is a double in SQL, so that whole numbers get means with every digit.
  # Written out in full, 1e308 would be too long a decimal for Spark.
  # NaN and infinity, where the engine has them, sort above the limit.
  dplyr::ungroup(runs) |>
    dplyr::mutate(
      value = ifelse(
        abs(.data$value) < dplyr::sql("1e308"),
        .data$value * dplyr::sql("1e0"),
        NA
      )
    ) |>
    dplyr::summarise(
      .rows = dplyr::n(),
      .n = sum(ifelse(is.na(.data$value), 0L, 1L), na.rm = TRUE),
      .mean = mean(.data$value, na.rm = TRUE),
      .sd = sd(.data$value, na.rm = TRUE),
      .by = dplyr::all_of(labels)
    )
}
