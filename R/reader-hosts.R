# The hosts that a program names, for the column `host`.

# `NA` for text that is neither a host nor a list of them, such as sacct's "None
# assigned", or "cn[01-+" where it cut a list short.
hosts_or_na <- function(text) {
  replace(text, !is_host_name(text) & !is_host_list(text), NA)
}

# How many hosts each text names, or `NA`.
count_hosts <- function(text) {
  text <- hosts_or_na(text)
  counts <- tabulate(expand_hosts(text)$list, length(text))
  replace(as.double(counts), is.na(text), NA)
}
