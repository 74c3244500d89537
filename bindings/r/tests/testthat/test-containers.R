storage <- function(series, ...) coef(active_information_storage(series, ...))

test_that("vectors, matrices, data frames and ts objects give the same bits", {
  expected <- storage(frame$b)
  for (series in list(matrix(frame$b), frame["b"], ts(frame$b), structure(frame$b, label = "b"),
                      tapply(frame$b, 1:400, mean))) {
    expect_identical(storage(series), expected)
  }
  counts <- rpois(400, 1000)
  expect_identical(storage(counts), storage(as.double(counts)))
  expect_identical(infer_network(ts(frame), max_lag = 2), network)
  expect_identical(infer_network(as.matrix(frame), max_lag = 2), network)
})

test_that("factors and strings are classes, and logicals are numbers", {
  is_high <- frame$a > 0
  expected <- mutual_information(frame$a, match(is_high, unique(is_high)), discrete = 2)
  for (labels in list(factor(is_high), ifelse(is_high, "high", "low"))) {
    expect_identical(mutual_information(frame$a, labels), expected)
  }
  expect_identical(mutual_information(frame$a, is_high), mutual_information(frame$a, 1 * is_high))
  mixed <- mutual_information(cbind(frame$a, round(frame$c)), data.frame(frame$b, factor(is_high)),
                              discrete = 2)
  expect_identical(mixed$options$discrete, c(2L, 4L))
  gaps <- replace(factor(is_high), 3, NA)
  expect_identical(mutual_information(frame$a, gaps, missing = "drop")$dropped_points, 1L)
})

test_that("lists and arrays are trials", {
  trials <- split(frame, rep(1:2, c(150, 250)))
  expected <- pairwise(frame, trials = c(150, 250))
  expect_false(identical(expected$estimates, pairwise(frame)$estimates))
  expect_identical(pairwise(trials), expected)
  expect_identical(pairwise(list(trials[[1]], rev(trials[[2]]))), expected)
  epochs <- simplify2array(lapply(split(frame, rep(1:4, each = 100)), as.matrix))
  expect_identical(pairwise(epochs), pairwise(frame, trials = 4))
  expect_identical(pairwise(list(frame)), pairwise(frame))
  expect_error(pairwise(list(frame[1:2], frame[2:3])), "the same columns")
  expect_error(pairwise(list(frame, transform(chain(), c = factor(c > 0)))), "labels in the same")
  mixed <- list(unname(as.matrix(frame[1:100, ])), frame[101:200, ], frame[201:400, 3:1])
  expect_identical(pairwise(mixed), pairwise(frame, trials = c(100, 100, 200)))
  trials[[1]]$c <- NA
  expect_length(pairwise(trials, missing = "drop")$options$discrete, 0)
  expect_error(pairwise(frame, trials = c(400, 0)), "[2] is 0", fixed = TRUE)
  expect_error(pairwise(trials, trials = 2), "has trials already")
  expect_error(transfer_entropy(lapply(trials, `[[`, "a"), split(frame$b, rep(1:2, each = 200))),
               "source and target must have as many trials")
})

test_that("a list of several arrays of trials is refused", {
  epochs <- simplify2array(lapply(split(frame, rep(1:4, each = 100)), as.matrix))
  expect_error(pairwise(list(epochs[, , 1:2], epochs[, , 3:4])), "is one trial")
  expect_error(pairwise(frame, 2), "has no name")
  expect_error(pairwise(frame, delay = 2), "did you mean 'delays'")
})

test_that("columns of trials and subjects divide a data frame", {
  long <- cbind(subject = rep(c("Ann", "Bo"), each = 200), trial = rep(c(7, 3, 3, 7), each = 100),
                frame, high = factor(frame$a > 0))
  expected <- pairwise(long[-(1:2)], trials = 4)
  expect_warning(scan <- pairwise(long), "subject, trial", class = "vicinal_time_column")
  expect_identical(scan$estimates, expected$estimates)
  expect_identical(scan$options, expected$options)
  expect_warning(scan <- pairwise(split(long[-1], long$subject)), "(trial)", fixed = TRUE)
  expect_identical(scan$estimates, expected$estimates)
  expect_warning(scan <- pairwise(long, trials = 8), class = "vicinal_time_column")
  expect_identical(scan$estimates, pairwise(long[-(1:2)], trials = 8)$estimates)
  runs <- cbind(run = rep(4:1, each = 100), long[-(1:2)])
  expect_identical(pairwise(runs, trials = "run"), expected)
  expect_error(group_links(list(cbind(frame, run = 1), chain()), trials = "run"), "such a column")
  expect_warning(scan <- pairwise(long, discrete = "trial"), "(subject)", fixed = TRUE)
  expect_identical(scan$estimates["a", "b", ], expected$estimates["a", "b", ])
  expect_warning(both <- transfer_entropy(long[1:3], long[c(1, 2, 4)]), "subject, trial")
  expect_identical(coef(both), coef(transfer_entropy(frame$a, frame$b, trials = 4)))
  by_time <- cbind(trial = 1:4, time = rep(1:100, each = 4), frame)
  expect_error(pairwise(by_time), "sort the rows")
  given_subject <- function(z) coef(mutual_information(frame$a, frame$b, z))
  conditions <- long[c("subject", "c")]
  expect_identical(given_subject(conditions), given_subject(setNames(conditions, c("u", "v"))))
})

test_that("dates and counters are no channels, and times are checked", {
  dated <- cbind(day = as.Date("2020-01-01") + 1:400, frame, index = 1:400,
                 high = factor(frame$a > 0))
  expect_warning(scan <- pairwise(dated, targets = 3), "day, index", class = "vicinal_time_column")
  expect_identical(scan$estimates, pairwise(dated[-c(1, 5)], targets = "b")$estimates)
  expect_identical(scan$options$discrete, 4L)
  file <- tempfile()
  write.csv(frame, file)
  expect_warning(scan <- pairwise(read.csv(file)), class = "vicinal_time_column")
  expect_identical(scan$channels, names(frame))
  expect_identical(pairwise(data.frame(X = frame$a, Y = frame$b))$channels, c("X", "Y"))
  expect_error(pairwise(dated[400:1, ]), "backwards", class = "vicinal_bad_data")
  expect_error(mutual_information(ts(frame$a), stats::lag(ts(frame$b), 2)), "different times")
})

test_that("dates are read from text, so that the newest row cannot come first unnoticed", {
  days <- format(as.Date("2020-01-01") + 1:400)
  minutes <- format(as.POSIXct("2020-01-01", tz = "UTC") + 60 * 1:400, "%Y-%m-%dT%H:%M:%SZ")
  for (when in list(days, minutes, factor(days))) {
    expect_warning(scan <- pairwise(cbind(when, frame)), class = "vicinal_time_column")
    expect_identical(scan$estimates, pairwise(frame)$estimates)
    expect_error(pairwise(cbind(when, frame)[400:1, ]), "backwards")
    named <- `rownames<-`(frame, when)
    expect_identical(pairwise(named), pairwise(frame))
    expect_error(pairwise(named[400:1, ]), "backwards")
    expect_error(storage(rev(as.matrix(named)[, "b"])), "backwards")
  }
  hours <- c("2020-01-01 23:00:00", "2020-01-02", "2020-01-02 01:00:00")
  expect_identical(diff(as.numeric(read_dates(hours))), c(3600, 3600))
  sessions <- rep(days[1:4], 100)
  expect_identical(entropy(sessions), entropy(rep(letters[1:4], 100)))
})

test_that("what is no data is refused", {
  expect_error(entropy(complex(real = frame$a, imaginary = 1)), "real numbers")
  expect_error(knn(iris, 2), "real numbers")
  expect_error(knn(factor(1:9), 2), "real numbers")
  expect_error(entropy(list()), class = "vicinal_bad_argument")
  expect_error(entropy(numeric()), "0 rows")
  expect_error(entropy(frame[0, ]), "0 rows")
})
