# The labels that pdsh, `srun -l` and `mpirun --tag-output` put before lines.

launcher_labels <- c(
  # Open MPI writes "[1,0]<stdout>:", and from version 5 on a blank after it.
  mpirun = "\\[(?:\\d+|(\\S+@\\d+)),(?<label>\\d+)\\]<std\\w+>:(?(1) ?)",
  srun = "(?<label>(?:P\\d+ +)?\\d+):(?: |$)",
  mpiexec = "\\[(?<label>\\d+)\\](?: |$)",
  pdsh = paste0(
    "(?!(?:srun|slurmstepd|bash|ssh|clush):)",
    "(?<label>[A-Za-z][\\w.-]*|\\d+(?:\\.\\d+){3}):(?: |$)"
  )
)

# The `lines` without the labels of this `launcher`, and each one's `label` or
# `NA`. With `only`, other labels are taken for the program's own words.
split_labels <- function(lines, launcher, only = NULL) {
  regex <- launcher_labels[[launcher]]
  first <- paste0("^\\h*", regex)
  label <- capture(lines, first)$label
  label[!label %in% (only %||% label)] <- NA
  at <- !is.na(label)
  lines[at] <- sub(first, "", lines[at], perl = TRUE)
  # Open MPI labels each piece of a line that a program printed in pieces.
  if (launcher == "mpirun") {
    lines[at] <- gsub(regex, "", lines[at], perl = TRUE)
  }
  list(lines = lines, label = label)
}

# "INFO: took 3 s" and "step1: took 3 s" are no host's lines.
counter_label <- paste0(
  "^(?i)(step|iter(ation)?|cycle|epoch|run|rank|task|thread|test|trial|case|",
  "phase|stage|loop|pass|round|level|layer)[-_.]?\\d+$"
)

is_launcher_label <- function(label) {
  grepl("\\d", label) & !grepl(counter_label, label, perl = TRUE)
}

# The hosts of which pdsh or clush say that the command failed, each with the
# `reason`. clush names several at once, as in "cn[08-09] (2)".
failed_hosts <- function(log) {
  hosts <- "(?<hosts>[\\w.,\\[\\]-]+)(?: \\(\\d+\\))?"
  regex <- sprintf("^\\h*(?:pdsh@\\S+|clush): %s: ", hosts)
  said <- log_grep(log, regex)
  named <- expand_hosts(capture(said, regex)$hosts)
  reason <- failure_sentence(said)[named$list]
  vctrs::data_frame(host = named$names[named$host], reason = reason)
}
