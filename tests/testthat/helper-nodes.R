# Logarithms of 5% noise. One run in twenty is up to twice as slow for reasons
# of its own.
stray_noise <- function(n, sd = 0.05) {
  rnorm(n, 0, sd) + log(ifelse(runif(n) < 0.05, runif(n, 1, 2), 1))
}

# Simulated jobs of four apps, each on 2 to 16 hosts drawn at random. A job that
# has any of the `slow` hosts takes `factor` times as long.
simulate_node_jobs <- function(
  jobs,
  hosts = 200,
  slow = integer(),
  factor = 1.2,
  noise = stray_noise
) {
  nodes <- sample(c(2, 4, 8, 16), jobs, replace = TRUE)
  members <- lapply(nodes, \(n) {
    sort(sample.int(hosts, n, useHash = n < hosts / 2))
  })
  is_slow <- vapply(members, \(x) any(x %in% slow), NA)
  size <- sample(4, jobs, replace = TRUE)
  numbers <- sprintf("%05d", seq_len(hosts))
  tibble::tibble(
    app = letters[size],
    nodes = nodes,
    job = seq_len(jobs),
    host = vapply(
      members,
      \(x) paste0("n[", paste(numbers[x], collapse = ","), "]"),
      ""
    ),
    value = 1000 * size / nodes * exp(noise(jobs)) * factor^is_slow,
    unit = "s"
  )
}

# The cases that test-monitor-nodes-blame.R and bench/nodes.R plant. Each takes
# a function that gives `n` logarithms of noise, and returns `runs` and the
# hosts that are `slow` now.
node_cases <- list(
  `nothing is slow` = \(noise) neighbour_jobs(noise),
  `one host, 30% slow` = \(noise) neighbour_jobs(noise, 20),
  `two such hosts, four apart` = \(noise) neighbour_jobs(noise, c(20, 24)),
  `one host, twice as slow lately` = \(noise) {
    neighbour_jobs(noise, 20, \(when) 1 + (when > 3 / 4))
  },
  `one host, repaired` = \(noise) {
    list(runs = neighbour_jobs(noise, 20, \(when) 1 + (when < 2 / 3))$runs)
  },
  `hosts join as the machine slows` = function(noise) {
    runs <- neighbour_jobs(noise, joining = 4)$runs
    list(runs = transform(runs, value = value * (1 + 0.3 * (job > 200))))
  },
  `three rounds of pairs` = function(noise) {
    ends <- matrix(sprintf("cn%02d", replicate(3, sample(64))), 2)
    factor <- 1 + (colSums(ends == "cn20") > 0)
    value <- 24 / exp(noise(96)) / factor
    runs <- data.frame(host = ends[1, ], peer = ends[2, ], value, unit = "GB/s")
    list(runs = runs, slow = "cn20")
  },
  `a one-run sweep` = \(noise) list(runs = nightly_sweeps(noise, 1)),
  `a sweep, and a rerun of its suspects` = \(noise) sweep_and_rerun(noise, 1),
  `the same, as the machine slows by 20%` = \(noise) {
    sweep_and_rerun(noise, 1.2)
  },
  `ten sweeps` = \(noise) list(runs = nightly_sweeps(noise, 10)),
  `ten sweeps of hosts that differ by 2%` = function(noise) {
    list(runs = nightly_sweeps(\(n) noise(n) + rnorm(64, 0, 0.02), 10))
  },
  `ten sweeps, one host 30% slow in the last three` = function(noise) {
    runs <- nightly_sweeps(noise, 10)
    is_slow <- runs$host == "cn20" & runs$time > max(runs$time) - 3
    list(runs = transform(runs, value = value / 1.3^is_slow), slow = "cn20")
  },
  `one of 200 hosts, 20% slow` = function(noise) {
    list(
      runs = simulate_node_jobs(300, slow = 17, noise = noise),
      slow = "n00017"
    )
  }
)

# 300 hourly jobs, each on 4 or 8 neighbours among 64 hosts. Those on a `slow`
# host take `factor()` times as long, given the share of the jobs before them.
# The last hosts are `joining`, for the last third of the jobs.
neighbour_jobs <- function(
  noise,
  slow = NULL,
  factor = \(when) 1.3,
  joining = 0
) {
  job <- 1:300
  nodes <- sample(c(4, 8), 300, replace = TRUE)
  first <- ceiling(runif(300) * (65 - nodes - joining * (job <= 200)))
  last <- first + nodes - 1
  is_slow <- vapply(job, \(i) any(slow %in% first[i]:last[i]), NA)
  runs <- data.frame(
    nodes,
    job,
    time = as.POSIXct("2026-01-01", tz = "UTC") + 3600 * job,
    host = sprintf("cn[%02d-%02d]", first, last),
    value = 1e4 / nodes * exp(noise(300)) * factor(job / 300)^is_slow,
    unit = "s"
  )
  list(runs = runs, slow = sprintf("cn%02d", slow))
}

nightly_sweeps <- function(noise, nights) {
  data.frame(
    host = sprintf("cn%02d", 1:64),
    time = rep(as.Date("2026-01-01") + seq_len(nights), each = 64),
    value = 200 / exp(noise(64 * nights)),
    unit = "GB/s"
  )
}

# The manual's loop on sound hosts, whose rerun costs `factor` times as much.
sweep_and_rerun <- function(noise, factor) {
  runs <- nightly_sweeps(noise, 1)
  runs$time <- as.POSIXct(runs$time) + 1:64
  nodes <- find_slow_nodes(runs)
  suspects <- nodes$host[nodes$status == "doubted"]
  if (length(suspects) > 0) {
    host <- sort(union(suspects, sample(runs$host, 3)))
    again <- data.frame(
      host,
      time = max(runs$time) + 600 + seq_along(host),
      value = 200 / exp(noise(length(host))) / factor,
      unit = "GB/s"
    )
    runs <- rbind(runs, again)
  }
  list(runs = runs)
}

# The percent of `trials` of a `case` in which every slow host is `flagged`, or
# at least `suspected`, and in which a sound one is `listed` or `doubted`.
node_outcomes <- function(case, noise, trials) {
  one <- function() {
    planted <- case(noise)
    nodes <- suppressMessages(find_slow_nodes(planted$runs))
    status <- nodes$status[nodes$host %in% planted$slow]
    sound <- nodes$status[!nodes$host %in% planted$slow]
    c(
      flagged = if (length(status) > 0) all(status == "worse") else NA,
      suspected = if (length(status) > 0) {
        all(status %in% c("worse", "doubted"))
      } else {
        NA
      },
      listed = any(sound == "worse"),
      doubted = any(sound == "doubted")
    )
  }
  as.data.frame(t(100 * rowMeans(replicate(trials, one()))))
}
