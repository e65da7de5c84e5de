#' Read the output of a benchmark or of sacct
#'
#' @description
#' You need not turn a benchmark's output into a table. Give perfshift the files
#' or their folder, and it recognises each program by what it printed:
#'
#' ```sh
#' perfshift read stream.out
#' ```
#'
#' In R, that is `read_runs("stream.out")`. Each number becomes a row,
#' with columns such as these:
#'
#' ```
#' app     config                        metric             value  unit
#' STREAM  4 threads, 10000000 elements  Copy Bandwidth   20000.5  MB/s
#' STREAM  4 threads, 10000000 elements  Triad Bandwidth  19200.5  MB/s
#' ```
#'
#' A file may hold several outputs of one program, among other text such as a
#' job script's. For a program that is not listed below, copy the line that has
#' its result as a pattern (`--pattern`, or `patterns` in [read_runs()]), or
#' write a reader in R with [new_reader()].
#'
#' # Output of launchers
#'
#' The labels that pdsh, clush, `srun -l`, `mpirun --tag-output` and
#' `mpiexec -prepend-rank` put before each line are taken off, and each host's
#' or rank's lines are kept together. So are the indents of Ansible's YAML and
#' of Markdown. The label of pdsh or clush becomes the column `host`, and a host
#' that fails or gives no result counts as a failed run. So this is a sweep:
#'
#' ```sh
#' pdsh -w 'cn[01-32]' ./stream > sweep.out 2>&1
#' perfshift nodes sweep.out
#' ```
#'
#' Ansible's hosts are not told apart, and those that it could not reach are not
#' counted.
#'
#' A log that [patterns] read may start its lines with words of its own. There
#' the labels come off only if half of the lines and all the results have one,
#' and no pattern needs them, as `{part}: {value}` does. Most hosts' names must
#' then hold a digit, and not be counters such as `step1`. With `take = "sum"`,
#' some host must have several lines. The hosts of one file are one `job`.
#'
#' # The formats
#'
#' | Name | Versions | What is read |
#' |---|---|---|
#' | `akrr` | `result.xml` | The kernel's statistics |
#' | `enzo` | 2 | Wall time, timers |
#' | `fio` | JSON of 2 and 3 | Bandwidth, IOPS, latency |
#' | `gamess` | 2017 on | Wall, RHF and MP2 time |
#' | `gromacs` | 5 on | Wall time, ns/day |
#' | `hpcc` | 1.4, 1.5 | Its summary, ring and ping-pong |
#' | `hpcg` | 3; NVIDIA's | Rating, each kernel's speed |
#' | `hpl` | 2; Intel's, NVIDIA's | GFLOP/s, run time |
#' | `hyperfine` | JSON | Wall time of each run |
#' | `imb` | 3 on | Latency, bandwidth, message rate |
#' | `io500` | 2017 on | Each phase, the scores |
#' | `ior` | 2.10 to 4 | Throughput, time to open |
#' | `ior-csv` | 4 | The same |
#' | `ior-json` | 3.3 on | The same |
#' | `lammps` | Log or screen | Loop time, speed |
#' | `mdtest` | 1.9 to 4 | Rates, times |
#' | `measured` | perfshift's own | What it measured |
#' | `namd` | 2 on | Wall time, simulated time per day |
#' | `nccl` | nccl-tests 2; AMD's | Latency, bus bandwidth |
#' | `nwchem` | 6, 7 | Wall and CPU time |
#' | `osu` | 5 on | Latency, bandwidth |
#' | `reframe` | 3, 4 | The test's performance variables |
#' | `sacct` | With or without `-P` | Each job's elapsed time |
#' | `stream` | 5; CUDA, Windows | Each kernel's best rate |
#' | `xdmod` | App Kernel CSV | One metric for each block |
#'
#' # The columns that you get
#'
#' Only runs with the same `app`, `config`, `nodes` and `metric` are compared.
#' Apps and metrics are named as in the Buffalo study, where it has them.
#'
#' * `config` holds the printed settings that change the work, such as a problem
#'   size, a message size or IOR's flags. It leaves out file names, seeds and
#'   options that only change the printing. It counts the ranks, per node where
#'   the nodes are known, and the threads if there are several.
#' * `nodes` is printed by AKRR, GAMESS, GROMACS, IOR, mdtest, NAMD, NCCL, sacct
#'   and XDMoD, and often by ReFrame. A count of ranks is never taken for a
#'   count of nodes. For the other programs, take it from the file names with
#'   `--from-path 'n{nodes}.out'`, or give `--set nodes=4`. In R, these are
#'   `from_path` and `set`.
#' * `time` is when the run started, or for fio and ReFrame when it ended. ENZO,
#'   hyperfine, LAMMPS, NAMD, NCCL, OSU and STREAM print no time, nor do IOR's
#'   CSV, IO500's summary and most builds of HPCG. A time that names no zone is
#'   in the zone `--tz` (`tz` in R).
#' * `time_end` is when the run ended, where the output says so.
#' * `host` is the node of a run on one node, if the output names it. For sacct,
#'   ReFrame and NCCL it may be a list of nodes, such as `cn[01-04]`.
#' * `job` marks the rows that come from one start of the program: one output of
#'   HPL, IMB, NCCL or OSU, or one file of IOR's.
#' * `size` is the message size in bytes, for IMB, NCCL and OSU.
#' * `version`, `directory` and `input` are the program's version, the folder
#'   under test and the name of the input. You get a warning if runs with
#'   different inputs would be compared.
#'
#' # Runs that failed
#'
#' The output of a failed run stops the reading with an error, and so does a
#' file that is cut short. That includes programs that fail and still print a
#' result, such as IOR after finding wrong data, or GAMESS after an SCF that did
#' not converge. With `--on-error skip` (`on_error = "skip"` in R) the run is
#' counted as a failure, and the file's other outputs are read.
#'
#' A last line that ends in a digit and has no line end counts as cut short,
#' since its number may be incomplete. OSU's output, IOR's CSV, ReFrame's logs
#' and ENZO's timers have no last line of their own, so a cut between two of
#' their rows cannot be seen.
#'
#' JSON may have up to `r max_json_depth` levels of arrays and objects within
#' each other, be it a report or a table. Reports that `jq -s` joined in an
#' array are read. One that is wrapped in another object is refused.
#'
#' # Slurm's accounting
#'
#' To compare the jobs that your users ran, save them with:
#'
#' ```sh
#' fields=JobID,JobName,User,Partition,NNodes,NCPUS,NodeList,Start,Elapsed
#' sacct -aP -D -S 2026-01-01 -o $fields,State,ExitCode > jobs.txt
#' perfshift compare jobs.txt --at 2026-02-01 --machine
#' ```
#'
#' Each completed job is a run. Its name is the `app`, and its user and CPUs are
#' the `config`. Jobs of one name and one user may still do different work, so
#' take a change in them as a lead, and confirm it with a benchmark.
#'
#' * A job that someone cancelled is set aside, whatever became of its steps,
#'   and its seconds are in `value_so_far`. It is a failure only if it had
#'   already run 25% longer than the longest run of its series.
#' * A job that ended in any other way is a failure.
#' * So is a completed job in which a step failed, timed out, ran out of memory
#'   or was killed by a signal. A monitor that was stopped does not count. That
#'   is a step which got signal 15 as its job ended, or which was stopped beside
#'   a completed step with at least as many CPUs. A bare `CANCELLED` with signal
#'   9 is always a crash. So is the job's largest step, if someone cancelled it,
#'   or if it is larger than the script's and no other step completed. An
#'   application that got signal 15 otherwise, just as its script ended, looks
#'   like a monitor. `NCPUS`, `Start` and `ExitCode` tell these apart. To judge
#'   jobs without their steps, add `-X`.
#' * A job that is pending or running is neither a run nor a failure. The
#'   seconds for which a running job has run are in `value_so_far`.
#' * A job that was requeued or resized is left out and counted, since its last
#'   part would look like a very quick run. Only `-D` or the field `Restarts`
#'   shows that a job was requeued.
#' * The tasks of an array share one `job`, as do the parts of a heterogeneous
#'   job. If one of those parts fails, they all do.
#' * `node_hours` is the nodes times the hours, by which [summarise_changes()]
#'   can weight. A job on part of a node counts for all of it.
#'
#' You may choose other fields, in any order and with any `--delimiter`. Keep
#' the header, and one of `Elapsed`, `ElapsedRaw`, or `Start` with `End`.
#' Without `-P`, sacct cuts long names short, and you get a warning. The JSON of
#' `sacct --json` is not read. sacct's times are local, so in R give `tz`.
#'
#' # Notes on each program
#'
#' * **AKRR.** Statistics that only check the job, such as whether a file
#'   exists, are left out. `system`, `app` and `time` come from the result's
#'   parameters, or else from its folders, as in
#'   `resource/app/2018.01.31.14.30.00.000000/`. Of such a folder only
#'   `result.xml` is read. XML with a DOCTYPE is refused. In R, [read_akrr()]
#'   reads AKRR's database.
#' * **ENZO.** A timer's value is its mean over the ranks, summed over the
#'   cycles. A restart is compared only with restarts from the same cycle.
#' * **fio.** The copies of a job are added up, and the 99th percentile is that
#'   of the slowest copy. With `--status-interval`, only the last report counts.
#'   With `--client`, each client's bandwidth is also a run, with its `host`.
#'   A run that a signal stopped is a failure. fio only prints options without a
#'   value, such as `time_based`, since version 3.39. So they are not in
#'   `config`, but in the column `switches`. Of an option that is given twice,
#'   the last counts. If it is a global option and there are several jobs,
#'   `config` has both, as in `bs=4k then 1m`. The 99th percentile is that of
#'   the completion latency, and `lat_percentiles=1` adds that of the total.
#' * **GAMESS.** `config` names the method, unless that is the study's RHF with
#'   MP2.
#' * **GROMACS.** A run that started from a checkpoint or was ended by `-maxh`
#'   has a speed and no wall time. A minimisation or a `-rerun` is refused.
#' * **HPCC.** A GB is 1,000 MByte here. AKRR takes 1,024, so its bandwidths,
#'   and the study's, read 2.4% higher. HPL's results are those of its best
#'   test.
#' * **hyperfine.** `app` is the command, or the name that you gave it. A run
#'   with a failing exit code is a failure. The others count as independent,
#'   though they ran back to back; `perfshift run` and [measure_runs()]
#'   alternate the commands instead.
#' * **IMB.** Latency is the average over the ranks. Each message size is
#'   compared by itself, so the study's minima and maxima over sizes are not
#'   formed. Time-outs and other text in a table are left out with a message, as
#'   they are in OSU's tables.
#' * **IO500.** Rows that are invalid, unscored or zero are left out. The rest
#'   of an invalid run, such as one with a short stonewall, gets a `config` of
#'   its own. The "GB/s" of early versions is read as GiB/s. If a folder has
#'   both `result.txt` and `result_summary.txt`, only the first is read; since
#'   2021 it also has the ranks.
#' * **IOR.** Each iteration is a run. The API and the access pattern are part
#'   of `metric`. IOR's CSV has neither of them, nor the flags. The tests of a
#'   script are told apart by the script's name and their order. IOR 2 without
#'   `-v` prints only a mean, which counts as one run. What AKRR and the study
#'   call "MByte" is IOR's MiB.
#' * **LAMMPS.** Each `run` or `minimize` of a script is compared by itself. A
#'   run fails if `timer timeout` or `fix halt` stops it, or if its temperature
#'   or energy becomes `nan`. For a script that ends with `quit`, read the log:
#'   on the screen, it looks cut short.
#' * **mdtest.** The mean in a summary counts as one run, and 0.000 means that
#'   the phase did not run. Times are seconds for a whole phase, whatever their
#'   heading says. Where the iterations of a verbose run contradict its summary,
#'   their mean is used.
#' * **NAMD.** A time step other than 1 fs is in `config`.
#' * **NCCL.** Older versions do not print the collective's name, so take it
#'   from the file's, as in `--from-path '{app}.log'`. A bandwidth under 0.1
#'   GB/s is mostly rounding, and is left out. Groups made by `NCCL_TESTS_SPLIT`
#'   are in `config`, and so are several GPUs or threads in one process.
#' * **OSU** does not print how many ranks took part in a collective. If that
#'   varies, take it from the file names.
#' * **ReFrame.** A failed test is a failure, unless it failed only by missing
#'   its reference: that slow run is the one to look at. `system` includes the
#'   partition. In the default format of 4.2 and later, `config` also has the
#'   test's own variables. The copies that `--repeat` and `--distribute` make
#'   are runs of one test.
#' * **STREAM.** If several copies wrote to one file at once, each is a run.
#'   `config` has the arrays' size and any unusual type, offset or number of
#'   threads in a GPU's block.
#' * **XDMoD.** Its export has no units, and its times are always UTC. Times
#'   that are all midnight mean daily averages, and get a warning. XDMoD's other
#'   exports are refused.
#'
#' @name formats
NULL
