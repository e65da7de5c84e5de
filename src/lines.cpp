// Checks that a delimited file is regular enough to be read quickly.

#include <fstream>
#include <string>
#include <vector>

#include <cpp11.hpp>

// The count of lines, or -1 if a line has the wrong count of cells, a quote
// stays open, or a cell below the header in a `numeric` column is more than a
// plain number or NA. readr would read "12s" as 12 and "1d2" as 100.
[[cpp11::register]]
double count_regular_lines(std::string path, std::string delimiter,
                           cpp11::logicals numeric) {
  enum Kind : char { other, digit, unfinished, missing, quote, separator, end, nul };
  std::vector<Kind> kinds(256, other);
  const auto set = [&](const std::string& characters, Kind kind) {
    for (const unsigned char c : characters) kinds[c] = kind;
  };
  set("0123456789. \r", digit);
  set("eE+-", unfinished);
  set("NA", missing);
  set("\"", quote);
  set(delimiter, separator);
  set("\n", end);
  kinds[0] = nul;
  const int* flags = LOGICAL_RO(numeric);
  const std::vector<char> checked(flags, flags + numeric.size());

  std::ifstream file(path, std::ios::binary);
  std::vector<char> buffer(1 << 20);
  double lines = 0;
  size_t column = 0;
  bool quoted = false, strict = false;
  Kind last = end;
  while (file.read(buffer.data(), buffer.size()) || file.gcount() > 0) {
    cpp11::check_user_interrupt();
    for (const char *c = buffer.data(), *stop = c + file.gcount(); c < stop; ++c) {
      const Kind kind = kinds[static_cast<unsigned char>(*c)];
      if (kind < quote) {
        if (strict && (kind == other || (last == unfinished && *c <= ' '))) return -1;
      } else if (kind == nul || (strict && last == unfinished)) {
        return -1;
      } else if (kind == quote) {
        quoted = !quoted;
      } else if (kind == end) {
        if (quoted || column + 1 != checked.size()) return -1;
        ++lines;
        strict = checked[column = 0];
      } else if (!quoted) {
        if (++column >= checked.size()) return -1;
        strict = lines > 0 && checked[column];
      } else if (strict) {
        return -1;
      }
      last = kind;
    }
  }
  if (last == end) return lines;
  return quoted || column + 1 != checked.size() || last == unfinished ? -1 : lines + 1;
}
