// Checks that readr can be trusted with a large table. Left to itself, it takes
// "12s" for 12 and "1d2" for 100, and mends ragged rows in silence.

#include <cstdint>
#include <cstring>
#include <string>

#include <cpp11.hpp>

namespace {

// Each method that finds what it looks for moves past it.
struct Cursor {
  const char* at;
  const char* end;

  char next() const { return at < end ? *at : '\n'; }

  bool take(char mark) {
    const bool found = at < end && *at == mark;
    at += found;
    return found;
  }

  // In `shape`, 9 stands for any digit.
  bool take(const char* shape) {
    const char* here = at;
    for (; *shape; ++shape, ++here) {
      if (here == end) return false;
      if (*shape == '9' ? !is_digit(*here) : *here != *shape) return false;
    }
    at = here;
    return true;
  }

  static bool is_digit(char mark) { return mark >= '0' && mark <= '9'; }

  bool digits() {
    const char* from = at;
    while (is_digit(next())) ++at;
    return at > from;
  }

  bool sign() { return take('-') || take('+'); }

  void blanks() {
    while (next() == ' ') ++at;
  }

  bool number() {
    sign();
    const bool whole = digits();
    const bool fraction = take('.') && digits();
    if (!whole && !fraction) return false;
    if (!take('e') && !take('E')) return true;
    sign();
    return digits();
  }

  // A time of the type 'Z' must name its zone, and one of the type 'W' must not.
  bool time(char type) {
    if (!take("9999-99-99")) return false;
    if (!take("T99:99:99") && !take(" 99:99:99")) return type != 'Z';
    if (take('.') && !digits()) return false;
    if (take('Z')) return type != 'W';
    if (!sign()) return type != 'Z';
    return type != 'W' && (take("99:99") || take("9999"));
  }

  bool plain(char delimiter, bool quotes) {
    while (next() != delimiter && next() != '\n') {
      if (quotes && *at == '"') return false;
      ++at;
    }
    return true;
  }

  // After the opening quote. A quote within is doubled.
  bool quoted() {
    while (next() != '\n') {
      if (*at++ == '"' && !take('"')) return true;
    }
    return false;
  }

  bool cell(char type, char delimiter, bool quotes) {
    if (type == 'S') return take("9999-99-99T99:99:99") || take("None") || take("Unknown");
    if (!std::strchr("dTWZ", type)) {
      return quotes && take('"') ? quoted() : plain(delimiter, quotes);
    }
    blanks();
    if (!take("NA") && next() != delimiter && next() != '\n') {
      const bool in_quotes = take('"');
      if (!(type == 'd' ? number() : time(type)) || (in_quotes && !take('"'))) return false;
    }
    blanks();
    return true;
  }
};

// Whether the row is empty, a comment, a rule or a fence.
bool is_no_run(Cursor row, char delimiter) {
  while (row.take(' ') || row.take('"')) continue;
  if (row.take('#') || row.take("---") || row.take(":---") || row.take("```")) return true;
  while (row.take(' ') || row.take('\t') || row.take('"') || row.take(delimiter) ||
         row.take("NA")) {
    continue;
  }
  return row.next() == '\n';
}

}  // namespace

// Whether the bytes are ASCII without a zero or a carriage return, and so need
// no decoding. The same check in R makes a large table a tenth slower to read.
[[cpp11::register]]
bool is_plain_ascii(cpp11::raws bytes) {
  const size_t size = bytes.size();
  if (size == 0) return true;
  const Rbyte* start = cpp11::safe[RAW_RO](bytes);
  uint64_t bits = 0;
  size_t i = 0;
  for (uint64_t word; i + sizeof(word) <= size; i += sizeof(word)) {
    std::memcpy(&word, start + i, sizeof(word));
    bits |= word;
  }
  for (; i < size; ++i) bits |= start[i];
  const bool is_ascii = (bits & 0x8080808080808080) == 0;
  return is_ascii && !std::memchr(start, 0, size) && !std::memchr(start, '\r', size);
}

// Whether each line after the first `skip` has one cell for each letter of
// `types`: "d" is a number, "T" a time in ISO 8601, "Z" such a time with a zone,
// "W" one without, "S" one as Slurm writes it, and any other is text.
[[cpp11::register]]
bool rows_are_regular(cpp11::raws bytes, int skip, std::string delimiter, std::string types,
                      bool quotes) {
  if (bytes.size() == 0 || delimiter.size() != 1 || delimiter == " ") return false;
  const char* start = reinterpret_cast<const char*>(cpp11::safe[RAW_RO](bytes));
  Cursor text{start, start + bytes.size()};
  while (text.end > text.at && text.end[-1] == '\n') --text.end;
  for (int line = 0; line < skip; ++line) {
    text.plain('\n', false);
    if (!text.take('\n')) return false;
  }
  for (size_t row = 0; text.at < text.end; ++row) {
    if (row % (1 << 20) == 0) cpp11::check_user_interrupt();
    if (is_no_run(text, delimiter[0])) return false;
    for (size_t i = 0; i < types.size(); ++i) {
      if (i > 0 && !text.take(delimiter[0])) return false;
      if (!text.cell(types[i], delimiter[0], quotes)) return false;
    }
    if (text.at < text.end && !text.take('\n')) return false;
  }
  return true;
}
