#!/usr/bin/env bash
# Lints the report's JavaScript, with a pinned ESLint that it installs in out/.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(eslint@9.39.1 @eslint/js@9.39.1 globals@16.5.0)
folder=out/eslint

if [ "$(cat "$folder/installed" 2>/dev/null)" != "${packages[*]}" ]; then
  npm install --prefix "$folder" --no-save --no-package-lock --ignore-scripts \
    --no-audit --no-fund --loglevel error "${packages[@]}"
  echo "${packages[*]}" >"$folder/installed"
fi

NODE_PATH=$PWD/$folder/node_modules "$folder/node_modules/.bin/eslint" \
  --config tools/eslint.config.cjs --max-warnings 0 inst/report/js tests/testthat/browser \
  tools/site-offline.js pkgdown/extra.js
