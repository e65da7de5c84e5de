// A quick look at many strings, to spare most of them slower functions.

#include <vector>

#include <cpp11.hpp>

// The positions of the strings that hold anything but printable ASCII, or start
// or end with a blank.
[[cpp11::register]]
std::vector<int> which_unusual(cpp11::strings text) {
  std::vector<int> found;
  const R_xlen_t size = text.size();
  const SEXP* strings = cpp11::safe[STRING_PTR_RO](text);
  for (R_xlen_t i = 0; i < size; ++i) {
    const int length = LENGTH(strings[i]);
    if (length == 0) continue;
    const unsigned char* bytes = reinterpret_cast<const unsigned char*>(CHAR(strings[i]));
    bool unusual = bytes[0] == ' ' || bytes[length - 1] == ' ';
    for (int j = 0; j < length; ++j) unusual |= bytes[j] < ' ' || bytes[j] > '~';
    if (unusual) found.push_back(i + 1);
  }
  return found;
}
