# Draws the README's figure.

library(perfshift)

production <- study_summaries(cluster = "production")
figure <- compare_summaries(production[production$app != "GAMESS", ]) |>
  plot_scaling(ncol = 3) +
  ggplot2::expand_limits(y = 38) +
  ggplot2::guides(colour = "none", shape = "none") +
  ggplot2::labs(
    title = "The patches cost more as jobs span more nodes",
    y = "Wall time",
    caption = paste(
      "Production cluster, with 95% intervals.",
      "A fourth application, GAMESS, was too noisy to tell."
    )
  )
ggplot2::ggsave(
  "man/figures/README-scaling.png",
  figure,
  width = 8,
  height = 2.6,
  dpi = 110
)
