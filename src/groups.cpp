// Sorts values within groups, and takes their moments or those of their logarithms.

#include <algorithm>
#include <cmath>
#include <vector>

#include <cpp11.hpp>

#include "sorting.h"

using namespace cpp11::literals;

namespace {

// Two passes in extended precision. A constant sample has an sd of exactly 0.
void set_moments(const double* sorted, int n, double& mean, double& sd) {
  mean = sd = NA_REAL;
  if (n == 0) return;
  long double sum = 0, squares = 0;
  for (int i = 0; i < n; ++i) sum += sorted[i] - sorted[0];
  const long double centre = sorted[0] + sum / n;
  for (int i = 0; i < n; ++i) squares += (sorted[i] - centre) * (sorted[i] - centre);
  mean = centre;
  if (n > 1) sd = std::sqrt(squares / (n - 1));
}

}  // namespace

// `group` runs from 1 to `n_groups`. Values that are not finite are counted in
// `dropped` and left out.
[[cpp11::register]]
cpp11::list sort_groups(cpp11::doubles value, cpp11::integers group, int n_groups) {
  const R_xlen_t size = value.size();
  if (group.size() != size) cpp11::stop("Each value needs a group.");
  const double* values = REAL_RO(value);
  const int* groups = INTEGER_RO(group);

  std::vector<int> n(n_groups), dropped(n_groups), start(n_groups);
  for (R_xlen_t i = 0; i < size; ++i) {
    if (groups[i] < 1 || groups[i] > n_groups) cpp11::stop("Unknown group.");
    ++(std::isfinite(values[i]) ? n : dropped)[groups[i] - 1];
  }
  int kept = 0;
  for (int g = 0; g < n_groups; ++g) {
    start[g] = kept;
    kept += n[g];
  }

  cpp11::writable::doubles result(kept);
  double* sorted = REAL(result.data());
  std::vector<int> next(start);
  for (R_xlen_t i = 0; i < size; ++i) {
    if (i + 32 < size) __builtin_prefetch(sorted + next[groups[i + 32] - 1], 1);
    if (std::isfinite(values[i])) sorted[next[groups[i] - 1]++] = values[i];
  }

  std::vector<double> mean(n_groups), sd(n_groups);
  BucketSorter<double> sorter;
  for (int g = 0; g < n_groups; ++g) {
    if (g % 1024 == 0 || n[g] > 10000) cpp11::check_user_interrupt();
    sorter.sort(sorted + start[g], n[g], [](double x) { return x; });
    set_moments(sorted + start[g], n[g], mean[g], sd[g]);
  }
  return cpp11::writable::list({"value"_nm = result, "start"_nm = start, "n"_nm = n,
                                "dropped"_nm = dropped, "mean"_nm = mean,
                                "sd"_nm = sd});
}

// R's rowsum() first looks for the distinct groups, which takes most of its time.
[[cpp11::register]]
std::vector<double> sum_groups(cpp11::doubles value, cpp11::integers group, int n_groups) {
  if (group.size() != value.size()) cpp11::stop("Each value needs a group.");
  const double* values = REAL_RO(value);
  const int* groups = INTEGER_RO(group);
  std::vector<double> sums(n_groups);
  for (R_xlen_t i = 0; i < value.size(); ++i) {
    if (groups[i] < 1 || groups[i] > n_groups) cpp11::stop("Unknown group.");
    sums[groups[i] - 1] += values[i];
  }
  return sums;
}

// The `mean` and `sd` of the logarithms of each sample, which must be positive.
// `samples` has each one's `start` in `value`, counted from 0, and its `n`.
[[cpp11::register]]
cpp11::list ln_moments(cpp11::doubles value, cpp11::list samples) {
  const cpp11::integers start(samples["start"]), n(samples["n"]);
  std::vector<double> mean(n.size()), sd(n.size()), logs;
  for (R_xlen_t s = 0; s < n.size(); ++s) {
    const double* sample = sample_at(value, start[s], n[s]).value;
    logs.assign(sample, sample + n[s]);
    for (double& x : logs) x = std::log(x);
    set_moments(logs.data(), n[s], mean[s], sd[s]);
  }
  return cpp11::writable::list({"mean"_nm = mean, "sd"_nm = sd});
}
