# The papers' claims, each beside what their own tables show.

# A source's comparisons, with each `printed` difference and verdict. `loss` is
# that difference, turned so that more is worse.
with_printed <- function(name) {
  printed <- perfshift::published_tables |>
    filter(source == name) |>
    # study_summaries() has one name for DGEMM, and the supplement two.
    mutate(metric = sub("ation Floating", "ation (DGEMM) Floating", metric)) |>
    slice_tail(n = 1, by = c(cluster, app, nodes, metric)) |>
    select(system = cluster, app, nodes, metric, different, printed = diff_pct)
  compare_summaries(study_summaries(name), adjust = "none") |>
    left_join(printed, by = c("system", "app", "nodes", "metric")) |>
    mutate(loss = if_else(better == "lower", printed, -printed))
}
preprint <- with_printed("preprint")
workshop <- with_printed("workshop")
supplement <- with_printed("supplement")
gamess <- study_boxes() |>
  filter(app == "GAMESS") |>
  summarise(before = median[1], after = median[2], .by = nodes) |>
  left_join(filter(workshop, app == "GAMESS"), by = "nodes")

claims <- local({
  test <- filter(supplement, system == "test", metric != "Wall Clock Time")
  walls <- filter(workshop, system == "test")
  compute <- filter(walls, app %in% c("NAMD", "NWChem", "HPCC"))
  real <- filter(workshop, app %in% c("NAMD", "NWChem", "GAMESS", "ENZO"))
  trend <- scaling_trend(filter(workshop, system == "production"))
  rising <- trend$app[trend$conf.low > 0]
  hpcc <- function(regex, on = 1:2) {
    filter(test, app == "HPCC", grepl(regex, metric), nodes %in% on)
  }
  signed <- \(regex, ...) in_words(sprintf("%+.1f%%", hpcc(regex, ...)$printed))
  spread <- function(apps) {
    loss <- test$loss[test$app %in% apps]
    sprintf(
      "median loss %.1f%%, middle half %s, full range %s (%d metrics)",
      median(loss),
      span(quantile(loss, c(0.25, 0.75)), 1),
      span(loss, 1),
      length(loss)
    )
  }
  little <- function(rows) {
    paste(sum(rows$different == "N" | rows$loss <= 3), "of", nrow(rows))
  }
  claim <- function(text, shown, finding = "Holds") {
    tibble(
      Claim = text,
      `What the tables show` = paste(shown, collapse = " "),
      Finding = paste(finding, collapse = " ")
    )
  }
  stopifnot(
    hpcc("FFT")$different == "N",
    hpcc("Copy")$printed > 0,
    setequal(rising, c("NAMD", "NWChem", "ENZO")),
    sum(real$loss > 25) == 2
  )

  bind_rows(
    claim(
      "Compute-bound kernels lose 2 to 3% on one node",
      span(compute$loss[compute$nodes == 1], 1)
    ),
    claim(
      "They lose 5 to 11% on two nodes",
      span(compute$loss[compute$nodes == 2], 1)
    ),
    claim(
      "Applications lose about 2 to 4% on one node",
      span(real$loss[real$nodes == 1], 1),
      "Holds; GAMESS loses less"
    ),
    claim(
      "The loss reaches 27% on more nodes",
      c(in_words(percent(real$loss[real$loss > 25], 1)), "on eight nodes"),
      "Holds, in two cases"
    ),
    claim(
      "It grows with node count for NAMD, NWChem and ENZO",
      c("Significant growth for", in_words(rising))
    ),
    claim(
      "GAMESS's median rose a little",
      paste0(
        span(percent_change(gamess$before, gamess$after), 1),
        ", read off Figure 3"
      )
    ),
    claim(
      "MPI calls are among the most affected",
      sprintf(
        "MPI Random Access: %s in its rate. IMB: at most %s worse",
        signed("Random"),
        percent(max(test$loss[test$app == "IMB"]), 1)
      ),
      "Holds for Random Access, but not for IMB"
    ),
    claim(
      "The cause is probably the network's system calls",
      "No calls were counted, and ENZO's timers do not show them",
      "Not tested"
    ),
    claim(
      "Most metrics lose little or nothing",
      sprintf(
        "No significant loss above 3%% in %s (preprint) and %s (supplement)",
        little(preprint),
        little(supplement)
      ),
      c(
        "Holds narrowly in the preprint; just under half in the supplement,",
        "which adds many metadata metrics"
      )
    ),
    claim(
      "Metadata operations lose 10 to 20%",
      sprintf(
        "Parallel file system: %s. Local: %s",
        spread("MDTest"),
        spread("MDTest.local")
      ),
      "A fair middle; the spread is much wider"
    ),
    claim(
      "Reads and writes lose 0 to 3%",
      spread(c("IOR", "IOR.local")),
      "Typical, but not a bound"
    ),
    claim(
      "STREAM is faster on two nodes",
      c(span(hpcc("STREAM", 2)$printed, 1), "faster")
    ),
    claim(
      "FFT is slower",
      c(signed("FFT"), "in its rate"),
      "In the means; the supplement marks neither as different"
    ),
    claim(
      "Matrix multiplication and transposition lose 2% and 10% on two nodes",
      signed("Multiplication|PTRANS", 2)
    ),
    claim(
      "Memory copying is among the most affected",
      c("STREAM Copy:", signed("Copy"), "in bandwidth"),
      "Not shown: it rose"
    ),
    claim(
      "About 20 runs before and 50 after",
      paste0(span(walls$n_before, 0, ""), ", and ", span(walls$n_after, 0, "")),
      "Holds, with fewer before on local disks"
    )
  )
})
