# Slurm's lists of hosts, such as "cn[03-05,17],gpu2".

# A list is pasted into commands, so it holds only what is safe there. Slurm
# takes "ALL" for every node.
is_host_name <- function(host) {
  grepl("\\A[A-Za-z0-9][A-Za-z0-9._-]*\\z", host, perl = TRUE) &
    !grepl("^[Aa][Ll][Ll]$", host)
}

# Writes hosts as a list. Numbers share brackets only if they are equally wide,
# which keeps their leading zeros.
hostlist <- function(hosts) {
  hosts <- unique(as.character(hosts[is_host_name(hosts)]))
  parts <- capture(hosts, "^(?<prefix>.*?)(?<digits>\\d{0,9})$")
  parts$width <- nchar(parts$digits)
  parts <- parts[order(rank_rows(parts[c("prefix", "width", "digits")])), ]
  groups <- vctrs::vec_split(parts$digits, parts[c("prefix", "width")])
  ranges <- vapply(groups$val, number_ranges, "")
  paste0(groups$key$prefix, ranges, collapse = ",")
}

number_ranges <- function(digits) {
  if (length(digits) == 1) {
    return(digits)
  }
  breaks <- diff(as.integer(digits)) != 1
  from <- digits[c(TRUE, breaks)]
  to <- digits[c(breaks, TRUE)]
  ranges <- ifelse(from == to, from, paste0(from, "-", to))
  paste0("[", paste(ranges, collapse = ","), "]")
}

# Whether each text is a whole list with several hosts, or with brackets.
is_host_list <- function(text) {
  whole <- "(?:[\\w.,-]++|\\[\\d{1,9}(?:[-,]\\d{1,9})*\\])++$"
  grepl(paste0("^(?=.*[[,])", whole), text, perl = TRUE)
}

# Expanding lists takes about 40 bytes for each host that they name.
most_listed_hosts <- 4e7

# The hosts in `lists`. Returns their distinct `names`, and for each host of
# each list, the position of its `list` and that of its `host` in `names`. Text
# that is not a list is one host.
expand_hosts <- function(lists) {
  items <- as.list(lists)
  several <- is_host_list(lists)
  items[several] <- strsplit(lists[several], ",(?![^[]*\\])", perl = TRUE)
  list <- rep(seq_along(lists), lengths(items))
  items <- as.character(unlist(items, use.names = FALSE))
  found <- list(list = list, names = unique(items))
  found$host <- match(items, found$names)
  # Each pass opens one pair of brackets, and "r[1-2]n[1-4]" has two.
  while (any(is_host_list(found$names))) {
    opened <- open_brackets(found$names, tabulate(found$host))
    count <- opened$count[found$host]
    from <- (cumsum(opened$count) - opened$count)[found$host] + 1L
    found$list <- rep(found$list, count)
    found$host <- opened$host[sequence(count, from)]
    found$names <- opened$names
  }
  found
}

# Opens the first brackets of each item, such as "cn[01-02,07]". Returns each
# item's `count` of hosts, and for all those in turn, the position of the `host`
# in `names`. `uses` says how often each item occurs.
open_brackets <- function(items, uses) {
  parts <- capture(items, "^(?<before>[^[]*)\\[(?<ranges>[^]]*)\\](?<after>.*)")
  plain <- !is_host_list(items)
  parts[plain, ] <- list(items[plain], "0", "")
  ranges <- strsplit(parts$ranges, ",", fixed = TRUE)
  item <- rep(seq_along(items), lengths(ranges))
  ranges <- unlist(ranges, use.names = FALSE)
  # A million lists may name the same few thousand numbers.
  distinct <- distinct_rows(list(ranges))
  first <- sub("-.*", "", ranges[distinct$first])
  last <- as.integer(sub(".*-", "", ranges[distinct$first]))[distinct$id]
  width <- nchar(first)[distinct$id] * !plain[item]
  first <- as.integer(first)[distinct$id]
  size <- abs(last - first) + 1L
  if (sum(as.double(size) * uses[item]) > most_listed_hosts) {
    abort(
      "The lists of hosts name over {format_count(most_listed_hosts)} in all.",
      "size",
      call = NULL
    )
  }
  # Text is made only once for each host, however many lists name it.
  form <- group_ids(parts$before, parts$after)[item]
  range <- rep(seq_along(size), size)
  number <- sequence(size, first)
  distinct <- distinct_rows(list(form[range], width[range], number))
  range <- range[distinct$first]
  digits <- sprintf("%0*d", width[range], number[distinct$first])
  digits[width[range] == 0] <- ""
  names <- paste0(parts$before[item[range]], digits, parts$after[item[range]])
  list(
    count = as.integer(group_sum(size, item, length(items))),
    host = match(names, unique(names))[distinct$id],
    names = unique(names)
  )
}

# As `hostlist()`, for people, who may also read names that Slurm would not
# take.
any_hostlist <- function(hosts) {
  others <- printable(hosts[!is_host_name(hosts)])
  paste(c(setdiff(hostlist(hosts), ""), others), collapse = ",")
}

# "cn07" for "cn07.example.org", unless the `hosts` have a "cn07" in another
# domain too. An IP address has no domain.
short_hosts <- function(hosts) {
  on_distinct(hosts, function(hosts) {
    short <- sub(
      "^([[:alnum:]_-]+)(\\.[[:alnum:]-]+)*\\.[[:alpha:]][[:alnum:]-]*$",
      "\\1",
      hosts
    )
    shortened <- short[is_true(short != hosts)]
    ifelse(short %in% shortened[duplicated(shortened)], hosts, short)
  })
}

# Where some of the `hosts` are named both with a domain and without, all lose
# their domains, so that each host has one name.
merge_host_names <- function(hosts) {
  names <- if (is.character(hosts)) unique(hosts)
  if (!any(grepl(".", names, fixed = TRUE))) {
    return(hosts)
  }
  short <- short_hosts(names)
  if (anyDuplicated(short)) short[match(hosts, names)] else hosts
}
