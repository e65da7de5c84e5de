# AKRR's and XDMoD's names, as the Buffalo study prints them.

kernel_names <- c(
  namd = "NAMD",
  nwchem = "NWChem",
  gamess = "GAMESS",
  enzo = "ENZO",
  hpcc = "HPCC",
  imb = "IMB",
  `intel mpi benchmarks` = "IMB",
  ior = "IOR",
  ior.local = "IOR.local",
  mdtest = "MDTest",
  mdtest.local = "MDTest.local"
)

usual_app <- function(name) {
  field <- "((md|chem|astro|climate|phys|io|mpi|graph)\\.)?"
  name <- sub(paste0("^xdmod\\.(app|benchmark)\\.", field), "", name)
  unname(kernel_names[tolower(name)]) %|% unname(name)
}

usual_metric <- function(name) {
  sub("^Average Double-Precision General (?=Matrix)", "", name, perl = TRUE)
}
