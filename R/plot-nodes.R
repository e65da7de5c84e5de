#' Plot hosts against each other
#'
#' Draws one panel per series, with the hosts in the order of their names, so a
#' slow rack shows as a block. Flagged and doubted hosts are named, and the
#' series with most flags come first.
#'
#' @inheritParams plot_runs
#' @param nodes,object A data frame from [find_slow_nodes()].
#' @param ... Must be empty. `autoplot()` passes them on.
#' @returns A ggplot.
#' @family plots
#' @export
#' @inherit find_slow_nodes examples
plot_nodes <- function(nodes, ..., ncol = 1, max_series = 8) {
  check_dots()
  nodes <- as_result(nodes, "nodes")
  nodes <- nodes[!is.na(nodes$estimate), ]
  if (nrow(nodes) == 0) {
    abort("{.arg nodes} has no host to draw.", "empty")
  }
  rows <- plain_tibble(nodes)
  labels <- series_labels(key_of(nodes))
  flags <- rowsum(as.double(is_true(rows$flagged)), labels, reorder = FALSE)
  top <- limit_series(rownames(flags)[order(-flags)], max_series, "top")
  rows$panel <- factor(labels, top$shown)
  rows <- rows[!is.na(rows$panel), ]
  hosts <- unique(as.character(rows$host))
  hosts <- hosts[order(natural_key(hosts), method = "radix")]
  rows$.x <- match(rows$host, hosts)
  flagged <- rows[is_true(rows$flagged), ]
  doubted <- rows[rows$status == "doubted", ]
  most_names <- 6
  breaks <- unique(round(seq(1, length(hosts), length.out = most_names)))
  marks <- aes_of(colour = "verdict", shape = "verdict")
  room <- ggplot2::expansion(c(0.08, 0.15))

  ggplot2::ggplot(rows, aes_of(x = ".x", y = "estimate")) +
    zero_line(ggplot2::geom_hline, yintercept = 0) +
    ggplot2::geom_hline(
      aes_of(yintercept = "limit"),
      data = vctrs::vec_unique(rows[!is.na(rows$limit), c("panel", "limit")]),
      linetype = "dashed",
      colour = "grey30"
    ) +
    ggplot2::geom_point(colour = "grey55", size = 1.2) +
    ggplot2::geom_point(marks, flagged, size = 2.6) +
    ggplot2::geom_point(data = doubted, shape = 1, size = 2.6) +
    ggplot2::geom_text(
      aes_of(label = "host"),
      data = vctrs::vec_rbind(flagged, doubted),
      vjust = -0.9,
      size = 3,
      check_overlap = TRUE
    ) +
    (if (nrow(flagged) > 0) scale_verdict()) +
    facet_panels("free_y", ncol) +
    ggplot2::scale_x_continuous(breaks = breaks, labels = hosts[breaks]) +
    ggplot2::scale_y_continuous(labels = percent_labels, expand = room) +
    ggplot2::guides(x = ggplot2::guide_axis(check.overlap = TRUE)) +
    ggplot2::labs(
      x = "Host",
      y = paste(unique(distance_labels[rows$basis]), collapse = ",\nor "),
      subtitle = shared_label(key_of(nodes)),
      caption = caption_text(
        if (!all(is.na(rows$limit))) "A host beyond the dashed line is slow.",
        if (nrow(doubted) > 0) "A ring marks a host that is only doubted.",
        top$caption
      ),
      alt = paste0("Each host against the others. ", nodes_title(nodes), ".")
    ) +
    theme_perfshift()
}

# What a host's `estimate` is, for each `basis`.
distance_labels <- c(
  level = "Difference from the median host",
  change = "Own change, beyond the median host's",
  jobs = "Its jobs against the usual"
)

#' @rdname plot_nodes
#' @exportS3Method ggplot2::autoplot
autoplot.perfshift_nodes <- function(object, ...) {
  plot_nodes(object, ...)
}
