unlink_b <- function(data) transform(data, b = sample(b))

test_that("links come as names, numbers, a data frame or a network", {
  course_of <- function(links) {
    time_course(split(frame, rep(1:20, each = 20)), window = 9, delays = 2, surrogates = 39,
                links = links)
  }
  course <- course_of(c("a", "b"))
  expect_identical(dim(course$estimates), c(1L, 2L))
  expect_true(all(course$significant))
  expect_false(any(course_of(c("b", "a"))$significant))
  for (links in list(1:2, cbind(1, 2), list(c("a", "b")), as.data.frame(network),
                     data.frame(target = "b", source = "a"), cbind(to = 2, from = 1))) {
    expect_identical(course_of(links), course)
  }
  of_network <- time_course(frame, trials = 20, window = 9, surrogates = 39, links = network)
  expect_identical(as.data.frame(of_network)$target, c("b", "b"))
})

test_that("a label is the same class in both conditions", {
  a <- data.frame(sign = ifelse(frame$a > 0, "up", "down"), b = frame$b)
  b <- with(chain(), data.frame(sign = ifelse(a > 0, "up", "down"), b))
  b$sign[1] <- setdiff(a$sign, a$sign[1])
  compare <- function(a, b, ...) {
    compare_conditions(a, b, trials = 10, delays = 2, surrogates = 19, links = 1:2, ...)
  }
  numbered <- function(data) transform(data, sign = 1 + (sign != a$sign[1]))
  expect_identical(compare(a, b), compare(numbered(a), numbered(b), discrete = "sign"))
})

test_that("studies print, plot and are saved whole, and messages name the subject", {
  patients <- replicate(6, chain(150), simplify = FALSE)
  groups <- compare_groups(patients, lapply(patients, unlink_b), links = network)
  expect_true(groups$significant)
  expect_gt(groups$differences, 0)
  pdf(NULL)
  on.exit(dev.off())
  course <- time_course(frame, trials = 20, window = 9, surrogates = 39, rate = 100)
  for (study in list(groups, course, group_links(patients, delays = 2))) {
    expect_output(print(summary(study)), "a +b")
    expect_silent(plot(study))
    expect_identical(load_result(save_result(study, tempfile())), study)
  }
  names(patients) <- month.name[1:6]
  patients$March$b[5] <- NA
  expect_error(group_links(patients), "in March.*row 5")
})

test_that("paired subjects are matched by name", {
  before <- sapply(month.name[1:7], function(name) chain(100), simplify = FALSE)
  after <- lapply(before, unlink_b)
  compare <- function(a, b) compare_groups(a, b, paired = TRUE, links = 1:2, delays = 2)
  expect_identical(compare(before, rev(after)), compare(before, after))
  expect_false(identical(compare(before, unname(rev(after))), compare(before, after)))
  expect_error(compare(before[-1], after[-2]), class = "vicinal_error")
})
