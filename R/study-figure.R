#' A figure of the study
#'
#' @description `study_figure(2)` redraws Figure 2 of the Meltdown and Spectre
#' study's workshop paper from the [bundled data][study], with its panels in the
#' paper's order. "Before" and "after" have the same colours as in perfshift's
#' other plots. There are three figures:
#'
#' 1. XDMoD's [control_chart()] of NAMD on two nodes. The paper's is a
#'    screenshot with dates across; here the runs are counted. As there, any run
#'    outside the limits is shaded, even one of those that set them.
#' 2. The test cluster's wall times, by [plot_runs()]. It is best taller than
#'    wide, such as 7 by 9 inches.
#' 3. The production cluster's wall times, by [plot_scaling()], labelled with
#'    the printed differences. It needs about 7 by 5 inches.
#'
#' @param figure Number: 1, 2 or 3.
#' @returns A ggplot.
#' @family pages of the study
#' @export
#' @examples
#' study_figure(1)
#' tall <- study_figure(2) # Draw this one at 7 by 9 inches.
#' study_figure(3)
study_figure <- function(figure) {
  as_argument_error(rlang::check_required(figure))
  draw <- list(figure_one, figure_two, figure_three)
  if (!rlang::is_scalar_atomic(figure) || !figure %in% c("1", "2", "3")) {
    abort_argument(figure, "1, 2 or 3", "figure", environment())
  }
  margin <- ggplot2::margin(2, 0, 2)
  draw[[as.integer(figure)]]() +
    ggplot2::theme(
      plot.title = ggplot2::element_text(size = 12, face = "bold"),
      strip.background = ggplot2::element_rect(fill = "grey90", colour = NA),
      strip.text = ggplot2::element_text(hjust = 0.5, margin = margin)
    )
}

wall_time_axis <- "Wall time, seconds"

# The lines fit a plot that is 5 inches wide, which a phone can show.
figure_caption <- function(text) {
  wrap_text(text, 74)
}

# The runs that the screenshot shows, charted.
figure_one_chart <- function() {
  runs <- study_runs("all")
  namd <- runs[runs$app == "NAMD" & runs$nodes == 2, ]
  chart <- tidy(control_chart(namd[perfshift::figure1_points$run, ]))
  chart$outside <- chart$value > chart$upper | chart$value < chart$lower
  chart
}

figure_one <- function() {
  chart <- figure_one_chart()
  patch <- min(chart$run[chart$phase == "after"]) - 0.5
  chart$.band <- "Control band"
  band <- aes_of(ymin = "lower", ymax = "upper", fill = ".band")
  line <- c(Runs = "solid", `Mean of five` = "22")

  ggplot2::ggplot(chart, aes_of(x = "run", y = "value")) +
    ggplot2::geom_rect(
      ggplot2::aes(
        xmin = .data$run - 0.5,
        xmax = .data$run + 0.5,
        fill = "Out of control"
      ),
      data = chart[chart$outside, ],
      ymin = -Inf,
      ymax = Inf,
      alpha = 0.25
    ) +
    ggplot2::geom_ribbon(band, alpha = 0.25) +
    ggplot2::geom_vline(xintercept = patch, linetype = "dotted") +
    ggplot2::annotate(
      "text",
      x = patch,
      y = Inf,
      label = "Patches",
      hjust = 1.1,
      vjust = 1.5,
      size = 3.3
    ) +
    ggplot2::geom_line(ggplot2::aes(linetype = "Runs")) +
    ggplot2::geom_line(ggplot2::aes(
      y = .data$running_mean,
      linetype = "Mean of five"
    )) +
    ggplot2::geom_point(aes_of(colour = "phase")) +
    scale_phase(c("before", "after"), "colour", guide = "none") +
    ggplot2::scale_fill_manual(NULL, values = c("#009E73", "#CC79A7")) +
    ggplot2::guides(fill = ggplot2::guide_legend(order = 1)) +
    ggplot2::scale_linetype_manual(NULL, values = line, breaks = names(line)) +
    ggplot2::scale_y_continuous(breaks = seq(170, 200, by = 5)) +
    ggplot2::coord_cartesian(ylim = c(170, 200)) +
    ggplot2::labs(
      title = "Figure 1. NAMD on two nodes, as XDMoD monitors it",
      x = "Run, from 4 to 6 January 2018",
      y = wall_time_axis,
      caption = figure_caption(
        "Drawn from the runs read off Figure 2. The first 20 runs set the band,
         at three standard deviations."
      ),
      alt = paste(
        "NAMD's wall time by run. It rises out of the control band at the",
        "patches and, but for one run, stays there."
      )
    ) +
    theme_perfshift()
}

# The paper's panels, row by row: one node stands beside two.
figure_two_panels <- paste0(
  c(
    rep(c("NAMD", "NWChem", "HPCC", "IOR", "MDTest"), each = 2),
    c("IOR.local", "IMB", "MDTest.local")
  ),
  rep_len(c(", 1 node", ", 2 nodes"), 13)
)

figure_two <- function() {
  runs <- study_runs("all")
  runs$series <- factor(full_labels(runs[c("app", "nodes")]), figure_two_panels)
  plot_runs(runs, by = "series", ncol = 2) +
    ggplot2::labs(
      title = "Figure 2. Wall times on the test cluster",
      x = wall_time_axis,
      caption = figure_caption(
        "A dot is one run, read off the paper's drawing. Boxes show the
         quartiles and the median."
      ),
      alt = paste(
        "Thirteen panels of box plots, one node beside two. In each, the",
        "runs after the patches tend to take longer than those before."
      )
    )
}

figure_three <- function() {
  in_paper_order <- function(rows) {
    rows$app <- factor(rows$app, c("NAMD", "NWChem", "GAMESS", "ENZO"))
    rows
  }
  # The printed differences come from means with more digits than we have.
  printed <- study_table("I")
  labels <- compare_summaries(study_summaries(cluster = "production"))
  key <- c("system", "app", "nodes")
  row <- vctrs::vec_match(tidy(labels)[key], printed[key])
  labels$estimate <- printed$change_pct[row]
  boxes <- in_paper_order(study_boxes())

  plot_scaling(boxes, labels = in_paper_order(labels), ncol = 2) +
    ggplot2::labs(
      title = "Figure 3. Wall times on the production cluster",
      x = "Number of nodes",
      y = wall_time_axis,
      caption = figure_caption(
        "Boxes and whiskers are read off the paper's drawing; the single runs
         are unpublished. Labels give the printed difference of the means."
      ),
      alt = paste(
        "Box plots of wall time by node count for four applications. The",
        "patches' cost grows with node count for all but GAMESS."
      )
    )
}
