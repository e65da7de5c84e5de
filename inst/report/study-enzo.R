# These five timers do not overlap, so they and the rest add up to the wall
# time.
parts <- c(
  "All Grid Level 00 Calculation Time" = "Grid level 0",
  "All Grid Level 01 Calculation Time" = "Grid level 1",
  "All Grid Level 02 Calculation Time" = "Grid level 2",
  "Grid Hierarchy Rebuilding Time" = "Rebuilding grids",
  "All Data Group Write Time" = "Writing output"
)
# These run inside the grid levels' timers, and the last inside gravity's too.
steps <- c(
  "Hydro Equations Solving Time" = "Hydro solver",
  "Boundary Conditions Setting Time" = "Boundaries",
  "Poisson Equation Solving Time" = "Poisson solver",
  "Gravitational Potential Field Computing Time" = "Gravity",
  "Communication Transpose Time" = "Communication"
)

timers <- study_table(6, source = "supplement") |>
  mutate(
    timer = c(parts, steps, "Wall Clock Time" = "Whole run")[metric],
    lost = mean_after - mean_before
  ) |>
  filter(!is.na(timer))
untimed <- timers |>
  summarise(
    lost = lost[timer == "Whole run"] - sum(lost[timer %in% parts]),
    timer = "The rest",
    .by = nodes
  )
enzo_seconds <- bind_rows(timers, untimed) |>
  mutate(
    timer = factor(timer, rev(c("Whole run", parts, "The rest", steps))),
    group = case_when(
      timer == "Whole run" ~ "All",
      timer %in% steps ~ "Steps in the levels",
      .default = "Parts of the run"
    )
  )

enzo_plot <- ggplot(enzo_seconds, aes(lost, timer, fill = group)) +
  geom_col(show.legend = FALSE) +
  geom_text(aes(label = round(lost)), hjust = -0.2, size = 3) +
  facet_grid(
    rows = vars(group),
    cols = vars(paste(nodes, if_else(nodes > 1, "nodes", "node"))),
    scales = "free_y",
    space = "free_y"
  ) +
  scale_x_continuous(breaks = c(0, 250, 500), limits = c(0, 800)) +
  scale_fill_manual(values = c("grey30", "#D55E00", "#CC79A7")) +
  labs(
    x = "Seconds lost in a run",
    y = NULL,
    alt = "Bars of the seconds that each of ENZO's timers lost, by node count.
      Grid level 2 has the longest bar after the whole run, and the hydro solver
      and communication have short ones."
  ) +
  theme_bw() +
  theme(panel.grid.minor = element_blank())
