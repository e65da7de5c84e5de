// Rank statistics of many stretches of runs in order. Stretch i is
// `value[start[i] + (0 .. n[i] - 1)]`.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <cpp11.hpp>

#include "sorting.h"

using namespace cpp11::literals;

namespace {

// Centred mid-ranks, over the standard deviation of untied ranks. Correcting
// for ties would let one spike in a constant stretch pass for a shift.
std::vector<double> rank_scores(const cpp11::doubles& value, int start, int n) {
  const double* x = sample_at(value, start, n).value;
  if (std::any_of(x, x + n, [](double v) { return std::isnan(v); })) {
    cpp11::stop("Values must be numbers.");
  }
  std::vector<double> score = Ranker().centred_ranks(x, n);
  const double sd = std::sqrt(n * (n + 1.0) / 12);
  for (double& rank : score) rank /= sd;
  return score;
}

// The mean square of the centred differences at `lag`, without the largest 5%,
// which is where shifts of level fall.
double difference_spread(const std::vector<double>& score, size_t lag) {
  std::vector<double> d(score.size() - lag);
  for (size_t i = 0; i < d.size(); ++i) d[i] = score[i + lag] - score[i];
  std::nth_element(d.begin(), d.begin() + d.size() / 2, d.end());
  const double centre = d[d.size() / 2];
  for (double& x : d) x = (x - centre) * (x - centre);
  const size_t kept = d.size() - std::max(lag, d.size() / 20);
  std::nth_element(d.begin(), d.begin() + kept, d.end());
  return std::accumulate(d.begin(), d.begin() + kept, 0.0) / kept;
}

}  // namespace

// Lag-1 autocorrelation, from differences so that shifts hardly affect it: in
// an AR(1) process, those at lag 2 have 1 + rho times the variance at lag 1.
[[cpp11::register]]
cpp11::doubles rank_autocorrelation(cpp11::doubles value, cpp11::integers start,
                                    cpp11::integers n) {
  cpp11::writable::doubles result(start.size());
  for (R_xlen_t s = 0; s < start.size(); ++s) {
    cpp11::check_user_interrupt();
    result[s] = 0;
    if (n[s] < 6) continue;
    const std::vector<double> score = rank_scores(value, start[s], n[s]);
    const double first = difference_spread(score, 1);
    if (first > 1e-20) result[s] = difference_spread(score, 2) / first - 1;
  }
  return result;
}

// The largest standardised rank sum of the first `cut` runs (`cut_z`), and with
// `windows` of the runs after `from` up to `to` (`window_z`). Every part has at least
// `min_runs` runs. Window lengths grow by a fifth at a time.
[[cpp11::register]]
cpp11::list scan_stretches(cpp11::doubles value, cpp11::integers start,
                           cpp11::integers n, int min_runs, bool windows) {
  if (min_runs < 1) cpp11::stop("A part needs a run.");
  const R_xlen_t size = start.size();
  std::vector<int> cut(size), from(size), to(size);
  std::vector<double> cut_z(size), window_z(size);
  for (R_xlen_t s = 0; s < size; ++s) {
    cpp11::check_user_interrupt();
    const int total = n[s];
    const std::vector<double> score = rank_scores(value, start[s], total);
    std::vector<double> sum(total + 1);
    std::partial_sum(score.begin(), score.end(), sum.begin() + 1);
    const auto sd = [total](double k) { return std::sqrt(k * (total - k) / total); };

    for (int k = min_runs; k <= total - min_runs; ++k) {
      const double z = std::abs(sum[k]) / sd(k);
      if (z > cut_z[s]) cut_z[s] = z, cut[s] = k;
    }
    for (int length = min_runs; windows && length <= total - 2 * min_runs;
         length += std::max(1, length / 5)) {
      double largest = window_z[s] * sd(length);
      for (int i = min_runs; i + length <= total - min_runs; ++i) {
        const double inside = std::abs(sum[i + length] - sum[i]);
        if (inside <= largest) continue;
        largest = inside;
        window_z[s] = inside / sd(length);
        from[s] = i;
        to[s] = i + length;
      }
    }
  }
  return cpp11::writable::list({"cut"_nm = cut, "cut_z"_nm = cut_z, "from"_nm = from,
                                "to"_nm = to, "window_z"_nm = window_z});
}
