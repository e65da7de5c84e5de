// Order statistics of Walsh averages: the means of all pairs of a sample's
// values, each value with itself included. The pairs are never formed.

#include <algorithm>
#include <cmath>

#include <cpp11.hpp>

#include "sorting.h"

namespace {

// Bisects on the value. Both ends move to averages that exist, so they meet.
double select_average(const double* sorted, int n, double k) {
  double low = sorted[0], high = sorted[n - 1];
  while (low < high) {
    const double pivot = std::min(low + (high - low) / 2, std::nextafter(high, low));
    double count = 0, below = low, above = high;
    for (int i = 0, end = n; i < n; ++i) {
      end = std::max(end, i);
      while (end > i && (sorted[i] + sorted[end - 1]) / 2 > pivot) --end;
      count += end - i;
      if (end > i) below = std::max(below, (sorted[i] + sorted[end - 1]) / 2);
      if (end < n) above = std::min(above, (sorted[i] + sorted[end]) / 2);
    }
    if (count >= k) {
      high = below;
    } else {
      low = above;
    }
  }
  return low;
}

}  // namespace

// Sample i is the sorted `value[start[i] + (0 .. n[i] - 1)]`. Positions, in its
// row of `position`, count from 1; one that is out of range gives NA.
[[cpp11::register]]
cpp11::doubles_matrix<> select_walsh(cpp11::doubles value, cpp11::integers start,
                                     cpp11::integers n,
                                     cpp11::doubles_matrix<> position) {
  cpp11::writable::doubles_matrix<> result(position.nrow(), position.ncol());
  for (int s = 0; s < position.nrow(); ++s) {
    if (s % 256 == 0) cpp11::check_user_interrupt();
    const Sample own = sample_at(value, start[s], n[s]);
    for (int column = 0; column < position.ncol(); ++column) {
      const double k = position(s, column);
      const bool exists = k >= 1 && k <= n[s] * (n[s] + 1.0) / 2;
      result(s, column) = exists ? select_average(own.value, own.n, k) : NA_REAL;
    }
  }
  return result;
}
