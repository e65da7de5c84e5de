// The latest values of a series, kept sorted. Its size is bounded, so each
// value costs the same however long the series is.

#pragma once

#include <algorithm>
#include <deque>
#include <vector>

class SortedWindow {
 public:
  explicit SortedWindow(int capacity) : capacity_(capacity) {}

  int size() const { return sorted_.size(); }
  const std::vector<double>& sorted() const { return sorted_; }
  const std::deque<double>& in_order() const { return in_order_; }
  double median() const { return sorted_[(size() - 1) / 2] / 2 + sorted_[size() / 2] / 2; }

  // Adds a value, forgets the oldest if the window is full, and returns the new
  // value's mid-rank, counted from 1.
  double add(double value) {
    if (size() == capacity_) {
      sorted_.erase(sorted_.begin() + count_below(in_order_.front()));
      in_order_.pop_front();
    }
    const int below = count_below(value);
    const bool tied = below < size() && sorted_[below] == value;
    const int not_above = tied ? size() - count_above(value) : below;
    sorted_.insert(sorted_.begin() + not_above, value);
    in_order_.push_back(value);
    return (below + not_above) / 2.0 + 1;
  }

  int count_below(double value) const {
    return count_while([value](double x) { return x < value; });
  }

  int count_above(double value) const {
    return size() - count_while([value](double x) { return x <= value; });
  }

  void clear() {
    sorted_.clear();
    in_order_.clear();
  }

 private:
  // A binary search without branches, which noise would make unpredictable.
  template <typename Test>
  int count_while(Test holds) const {
    if (sorted_.empty()) return 0;
    int first = 0;
    for (int length = size(); length > 1; length -= length / 2) {
      first += length / 2 * holds(sorted_[first + length / 2 - 1]);
    }
    return first + holds(sorted_[first]);
  }

  int capacity_;
  std::vector<double> sorted_;
  std::deque<double> in_order_;
};
