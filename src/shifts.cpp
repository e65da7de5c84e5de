// Places, sizes and shapes the shifts of each series, given rough cuts. A cut is
// the count of a series' values in front of a new level.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <cpp11.hpp>

namespace {

using Values = std::vector<double>;

struct Level {
  double mean, variance, df, sd;
};

struct Shift {
  double at, low, high, drift, before, after, error, df;
};

struct Ramp {
  int from = 0, to = 0, knots = 0;
  double rss = 0, base = 0, rise = 0, error = 0;
};

double square(double x) { return x * x; }

double median3(double a, double b, double c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

// The 10% trimmed mean, with its variance and degrees of freedom (Yuen 1974)
// and the standard deviation of a run. Five runs lose one at each end, and so
// survive a spike.
Level trimmed_level(const double* x, int n) {
  const int trim = std::max(n / 10, int(n >= 5)), kept = n - 2 * trim;
  Values held(x, x + n);
  std::nth_element(held.begin(), held.begin() + trim, held.end());
  const double low = held[trim];
  std::nth_element(held.begin() + trim, held.end() - trim - 1, held.end());
  const double high = held[n - trim - 1];
  double sum = 0, squares = 0;
  for (double& value : held) sum += value = std::min(std::max(value, low), high) - low;
  for (const double value : held) squares += square(value - sum / n);
  const double variance = squares / (kept * (kept - 1.0));
  return {low + (sum - trim * (high - low)) / kept, variance, kept - 1.0,
          std::sqrt(variance * n)};
}

// Holds each value within three standard deviations of its neighbours' median.
Values tame_spikes(const Values& x) {
  const int n = x.size();
  Values centre(n), distance(n);
  for (int i = 0; i < n; ++i) {
    const int reach = std::min({3, i, n - 1 - i});
    double w[7];
    // An insertion sort without branches.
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
  // Tukey's rule for the ends.
  centre[0] = median3(x[0], centre[1], 3 * centre[1] - 2 * centre[2]);
  centre[n - 1] = median3(x[n - 1], centre[n - 2], 3 * centre[n - 2] - 2 * centre[n - 3]);
  for (int i = 0; i < n; ++i) distance[i] = std::abs(x[i] - centre[i]);
  const auto high = distance.begin() + int(std::ceil(0.8 * n)) - 1;
  std::nth_element(distance.begin(), high, distance.end());
  const double limit = 2.4 * *high;
  for (int i = 0; i < n; ++i) {
    centre[i] += std::min(std::max(x[i] - centre[i], -limit), limit);
  }
  return centre;
}

// Fits values as flat up to run `from`, straight up to run `to`, then flat. `sum`
// and `moment` are the running sums of the centred values, and of those times
// their position. The knots come from a grid, and cost `penalty` unless they are
// the two ends.
Ramp fit_ramp(const Values& sum, const Values& moment, double total, double penalty) {
  const int n = sum.size() - 1;
  int grid[25];
  for (int i = 0; i < 25; ++i) grid[i] = std::nearbyint(1 + (n - 1.0) * i / 24);
  const double cost = std::exp(penalty);
  Ramp best;
  double least = INFINITY;
  for (const int to : grid) {
    for (const int from : grid) {
      if (from >= to) break;
      const double width = to - from, mass = (width + 1) / 2 + n - to;
      const double cross =
          (moment[to] - moment[from] - from * (sum[to] - sum[from])) / width - sum[to];
      const double squares =
          (width + 1) * (2 * width + 1) / (6 * width) + n - to - mass * mass / n;
      const double rss = std::max(total - cross * cross / squares, 1e-12 * total);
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

  std::vector<Shift> describe() {
    const int n = edges_.size() - 2;
    for (int i = 0; i < n; ++i) steps_.push_back(place_step(i));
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

  // Moves cut i to the median of the cuts, weighted by likelihood. Its interval
  // spans those that a likelihood ratio test keeps (Siegmund 1988). Student's t
  // with five degrees of freedom makes a spike fit both levels equally badly.
  Shift place_step(int i) {
    const int start = edges_[i], n = edges_[i + 2] - start, cut = edges_[i + 1] - start;
    const Level a = level(i), b = level(i + 1);
    int best = cut, low = 1, high = n - 1;
    if (a.mean != b.mean) {
      const double sd = std::sqrt((cut * square(a.sd) + (n - cut) * square(b.sd)) / n);
      const double scale = 5 * square(std::max(0.9 * sd, std::abs(b.mean - a.mean) / 100));
      Values cost(n), weight(n);
      for (int k = 1; k < n; ++k) {
        const double x = x_[start + k - 1];
        cost[k] = cost[k - 1] +
                  6 * std::log((scale + square(x - a.mean)) / (scale + square(x - b.mean)));
      }
      const int last = n - min_runs_;
      const double least = *std::min_element(&cost[min_runs_], &cost[last] + 1);
      for (int k = min_runs_; k <= last; ++k) {
        const double excess = (cost[k] - least) / (2 * inflation_);
        weight[k] = weight[k - 1] + (excess < 50 ? std::exp(-excess) : 0);
      }
      for (best = min_runs_; weight[best] < weight[last] / 2;) ++best;
      const double limit = least - 2 * std::log(1 - std::sqrt(1 - alpha_)) * inflation_;
      while (low < best && cost[low] > limit) ++low;
      while (high > best && cost[high] > limit) --high;
    }
    edges_[i + 1] = start + best;
    return {double(start + best), double(start + low), double(start + high), 0, 0, 0, 0, 0};
  }

  // A flight of steps in one direction becomes one drift, if a ramp has the
  // better Bayesian information criterion. If not, its largest step stands, and
  // the steps on either side are tried.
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
    double stairs = total;
    for (int i = first; i <= end; ++i) {
      stairs -= square(sum[edges_[i + 1] - start] - sum[edges_[i] - start]) /
                (edges_[i + 1] - edges_[i]);
    }
    const double penalty = std::log(n) * inflation_ / n;
    const Ramp ramp = fit_ramp(sum, moment, total, penalty);
    // A short ramp is a step that noise has blurred.
    const double shortest = std::max(2 * min_runs_ - 1.0, end - first == 1 ? n / 4.0 : 0);
    const double saved = std::exp(penalty * (2 * (end - first) - 2 - ramp.knots));
    if (ramp.to - ramp.from >= shortest && ramp.rss < stairs * saved) {
      const double from = start + ramp.from, base = mean + ramp.base;
      shifts_.push_back({from, from, start + ramp.to - 1.0, 1, base, base + ramp.rise,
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

// `series` (from 1) and `cut` (from the start of `value`) are sorted. A series of
// positive values is taken on logs. Returns ten numbers for each shift: its
// series, whether that is on logs, and the members of `Shift`.
[[cpp11::register]]
std::vector<double> describe_cuts(cpp11::doubles value, cpp11::integers start,
                                  cpp11::integers n, cpp11::doubles inflation,
                                  cpp11::integers series, cpp11::integers cut,
                                  double alpha, int min_runs) {
  std::vector<double> result;
  for (R_xlen_t i = 0; i < cut.size();) {
    const int s = series[i] - 1;
    if (s < 0 || s >= start.size() || start[s] < 0 || start[s] > value.size() - n[s]) {
      cpp11::stop("Unknown series.");
    }
    std::vector<int> cuts;
    for (int previous = 0; i < cut.size() && series[i] == s + 1; ++i) {
      cuts.push_back(cut[i] - start[s]);
      if (min_runs < 3 || cuts.back() - previous < min_runs || n[s] - cuts.back() < min_runs) {
        cpp11::stop("A level is too short.");
      }
      previous = cuts.back();
    }
    Values x(REAL_RO(value) + start[s], REAL_RO(value) + start[s] + n[s]);
    const bool logged = *std::min_element(x.begin(), x.end()) > 0;
    if (logged) {
      for (double& one : x) one = std::log(one);
    }
    for (const Shift& shift : Series(x, cuts, inflation[s], alpha, min_runs).describe()) {
      result.insert(result.end(), {s + 1.0, double(logged), shift.at, shift.low, shift.high,
                                   shift.drift, shift.before, shift.after, shift.error,
                                   shift.df});
    }
  }
  return result;
}
