library(testthat)
library(perfshift)

test_check("perfshift")
