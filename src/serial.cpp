// How much neighbouring values resemble each other, in many samples at once.

#include <algorithm>
#include <cmath>
#include <vector>

#include <cpp11.hpp>

#include "sorting.h"

using namespace cpp11::literals;

namespace {

// `index` says where `key` came from.
struct Keyed {
  double key;
  int index;
};

// Fills `centred` with the mid-ranks of `values`, less their mean.
void centre_ranks(std::vector<Keyed>& values, BucketSorter<Keyed>& sorter,
                  std::vector<double>& centred) {
  const int n = values.size();
  sorter.sort(values.data(), n, [](const Keyed& x) { return x.key; });
  centred.resize(n);
  for (int first = 0, end; first < n; first = end) {
    for (end = first + 1; end < n && values[end].key == values[first].key;) ++end;
    for (int i = first; i < end; ++i) centred[values[i].index] = (first + end - n) / 2.0;
  }
}

// The mean square of the first `waves` cosine coefficients, which follow the
// slow swings of `u`. Clenshaw's recurrence needs no cosine per element.
double slow_power(const std::vector<double>& u, int waves) {
  const int n = u.size();
  double power = 0;
  for (int j = 1; j <= waves; ++j) {
    if (n > 10000) cpp11::check_user_interrupt();
    const double half = std::cos(M_PI * j / (2 * n)), twice_full = 4 * half * half - 2;
    double last = 0, before_last = 0;
    for (int t = n - 1; t >= 0; --t) {
      const double next = u[t] - before_last + twice_full * last;
      before_last = last;
      last = next;
    }
    const double sum = half * (last - before_last);
    power += 2 * sum * sum / n;
  }
  return power / waves;
}

}  // namespace

// `sample` runs from 1 to the length of `waves`. Values are taken in order of
// `position`, and as they come where that is tied. For each sample, `lag` is the
// lag-1 autocorrelation of its ranks, and `swing` their slow power over their
// variance, which is about 1 for independent values.
[[cpp11::register]]
cpp11::list serial_moments(cpp11::doubles value, cpp11::doubles position,
                           cpp11::integers sample, cpp11::integers waves) {
  const int size = value.size(), n_samples = waves.size();
  if (position.size() != size || sample.size() != size) cpp11::stop("Unequal lengths.");
  const double *values = REAL_RO(value), *positions = REAL_RO(position);
  const int* samples = INTEGER_RO(sample);

  std::vector<int> start(n_samples + 1);
  for (int i = 0; i < size; ++i) {
    if (samples[i] < 1 || samples[i] > n_samples) cpp11::stop("Unknown sample.");
    ++start[samples[i]];
  }
  for (int s = 0; s < n_samples; ++s) start[s + 1] += start[s];
  struct Run {
    double position, value;
  };
  std::vector<Run> runs(size);
  std::vector<int> next(start);
  for (int i = 0; i < size; ++i) runs[next[samples[i] - 1]++] = {positions[i], values[i]};

  std::vector<double> lag(n_samples, 0), swing(n_samples, 1), u;
  std::vector<Keyed> keyed;
  BucketSorter<Keyed> sorter;
  for (int s = 0; s < n_samples; ++s) {
    if (s % 1024 == 0) cpp11::check_user_interrupt();
    const Run* own = runs.data() + start[s];
    const int n = start[s + 1] - start[s];
    keyed.resize(n);
    for (int i = 0; i < n; ++i) keyed[i] = {own[i].position, i};
    sorter.sort(keyed.data(), n, [](const Keyed& x) { return x.key; });
    const auto earlier = [](const Keyed& a, const Keyed& b) {
      return a.key < b.key || (a.key == b.key && a.index < b.index);
    };
    if (!std::is_sorted(keyed.begin(), keyed.end(), earlier)) {
      std::sort(keyed.begin(), keyed.end(), earlier);
    }
    for (int t = 0; t < n; ++t) keyed[t] = {own[keyed[t].index].value, t};
    centre_ranks(keyed, sorter, u);

    double squares = 0, products = 0;
    for (int t = 0; t < n; ++t) squares += u[t] * u[t];
    for (int t = 1; t < n; ++t) products += u[t] * u[t - 1];
    if (squares == 0) continue;
    lag[s] = products / squares;
    swing[s] = slow_power(u, waves[s]) / (squares / (n - 1));
  }
  return cpp11::writable::list({"lag"_nm = lag, "swing"_nm = swing});
}
