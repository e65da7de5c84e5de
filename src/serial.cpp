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

void check_sizes(const cpp11::doubles& value, const cpp11::integers& n) {
  if (std::accumulate(n.begin(), n.end(), R_xlen_t(0)) != value.size()) {
    cpp11::stop("The sizes must add up to the count of values.");
  }
}

// The slope of the least-squares line through `x`, against its positions.
double slope(const std::vector<double>& x) {
  const double n = x.size();
  double sum = 0;
  for (size_t t = 0; t < x.size(); ++t) sum += (t - (n - 1) / 2) * x[t];
  return sum / (n * (n * n - 1) / 12);
}

double sum_of_squares(const std::vector<double>& x) {
  return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
}

// The lag-1 autocorrelation of `x`, whose mean is zero.
double autocorrelation(const std::vector<double>& x) {
  return std::inner_product(x.begin() + 1, x.end(), x.begin(), 0.0) / sum_of_squares(x);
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
//   first to the last. It is not finite unless all the values are positive.
[[cpp11::register]]
cpp11::list serial_moments(cpp11::doubles value, cpp11::integers n, cpp11::integers waves) {
  check_sizes(value, n);
  std::vector<double> lag(n.size(), 0), swing(n.size(), 1);
  std::vector<double> trend(n.size(), NA_REAL), detrended_lag(trend), rise(trend), logs;
  Ranker ranker;
  const double* sample = REAL_RO(value);
  for (R_xlen_t s = 0; s < n.size(); sample += n[s], ++s) {
    const int size = n[s];
    if (s % 1024 == 0) cpp11::check_user_interrupt();
    if (size < 2) continue;
    logs.resize(size);
    for (int t = 0; t < size; ++t) logs[t] = sample[t] > 0 ? std::log(sample[t]) : NAN;
    rise[s] = slope(logs) * (size - 1);

    std::vector<double>& u = ranker.centred_ranks(sample, size);
    const double squares = sum_of_squares(u);
    if (squares == 0) continue;
    lag[s] = autocorrelation(u);

    double power = 0;
    for (int wave = 1; wave <= waves[s]; ++wave) {
      if (size > 10000) cpp11::check_user_interrupt();
      power += std::pow(cosine_coefficient(u.data(), size, wave), 2);
    }
    swing[s] = power / waves[s] / (squares / (size - 1));

    const double per_run = slope(u);
    trend[s] = per_run * std::sqrt(size * (double(size) * size - 1) / 12 / squares);
    for (int t = 0; t < size; ++t) u[t] -= per_run * (t - (size - 1) / 2.0);
    detrended_lag[s] = autocorrelation(u);
  }
  return cpp11::writable::list({"lag"_nm = lag, "detrended_lag"_nm = detrended_lag,
                                "swing"_nm = swing, "trend"_nm = trend, "rise"_nm = rise});
}

// For each sample, its cosine coefficient `wave` as a share of its mean. It is
// NA where the sample is too short to have that wave.
[[cpp11::register]]
cpp11::doubles relative_wave(cpp11::doubles value, cpp11::integers n, int wave) {
  check_sizes(value, n);
  cpp11::writable::doubles result(n.size());
  const double* sample = REAL_RO(value);
  for (R_xlen_t s = 0; s < n.size(); sample += n[s], ++s) {
    const int size = n[s];
    const double mean = std::accumulate(sample, sample + size, 0.0) / size;
    result[s] = size > wave ? cosine_coefficient(sample, size, wave) / mean : NA_REAL;
  }
  return result;
}
