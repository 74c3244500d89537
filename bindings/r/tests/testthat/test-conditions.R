test_that("errors have classes, and count from 1", {
  gap <- cbind(frame$a, replace(frame$b, 7, NA))
  expect_error(entropy(gap), "row 7, column 2", class = "vicinal_bad_data")
  expect_error(entropy(frame$a, kk = 3), "named 'kk'", class = "vicinal_error")
  expect_error(entropy(frame$a, k = NA), "^k ", class = "vicinal_bad_argument")
  expect_error(pairwise(frame, targets = 0), class = "vicinal_bad_argument")
  expect_error(entropy(frame$a, device = "no such card"), class = "vicinal_no_device")
  expect_error(load_result(tempfile()), class = "vicinal_file_failed")
})

test_that("warnings have classes", {
  expect_warning(mutual_information(frame$a, rep(1, 400)), class = "vicinal_constant_data")
})

test_that("a jump out of a running call stops it, and the next call works", {
  expected <- entropy(frame$a)
  inner <- NULL
  leave <- function(done) {
    inner <<- entropy(frame$a)
    stop("enough")
  }
  expect_error(call_library("entropy", list(x = as_recording(frame$a)), leave), "enough")
  expect_identical(inner, expected)
  expect_identical(entropy(frame$a), expected)
  release()
  expect_identical(entropy(frame$a), expected)
})

test_that("the progress is shown", {
  expect_match(capture.output(invisible(entropy(frame$a, progress = TRUE)), type = "message"),
               "100%")
})

test_that("a forked child gets an error, and does not hang", {
  skip_on_os("windows")
  attempt <- function(i) tryCatch(entropy(frame$a), vicinal_forked = function(error) "refused")
  expect_identical(parallel::mclapply(1:2, attempt, mc.cores = 2), list("refused", "refused"))
})

test_that("the conversions protect what they allocate", {
  file <- save_result(network, tempfile())
  arguments <- list(path = file)
  gctorture(TRUE)
  loaded <- .Call(c_call_library, "load", arguments, NULL)
  gctorture(FALSE)
  expect_identical(as_result(loaded[[1]]), network)
})
