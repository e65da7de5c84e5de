// Two small jobs that are done dozens of times for each log. In R, compiling a
// pattern for them takes longer than the work.

#include <cstring>
#include <vector>

#include <cpp11.hpp>

// Whether the string `text` holds any of the `clues`, byte for byte.
[[cpp11::register]]
bool holds_any(SEXP text, SEXP clues) {
  if (TYPEOF(text) != STRSXP || Rf_xlength(text) != 1 ||
      TYPEOF(clues) != STRSXP) {
    cpp11::stop("holds_any() needs one string and a character vector.");
  }
  const char* bytes = CHAR(STRING_ELT(text, 0));
  for (R_xlen_t i = 0; i < Rf_xlength(clues); i++) {
    if (std::strstr(bytes, CHAR(STRING_ELT(clues, i))) != nullptr) {
      return true;
    }
  }
  return false;
}

// The words of each line, which are separated by spaces and tabs.
[[cpp11::register]]
cpp11::list log_words(cpp11::strings lines) {
  const char* blanks = " \t";
  cpp11::writable::list result(lines.size());
  std::vector<const char*> starts;
  for (R_xlen_t i = 0; i < lines.size(); i++) {
    SEXP line = STRING_ELT(lines, i);
    if (line == NA_STRING) {
      result[i] = Rf_ScalarString(NA_STRING);
      continue;
    }
    starts.clear();
    const char* at = CHAR(line);
    for (at += std::strspn(at, blanks); *at; at += std::strspn(at, blanks)) {
      starts.push_back(at);
      at += std::strcspn(at, blanks);
    }
    result[i] = cpp11::unwind_protect([&] {
      SEXP words = PROTECT(Rf_allocVector(STRSXP, starts.size()));
      for (size_t k = 0; k < starts.size(); k++) {
        int length = std::strcspn(starts[k], blanks);
        SET_STRING_ELT(words, k,
                       Rf_mkCharLenCE(starts[k], length, Rf_getCharCE(line)));
      }
      UNPROTECT(1);
      return words;
    });
  }
  return result;
}
