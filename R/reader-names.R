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
  unname(kernel_names[lower_ascii(name)]) %|% unname(name)
}

usual_metric <- function(name) {
  sub("^Average Double-Precision General (?=Matrix)", "", name, perl = TRUE)
}

# The direction of an application kernel's metric. XDMoD exports no units, and
# the units of some say nothing. These agree with XDMoD's own list,
# appkernel/ak_metrics.csv, but for a standard deviation, which has none here.
kernel_better <- function(metric, unit) {
  higher <- paste0(
    "(Performance|Speed|Efficiency|Bandwidth|Throughput|Message Rate)\\b",
    "|(Mean|Median) TEPS|Random Access|PTRANS|^(File|Directory|Tree) \\w+ \\("
  )
  lower <- paste0(
    "\\b(Time|Latency|Noise|Context Switches)\\b|\\bMemory\\b(?! Bandwidth)",
    "|(Communication (Call|Message)|' (Amount|Calls)|Output Data Size)$"
  )
  # "High Performance LINPACK Run Time" is a time.
  lower <- grepl(lower, metric, perl = TRUE)
  better <- direction_of(lower, !lower & grepl(higher, metric, perl = TRUE))
  open <- is.na(better)
  if (any(open)) {
    better[open] <- infer_better(unit[open], metric[open])
  }
  better
}
