# shellcheck shell=bash
# Bash reads this just before the command, which is the next line of its script.
#
#   $1  code that undoes what R changed, such as its limits
#   $2  a file for the exit codes that bash would otherwise forget
#   $3  "pipes" if the command may hold a pipeline

# R puts its own folders in front of LD_LIBRARY_PATH, where they would win over
# the libraries of the user's modules.
perfshift_drop_r_libraries() {
  local added
  added=$(
    unset LD_LIBRARY_PATH
    # shellcheck source=/dev/null
    . "${R_HOME-}/etc${R_ARCH-}/ldpaths" 2>/dev/null
    echo "${LD_LIBRARY_PATH-}"
  )
  [ -n "$added" ] || return 0
  case ${LD_LIBRARY_PATH-} in
    "$added") unset LD_LIBRARY_PATH ;;
    "$added":*) LD_LIBRARY_PATH=${LD_LIBRARY_PATH#"$added":} ;;
  esac
}
eval "$1"
SHLVL=$((SHLVL - 1))

# Both `./missing | tee log` and `./crash; echo done` exit with 0. The option
# pipefail would change what `./app | head -1 && ./next` does, so traps only take
# notes. They pass on $_, which a call would otherwise change.
perfshift_notes=$2
perfshift_note() {
  [[ $1 != *[1-9]* ]] || echo "$1" >>"$perfshift_notes" || :
}
perfshift_after_error() {
  # `kill $server; wait $server` ends a process on purpose.
  [[ $1 -lt 126 || $2 == wait* ]] || perfshift_note "$1"
}
trap 'perfshift_after_error "$?" "$BASH_COMMAND" "$_"' ERR

# The trap on DEBUG runs before every command, which would slow a loop written in
# bash, so it is set only where needed. The traps on EXIT and RETURN give it one
# more turn after the last pipeline of a shell or a function.
perfshift_before_command() {
  # A file such as setvars.sh may test things with `echo "$PATH" | grep -q x`.
  # So after a command from a file, only a code from 126 up is noted.
  if [[ $1 -ge 2 ]]; then
    [[ -f ${perfshift_source-} && ! $2 =~ 12[6-9]|1[3-9][0-9]|2[0-9][0-9] ]] ||
      perfshift_note "$2"
  fi
  # The functions in this file are no commands of the user's.
  [[ ${BASH_SOURCE[1]-} == "${BASH_SOURCE[0]}" ]] ||
    perfshift_source=${BASH_SOURCE[1]-}
  if [[ $BASH_SUBSHELL != "${perfshift_depth-}" ]]; then
    perfshift_depth=$BASH_SUBSHELL
    trap ': "$_"' EXIT RETURN
  fi
}
if [ "$3" = pipes ]; then
  set -o functrace
  trap 'perfshift_before_command "${#PIPESTATUS[@]}" "${PIPESTATUS[*]}" "$_"' DEBUG
fi

# The supervisor starts its clock when it answers.
set --
echo "$$" >&0
read -r _ || exit
exec </dev/null
