# Commands that print a text which comes with the package, so that nobody has to
# start R to find it.

command_job_script <- function() {
  text_command(
    "job-script",
    "Print a Slurm script that measures one benchmark in one job",
    \() readLines(system.file("slurm/measure.sbatch", package = "perfshift")),
    "--output measure.sbatch"
  )
}

command_formats <- function() {
  text_command(
    "formats",
    "Describe each program's output that perfshift reads",
    \() help_lines("formats"),
    "| less"
  )
}

# `lines` is a function that returns the text.
text_command <- function(name, help, lines, example) {
  run <- function(given) {
    if (length(given$words) > 0) {
      abort_usage("{.code {name}} takes no file or other word.")
    }
    shell_write(lines(), given[["output"]])
  }
  new_command(name, help, output_flag, run, "words", "", examples = example)
}

help_lines <- function(topic) {
  home <- getNamespaceInfo("perfshift", "path")
  # devtools::load_all() leaves the pages in man/.
  pages <- if (dir.exists(file.path(home, "man"))) {
    tools::Rd_db(dir = home)
  } else {
    tools::Rd_db("perfshift", lib.loc = dirname(home))
  }
  page <- pages[[paste0(topic, ".Rd")]]
  if (is.null(page)) {
    abort_file("perfshift was installed without its help pages.")
  }
  text <- tempfile()
  on.exit(unlink(text))
  options <- list(underline_titles = FALSE, code_quote = FALSE)
  tools::Rd2txt(page, text, outputEncoding = "UTF-8", options = options)
  readLines(text, encoding = "UTF-8")
}
