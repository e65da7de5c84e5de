# What the system tells of the machine that a run starts on. `NA` where it is
# silent.

vulnerabilities_folder <- "/sys/devices/system/cpu/vulnerabilities"

# Of Slurm, PBS and Torque, LSF, and Flux.
job_variables <- c("SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "FLUX_JOB_ID")

run_context <- function() {
  system <- Sys.info()
  list(
    job = first_variable(job_variables),
    host = job_nodes() %|% system[["nodename"]],
    kernel = system[["release"]],
    mitigations = read_mitigations(),
    # Both Lmod and Environment Modules keep this list.
    modules = first_variable("LOADEDMODULES")
  )
}

# All the nodes of a Slurm job, since a command such as `srun ./app` runs on
# them all. But where srun has started perfshift itself, each copy measures its
# own node. A shell from `srun --pty` or salloc is no such copy.
job_nodes <- function() {
  is_task <- nzchar(Sys.getenv("SLURM_STEP_NODELIST")) &&
    !nzchar(Sys.getenv("SLURM_PTY_PORT"))
  if (is_task) NA_character_ else first_variable("SLURM_JOB_NODELIST")
}

first_variable <- function(names) {
  values <- unname(Sys.getenv(names))
  c(values[nzchar(values)], NA)[1]
}

read_mitigations <- function(folder = vulnerabilities_folder) {
  files <- dir(folder, full.names = TRUE)
  # Some kernels let only root read some of these.
  files <- sort(files[file.access(files, 4) == 0], method = "radix")
  if (length(files) == 0) {
    return(NA_character_)
  }
  states <- vapply(files, \(file) readLines(file, 1, warn = FALSE)[1], "")
  items <- paste0(basename(files), "=", states)
  paste(items, collapse = item_separators[["mitigations"]])
}
