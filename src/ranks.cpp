// Rank statistics of many pairs of sorted samples, without forming all pairs
// of values. Sample i of either side is `value[start[i] + (0 .. n[i] - 1)]`.

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include <cpp11.hpp>

using namespace cpp11::literals;

namespace {

struct Sample {
  const double* value;
  int n;
};

Sample sample_at(const cpp11::doubles& value, int start, int n) {
  if (start < 0 || n < 1 || start > value.size() - n) cpp11::stop("Unknown sample.");
  return {REAL_RO(value) + start, n};
}

double tie_term(double count) { return count * count * count - count; }

// The k-th smallest of the log ratios after[i] / before[j]. They form a matrix
// that rises along rows and columns, so one walk counts those below a pivot.
// Each round keeps, per row, the span of columns that may hold the answer
// (Monahan 1984, ACM TOMS 10(3), 265-270).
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
  }

  double select(int64_t k) {
    from_.assign(rows_.size(), 0);
    to_.assign(rows_.size(), columns_.size());
    edge_.resize(rows_.size());
    int64_t before_span = 0, through_span = int64_t(rows_.size()) * columns_.size();
    while (through_span - before_span > int64_t(rows_.size())) {
      if (columns_.size() > 10000) cpp11::check_user_interrupt();
      const double pivot = candidate(next_random() % (through_span - before_span));
      const int64_t below = count_below(pivot);
      if (k <= below) {
        to_.swap(edge_);
        through_span = below;
        continue;
      }
      before_span = count_below(std::nextafter(pivot, INFINITY));
      if (k <= before_span) return pivot;
      from_.swap(edge_);
    }
    rest_.clear();
    for (size_t i = 0; i < rows_.size(); ++i) {
      for (int j = from_[i]; j < to_[i]; ++j) rest_.push_back(at(i, j));
    }
    const auto answer = rest_.begin() + (k - before_span - 1);
    std::nth_element(rest_.begin(), answer, rest_.end());
    return *answer;
  }

 private:
  double at(size_t i, int j) const { return rows_[i] + columns_[j]; }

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

  // Leaves each row's own count in `edge_`.
  int64_t count_below(double limit) {
    int64_t count = 0;
    int j = columns_.size();
    for (size_t i = 0; i < rows_.size(); ++i) {
      j = std::min(j, to_[i]);
      while (j > from_[i] && at(i, j - 1) >= limit) --j;
      edge_[i] = j;
      count += j;
    }
    return count;
  }

  std::vector<double> rows_, columns_, rest_;
  std::vector<int> from_, to_, edge_;
  uint64_t state_ = 1;
};

}  // namespace

// `w` is the Mann-Whitney count for "after". `ties` sums t^3 - t over the
// groups of t equal values, and `ties_within` does so in each sample alone.
// `step` is the smallest gap between distinct values and `centre` their median.
[[cpp11::register]]
cpp11::list rank_samples(cpp11::doubles value, cpp11::integers after_start,
                         cpp11::integers after_n, cpp11::integers before_start,
                         cpp11::integers before_n) {
  const R_xlen_t size = after_start.size();
  std::vector<double> w(size), ties(size), ties_within(size), step(size), centre(size);
  for (R_xlen_t s = 0; s < size; ++s) {
    if (s % 1024 == 0) cpp11::check_user_interrupt();
    const Sample a = sample_at(value, after_start[s], after_n[s]);
    const Sample b = sample_at(value, before_start[s], before_n[s]);
    const int64_t total = int64_t(a.n) + b.n;
    double gap = INFINITY, previous = -INFINITY;
    for (int i = 0, j = 0; i < a.n || j < b.n;) {
      const bool from_after = j == b.n || (i < a.n && a.value[i] < b.value[j]);
      const double current = from_after ? a.value[i] : b.value[j];
      const int i0 = i, j0 = j;
      while (i < a.n && a.value[i] == current) ++i;
      while (j < b.n && b.value[j] == current) ++j;
      w[s] += (i - i0) * (j0 + (j - j0) / 2.0);
      ties[s] += tie_term(i - i0 + j - j0);
      ties_within[s] += tie_term(i - i0) + tie_term(j - j0);
      for (const int64_t middle : {(total - 1) / 2, total / 2}) {
        if (i0 + j0 <= middle && middle < i + j) centre[s] += current / 2;
      }
      gap = std::min(gap, current - previous);
      previous = current;
    }
    step[s] = std::isfinite(gap) ? gap : NA_REAL;
  }
  return cpp11::writable::list({"w"_nm = w, "ties"_nm = ties,
                                "ties_within"_nm = ties_within, "step"_nm = step,
                                "centre"_nm = centre});
}

// For each pair of positive samples, the log ratios at the positions in its row
// of `position`. Positions count from 1; one that is out of range gives NA.
[[cpp11::register]]
cpp11::doubles_matrix<> select_log_ratios(cpp11::doubles value,
                                          cpp11::integers after_start,
                                          cpp11::integers after_n,
                                          cpp11::integers before_start,
                                          cpp11::integers before_n,
                                          cpp11::doubles_matrix<> position) {
  cpp11::writable::doubles_matrix<> result(position.nrow(), position.ncol());
  LogRatios ratios;
  for (int s = 0; s < position.nrow(); ++s) {
    if (s % 256 == 0) cpp11::check_user_interrupt();
    const Sample a = sample_at(value, after_start[s], after_n[s]);
    const Sample b = sample_at(value, before_start[s], before_n[s]);
    if (a.value[0] <= 0 || b.value[0] <= 0) cpp11::stop("Values must be positive.");
    ratios.assign(a, b);
    for (int column = 0; column < position.ncol(); ++column) {
      const double k = position(s, column);
      result(s, column) = k >= 1 && k <= double(a.n) * b.n ? ratios.select(k) : NA_REAL;
    }
  }
  return result;
}
