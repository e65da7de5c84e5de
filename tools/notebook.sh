#!/usr/bin/env bash
# Runs a notebook as a user would, with the kernel of the R on the PATH. Leaves
# it in out/notebook/, with its outputs and as a page.
set -euo pipefail

out=$PWD/out/notebook
rm -rf "$out"
Rscript -e 'IRkernel::installspec(user = FALSE, prefix = "out/notebook", verbose = FALSE)'
export JUPYTER_PATH=$out/share/jupyter
jupyter nbconvert --execute --ExecutePreprocessor.record_timing=False \
  --to notebook --output-dir "$out" "$1"
jupyter nbconvert --to html "$out/$(basename "$1")"
