# Simulated histories around 100, with 1.5% noise. The benchmarks use them too.

noise_kinds <- list(
  normal = function(level) level * (1 + 0.015 * rnorm(length(level))),
  spikes = function(level) {
    noise_kinds$normal(level) * (1 + 0.5 * (runif(length(level)) < 0.05))
  },
  autocorrelated = function(level) {
    noise <- stats::filter(rnorm(length(level) + 20), 0.3, "recursive")
    level * (1 + 0.015 * sqrt(1 - 0.3^2) * noise[-(1:20)])
  },
  rounded = function(level) 2 * round(noise_kinds$normal(level) / 2)
)

simulate_history <- function(series, level = rep(100, 120), noise = "normal") {
  tibble::tibble(
    app = rep(seq_len(series), each = length(level)),
    value = c(replicate(series, noise_kinds[[noise]](level))),
    unit = "s"
  )
}

mid_step <- rep(c(100, 103), each = 60)
