# Results are the library's own lists, with classes, and with names on their matrices.

as_result <- function(result, class = NULL) {
  channels <- result[["channels"]]
  # A file has them in another order than a call.
  result$options <- result$options[order(names(result$options), method = "radix")]
  if (identical(result$kind, "network")) result$adjacency <- adjacency_of(result$table, channels)
  if (result$kind %in% c("network", "pairwise")) {
    axes <- list(source = channels, target = channels, delay = result[["delays"]])
    for (name in names(Filter(is.array, result))) {
      dimnames(result[[name]]) <- axes[seq_along(dim(result[[name]]))]
    }
  }
  if (is.null(class)) class <- paste0("vicinal_", chartr("-", "_", result$kind))
  structure(result, class = c(class, "vicinal_result"))
}

adjacency_of <- function(links, channels) {
  adjacency <- matrix(FALSE, length(channels), length(channels))
  adjacency[cbind(links$source, links$target)] <- TRUE
  both_ways <- which(links$directed %in% FALSE)
  adjacency[cbind(links$target[both_ways], links$source[both_ways])] <- TRUE
  adjacency
}

# nolint start: object_name_linter. The generics name their arguments.
as.data.frame.vicinal_result <- function(x, row.names = NULL, optional = FALSE, ...) {
  # nolint end
  columns <- x[["table"]]
  if (is.null(columns)) {
    shown <- c("estimates", "p_values", "counts", "kth_distances", "distances", "indices")
    lengths <- diff(x[["offsets"]])
    queries <- if (length(lengths)) list(query = rep(seq_along(lengths), lengths))
    return(data.frame(c(queries, x[intersect(shown, names(x))]), row.names = row.names))
  }
  for (name in intersect(c("source", "target"), names(columns))) {
    columns[[name]] <- x$channels[columns[[name]]]
  }
  # write.csv and its like cannot write a column of lists.
  if (is.list(columns[["lags"]])) columns$lags <- vapply(columns$lags, toString, "")
  `rownames<-`(list2DF(columns), row.names)
}

measure_names <- c(
  mi = "mutual information", te = "transfer entropy", ais = "active information storage",
  entropy = "entropy", tc = "total correlation", dtc = "dual total correlation",
  oinfo = "O-information"
)

measure_of <- function(result) {
  paste(measure_names[[c(result$options[["measure"]], result$kind)[1]]], "(nats)")
}

heading_of <- function(result) {
  if (inherits(result, "vicinal_estimate")) {
    return(paste("Estimate of", measure_of(result), "from", result$points, "points"))
  }
  switch(result$kind,
    network = paste("Network of", length(result$channels), "channels, by", measure_of(result)),
    pairwise = paste("Scan of", length(result$channels), "channels, by", measure_of(result)),
    embedding = paste("Embedding with history", result$history, "and step", result$step),
    `time-course` = paste("Time course of", measure_of(result)),
    comparison = paste("Comparison of", result$design, "by", measure_of(result)),
    paste("Search by the", result$options$metric, "metric")
  )
}

print.vicinal_result <- function(x, rows = 20, digits = 4, ...) {
  cat(heading_of(x), "\n", sep = "")
  table <- as.data.frame(x)
  if (nrow(table) == 0) {
    cat("Nothing was found.\n")
  } else {
    print(utils::head(table, rows), digits = digits, row.names = FALSE, ...)
  }
  if (nrow(table) > rows) cat("... and", nrow(table) - rows, "more rows in as.data.frame()\n")
  if (any(x[["untested"]])) cat(sum(x$untested), "pairs are untested; $untested marks them\n")
  invisible(x)
}

summary.vicinal_result <- function(object, ...) {
  structure(list(result = object), class = "summary.vicinal_result")
}

print.summary.vicinal_result <- function(x, ...) {
  print(x$result, ...)
  options <- unlist(x$result$options)
  cat("\nOptions:\n")
  cat(paste0(names(options), "=", options), fill = TRUE, labels = " ")
  for (found in x$result$warnings) cat("", strwrap(paste("Warning:", found$message)), sep = "\n")
  invisible(x)
}

coef.vicinal_estimate <- function(object, ...) object$estimates

as.double.vicinal_estimate <- function(x, ...) x$estimates

# In a directed graph, a link without a direction is two edges.
as.igraph.vicinal_network <- function(x, ...) { # nolint: object_name_linter.
  links <- as.data.frame(x)
  links$lags <- x$table$lags
  is_directed <- !(isTRUE(x$undirected) && x$options$max_lag == 0)
  if (is_directed) {
    mirrored <- links[which(links$directed %in% FALSE), ]
    mirrored[c("source", "target")] <- mirrored[c("target", "source")]
    links <- rbind(links, mirrored)
  }
  igraph::graph_from_data_frame(links, is_directed, data.frame(name = x$channels))
}
