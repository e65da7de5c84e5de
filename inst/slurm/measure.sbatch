#!/bin/bash
#SBATCH --job-name=perfshift
#SBATCH --exclusive
#SBATCH --time=01:00:00

# Measures one benchmark in one job, into a file of its own under runs/.
#
#   sbatch --array=1-8%1 --nodes=2 measure.sbatch before hpl 'srun ./xhpl'
#
# That submits eight jobs, one at a time. After the change, submit the same with
# `after`, and then run `perfshift compare runs/`. Further words go to
# `perfshift run`, as in `--timeout 600`. RUNS sets the runs in each job.

set -eu

if [ "$#" -lt 3 ]; then
  echo "Usage: sbatch measure.sbatch PHASE APP COMMAND [OPTIONS]" >&2
  exit 2
fi
phase=$1 app=$2 command=$3
shift 3

# Load the modules that R and the benchmark need here.

# If the job is killed, its file shows the run that was under way as failed.
mkdir -p runs
exec perfshift run "$phase=$command" \
  --runs "${RUNS:-3}" \
  --set "app=$app,nodes=$SLURM_JOB_NUM_NODES" \
  --output "runs/$phase-$SLURM_JOB_ID.csv" \
  "$@"
