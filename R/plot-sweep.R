#' Plot a change against message size
#'
#' Draws one panel for each sweep of a comparison, such as an OSU or IMB test:
#' the change at each size, with its interval. A size that could not be tested
#' shows the change of its means, without an interval.
#'
#' @inheritParams plot_runs
#' @param comparison A data frame from [compare_runs()], of runs with a numeric
#'   `size` in bytes. A sweep has three sizes or more.
#' @returns A ggplot.
#' @family plots
#' @export
#' @examples
#' # A simulated sweep, run once in each phase
#' runs <- expand.grid(size = 4^(0:10), phase = c("before", "after"))
#' slower <- runs$phase == "after" & runs$size > 4096
#' runs$value <- (1 + runs$size / 1e4) * ifelse(slower, 1.5, 1)
#' runs$unit <- "us"
#' plot_sweep(compare_runs(runs, by = "size"))
plot_sweep <- function(comparison, ..., ncol = NULL, max_series = 30) {
  check_dots()
  x <- as_result(comparison, "comparison")
  sweeps <- find_sweeps(x)
  if (nrow(sweeps$key) == 0) {
    abort(
      c(
        "{.arg comparison} holds no sweep.",
        i = "That needs series which differ only in a numeric {.field size}, at
             least {fewest_sizes} of them."
      ),
      "column"
    )
  }
  key <- sweeps$key
  if (length(unique(sweeps$phase)) > 1) {
    key$phase <- sweeps$phase
  }
  panels <- name_panels(key, max_series = max_series)
  rows <- plain_tibble(shown_rows(x))
  rows$panel <- panels$panel[sweeps$sweep]
  rows <- rows[!is.na(rows$panel) & !is.na(rows$estimate), ]

  plot_along(rows, "size") +
    # Unlike a log scale, this has room for messages of no bytes.
    ggplot2::scale_x_continuous(
      transform = "log1p",
      breaks = 32^(0:8),
      labels = format_bytes,
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    facet_panels("free_y", ncol) +
    ggplot2::labs(
      x = "Message size",
      subtitle = shared_label(key),
      caption = caption_text(
        if (any(rows$verdict == "untested")) {
          "Points without an interval were observed, not tested."
        },
        panels$caption
      ),
      alt = paste0("Percent change by message size, for ", panels$alt, ".")
    ) +
    theme_perfshift()
}

# Draws `shown_rows()` against their column `along`, joined within each `panel`.
plot_along <- function(rows, along) {
  # One wild interval, as from two runs, would flatten its whole panel. Beyond
  # every point there is room for an arrow.
  limits <- vapply(
    split(rows, rows$panel),
    function(own) {
      points <- range(0, own$estimate, finite = TRUE)
      range(interval_limits(own), points + c(-0.2, 0.2) * diff(points))
    },
    c(0, 0)
  )[, rows$panel, drop = FALSE]
  rows$.low <- pmax(rows$conf.low, limits[1, ])
  rows$.high <- pmin(rows$conf.high, limits[2, ])
  cut <- vctrs::vec_rbind(
    tibble(rows, .end = rows$.low)[which(rows$.low > rows$conf.low), ],
    tibble(rows, .end = rows$.high)[which(rows$.high < rows$conf.high), ]
  )
  joined <- rows[!is.na(rows$estimate), ]
  joined <- joined[vctrs::vec_duplicate_detect(joined$panel), ]
  ggplot2::ggplot(rows, aes_of(x = along, y = "estimate", colour = "verdict")) +
    zero_line(ggplot2::geom_hline, yintercept = 0) +
    ggplot2::geom_line(data = joined, colour = "grey60") +
    ggplot2::geom_linerange(
      aes_of(ymin = ".low", ymax = ".high"),
      data = rows[!is.na(rows$conf.low + rows$conf.high), ],
      show.legend = FALSE
    ) +
    ggplot2::geom_point(aes_of(shape = "verdict"), size = 2, na.rm = TRUE) +
    ggplot2::geom_segment(
      aes_of(yend = ".end"),
      data = cut,
      arrow = arrow_head(),
      show.legend = FALSE
    ) +
    ggplot2::scale_y_continuous(labels = percent_labels) +
    scale_verdict() +
    ggplot2::labs(y = "Change in the measured value")
}
