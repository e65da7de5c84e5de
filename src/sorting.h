// Sorts measurements. They are spread evenly enough that dealing them into
// buckets first is several times faster than comparing them.

#pragma once

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

template <typename T>
class BucketSorter {
 public:
  // `key` gives an element's number, which must not be NaN.
  template <typename Key>
  void sort(T* x, size_t n, Key key) {
    const auto less = [&](const T& a, const T& b) { return key(a) < key(b); };
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < n; ++i) {
      low = std::min(low, key(x[i]));
      high = std::max(high, key(x[i]));
    }
    const size_t buckets = 3 * n;
    const double scale = (buckets - 1.0) / (high - low);
    if (n < 8 || n > 100000 || !(scale > 0 && std::isfinite(scale))) {
      return std::sort(x, x + n, less);
    }
    const auto bucket = [&](const T& a) { return int((key(a) - low) * scale); };
    next_.assign(buckets + 1, 0);
    int fullest = 0;
    for (size_t i = 0; i < n; ++i) fullest = std::max(fullest, ++next_[bucket(x[i]) + 1]);
    if (fullest > 48) return std::sort(x, x + n, less);

    for (size_t b = 1; b < buckets; ++b) next_[b] += next_[b - 1];
    dealt_.resize(n);
    for (size_t i = 0; i < n; ++i) dealt_[next_[bucket(x[i])]++] = x[i];
    for (size_t i = 0; i < n; ++i) {
      size_t j = i;
      for (; j > 0 && less(dealt_[i], x[j - 1]); --j) x[j] = x[j - 1];
      x[j] = dealt_[i];
    }
  }

 private:
  std::vector<int> next_;
  std::vector<T> dealt_;
};

// Ranks one sample after another, and keeps its memory between them.
class Ranker {
 public:
  // The mid-ranks of the values, less their mean. The next call overwrites them.
  std::vector<double>& centred_ranks(const double* value, int n) {
    sorted_.resize(n);
    ranks_.resize(n);
    for (int i = 0; i < n; ++i) sorted_[i] = {value[i], i};
    sorter_.sort(sorted_.data(), n, [](const Placed& x) { return x.first; });
    for (int first = 0, end = 1; first < n; first = end++) {
      while (end < n && sorted_[end].first == sorted_[first].first) ++end;
      const double rank = (double(first) + end - n) / 2;
      for (int i = first; i < end; ++i) ranks_[sorted_[i].second] = rank;
    }
    return ranks_;
  }

 private:
  using Placed = std::pair<double, int>;
  BucketSorter<Placed> sorter_;
  std::vector<Placed> sorted_;
  std::vector<double> ranks_;
};
