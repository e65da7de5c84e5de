# Saves the CSV files of inst/extdata as the package's data sets. From the top
# of the repository:
#
#   Rscript data-raw/datasets.R

types <- c(
  figure1_points = "idcld",
  figure2_runs = "cicidll",
  figure3_boxes = "cicddddd",
  published_tables = "cccciccdcddiddi",
  other_sites = "cccccdddddd"
)

for (name in names(types)) {
  file <- file.path("inst", "extdata", paste0(name, ".csv"))
  table <- readr::read_csv(file, col_types = types[[name]])
  readr::stop_for_problems(table)
  assign(name, tibble::as_tibble(c(table)))
  save(
    list = name,
    file = file.path("data", paste0(name, ".rda")),
    compress = "xz"
  )
}
