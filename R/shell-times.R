# Times as people type them on the command line.

# The zone of the machine's clock, which is the default of `--tz`. It is marked
# as `assumed`, since nobody has said that the files' times are in it.
machine_zone <- function() {
  zone <- sub("^:", "", Sys.getenv("TZ"))
  # Sys.timezone() asks systemd first, whose complaint in a container cron would
  # mail every night. The link /etc/localtime has the same name.
  file <- if (nzchar(zone)) zone else "/etc/localtime"
  if (startsWith(file, "/")) {
    linked <- grep("zoneinfo/", c(file, Sys.readlink(file)), value = TRUE)
    zone <- sub(".*zoneinfo/(posix/)?", "", linked[1])
  }
  if (is.na(zone)) {
    zone <- suppressWarnings(Sys.timezone())
  }
  if (zone %in% c(NA, "Etc/UTC")) "UTC" else structure(zone, assumed = TRUE)
}

# Writes a date such as "10/03/2026" at the start of each `text` as
# "2026-03-10", by the order in `--date-order`. `name` is that of the flag.
ordered_dates <- function(text, given, name) {
  date <- capture(text, "^(?<date>\\d\\d?([-/.])\\d\\d?\\2\\d+)")$date
  at <- which(!is.na(date))
  if (length(at) > 0) {
    options <- table_options(NULL, "UTC", given[["date_order"]], NULL)
    day <- parse_times(date[at], list(column = name), options)
    text[at] <- paste0(format(day), substring(text[at], nchar(date[at]) + 1))
  }
  text
}
