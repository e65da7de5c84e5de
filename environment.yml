# R, pandoc and the packages that perfshift and its notebook need, already built.
# `make conda` installs these and perfshift without root. renv.lock has the exact
# versions that the published results come from.
name: perfshift
channels:
  - conda-forge
  - nodefaults
# tools/conda.sh adds lines to this list, so it must stay last.
dependencies:
  - r-base=4.5
  - pandoc
  - make
  - r-broom
  - r-cli
  - r-cpp11
  - r-dplyr
  - r-generics
  - r-ggplot2>=4.0.0
  - r-htmltools
  - r-jsonlite
  - r-knitr
  - r-nanoparquet>=0.4.0
  - r-processx
  - r-readr
  - r-readxl
  - r-rlang
  - r-rmarkdown
  - r-tibble
  - r-utf8
  - r-vctrs
  - r-xml2
