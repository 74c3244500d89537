\name{print.vicinal_result}
\alias{print.vicinal_result}
\alias{save_result}
\alias{load_result}
\title{Show, Convert and Keep Results}
\description{
Every result is a list with methods for \code{print}, \code{plot} and \code{as.data.frame}, which has
a row for each link, pair, window, chunk or query. A link's \code{lags} are one text there, and
numbers in the result's \code{table}. \code{summary} adds the options in effect and the
warnings. \code{igraph::as.igraph} makes a graph of a network.

\code{save_result} writes an analysis or a study as JSON, which \code{load_result} reads, as do
Vicinal's Python and MATLAB packages. An older file is replaced only by a whole new one.
}
\usage{
\method{print}{vicinal_result}(x, rows = 20, digits = 4, ...)
save_result(result, file)
load_result(file)
}
\arguments{
\item{x, result}{A result.}
\item{rows, digits}{How many to show.}
\item{...}{Further arguments for printing a data frame.}
\item{file}{A path.}
}
\value{\code{load_result} returns the result. The others return \code{x} or \code{file}, invisibly.}
\examples{
if (nrow(devices()) > 0) {
  file <- tempfile(fileext = ".json")
  save_result(pairwise(diff(log(EuStockMarkets)), delays = 1:2), file)
  summary(load_result(file))
}
}
