# Ends whatever a run has left, once standard input closes. That also happens
# when R is killed, which no code in R could act on.
#
# A run is a process group. Launchers such as mpirun start groups of their own,
# which on Linux are found by a variable that they inherit.

trap '' HUP INT TERM PIPE

signal_run() {
  marked=$(grep -lsF "$mark=" /proc/[0-9]*/environ | cut -d/ -f3)
  kill -s "$1" -- "-$group" $marked || [ -n "$marked" ]
}

read -r group mark || exit
echo ready >&2
exec 2>/dev/null
read -r closed

# srun needs a moment to cancel its tasks on other nodes.
signal_run TERM || exit
tenths=30
while [ "$tenths" -gt 0 ] && signal_run 0; do
  sleep 0.1
  tenths=$((tenths - 1))
done
signal_run KILL
