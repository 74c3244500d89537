\name{mutual_information}
\alias{mutual_information}
\alias{transfer_entropy}
\alias{active_information_storage}
\alias{entropy}
\alias{total_correlation}
\alias{dual_total_correlation}
\alias{o_information}
\title{Estimate and Test Information}
\description{
Kraskov's estimators, in nats, and Kozachenko and Leonenko's of the entropy. The last three functions
take each column for a variable. With \code{surrogates}, an information is tested by permutations
that suit the measure and the data.
}
\usage{
mutual_information(x, y, z = NULL, ...)
transfer_entropy(source, target, conditional = NULL, ...)
active_information_storage(series, ...)
entropy(x, ...)
total_correlation(x, ...)
dual_total_correlation(x, ...)
o_information(x, ...)
}
\arguments{
\item{x, y, source, target, series}{\link[=vicinal-package]{Data}, with one sample a row.}
\item{z, conditional}{Data to condition on, with a column for each series.}
\item{...}{The options in \code{\link{options_of}} of \code{"mi"}, \code{"te"}, \code{"ais"},
  \code{"entropy"}, \code{"tc"}, \code{"dtc"} or \code{"oinfo"}.}
}
\value{
A \link[=print.vicinal_result]{result} with \code{estimates}, one for each of the \code{chunks},
which \code{coef} gives too. Options add \code{p_values}, \code{null_values} and
\code{local_values}.
}
\examples{
if (nrow(devices()) > 0) {
  print(mutual_information(iris$Petal.Length, iris$Species, surrogates = 99))
  source <- rnorm(1000)
  target <- c(0, 0, head(source, -2)) + rnorm(1000)
  coef(transfer_entropy(source, target, delay = 2))
}
}
