// How much neighbouring values resemble each other, in many samples at once.
// The samples lie one after the other in `value`, each in order of time, and
// `n` has their sizes.

#include <cmath>
#include <numeric>
#include <vector>

#include <cpp11.hpp>

#include "sorting.h"

using namespace cpp11::literals;

namespace {

// The slope of the least-squares line through `x`, against its positions.
double slope(const std::vector<double>& x) {
  const double n = x.size();
  double sum = 0;
  for (size_t t = 0; t < x.size(); ++t) sum += (t - (n - 1) / 2) * x[t];
  return sum / (n * (n * n - 1) / 12);
}

// The sum of each element of `x` times the one that is `lag` before it.
double products(const std::vector<double>& x, int lag) {
  return std::inner_product(x.begin() + lag, x.end(), x.begin(), 0.0);
}

// Coefficient `wave` of the orthonormal cosine transform of `x`. Wave 1 follows
// a drift, and wave 2 a bend. Clenshaw's recurrence needs only one cosine.
double cosine_coefficient(const double* x, int n, int wave) {
  const double half = std::cos(M_PI * wave / (2 * n));
  const double twice_full = 4 * half * half - 2;
  double last = 0, before_last = 0;
  for (int t = n - 1; t >= 0; --t) {
    const double next = x[t] - before_last + twice_full * last;
    before_last = last;
    last = next;
  }
  return std::sqrt(2.0 / n) * half * (last - before_last);
}

}  // namespace

// For each sample:
// * `lag` is the lag-1 autocorrelation of its ranks, and `detrended_lag` is the
//   same once a straight line has been taken out of them;
// * `swing` is the mean square of the ranks' first `waves` cosine coefficients
//   over their variance, which is about 1 for independent values;
// * `trend` is Spearman's correlation of the values with their order;
// * `rise` is how far a line through the values' logarithms climbs from the
//   first to the last. It is not finite unless all the values are positive;
// * `drift` and `bend` are the values' first two cosine coefficients, in percent
//   of their mean. They are NA where the sample is too short to have them.
[[cpp11::register]]
cpp11::list serial_moments(cpp11::doubles value, cpp11::integers n, cpp11::integers waves) {
  if (std::accumulate(n.begin(), n.end(), R_xlen_t(0)) != value.size()) {
    cpp11::stop("The sizes must add up to the count of values.");
  }
  std::vector<double> lag(n.size(), 0), swing(n.size(), 1);
  std::vector<double> trend(n.size(), NA_REAL), detrended_lag(trend), rise(trend);
  std::vector<double> drift(trend), bend(trend), logs;
  Ranker ranker;
  const double* sample = REAL_RO(value);
  for (R_xlen_t s = 0; s < n.size(); sample += n[s], ++s) {
    const int size = n[s];
    if (s % 1024 == 0) cpp11::check_user_interrupt();
    if (size < 2) continue;
    logs.resize(size);
    for (int t = 0; t < size; ++t) logs[t] = sample[t] > 0 ? std::log(sample[t]) : NAN;
    rise[s] = slope(logs) * (size - 1);
    const double mean = std::accumulate(sample, sample + size, 0.0) / size;
    drift[s] = 100 * cosine_coefficient(sample, size, 1) / mean;
    if (size > 2) bend[s] = 100 * cosine_coefficient(sample, size, 2) / mean;

    std::vector<double>& u = ranker.centred_ranks(sample, size);
    const double squares = products(u, 0);
    if (squares == 0) continue;
    lag[s] = products(u, 1) / squares;

    double power = 0;
    for (int wave = 1; wave <= waves[s]; ++wave) {
      if (size > 10000) cpp11::check_user_interrupt();
      power += std::pow(cosine_coefficient(u.data(), size, wave), 2);
    }
    swing[s] = power / waves[s] / (squares / (size - 1));

    const double per_run = slope(u);
    trend[s] = per_run * std::sqrt(size * (double(size) * size - 1) / 12 / squares);
    for (int t = 0; t < size; ++t) u[t] -= per_run * (t - (size - 1) / 2.0);
    detrended_lag[s] = products(u, 1) / products(u, 0);
  }
  return cpp11::writable::list({"lag"_nm = lag, "detrended_lag"_nm = detrended_lag,
                                "swing"_nm = swing, "trend"_nm = trend, "rise"_nm = rise,
                                "drift"_nm = drift, "bend"_nm = bend});
}
