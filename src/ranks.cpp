// Rank statistics of many pairs of sorted samples, without forming all pairs
// of values. `after` and `before` have the columns `start` and `n`, and sample i of
// either side is `value[start[i] + (0 .. n[i] - 1)]`.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include <cpp11.hpp>

#include "sorting.h"

using namespace cpp11::literals;

namespace {

double count(Sample sample, double value) {
  const auto equal = std::equal_range(sample.value, sample.value + sample.n, value);
  return equal.second - equal.first;
}

double tie_term(double count) { return count * count * count - count; }

// The k-th smallest of the log ratios after[i] / before[j]. They form a matrix
// that rises along rows and columns, so those below a pivot are easy to count.
// A grid finds, per row, the span of columns that may hold the answer, and
// random pivots narrow it (Monahan 1984, ACM TOMS 10(3), 265-270).
class LogRatios {
 public:
  void assign(Sample after, Sample before) {
    // Rows are the smaller sample: adding logs is symmetric.
    std::vector<double>& up = after.n <= before.n ? rows_ : columns_;
    std::vector<double>& down = after.n <= before.n ? columns_ : rows_;
    up.resize(after.n);
    down.resize(before.n);
    for (int i = 0; i < after.n; ++i) up[i] = std::log(after.value[i]);
    for (int j = 0; j < before.n; ++j) {
      down[before.n - 1 - j] = -std::log(before.value[j]);
    }
    make_grid();
  }

  double select(int64_t k) {
    int64_t low = 0, high = 0;
    const int cell = cell_of(k);
    for (size_t i = 0; i < rows_.size(); ++i) {
      low += from_[i] = columns_before(i, cell - grid_error);
      high += to_[i] = columns_before(i, cell + grid_error + 1);
    }
    // Ties, or an outlier that stretches the grid, can leave many candidates.
    while (high - low > few) {
      if (columns_.size() > 10000) cpp11::check_user_interrupt();
      const double pivot = candidate(next_random() % (high - low));
      int64_t below = count_below(pivot);
      if (k <= below) {
        to_.swap(edge_), high = below;
        continue;
      }
      below = count_below(std::nextafter(pivot, INFINITY));
      if (k <= below) return pivot;
      from_.swap(edge_), low = below;
    }
    double rest[few], answer = -INFINITY;
    int n = 0;
    for (size_t i = 0; i < rows_.size(); ++i) {
      for (int j = from_[i]; j < to_[i]; ++j) rest[n++] = at(i, j);
    }
    // Counting needs no branches, so for a few values it is quicker than sorting.
    for (int i = 0; i < n; ++i) {
      int64_t below = low;
      for (int j = 0; j < n; ++j) below += rest[j] < rest[i];
      answer = std::max(answer, below < k ? rest[i] : answer);
    }
    return answer;
  }

 private:
  static constexpr int few = 32;

  double at(size_t i, int j) const { return rows_[i] + columns_[j]; }

  // Rounds the rows and the columns down to the cells of an even grid, on which
  // counting needs no search. A sum's cell is that of its row plus that of its
  // column. Sums that lie over `grid_error` cells apart are in their true order.
  static constexpr int grid_error = 1;

  void make_grid() {
    cells_ = std::min<size_t>(16 * (rows_.size() + columns_.size()), 1 << 22);
    const double range = (rows_.back() - rows_[0]) + (columns_.back() - columns_[0]);
    const double scale = range > 0 ? (cells_ - 1) / range : 0;
    for (std::vector<int>* each : {&row_cell_, &from_, &to_, &edge_}) each->resize(rows_.size());
    for (size_t i = 0; i < rows_.size(); ++i) row_cell_[i] = (rows_[i] - rows_[0]) * scale;
    before_cell_.assign(int((columns_.back() - columns_[0]) * scale) + 2, 0);
    for (double column : columns_) ++before_cell_.at(int((column - columns_[0]) * scale) + 1);
    std::partial_sum(before_cell_.begin(), before_cell_.end(), before_cell_.begin());
  }

  // How many sums of row `i` lie in the cells before `cell`.
  int columns_before(size_t i, int cell) const {
    return before_cell_[std::min<int>(std::max(cell - row_cell_[i], 0), before_cell_.size() - 1)];
  }

  // The cell that holds the k-th sum.
  int cell_of(int64_t k) const {
    int cell = 0;
    for (int length = cells_; length > 1; length -= length / 2) {
      int64_t count = 0;
      for (size_t i = 0; i < rows_.size(); ++i) count += columns_before(i, cell + length / 2);
      cell += (count < k) * (length / 2);
    }
    return cell;
  }

  // Pivots only affect speed. R's own generator is left untouched.
  uint64_t next_random() {
    state_ = state_ * 6364136223846793005ULL + 1442695040888963407ULL;
    return state_ >> 8;
  }

  double candidate(int64_t position) const {
    size_t i = 0;
    for (; position >= to_[i] - from_[i]; ++i) position -= to_[i] - from_[i];
    return at(i, from_[i] + position);
  }

  // Leaves each row's own count in `edge_`, held within its span.
  int64_t count_below(double limit) {
    int64_t count = 0;
    for (size_t i = 0; i < rows_.size(); ++i) {
      const auto is_below = [&](double column) { return rows_[i] + column < limit; };
      const auto first = columns_.begin();
      count += edge_[i] = std::partition_point(first + from_[i], first + to_[i], is_below) - first;
    }
    return count;
  }

  int cells_ = 0;
  std::vector<double> rows_, columns_;
  std::vector<int> row_cell_, before_cell_, from_, to_, edge_;
  uint64_t state_ = 1;
};

}  // namespace

// `w` is the Mann-Whitney count for "after". `ties` sums t^3 - t over the
// groups of t equal values, and `ties_within` does so in each sample alone.
// `step` is the smallest gap between distinct values and `centre` their median.
[[cpp11::register]]
cpp11::list rank_samples(cpp11::doubles value, cpp11::list after, cpp11::list before) {
  const cpp11::integers after_start(after["start"]), after_n(after["n"]);
  const cpp11::integers before_start(before["start"]), before_n(before["n"]);
  const R_xlen_t size = after_start.size();
  std::vector<double> w(size), ties(size), ties_within(size), step(size), centre(size);
  std::vector<double> merged;
  for (R_xlen_t s = 0; s < size; ++s) {
    if (s % 1024 == 0) cpp11::check_user_interrupt();
    const Sample a = sample_at(value, after_start[s], after_n[s]);
    const Sample b = sample_at(value, before_start[s], before_n[s]);
    const int64_t total = int64_t(a.n) + b.n;
    // A merge without branches. Of equal values, those from before come first.
    merged.resize(total);
    int i = 0, j = 0;
    int64_t not_above = 0;
    while (i < a.n && j < b.n) {
      const bool from_after = a.value[i] < b.value[j];
      merged[i + j] = std::min(a.value[i], b.value[j]);
      not_above += from_after * j;
      i += from_after;
      j += !from_after;
    }
    std::copy(a.value + i, a.value + a.n, merged.begin() + i + j);
    std::copy(b.value + j, b.value + b.n, merged.begin() + i + j);
    w[s] = not_above + int64_t(a.n - i) * b.n;
    centre[s] = merged[(total - 1) / 2] / 2 + merged[total / 2] / 2;

    double gap = INFINITY;
    for (int64_t k = 1; k < total; ++k) {
      if (merged[k] != merged[k - 1]) {
        gap = std::min(gap, merged[k] - merged[k - 1]);
        continue;
      }
      const double in_a = count(a, merged[k]), in_b = count(b, merged[k]);
      w[s] -= in_a * in_b / 2;
      ties[s] += tie_term(in_a + in_b);
      ties_within[s] += tie_term(in_a) + tie_term(in_b);
      k += in_a + in_b - 2;
    }
    step[s] = std::isfinite(gap) ? gap : NA_REAL;
  }
  return cpp11::writable::list({"w"_nm = w, "ties"_nm = ties,
                                "ties_within"_nm = ties_within, "step"_nm = step,
                                "centre"_nm = centre});
}

// For each pair of samples, the log ratios at the positions in its row of `position`,
// which count from 1. A position out of range gives NA, as do samples not all positive.
[[cpp11::register]]
cpp11::doubles_matrix<> select_ln_ratios(cpp11::doubles value, cpp11::list after,
                                         cpp11::list before, cpp11::doubles_matrix<> position) {
  const cpp11::integers after_start(after["start"]), after_n(after["n"]);
  const cpp11::integers before_start(before["start"]), before_n(before["n"]);
  cpp11::writable::doubles_matrix<> result(position.nrow(), position.ncol());
  LogRatios ratios;
  for (int s = 0; s < position.nrow(); ++s) {
    if (s % 256 == 0) cpp11::check_user_interrupt();
    const Sample a = sample_at(value, after_start[s], after_n[s]);
    const Sample b = sample_at(value, before_start[s], before_n[s]);
    const bool positive = a.value[0] > 0 && b.value[0] > 0;
    if (positive) ratios.assign(a, b);
    for (int column = 0; column < position.ncol(); ++column) {
      const double k = position(s, column);
      result(s, column) = positive && k >= 1 && k <= double(a.n) * b.n ? ratios.select(k) : NA_REAL;
    }
  }
  return result;
}
