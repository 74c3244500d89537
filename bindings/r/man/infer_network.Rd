\name{infer_network}
\alias{infer_network}
\alias{pairwise}
\alias{choose_embedding}
\title{Analyse a Recording}
\description{
\code{infer_network} finds which channel drives which, and at what lags. \code{pairwise} estimates
every pair of channels at every delay. \code{choose_embedding} chooses the history and the step for
one channel. With \code{checkpoint}, the first two resume after an interruption.
}
\usage{
infer_network(data, ...)
pairwise(data, ...)
choose_embedding(series, ...)
}
\arguments{
\item{data}{\link[=vicinal-package]{Data}, with a column for each channel.}
\item{series}{Data of one channel.}
\item{...}{The options in \code{\link{options_of}} of \code{"network"}, \code{"pairwise"} or
  \code{"embedding"}. Channels are given by their names or numbers.}
}
\value{
A \link[=print.vicinal_result]{result}, whose matrices are \code{[source, target]}.

A network has \code{adjacency}, which is true for a link after the correction, the \code{p_values}
and \code{strengths} of every pair before it, and \code{untested} for the pairs without a valid test.

A scan has \code{estimates[source, target, delay]} and \code{best_delays}, and with
\code{surrogates} also \code{p_values} and \code{adjacency}.

An embedding has the best \code{history} and \code{step}, and \code{scores[history, step]}.
}
\examples{
if (nrow(devices()) > 0) {
  rain <- rnorm(600)
  river <- c(0, 0, head(rain, -2)) + rnorm(600)
  network <- infer_network(data.frame(rain, river, wind = rnorm(600)), max_lag = 3)
  print(network)
  plot(network)
}
}
