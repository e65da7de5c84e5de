#!/usr/bin/env bash
# Runs a command with a current R from conda-forge, after installing perfshift
# there. That R is fetched into out/ on first use. With --engines, it is another,
# which has DuckDB and Spark.
set -euo pipefail

prefix=$PWD/out/current-r
packages=(r-base=4.5 r-tidyverse r-cpp11 r-testthat r-processx)
if [ "$1" = --engines ]; then
  shift
  prefix=$PWD/out/engines
  # This sparklyr writes SQL that Spark refuses with a later dbplyr.
  packages+=(
    r-duckdb r-sparklyr=1.9.3 r-dbplyr=2.5 python=3.12 pyspark=3.5 openjdk=17
  )
  export SPARK_HOME=$prefix/lib/python3.12/site-packages/pyspark
else
  packages+=(r-rmariadb r-rsqlite r-writexl r-covr r-repr r-nanoparquet r-codetools)
fi
if ! command -v micromamba >/dev/null; then
  echo "This needs micromamba, which is not on the PATH." >&2
  exit 1
fi
if [ "$(cat "$prefix/.packages" 2>/dev/null)" != "${packages[*]}" ]; then
  rm -rf "$prefix"
  micromamba create -q -y -p "$prefix" -c conda-forge "${packages[@]}"
  echo "${packages[*]}" >"$prefix/.packages"
fi

# Neither the other R's libraries nor its object files may be used.
export R_LIBS='' R_LIBS_USER=$prefix/none R_PROFILE_USER=/dev/null
run() { micromamba run -p "$prefix" "$@"; }
run R CMD INSTALL --preclean --clean . >out/install-current.log 2>&1 ||
  { cat out/install-current.log; exit 1; }
run "$@"
