#!/usr/bin/env bash
# Installs the system packages that are missing, or prints the command that will.
#
#   tools/system.sh use      what `make install` needs
#   tools/system.sh report   what `make report` needs
#   tools/system.sh test     also what `make test` and `make check` need
#   tools/system.sh all      also what the rest of renv.lock builds against
#   tools/system.sh notebook also Jupyter
#   tools/system.sh ci       also what the optional tests and checks use
#   tools/system.sh bench    peers: hyperfine, and one that does not build on an older R
set -euo pipefail

# A test that succeeds if it is present | apt | dnf | brew
needs='
command -v Rscript             | r-base-dev     | R-core-devel  | r
command -v c++                 | g++            | gcc-c++       | gcc
command -v pkg-config          | pkg-config     | pkgconf       | pkgconf
pkg-config --exists libxml-2.0 | libxml2-dev    | libxml2-devel | libxml2
pkg-config --exists libuv      | libuv1-dev     | libuv-devel   | libuv
pkg-config --exists zlib       | zlib1g-dev     | zlib-devel    | zlib'

sudo='sudo '
if [ "$(id -u)" = 0 ]; then sudo=''; fi
may_install() {
  [ -z "$sudo" ] || sudo -n true 2>/dev/null
}

# RStudio brings its own pandoc.
PATH="$PATH${RSTUDIO_PANDOC:+:$RSTUDIO_PANDOC}"
# Only the vignettes and the study's report need it, so `make install` does not
# ask for sudo on its account.
if [ "${1:-}" != use ] || [ -z "$sudo" ]; then
  needs+='
command -v pandoc              | pandoc         | pandoc        | pandoc'
fi
case ${1:-} in test | all | notebook | ci)
  needs+='
command -v pngquant            | pngquant       | pngquant      | pngquant
pkg-config --exists libmariadb | libmariadb-dev | mariadb-connector-c-devel | mariadb-connector-c'
esac
case ${1:-} in all | notebook | ci)
  needs+='
pkg-config --exists libcurl    | libcurl4-openssl-dev | libcurl-devel | curl
pkg-config --exists openssl    | libssl-dev     | openssl-devel | openssl
pkg-config --exists libgit2    | libgit2-dev    | libgit2-devel | libgit2
pkg-config --exists libzmq     | libzmq3-dev    | zeromq-devel  | zeromq
pkg-config --exists fontconfig | libfontconfig-dev | fontconfig-devel | fontconfig
pkg-config --exists freetype2  | libfreetype-dev | freetype-devel | freetype
pkg-config --exists harfbuzz   | libharfbuzz-dev | harfbuzz-devel | harfbuzz
pkg-config --exists fribidi    | libfribidi-dev | fribidi-devel | fribidi
pkg-config --exists libpng     | libpng-dev     | libpng-devel  | libpng
pkg-config --exists libjpeg    | libjpeg-dev    | libjpeg-turbo-devel | jpeg-turbo
pkg-config --exists libtiff-4  | libtiff-dev    | libtiff-devel | libtiff
pkg-config --exists libwebpmux | libwebp-dev    | libwebp-devel | webp'
esac
case ${1:-} in notebook)
  needs+='
jupyter nbconvert --version    | jupyter-nbconvert | python3-nbconvert | jupyterlab
jupyter kernelspec --version   | jupyter-client | python3-jupyter-client | jupyterlab'
esac
case ${1:-} in ci)
  needs+='
kpsewhich booktabs.sty         | texlive-latex-recommended | texlive-collection-latexrecommended | texlive
kpsewhich lmodern.sty          | lmodern        | texlive-lm    | texlive
command -v pdftocairo          | poppler-utils  | poppler-utils | poppler
command -v npm                 | npm            | npm           | node
command -v ccache              | ccache         | ccache        | ccache
command -v xmllint             | libxml2-utils  | libxml2       | libxml2
command -v ps                  | procps         | procps-ng     | procps
env time --version             | time           | time          | gnu-time
command -v qpdf                | qpdf           | qpdf          | qpdf
command -v chromium            | chromium       | chromium      | chromium
command -v mariadb-install-db  | mariadb-server-core | mariadb-server | mariadb
command -v my_print_defaults   | mariadb-client-core | mariadb | mariadb'
esac
if [ "${1:-}" = bench ] && command -v apt-get >/dev/null; then
  needs='Rscript -e "library(rstatix)" | r-cran-rstatix
command -v hyperfine | hyperfine'
fi

# The tests check our Prometheus output with promtool. Debian has it in the
# server's package, which would start a service, so only that file is unpacked.
unpack_promtool() (
  mkdir -p out/bin
  cd out/bin
  $sudo apt-get update -qq
  apt-get download -qq prometheus
  dpkg-deb --fsys-tarfile prometheus_*.deb |
    tar -x --strip-components=3 ./usr/bin/promtool
  rm prometheus_*.deb
)
if [ "${1:-}" = ci ] && command -v apt-get >/dev/null && may_install; then
  PATH=$PATH:out/bin command -v promtool >/dev/null || unpack_promtool
fi

missing=()
while IFS='|' read -r present apt dnf brew; do
  if [ -z "$present" ] || eval "$present" >/dev/null 2>&1; then continue; fi
  if command -v apt-get >/dev/null; then name=$apt
  elif command -v dnf >/dev/null; then name=$dnf
  else name=$brew; fi
  missing+=("${name// /}")
done <<<"$needs"
[ ${#missing[@]} -gt 0 ] || exit 0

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

if ! may_install; then
  printf 'System packages are missing. Run this, then try again:\n\n  %s\n\n' "$install" >&2
  echo 'Without root, "make conda" fetches R and all that perfshift needs.' >&2
  exit 1
fi
echo "$install"
DEBIAN_FRONTEND=noninteractive bash -c "$install" </dev/null
