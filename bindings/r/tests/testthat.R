library(testthat)
library(vicinal)

test_check("vicinal")
