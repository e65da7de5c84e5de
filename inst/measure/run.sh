# Runs the command in $1 when told to, so that starting R's child and this shell
# is no part of the measured time. $2 is the mark that guard.sh looks for.

# R puts its own folders in front of LD_LIBRARY_PATH, where they would win over
# the libraries of the user's modules.
perfshift_added=$(
  unset LD_LIBRARY_PATH
  . "$R_HOME/etc$R_ARCH/ldpaths" 2>/dev/null
  echo "$LD_LIBRARY_PATH"
)
if [ -n "$perfshift_added" ]; then
  case $LD_LIBRARY_PATH in
    "$perfshift_added") unset LD_LIBRARY_PATH ;;
    "$perfshift_added":*) LD_LIBRARY_PATH=${LD_LIBRARY_PATH#"$perfshift_added":} ;;
  esac
fi

export "$2=1"
echo ready >&2
read -r perfshift_go || exit
exec </dev/null 2>&1
eval "set --; $1"
