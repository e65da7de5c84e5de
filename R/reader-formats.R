#' Formats of benchmark output
#'
#' @description
#' [read_runs()] recognises these by their content. A file may hold several
#' outputs of one program, among other text. [new_reader()] adds a format.
#'
#' | `format` | Versions | Metrics | `config` | Has |
#' |---|---|---|---|---|
#' | `akrr` | `result.xml` | Its statistics | | nodes, time |
#' | `xdmod` | App Kernel CSV | One per block | | nodes, time |
#' | `ior` | 2.10 to 4 | Throughput, open time | Sizes, flags | nodes, time |
#' | `mdtest` | 1.9 to 4 | Rates, times | Flags | nodes, time |
#' | `io500` | 2017 on; INI | Phases, scores | | time (INI) |
#' | `hpcc` | 1.4, 1.5 | The study's ten | N, NB, grid | time |
#' | `imb` | 3 on | Latency, bandwidth, message rate | Size | time |
#' | `osu` | 5 on | Latency, bandwidth | Size | |
#' | `namd` | 2 on | Wall time, simulated time per day | Atoms, steps | nodes |
#' | `nwchem` | 6, 7 | Wall and CPU time | Input file | time |
#' | `gamess` | 2017 | Wall, RHF and MP2 time | Run type, basis | nodes, time |
#' | `enzo` | 2 | Wall time, timers | Cycles | |
#' | `reframe` | 3, 4 | Its variables | Parameters | time, often nodes |
#'
#' `config` also holds the count of ranks, per node where the nodes are known. A
#' rank count is never taken for a node count: supply `nodes` with `set` or
#' `from_path`. Times that name no zone are in `tz`.
#'
#' Names of apps and metrics are those of [study_summaries()] where they apply.
#' Some readers add the program's `version`, the `directory` under test, or the
#' name of its `input`. You are warned if a series mixes inputs.
#'
#' A failed run is an error, as is a file that is cut short. A last line that
#' ends in a digit and has no line end counts as cut. OSU's output, ReFrame's
#' logs and ENZO's timers have no end mark, so a cut between their rows or
#' cycles cannot be seen.
#'
#' # Notes
#'
#' * **AKRR.** Housekeeping statistics are left out. `system`, `app` and `time`
#'   come from the parameters, or else from the folders
#'   `resource/app/2018.01.31.14.30.00.000000/`. Of such a folder only
#'   `result.xml` is read. XML with a DOCTYPE is refused. [read_akrr()] reads
#'   the database.
#' * **XDMoD.** There are no units. Times that are all midnight mean daily
#'   averages, and get a warning. XDMoD's other exports are refused.
#' * **IOR.** Each iteration is a run, and `job` is its file, for
#'   [collapse_runs()]. The API and access pattern are in `metric`. IOR 2
#'   without `-v` prints only a mean, which is one run. The study's "MByte" is
#'   IOR's MiB.
#' * **mdtest.** A summary's mean is one run. A figure of 0.000 is none.
#' * **IO500.** Rows that are invalid, unscored or zero are left out. The early
#'   "GB/s" is GiB/s. `result_summary.txt` is passed over beside a `result.txt`.
#' * **HPCC.** A GB is 1,000 MByte here. AKRR takes 1,024, so its bandwidths,
#'   and the study's, read 2.4% higher.
#' * **IMB.** Latency is the average over ranks. Sizes are kept apart, so the
#'   study's minima and maxima over sizes are not formed. Time-outs and other
#'   text in a table are left out, with a message, as in OSU's.
#' * **OSU** does not print the ranks of a collective, nor IO500 its own.
#' * **ENZO.** A timer is its mean over ranks, summed over cycles.
#' * **ReFrame.** A failed test is left out, unless it failed only by missing
#'   its reference. `system` includes the partition.
#'
#' @name formats
NULL
