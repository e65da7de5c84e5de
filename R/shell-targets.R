# `perfshift compare --targets FILE`

# Writes the verdicts as the flags ask, and returns the exit status.
shell_compare_targets <- function(given) {
  write <- shell_writer(given)
  runs <- shell_runs(given)
  given$targets <- shell_targets(given, runs)
  result <- with_flags(compare_targets, given, runs = runs)
  if (length(unique(stats::na.omit(result$phase))) > 1) {
    inform("Each phase is judged by the targets, not by the baseline.", "phase")
  }
  write(result)
  labels <- target_names(result)
  shell_gate(result$gate_status, given, result$gate_reason, labels)
}

# The table that `--targets` names, or `NULL`. The flags that say how text is
# written hold for it too, but not those that name the columns of the runs.
shell_targets <- function(given, runs = NULL) {
  path <- given[["targets"]]
  if (is.null(path)) {
    return(NULL)
  }
  check_not_input(list(path = path, output = given[["output"]]))
  own <- list(
    are_targets = TRUE,
    labels = names(runs),
    metrics = unique(runs[["metric"]])
  )
  read <- \(file, options) read_table(file, c(options, own))
  targets <- read_runs(
    path,
    format = new_reader("targets", \(file) TRUE, read, verbatim = TRUE),
    decimal_mark = given[["decimal_mark"]],
    encoding = given[["encoding"]]
  )
  targets <- plain_tibble(targets)
  keys <- name_key(bare_name(names(targets)))
  heading <- grep("^tol(erance)?(pct|percent|%)?$", keys)
  if (length(heading) == 1) {
    names(targets)[heading] <- "tolerance"
    targets$tolerance <- read_percentages(targets$tolerance, path)
  }
  targets
}

# Reads 5, "5%" and "2,5".
read_percentages <- function(cells, path) {
  text <- chartr(",", ".", sub(" ?%$", "", filled_text(cells)))
  wrong <- !is.na(text) & !grepl("^\\d*\\.?\\d+$", text)
  if (any(wrong)) {
    abort_file(
      "In {.file {path}}, the tolerance {.val {cells[wrong][1]}} is not a
       percentage such as 5.",
      "column"
    )
  }
  # A workbook's cell that shows 5% holds 0.05, and readxl gives only that.
  small <- which(as.double(text) > 0 & as.double(text) < 0.5)
  if (is.numeric(cells) && length(small) > 0 && endsWith(path, ".xlsx")) {
    warn(
      c(
        "In {.file {path}}, the tolerance was read as {cells[small[1]]}%.",
        i = "If the cell shows {100 * cells[small[1]]}%, format it as a plain
             number, and type {100 * cells[small[1]]}."
      ),
      "ambiguous"
    )
  }
  as.double(text)
}
