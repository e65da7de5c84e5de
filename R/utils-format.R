# Numbers as text, whatever the options and locale. A missing one is "".

blank_missing <- function(text, x) {
  replace(as.character(text), is.na(x), "")
}

# Only the most extreme numbers get an exponent, so that a column does not mix
# 1.230e+07 with 6109562, nor 7.670e-05 with 0.0001230.
format_number <- function(x, digits = 4) {
  text <- sprintf("%#.*g", digits, x)
  whole <- which(abs(x) >= 10^(digits - 1) - 0.5 & abs(x) < 1e15)
  text[whole] <- sprintf("%.0f", x[whole])
  small <- grep("e-0[5-7]$", text)
  zeros <- as.integer(sub(".*e-", "", text[small])) - 1
  text[small] <- sprintf("%.*f", zeros + digits, x[small])
  blank_missing(replace(text, is_true(x == 0), "0"), finite_or_na(x))
}

format_percent <- function(x, suffix = "%") {
  text <- sprintf(c("%+.1f", "%+.2g")[1 + is_true(abs(x) >= 1e6)], x)
  text <- paste0(sub("^[+-](0\\.0)$", "\\1", text), suffix, recycle0 = TRUE)
  blank_missing(text, finite_or_na(x))
}

format_interval <- function(low, high) {
  text <- sprintf("%s to %s", format_percent(low, ""), format_percent(high))
  blank_missing(text, finite_or_na(low + high))
}

format_p <- function(p) {
  blank_missing(ifelse(p < 0.001, "<0.001", sprintf("%.3f", p)), p)
}

format_count <- function(n) {
  formatC(n, format = "d", big.mark = ",", decimal.mark = ".")
}

wrap_text <- function(text, width) {
  vapply(strwrap(text, width, simplify = FALSE), paste, "", collapse = "\n")
}

left_out_caption <- function(shown, total, which) {
  if (shown < total) {
    sprintf("The %s %d of %s are shown.", which, shown, format_count(total))
  }
}

format_sample <- function(n, mean, sd) {
  spread <- blank_missing(sprintf(" \u00b1 %s", format_number(sd, 3)), sd)
  blank_missing(sprintf("%s%s (n = %d)", format_number(mean), spread, n), mean)
}
