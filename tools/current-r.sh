#!/usr/bin/env bash
# Runs a command with the current R of environment.yml, after installing perfshift
# for it. That R is fetched into out/ on first use. With --engines, the
# environment has DuckDB and Spark. With --notebook, it adds only Jupyter and its
# R kernel, so a package that Binder would lack is missing here too.
set -euo pipefail

prefix=$PWD/out/current-r
packages=(r-tidyverse r-testthat)
if [ "$1" = --engines ]; then
  shift
  prefix=$PWD/out/engines
  # This sparklyr writes SQL that Spark refuses with a later dbplyr.
  packages+=(
    r-duckdb r-sparklyr=1.9.3 r-dbplyr=2.5 python=3.12 pyspark=3.5 openjdk=17
  )
  export SPARK_HOME=$prefix/lib/python3.12/site-packages/pyspark
elif [ "$1" = --notebook ]; then
  shift
  prefix=$PWD/out/jupyter
  packages=(r-irkernel nbconvert-core)
else
  packages+=(r-rmariadb r-rsqlite r-writexl r-covr r-repr r-codetools)
fi

# All the environments have the same R, so they share one installed perfshift.
library=$PWD/out/current-library
run() {
  bash tools/conda.sh "$prefix" "${packages[@]}" -- \
    env R_LIBS="$library" R_PROFILE_USER=/dev/null "$@"
}

installed=$library/perfshift/.installed
sources=(environment.yml DESCRIPTION NAMESPACE R data exec inst man src)
if [ ! -e "$installed" ] || [ -n "$(find "${sources[@]}" -newer "$installed")" ]; then
  mkdir -p "$library"
  bash tools/copy-sources.sh out/current-sources
  run R CMD INSTALL out/current-sources >out/install-current.log 2>&1 ||
    { cat out/install-current.log; exit 1; }
  touch "$installed"
fi
run "$@"
