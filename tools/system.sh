#!/usr/bin/env bash
# Installs the system packages that are missing, or prints the command that will.
#
#   tools/system.sh          what `make report` needs
#   tools/system.sh test     also what `make test` needs
#   tools/system.sh ci       also what the optional tests and checks use
#   tools/system.sh bench    a peer that does not build on an older R
set -euo pipefail

# A test that succeeds if it is present | apt | dnf | brew
needs='
command -v Rscript             | r-base-dev     | R-core-devel  | r
command -v c++                 | g++            | gcc-c++       | gcc
command -v pkg-config          | pkg-config     | pkgconf       | pkgconf
command -v pandoc              | pandoc         | pandoc        | pandoc
pkg-config --exists libxml-2.0 | libxml2-dev    | libxml2-devel | libxml2
pkg-config --exists libuv      | libuv1-dev     | libuv-devel   | libuv
pkg-config --exists zlib       | zlib1g-dev     | zlib-devel    | zlib'
case ${1:-} in test | ci)
  needs+='
pkg-config --exists libmariadb | libmariadb-dev | mariadb-connector-c-devel | mariadb-connector-c'
esac
case ${1:-} in ci)
  needs+='
command -v pdftocairo          | poppler-utils  | poppler-utils | poppler
command -v qpdf                | qpdf           | qpdf          | qpdf
command -v chromium            | chromium       | chromium      | chromium
command -v mariadb-install-db  | mariadb-server-core | mariadb-server | mariadb
command -v my_print_defaults   | mariadb-client-core | mariadb | mariadb'
esac
if [ "${1:-}" = bench ] && command -v apt-get >/dev/null; then
  needs='Rscript -e "library(rstatix)" | r-cran-rstatix'
fi
# RStudio brings its own pandoc.
PATH="$PATH${RSTUDIO_PANDOC:+:$RSTUDIO_PANDOC}"

missing=()
while IFS='|' read -r present apt dnf brew; do
  if [ -z "$present" ] || eval "$present" >/dev/null 2>&1; then continue; fi
  if command -v apt-get >/dev/null; then name=$apt
  elif command -v dnf >/dev/null; then name=$dnf
  else name=$brew; fi
  missing+=("${name// /}")
done <<<"$needs"
[ ${#missing[@]} -gt 0 ] || exit 0

sudo='sudo '
[ "$(id -u)" != 0 ] || sudo=''
if command -v apt-get >/dev/null; then
  install="${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq --no-install-recommends"
elif command -v dnf >/dev/null; then
  install="${sudo}dnf install -y"
elif command -v brew >/dev/null; then
  install='brew install' sudo=''
else
  echo "Install these with your package manager, then try again: ${missing[*]}" >&2
  exit 1
fi
install+=" ${missing[*]}"

if [ -n "$sudo" ] && ! sudo -n true 2>/dev/null; then
  printf 'System packages are missing. Run this, then try again:\n\n  %s\n\n' "$install" >&2
  exit 1
fi
echo "$install"
DEBIAN_FRONTEND=noninteractive bash -c "$install" </dev/null
