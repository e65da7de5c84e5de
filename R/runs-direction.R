# Whether lower or higher values are better. `NA` whenever that is unclear: a
# wrong "better" is worse than none.

# What a program gets done. More of it per second is better, and so is less of
# anything else for each of it.
work_words <- paste0(
  "[kmgtp]?(ops?|operations?|ios?|flops?|ups?|updates?|teps?|lups?|",
  "(time|atom)?steps?|it|iters?|iterations?|loops?|epochs?|rounds?|calls?|",
  "files?|dir(s|ector(y|ies))?|reads?|writes?|stats?|opens?|creat(es?|ions?)|",
  "remov(es?|als?)|delet(es?|ions?)|inserts?|lookups?|transfers?|",
  "msgs?|messages?|packets?|pkts?|reqs?|requests?|quer(y|ies)|txn?s?|",
  "transactions?|samples?|imgs?|images?|tok(en)?s?|frames?|batch(es)?|",
  "seq(uence)?s?|words?|edges?|cells?|zones?|points?|elem(ent)?s?|dofs?|",
  "atoms?|particles?|interactions?|pairs?|sites?|histories|pixels?|hash(es)?|",
  "keys?|rows?|records?|items?|objects?|tasks?|jobs?|runs?|solves?|",
  "simulations?|evaluations?|inferences?|tau|years?)"
)

speed_words <- paste0(
  "bandwidth|bw|throughput|thrpt|[kmgtpe]?flops|[km]?iops|speed(up)?|sypd|",
  "efficiency"
)

time_words <- "(wall|run|cpu)?time|wallclock|latency|duration|elapsed|seconds"

# What each piece of work may cost, apart from time and bytes.
cost_words <- "allocs?|allocations?|cycles?|instr(uctions?)?|j|joules?"

# Things that happen to a program. A rate of them is no speed.
fault_words <- paste0(
  "errors?|fail\\w*|faults?|miss(es)?|retr\\w+|drop\\w*|loss|lost|uptime|",
  "time_?outs?|timed|leak\\w*|swap\\w*|evict\\w+|stall\\w*|reject\\w*|",
  "abort\\w*|crash\\w*|cancell?ed|killed|discard\\w*|corrupt\\w*|wasted?|",
  "spill\\w*|gc|garbage|drift|mt[bt]f"
)

# A time of which more may be better, such as that between failures.
good_time_words <- paste0(
  "errors?|fail\\w*|faults?|uptime|mt[bt]f|between|saved|savings?|remaining|",
  "left|slack"
)

# These make a figure about a measure, which may point the other way.
derived_words <- paste0(
  "inverse|reciprocal|saved|savings?|reduction|improvement|gain|remaining|",
  "left|slack|headroom"
)
spread_words <- paste0(
  "sd|std(dev)?|stdev|deviation|variance|variation|jitter|imbalance|overhead|",
  "penalty|degradation|cost|required|needed"
)

infer_better <- function(unit, metric) {
  kinds <- row_kinds(list(unit, metric))
  unit <- as.character(unit[kinds$first])
  metric <- as.character(metric[kinds$first])

  by_unit <- better_by_unit(unit, metric)
  better <- first_known(by_unit, better_by_name(metric))
  says <- function(words) has_word(metric, words)
  is_cost <- by_unit %in% "lower"
  is_plain_time <- parse_units(unit)$dimension == "time"
  share <- has_word(sub("%", " percent ", unit), "percent|pct")
  unclear <- cbind(
    share = share & !says("efficiency"),
    # The time that faults take is a time like any other.
    faults = !is_cost & has_word(paste(metric, unit), fault_words),
    good_time = is_cost & says(good_time_words),
    simulated = is_plain_time & says("simulated") & !says("per"),
    derived = is.na(by_unit) & says(derived_words),
    spread = better %in% "higher" & says(spread_words)
  )
  replace(better, rowSums(unclear) > 0, NA)[kinds$kind]
}

better_by_unit <- function(unit, metric) {
  sides <- parse_units(unit)
  text <- unit_sides(unit)
  top <- vapply(text, \(x) c(x, NA)[1], "")
  bottom <- vapply(text, \(x) c(x[-1], NA)[1], "")
  # Go's benchmarks write "user-ns/op".
  last_word <- parse_units(sub("^\\pL+-", "", top, perl = TRUE))
  time <- !is.na(sides$top) | !is.na(bottom) & !is.na(last_word$top)
  per_time <- !is.na(sides$bottom)
  amount <- grepl("^(byte|flop|operation|update)\\b", sides$dimension) |
    has_word(top, paste0("[kmgtp]i?b|", work_words))
  # "1/s" leaves it to the metric to say of what.
  unnamed <- top %in% c("", "1", "#") | has_word(top, "counts?|events?|units?")
  work <- amount | (unnamed & has_word(metric, work_words))
  cost <- startsWith(sides$dimension, "byte") | has_word(top, cost_words)
  per_work <- has_word(bottom, work_words) & !grepl("/time", sides$dimension)
  # Simulated time per day of computing, such as ns/day, is a speed. Seconds per
  # hour may as well be time lost.
  simulated <- has_word(metric, "simulat\\w+|performance|speed")
  tiny <- sides$top <= 1e-6 | sides$top <= 1 & simulated
  direction_of(
    lower = (time & !per_time) |
      (cost & per_work) |
      (sides$top >= 1 & sides$bottom <= 1e-6),
    higher = (per_time & !time & work) | (sides$bottom >= 3600 & tiny)
  )
}

direction_of <- function(lower, higher) {
  c("higher", NA, "lower")[2 + is_true(lower) - is_true(higher)]
}

better_by_name <- function(metric) {
  lower <- has_word(metric, time_words)
  of_work <- grepl("^(\\w+, )?rate$", lower_ascii(metric)) |
    has_word(metric, paste0("data|bit|", work_words))
  higher <- has_word(metric, speed_words) | (has_word(metric, "rate") & of_work)
  # "Steps per unit time" is no time, and neither is "1/time".
  per <- has_word(metric, "per") | grepl("/", metric, fixed = TRUE)
  inverse <- grepl("^1 ?/", metric)
  direction_of(lower & (higher | !per), higher & !inverse)
}

has_word <- function(text, words) {
  pattern <- paste0("(?<![a-z])(?:", words, ")(?![a-z])")
  grepl(pattern, lower_ascii(text), perl = TRUE)
}

# +1 where a rise is a cost, -1 where it is a gain, `NA` where that is unknown.
cost_sign <- function(better) {
  c(1, -1)[match(better, c("lower", "higher"))]
}
