\name{knn}
\alias{knn}
\alias{range_count}
\alias{neighbours}
\title{Search for Neighbours}
\description{
\code{knn} finds each query's nearest neighbours. \code{range_count} counts those at a distance
below a radius, and \code{neighbours} lists them.
 The distance is the largest difference over the columns, unless a \code{metric} is
given. Among equal distances the lower row wins.
}
\usage{
knn(points, k, queries = NULL, ...)
range_count(points, radius, queries = NULL, ...)
neighbours(points, radius, queries = NULL, ...)
}
\arguments{
\item{points}{A numeric vector, matrix or data frame, with one point a row.}
\item{k}{How many neighbours.}
\item{radius}{One number, or one for each query.}
\item{queries}{The points to search around. Without them the points are the queries, and none is
  its own neighbour. Columns that share names with those of \code{points} are matched by name.}
\item{...}{The options in \code{\link{options_of}} of \code{"knn"}, \code{"count"} or
  \code{"neighbours"}.
  \code{indices = FALSE} saves the time of the indices.}
}
\value{
A \link[=print.vicinal_result]{result} with the matrices \code{distances} and \code{indices}, which
have a row for each query and the nearest neighbour first, or with the vector \code{counts}.
A place that an \code{upper_bound} leaves empty has the distance \code{Inf} and the index 0.

Lists are in \code{indices}, query after query, and that of query \code{i} begins at
\code{offsets[i]}. \code{as.data.frame} gives a row for each pair.
}
\examples{
if (nrow(devices()) > 0) {
  print(knn(faithful, 3, metric = "euclidean"), rows = 3)
  mean(range_count(faithful, 2)$counts)
}
}
