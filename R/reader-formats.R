#' Formats of benchmark output
#'
#' @description
#' [read_runs()] recognises these by their content, and reads tables too. A file
#' may hold several outputs of one program, among other text. For any other
#' program, give [read_runs()] `patterns`, or write a reader with
#' [new_reader()].
#'
#' | `format` | Versions | Metrics | `config` | Has |
#' |---|---|---|---|---|
#' | `akrr` | `result.xml` | Its statistics | Problem size | nodes, time |
#' | `xdmod` | App Kernel CSV | One per block | | nodes, time |
#' | `ior` | 2.10 to 4 | Throughput, open time | Sizes, flags | nodes, time |
#' | `ior-json` | 3.3 on | As `ior` | As `ior` | nodes, time |
#' | `ior-csv` | 4 | As `ior` | Sizes | |
#' | `mdtest` | 1.9 to 4 | Rates, times | Flags | nodes, time |
#' | `io500` | 2017 on; INI | Phases, scores | Validity | time (INI) |
#' | `fio` | JSON, 2 and 3 | Bandwidth, IOPS, latency | Job, options | time |
#' | `stream` | 5; CUDA | Each kernel's best rate | Array size | |
#' | `hpl` | 2 | GFLOP/s, run time | N, NB, grid, variant | time |
#' | `hpcg` | 3; NVIDIA's | Rating, kernels | Local grid | |
#' | `hpcc` | 1.4, 1.5 | The study's ten, ring, ping-pong | N, NB, grid | time |
#' | `imb` | 3 on | Latency, bandwidth, message rate | Size, options | time |
#' | `osu` | 5 on | Latency, bandwidth | Size, options | |
#' | `nccl` | nccl-tests 2 | Latency, bus bandwidth | Size, type | nodes |
#' | `namd` | 2 on | Wall time, simulated time per day | Atoms, steps | nodes |
#' | `gromacs` | 5 on | Wall time, ns/day | Atoms, steps | nodes, time |
#' | `lammps` | Log or screen | Loop time, speed | Atoms, steps | |
#' | `nwchem` | 6, 7 | Wall and CPU time | Input file | time |
#' | `gamess` | 2017 on | Wall, RHF and MP2 time | Method, basis | nodes, time |
#' | `enzo` | 2 | Wall time, timers | Cycles | |
#' | `reframe` | 3, 4 | Its variables | Parameters | time, often nodes |
#' | `hyperfine` | JSON | Wall time of each run | Parameters | |
#' | `sacct` | `-P`, fixed width | Elapsed | User, CPUs | nodes, time |
#' | `measured` | From [measure_runs()] | Its own | | time |
#'
#' `config` holds the printed settings that change the work, and not names,
#' seeds or what only changes the printing. It includes the count of ranks, per
#' node where the nodes are known, and of threads if there are several. A rank
#' count is never taken for a node count: supply `nodes` with `set` or
#' `from_path`. Times that name no zone are in `tz`.
#'
#' Names of apps and metrics are those of [study_summaries()] where they apply.
#' Some readers add the program's `version`, the `directory` under test, or the
#' name of its `input`. You are warned if a series mixes inputs. A run on one
#' node keeps its `host`, if the output names it. IMB, OSU and NCCL give each
#' message `size` in bytes. Each output of theirs or HPL's is one `job`, as is
#' each of IOR's files.
#'
#' A failed run is an error, as is a file that is cut short. That includes runs
#' that go on to print figures, such as IOR's after wrong data and GAMESS's
#' after an unconverged SCF. With `on_error = "skip"` they are recorded, and the
#' file's other outputs are kept. A last line that ends in a digit and has no
#' line end counts as cut. OSU's output, IOR's CSV, ReFrame's logs and ENZO's
#' timers have no end mark, so a cut between their rows or cycles cannot be
#' seen.
#'
#' # Notes
#'
#' * **AKRR.** Housekeeping statistics are left out. `system`, `app` and `time`
#'   come from the parameters, or else from the folders
#'   `resource/app/2018.01.31.14.30.00.000000/`. Of such a folder only
#'   `result.xml` is read. XML with a DOCTYPE is refused. [read_akrr()] reads
#'   the database.
#' * **XDMoD.** There are no units, and times are UTC whatever `tz` is. Times
#'   that are all midnight mean daily averages, and get a warning. XDMoD's other
#'   exports are refused.
#' * **IOR.** Each iteration is a run. The API and access pattern are in
#'   `metric`; the CSV has neither, nor the flags. The tests of a script are
#'   kept apart, by its name and their order. IOR 2 without `-v` prints only a
#'   mean, which is one run. AKRR's and the study's "MByte" is IOR's MiB.
#' * **mdtest.** A summary's mean is one run, and a figure of 0.000 is none.
#'   Times are seconds for a whole phase, whatever their heading says. Where a
#'   verbose run's iterations contradict its summary, their mean is used.
#' * **IO500.** Rows that are invalid, unscored or zero are left out. The rest
#'   of an invalid run, such as one with a short stonewall, is kept apart. The
#'   early "GB/s" is GiB/s. `result_summary.txt` is passed over beside a
#'   `result.txt`, which alone has the ranks, since 2021.
#' * **fio.** The copies of a job are added up. The 99th percentile is that of
#'   the slowest copy.
#' * **HPCC.** A GB is 1,000 MByte here. AKRR takes 1,024, so its bandwidths,
#'   and the study's, read 2.4% higher. HPL's figures are those of its best
#'   test.
#' * **IMB.** Latency is the average over ranks. Sizes are kept apart, so the
#'   study's minima and maxima over sizes are not formed. Time-outs and other
#'   text in a table are left out, with a message, as in OSU's.
#' * **OSU** does not print the ranks of a collective.
#' * **NCCL.** Older versions do not print the collective's name: take it from
#'   the path, as in `from_path = "{app}.log"`. A bandwidth under 0.1 GB/s is
#'   mostly rounding, and is left out.
#' * **NAMD.** A time step other than 1 fs is in `config`.
#' * **GROMACS.** A run that started from a checkpoint or was ended by `-maxh`
#'   has a speed and no wall time.
#' * **LAMMPS.** Each `run` or `minimize` of a script is a series of its own.
#' * **GAMESS.** The study's method, RHF with MP2, is not named in `config`.
#' * **ENZO.** A timer is its mean over ranks, summed over cycles. A restart is
#'   kept apart.
#' * **ReFrame.** A failed test is recorded as a failure, unless it failed only
#'   by missing its reference. `system` includes the partition. In the default
#'   format of 4.2 on, `config` also has the test's own variables.
#' * **hyperfine.** `app` is the command, or its name. A run with a failing exit
#'   code is a failure. The others count as independent, though they ran back to
#'   back; [measure_runs()] interleaves them.
#'
#' # Slurm's accounting
#'
#' ```sh
#' sacct -aP -S 2026-01-01 \
#'   -o JobID,JobName,User,NNodes,NCPUS,NodeList,Start,Elapsed,State > jobs.txt
#' ```
#'
#' Any fields, order and `--delimiter` will do, with a header and with
#' `Elapsed`, `ElapsedRaw`, or `Start` and `End`. Fixed-width output is read
#' too, with a warning where it cuts names short. Times are local, so give `tz`.
#'
#' * Each completed job is a run, and its name is the `app`. Steps are no runs.
#' * Any other job that has ended is a failure, and so is a completed one in
#'   which a step failed or ran out of memory. One that is pending, running or
#'   requeued is neither.
#' * The tasks of an array share one `job`, as do the parts of a heterogeneous
#'   job.
#' * `node_hours` is the nodes times the hours, by which [summarise_changes()]
#'   can weight. A job on part of a node counts for all of it. A job on one node
#'   keeps its `host`.
#'
#' Jobs of one name and one user may still do different work. Take a change in
#' them as a lead, and confirm it with a benchmark.
#'
#' @name formats
NULL
