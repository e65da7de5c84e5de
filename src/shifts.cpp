// Places, sizes and shapes the shifts of each series, given rough cuts. A cut is
// the count of a series' values in front of a new level.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <cpp11.hpp>

#include "sorting.h"

using namespace cpp11::literals;

namespace {

using Values = std::vector<double>;

// A level's mean leaves out one run in this many at each end. From five runs on
// it leaves out at least one, so that even the shortest level survives a spike.
constexpr int kRunsPerTrimmed = 10;
constexpr int kFewestToTrim = 5;

// A spike is measured from the median of the runs up to this far on either side.
// It is pulled back to a multiple of the distance that most runs stay within.
// For normal noise that is 1.28 standard deviations, so the limit is about three.
constexpr int kSpikeReach = 3;
constexpr double kTypicalShare = 0.8;
constexpr double kSpikeLimit = 2.4;

// A ramp may start and end at this many evenly spaced runs.
constexpr int kRampKnots = 25;
// One step can become a drift only if the ramp covers this share of its two levels.
constexpr double kLoneRampShare = 0.25;
// Rounding could make the residual of a perfect ramp zero or negative.
constexpr double kLeastResidualShare = 1e-12;

// A step is placed as if the noise followed Student's t, whose heavy tails make a
// spike fit both levels about equally badly. The scale is this share of the
// standard deviation (tuned with bench/shifts.R). Levels with no noise at all get
// a small share of the step as their scale.
constexpr double kTailDf = 5;
constexpr double kScalePerSd = 0.9;
constexpr double kStepPerLeastScale = 100;
// A place whose log likelihood is this far below the best has no weight.
constexpr double kNegligibleLogLikelihood = 50;

// The fewest runs in a level that the smoothing and the variances can work with.
constexpr int kFewestLevelRuns = 3;

// `variance` and `df` belong to the mean, and `sd` to a single run.
struct Level {
  double mean, variance, df, sd;
};

// `at` is the cut, and `low` and `high` its interval or the ends of a drift.
// `error` is the standard error of `after - before`.
struct Shift {
  int at, low, high;
  bool is_drift;
  double before, after, error, df;
};

// Flat at `base` up to run `from`, then rising by `rise` up to run `to`. `knots` is
// 1 if those runs were fitted, and 0 if they are the two ends. `rss` is the residual
// sum of squares, and `error` the standard error of the rise.
struct Ramp {
  int from = 0, to = 0, knots = 0;
  double rss = 0, base = 0, rise = 0, error = 0;
};

double square(double x) { return x * x; }

double median3(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

int count_trimmed(int n) { return std::max(n / kRunsPerTrimmed, int(n >= kFewestToTrim)); }

// The trimmed mean. Its variance comes from the winsorised values, in which each
// trimmed run takes the value of the nearest one that is kept (Yuen 1974).
Level trimmed_level(const double* x, int n) {
  const int trim = count_trimmed(n);
  const int kept = n - 2 * trim;
  Values held(x, x + n);
  std::nth_element(held.begin(), held.begin() + trim, held.end());
  const double low = held[trim];
  std::nth_element(held.begin() + trim, held.end() - trim - 1, held.end());
  const double high = held[n - trim - 1];
  double sum = 0, squares = 0;
  // Counting from `low` keeps the variance of equal values at exactly zero.
  for (double& value : held) {
    value = std::min(std::max(value, low), high) - low;
    sum += value;
  }
  for (const double value : held) squares += square(value - sum / n);
  const double variance = squares / (kept * (kept - 1.0));
  return {low + (sum - trim * (high - low)) / kept, variance, kept - 1.0,
          std::sqrt(variance * n)};
}

// Pulls spikes back towards their neighbours. Ramps and steps are compared by least
// squares, which one spike would otherwise decide.
Values tame_spikes(const Values& x) {
  const int n = x.size();
  Values centre(n), distance(n);
  for (int i = 0; i < n; ++i) {
    const int reach = std::min({kSpikeReach, i, n - 1 - i});
    double w[2 * kSpikeReach + 1];
    // Sorts the neighbours into `w`. Taking minima and maxima is faster than
    // branching on comparisons, which noise makes unpredictable.
    for (int j = 0; j <= 2 * reach; ++j) {
      double value = x[i - reach + j];
      for (int k = 0; k < j; ++k) {
        const double smaller = std::min(w[k], value);
        value = std::max(w[k], value);
        w[k] = smaller;
      }
      w[j] = value;
    }
    centre[i] = w[reach];
  }
  // The first and last run have neighbours on one side only, so they are compared
  // with a line drawn through those (Tukey's end-point rule, as in R's smoothEnds()).
  centre[0] = median3(x[0], centre[1], 3 * centre[1] - 2 * centre[2]);
  centre[n - 1] = median3(x[n - 1], centre[n - 2], 3 * centre[n - 2] - 2 * centre[n - 3]);
  for (int i = 0; i < n; ++i) distance[i] = std::abs(x[i] - centre[i]);
  const auto high = distance.begin() + int(std::ceil(kTypicalShare * n)) - 1;
  std::nth_element(distance.begin(), high, distance.end());
  const double limit = kSpikeLimit * *high;
  for (int i = 0; i < n; ++i) {
    centre[i] += std::min(std::max(x[i] - centre[i], -limit), limit);
  }
  return centre;
}

// The ramp that fits best by least squares. `sum` and `moment` are the running sums
// of the centred values, and of those times their position; `total` is their sum
// of squares. A ramp that starts or ends inside the stretch has more freedom than
// a straight line, so `penalty` is added to the log of its residual.
Ramp fit_ramp(const Values& sum, const Values& moment, double total, double penalty) {
  const int n = sum.size() - 1;
  int grid[kRampKnots];
  for (int i = 0; i < kRampKnots; ++i) {
    grid[i] = std::nearbyint(1 + (n - 1.0) * i / (kRampKnots - 1));
  }
  const double cost = std::exp(penalty);
  Ramp best;
  double least = INFINITY;
  for (const int to : grid) {
    for (const int from : grid) {
      if (from >= to) break;
      // The values are regressed on a shape that goes from 0 to 1. `mass` is that
      // shape's sum, `squares` its centred sum of squares, and `cross` its sum of
      // products with the values.
      const double width = to - from, mass = (width + 1) / 2 + n - to;
      const double cross =
          (moment[to] - moment[from] - from * (sum[to] - sum[from])) / width - sum[to];
      const double squares =
          (width + 1) * (2 * width + 1) / (6 * width) + n - to - mass * mass / n;
      const double rss = std::max(total - cross * cross / squares, kLeastResidualShare * total);
      const bool knots = width < n - 1;
      if ((knots ? rss * cost : rss) >= least) continue;
      least = knots ? rss * cost : rss;
      const double rise = cross / squares;
      best = {from, to, knots, rss, -rise * mass / n, rise,
              std::sqrt(rss / (n - 2) / squares)};
    }
  }
  return best;
}

class Series {
 public:
  // `inflation` is what autocorrelation does to the variance of a mean.
  Series(Values x, std::vector<int> cuts, double inflation, double alpha, int min_runs)
      : x_(std::move(x)),
        edges_(std::move(cuts)),
        inflation_(inflation),
        alpha_(alpha),
        min_runs_(min_runs) {
    edges_.insert(edges_.begin(), 0);
    edges_.push_back(x_.size());
  }

  std::vector<Shift> shifts() {
    const int n = edges_.size() - 2;
    for (int i = 0; i < n; ++i) steps_.push_back(settle_step(i));
    Level before = level(0);
    for (int i = 0; i < n; ++i) {
      const Level after = level(i + 1);
      steps_[i].before = before.mean;
      steps_[i].after = after.mean;
      steps_[i].error = std::sqrt(inflation_ * (before.variance + after.variance));
      steps_[i].df = std::min(before.df, after.df);
      before = after;
    }
    tamed_ = tame_spikes(x_);
    const auto rises = [this](int i) { return steps_[i].after > steps_[i].before; };
    for (int first = 0, end = 1; first < n; first = end++) {
      while (end < n && rises(end) == rises(first)) ++end;
      merge_drift(first, end);
    }
    return shifts_;
  }

 private:
  Level level(int i) const {
    return trimmed_level(&x_[edges_[i]], edges_[i + 1] - edges_[i]);
  }

  // A cut that was far out has mixed up the two levels by which it is placed. So it
  // is placed once more if it crossed more runs than their means leave out.
  Shift settle_step(int i) {
    const int rough = edges_[i + 1];
    const Shift step = place_step(i);
    const int moved = edges_[i + 1] - rough;
    const int mixed_level = moved > 0 ? edges_[i + 2] - rough : rough - edges_[i];
    return std::abs(moved) > count_trimmed(mixed_level) ? place_step(i) : step;
  }

  // Weighs each place between the neighbours of cut i by its likelihood, and moves
  // the cut to their weighted median. Its interval spans the places that a likelihood
  // ratio test does not reject (Siegmund 1988).
  Shift place_step(int i) {
    const int start = edges_[i], n = edges_[i + 2] - start, cut = edges_[i + 1] - start;
    const Level a = level(i), b = level(i + 1);
    int best = cut, low = 1, high = n - 1;
    if (a.mean != b.mean) {
      const double sd = std::sqrt((cut * square(a.sd) + (n - cut) * square(b.sd)) / n);
      const double least_scale = std::abs(b.mean - a.mean) / kStepPerLeastScale;
      const double scale = kTailDf * square(std::max(kScalePerSd * sd, least_scale));
      // `cost[k]` is -2 times the log likelihood of a cut after k runs, up to a
      // constant. `weight[k]` sums the likelihoods of the cuts up to there.
      Values cost(n), weight(n);
      for (int k = 1; k < n; ++k) {
        const double x = x_[start + k - 1];
        cost[k] = cost[k - 1] + (kTailDf + 1) * std::log((scale + square(x - a.mean)) /
                                                         (scale + square(x - b.mean)));
      }
      const int last = n - min_runs_;
      const double least = *std::min_element(&cost[min_runs_], &cost[last] + 1);
      for (int k = min_runs_; k <= last; ++k) {
        const double excess = (cost[k] - least) / (2 * inflation_);
        weight[k] = weight[k - 1] + (excess < kNegligibleLogLikelihood ? std::exp(-excess) : 0);
      }
      for (best = min_runs_; weight[best] < weight[last] / 2;) ++best;
      const double limit = least - 2 * std::log(1 - std::sqrt(1 - alpha_)) * inflation_;
      while (low < best && cost[low] > limit) ++low;
      while (high > best && cost[high] > limit) --high;
    }
    edges_[i + 1] = start + best;
    return {start + best, start + low, start + high, false, 0, 0, 0, 0};
  }

  // The steps from `first` up to `end` all go one way. They become one drift if a
  // ramp fits them better, by the Bayesian information criterion. If not, the
  // largest is kept as a step, and those on either side of it are tried again.
  void merge_drift(int first, int end) {
    if (first == end) return;
    cpp11::check_user_interrupt();
    const int start = edges_[first], n = edges_[end + 1] - start;
    const double* y = &tamed_[start];
    const double mean = std::accumulate(y, y + n, 0.0) / n;
    Values sum(n + 1), moment(n + 1);
    double total = 0;
    for (int t = 1; t <= n; ++t) {
      sum[t] = sum[t - 1] + (y[t - 1] - mean);
      moment[t] = moment[t - 1] + (y[t - 1] - mean) * t;
      total += square(y[t - 1] - mean);
    }
    // The residual sum of squares of the steps.
    double stairs = total;
    for (int i = first; i <= end; ++i) {
      stairs -= square(sum[edges_[i + 1] - start] - sum[edges_[i] - start]) /
                (edges_[i + 1] - edges_[i]);
    }
    // What the criterion charges for one parameter, on the log of the residual.
    const double penalty = std::log(n) * inflation_ / n;
    const Ramp ramp = fit_ramp(sum, moment, total, penalty);
    // A short ramp is a step that noise has blurred.
    const double shortest =
        std::max(2 * min_runs_ - 1.0, end - first == 1 ? kLoneRampShare * n : 0);
    // Each step has a place and a size. The ramp is charged for two parameters, and
    // one more if its ends were fitted, so it may fit worse by this factor.
    const double saved = std::exp(penalty * (2 * (end - first) - 2 - ramp.knots));
    if (ramp.to - ramp.from >= shortest && ramp.rss < stairs * saved) {
      const int from = start + ramp.from;
      const double base = mean + ramp.base;
      shifts_.push_back({from, from, start + ramp.to - 1, true, base, base + ramp.rise,
                         ramp.error * std::sqrt(inflation_), n - 2.0});
      return;
    }
    const auto size = [this](int i) { return std::abs(steps_[i].after - steps_[i].before); };
    int largest = first;
    for (int i = first; i < end; ++i) largest = size(i) > size(largest) ? i : largest;
    merge_drift(first, largest);
    shifts_.push_back(steps_[largest]);
    merge_drift(largest + 1, end);
  }

  Values x_, tamed_;
  std::vector<int> edges_;
  double inflation_, alpha_;
  int min_runs_;
  std::vector<Shift> steps_, shifts_;
};

}  // namespace

// The level of each stretch of `n` values that has `start` values in front of it:
// the members of `Level`, and its `lowest` and `highest` value.
[[cpp11::register]]
cpp11::list measure_levels(cpp11::doubles value, cpp11::integers start, cpp11::integers n) {
  Values mean, variance, df, sd, lowest, highest;
  for (R_xlen_t i = 0; i < n.size(); ++i) {
    if (n[i] < kFewestLevelRuns) cpp11::stop("A level is too short.");
    const double* x = sample_at(value, start[i], n[i]).value;
    const Level level = trimmed_level(x, n[i]);
    mean.push_back(level.mean);
    variance.push_back(level.variance);
    df.push_back(level.df);
    sd.push_back(level.sd);
    lowest.push_back(*std::min_element(x, x + n[i]));
    highest.push_back(*std::max_element(x, x + n[i]));
  }
  return cpp11::writable::list({"mean"_nm = mean, "variance"_nm = variance, "df"_nm = df,
                                "sd"_nm = sd, "lowest"_nm = lowest, "highest"_nm = highest});
}

// `table` has each series' `start`, `n` and `inflation`. `rough` has the sorted cuts:
// `series` (from 1) and `cut` (from the start of `value`). Returns each shift's series
// and the members of `Shift`.
[[cpp11::register]]
cpp11::list size_cuts(cpp11::doubles value, cpp11::list table, cpp11::list rough, double alpha,
                      int min_runs) {
  const cpp11::integers start(table["start"]), n(table["n"]);
  const cpp11::doubles inflation(table["inflation"]);
  const cpp11::integers series(rough["series"]), cut(rough["cut"]);
  std::vector<int> owner, at, low, high, is_drift;
  Values before, after, error, df;
  for (R_xlen_t i = 0; i < cut.size();) {
    const int s = series[i] - 1;
    if (s < 0 || s >= start.size()) cpp11::stop("Unknown series.");
    std::vector<int> cuts;
    for (int previous = 0; i < cut.size() && series[i] == s + 1; ++i) {
      cuts.push_back(cut[i] - start[s]);
      if (min_runs < kFewestLevelRuns || cuts.back() - previous < min_runs ||
          n[s] - cuts.back() < min_runs) {
        cpp11::stop("A level is too short.");
      }
      previous = cuts.back();
    }
    const double* first = sample_at(value, start[s], n[s]).value;
    const Values x(first, first + n[s]);
    for (const Shift& shift : Series(x, cuts, inflation[s], alpha, min_runs).shifts()) {
      owner.push_back(s + 1);
      at.push_back(shift.at);
      low.push_back(shift.low);
      high.push_back(shift.high);
      is_drift.push_back(shift.is_drift);
      before.push_back(shift.before);
      after.push_back(shift.after);
      error.push_back(shift.error);
      df.push_back(shift.df);
    }
  }
  return cpp11::writable::list({"series"_nm = owner, "at"_nm = at, "low"_nm = low,
                                "high"_nm = high, "is_drift"_nm = is_drift, "before"_nm = before,
                                "after"_nm = after, "error"_nm = error, "df"_nm = df});
}
