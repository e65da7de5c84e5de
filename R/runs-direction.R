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

# These make a number about a measure, which may point the other way.
derived_words <- paste0(
  "inverse|reciprocal|saved|savings?|reduction|improvement|gain|remaining|",
  "left|slack|headroom"
)
spread_words <- paste0(
  "sd|std(dev)?|stdev|deviation|variance|variation|jitter|imbalance|overhead|",
  "penalty|degradation|cost|required|needed"
)

infer_better <- function(unit, metric) {
  labels <- list(unit = as.character(unit), metric = as.character(metric))
  labels <- vctrs::data_frame(!!!labels)
  id <- vctrs::vec_group_id(labels)
  labels <- group_rows(labels, id)
  # Thousands of metrics share a few units, so each unit is read once.
  units <- unique(labels$unit)
  unit <- vctrs::vec_slice(unit_facts(units), match(labels$unit, units))
  metric <- labels$metric
  # Searches only the metrics for which the answer matters.
  says <- function(words, where) {
    at <- which(where)
    replace(logical(length(metric)), at, has_word(metric[at], words))
  }

  per_time <- !is.na(unit$bottom)
  work <- unit$counts_work | says(work_words, unit$counts_unnamed & per_time)
  # Simulated time per day of computing, such as ns/day, is a speed. Seconds per
  # hour may as well be time lost. "days/ns" is the reverse of that speed.
  per_hours <- unit$bottom >= 3600
  simulation_speed <- (per_hours & unit$top <= 1e-6) |
    says("simulat\\w+|performance|speed", per_hours & unit$top <= 1)
  simulation_cost <- unit$top >= 1 & unit$bottom <= 1e-6
  by_unit <- direction_of(
    lower = (unit$is_time & !per_time) | unit$is_cost_of_work | simulation_cost,
    higher = (per_time & !unit$is_time & work) | simulation_speed
  )

  better <- by_unit
  better[is.na(by_unit)] <- better_by_name(lower_ascii(metric[is.na(by_unit)]))
  is_cost <- by_unit %in% "lower"
  simulated <- says("simulated", unit$is_plain_time)
  unclear <- cbind(
    share = unit$is_share & !says("efficiency", unit$is_share),
    # The time that faults take is a time like any other.
    faults = (!is_cost & unit$counts_faults) | says(fault_words, !is_cost),
    good_time = says(good_time_words, is_cost),
    simulated = simulated & !says("per", simulated),
    derived = says(derived_words, is.na(by_unit)),
    spread = says(spread_words, better %in% "higher")
  )
  replace(better, rowSums(unclear) > 0, NA)[id]
}

# What each unit says by itself. `top` and `bottom` are the seconds in the two
# sides of a unit such as "ns/day", where that side is a time.
unit_facts <- function(unit) {
  sides <- parse_units(unit)
  text <- unit_sides(unit)
  top <- vapply(text, \(x) c(x, NA)[1], "")
  bottom <- vapply(text, \(x) c(x[-1], NA)[1], "")
  # Go's benchmarks write "user-ns/op".
  last_word <- parse_units(sub("^\\pL+-", "", top, perl = TRUE))
  spends <- startsWith(sides$dimension, "byte") | has_word(top, cost_words)
  per_work <- has_word(bottom, work_words) & !grepl("/time", sides$dimension)
  vctrs::data_frame(
    sides[c("top", "bottom")],
    is_time = !is.na(sides$top) | (!is.na(bottom) & !is.na(last_word$top)),
    is_plain_time = sides$dimension == "time",
    is_share = has_word(sub("%", " percent ", unit), "percent|pct"),
    is_cost_of_work = spends & per_work,
    counts_work = grepl("^(byte|flop|operation|update)\\b", sides$dimension) |
      has_word(top, paste0("[kmgtp]i?b|", work_words)),
    # "1/s" leaves it to the metric to say of what.
    counts_unnamed = (top %in% c("", "1", "#")) |
      has_word(top, "counts?|events?|units?"),
    counts_faults = has_word(unit, fault_words)
  )
}

# `NA` where neither holds, or both.
direction_of <- function(lower, higher) {
  lower <- is_true(lower)
  higher <- is_true(higher)
  replace(note_if(lower & !higher, "lower"), higher & !lower, "higher")
}

# `metric` is in lower case.
better_by_name <- function(metric) {
  lower <- has_word(metric, time_words)
  rate <- which(has_word(metric, "rate"))
  of_work <- grepl("^(\\w+, )?rate$", metric[rate]) |
    has_word(metric[rate], paste0("data|bit|", work_words))
  higher <- replace(has_word(metric, speed_words), rate[of_work], TRUE)
  per_time <- paste0(work_words, "[ _]per[ _](s|sec|second|minute|hour|day)")
  higher <- higher | has_word(metric, per_time)
  # "Steps per unit time" is no time, and neither is "1/time".
  per <- has_word(metric, "per") | grepl("/", metric, fixed = TRUE)
  inverse <- grepl("^1 ?/", metric, perl = TRUE)
  direction_of(lower & (higher | !per), higher & !inverse)
}

has_word <- function(text, words) {
  regex <- paste0("(?i)(?<![a-z])(?:", words, ")(?![a-z])")
  # In Turkish, "I" and "i" are not each other's case.
  grepl(regex, gsub("I", "i", text, fixed = TRUE), perl = TRUE)
}

# +1 where a rise is a cost, -1 where it is a gain, `NA` where that is unknown.
cost_sign <- function(better) {
  c(1, -1)[match(better, c("lower", "higher"))]
}

# The extra time for the same work, in percent, from the logarithm of after over
# before. A rate that halves costs 100%. It is `NA` if the direction is unknown.
cost_percent <- function(ln_ratio, better) {
  100 * expm1(cost_sign(better) * ln_ratio)
}

# A change in percent, turned so that above zero is a loss. Where the direction
# is unknown, any change may be one.
measured_loss <- function(change, better) {
  first_known(cost_sign(better) * change, abs(change))
}
