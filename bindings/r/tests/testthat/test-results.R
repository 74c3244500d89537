test_that("a search agrees with dist, and counts rows from 1", {
  points <- as.matrix(frame[1:50, ])
  distances <- unname(as.matrix(dist(points, "maximum"))) + diag(Inf, 50)
  found <- knn(points, 3)
  expect_identical(found$indices, t(apply(distances, 1, order))[, 1:3])
  expect_identical(found$distances, t(apply(distances, 1, sort))[, 1:3])
  expect_equal(range_count(points, 1)$counts, rowSums(distances < 1))
  pairs <- unname(which(distances < 1, arr.ind = TRUE))
  expect_identical(as.data.frame(neighbours(points, 1)),
                   data.frame(query = pairs[, 2], indices = pairs[, 1]))
  expect_identical(knn(points, 1, points[7, , drop = FALSE])$indices, matrix(7L))
})

test_that("the queries' columns are matched by name", {
  expect_identical(knn(frame, 1, frame[7:8, 3:1])$indices, matrix(7:8))
  expect_identical(knn(frame, 1, setNames(frame[7:8, ], c("x", "y", "z")))$indices, matrix(7:8))
  expect_error(knn(frame[1:2], 1, frame[2:3]), "the columns of points")
})

test_that("a checkpoint may lie in the home folder", {
  skip_on_os("windows")
  home <- Sys.getenv("HOME")
  on.exit(Sys.setenv(HOME = home))
  Sys.setenv(HOME = tempdir())
  infer_network(frame, max_lag = 2, checkpoint = "~/network.checkpoint")
  expect_true(file.exists(file.path(tempdir(), "network.checkpoint")))
})

test_that("a network's arrow points from the source to the target in every form", {
  expect_identical(which(network$adjacency), 4L)
  expect_true(network$adjacency["a", "b"])
  expect_lt(network$p_values["a", "b"], network$p_values["b", "a"])
  expect_identical(as.list(as.data.frame(network)[1:3]),
                   list(source = "a", target = "b", lags = "2"))
  written <- capture.output(write.csv(as.data.frame(network), row.names = FALSE))
  expect_identical(read.csv(text = written)[1:3], data.frame(source = "a", target = "b", lags = 2L))
  expect_output(print(network), "a +b +2")
  expect_output(print(summary(network)), "max_lag=2")
  graph <- igraph::as.igraph(network)
  expect_identical(igraph::as_edgelist(graph), cbind("a", "b"))
  expect_identical(igraph::V(graph)$name, names(frame))
})

test_that("a link at lag 0 has no direction, and a network may have no link", {
  together <- infer_network(cbind(frame$a, frame$a + frame$c), measure = "mi", min_lag = 0,
                            max_lag = 0)
  expect_identical(which(together$adjacency), 2:3)
  expect_false(igraph::is_directed(igraph::as.igraph(together)))
  empty <- infer_network(frame[c("a", "c")], max_lag = 2, alpha = 1e-6)
  expect_output(print(empty), "Nothing was found")
  expect_equal(igraph::ecount(igraph::as.igraph(empty)), 0)
})

test_that("every result prints, converts and plots, and an analysis is saved whole", {
  analyses <- list(network, pairwise(frame, delays = 1:2, surrogates = "auto"),
                   pairwise(frame, seed = 2^60), choose_embedding(frame$b, max_history = 2))
  others <- list(knn(frame, 2), range_count(frame, 1), neighbours(frame, 1, distances = TRUE),
                 entropy(frame$a, local = TRUE),
                 mutual_information(frame$a, frame$b, surrogates = 19, null_values = TRUE))
  pdf(NULL)
  on.exit(dev.off())
  for (result in c(analyses, others)) {
    expect_output(print(summary(result)), "precision=float64")
    expect_gt(nrow(as.data.frame(result)), 0)
    expect_identical(expect_silent(plot(result, main = "A title")), result)
  }
  for (result in analyses) expect_identical(load_result(save_result(result, tempfile())), result)
})

test_that("a large network is drawn as a matrix, with the source in the row", {
  large <- infer_network(cbind(frame, matrix(rnorm(400 * 18), 400)), max_lag = 2, targets = "b")
  expect_identical(which.max(link_strengths(large)), 22L)
  pdf(NULL)
  on.exit(dev.off())
  expect_silent(plot(large))
})

test_that("the options and the devices are listed", {
  expect_identical(subset(options_of("te"), option == "delay")$default, "1")
  expect_identical(entropy(frame$a, device = devices()$device[1]), entropy(frame$a))
})
