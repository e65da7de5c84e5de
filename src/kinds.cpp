// Numbers the distinct rows of a few columns of labels.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <vector>

#include <cpp11.hpp>

using namespace cpp11::literals;

namespace {

// An open hash table that grows with the distinct rows, not with all rows, and
// so stays in the cache.
class Kinds {
 public:
  explicit Kinds(size_t width) : width_(width), slots_(1024) {}

  int size() const { return count_; }

  // The row's number, from 1. A new row gets the next.
  int find(const uint64_t* row, uint64_t hashed) {
    size_t slot = locate(row, hashed);
    if (slots_[slot] != 0) return slots_[slot];
    rows_.insert(rows_.end(), row, row + width_);
    slots_[slot] = ++count_;
    if (4 * size_t(count_) > slots_.size()) {
      slots_.assign(2 * slots_.size(), 0);
      for (int i = 0; i < count_; ++i) {
        const uint64_t* held = &rows_[i * width_];
        slots_[locate(held, hash(held))] = i + 1;
      }
    }
    return count_;
  }

  uint64_t hash(const uint64_t* row) const {
    uint64_t mixed = 0;
    for (size_t j = 0; j < width_; ++j) {
      mixed = (mixed ^ row[j]) * 0x9E3779B97F4A7C15ULL;
      mixed ^= mixed >> 32;
    }
    return (mixed * 0x9E3779B97F4A7C15ULL) >> 32;
  }

 private:
  size_t locate(const uint64_t* row, uint64_t hashed) const {
    for (;; ++hashed) {
      const size_t slot = hashed & (slots_.size() - 1);
      if (slots_[slot] == 0) return slot;
      const uint64_t* held = &rows_[(slots_[slot] - 1) * width_];
      uint64_t differences = 0;
      for (size_t j = 0; j < width_; ++j) differences |= held[j] ^ row[j];
      if (differences == 0) return slot;
    }
  }

  size_t width_;
  int count_ = 0;
  std::vector<int> slots_;
  std::vector<uint64_t> rows_;
};

template <typename T>
void copy_bits(const T* values, R_xlen_t n, uint64_t* out, size_t stride) {
  for (R_xlen_t i = 0; i < n; ++i) std::memcpy(out + i * stride, values + i, sizeof(T));
}

}  // namespace

// Each row's `kind`, and each kind's `first` row. Cells are compared by their
// bits, so one text in two encodings gives two kinds.
[[cpp11::register]]
cpp11::list number_kinds(cpp11::list columns) {
  const size_t width = columns.size();
  if (width == 0) cpp11::stop("There must be a column.");
  const R_xlen_t size = Rf_xlength(columns[0]), block = 4096;
  cpp11::writable::integers result(size);
  int* kind = INTEGER(result.data());
  Kinds kinds(width);
  std::vector<int> first;
  std::vector<uint64_t> rows(block * width), hashes(block);

  for (R_xlen_t start = 0; start < size; start += block) {
    if (start % (256 * block) == 0) cpp11::check_user_interrupt();
    const R_xlen_t n = std::min(block, size - start);
    for (size_t j = 0; j < width; ++j) {
      const SEXP column = columns[j];
      if (Rf_xlength(column) != size) cpp11::stop("Columns must have one length.");
      if (TYPEOF(column) == STRSXP) {
        copy_bits(cpp11::safe[STRING_PTR_RO](column) + start, n, &rows[j], width);
      } else if (TYPEOF(column) == REALSXP) {
        copy_bits(cpp11::safe[REAL_RO](column) + start, n, &rows[j], width);
      } else {
        copy_bits(cpp11::safe[INTEGER_RO](column) + start, n, &rows[j], width);
      }
    }
    for (R_xlen_t i = 0; i < n; ++i) hashes[i] = kinds.hash(&rows[i * width]);
    for (R_xlen_t i = 0; i < n; ++i) {
      kind[start + i] = kinds.find(&rows[i * width], hashes[i]);
      if (size_t(kinds.size()) > first.size()) first.push_back(start + i + 1);
    }
  }
  return cpp11::writable::list({"kind"_nm = result, "first"_nm = first});
}
