# Knows what perfshift itself writes. People save a result beside the runs that
# it came from, and the next command must not take it for more runs.

# A regular expression for the start of each type of output.
own_output_starts <- c(
  csv = paste0(
    "(?=.*\\b(?:verdict|status),)(?=.*\\bestimate,)",
    ".*,(?:conf\\.low|note)\\b"
  ),
  json = "\\[\\s*\\{(?=[^}]*\"(?:verdict|status)\":)[^}]*\"estimate\":",
  markdown = "(?:.*\\n){1,8}\\| Series \\|.*\\n\\| --- ",
  console = "(?:# .*\\n)+\\n?series  ",
  junit = "<\\?xml.*\\n<testsuites name=\"perfshift",
  prometheus = "# HELP perfshift_",
  report = "<!DOCTYPE html>[\\s\\S]*perfshift",
  state = "\\{\\s*\"perfshift_state\""
)

is_own_output <- function(file) {
  regex <- sprintf("\\A(?:%s)", paste(own_output_starts, collapse = "|"))
  starts_with_bytes(file$start, cache_mark) ||
    grepl(regex, file$start_text, perl = TRUE, useBytes = TRUE)
}
