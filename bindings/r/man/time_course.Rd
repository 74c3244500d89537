\name{time_course}
\alias{time_course}
\alias{compare_conditions}
\alias{compare_groups}
\alias{group_links}
\title{Study Links over Time, Conditions and Groups}
\description{
\code{time_course} pools the trials in each \code{window} of samples, and tests the links there.
\code{compare_conditions} tests links for a difference by exchanging trials, and
\code{compare_groups} by exchanging subjects. \code{group_links} tests which links a group has.
}
\usage{
time_course(data, ...)
compare_conditions(a, b, ...)
compare_groups(a, b, ...)
group_links(recordings, ...)
}
\arguments{
\item{data}{\link[=vicinal-package]{Data} with trials.}
\item{a, b}{The data of two conditions, or two lists with the data of each subject. With
  \code{paired}, lists that share names are matched by name.}
\item{recordings}{A list with the data of each subject.}
\item{...}{The options in \code{\link{options_of}} of \code{"time-course"}, \code{"compare"} or
  \code{"group"}. \code{links} is a matrix or data frame with a source and a target in each row, or
  a network, whose lags and conditions then apply. By default it is all pairs.}
}
\value{
A \link[=print.vicinal_result]{result}, whose \code{p_values} are corrected.

A time course has \code{estimates}, \code{p_values} and \code{significant}, each
\code{[link, window]}. \code{times} has each window's middle, in samples after a trial's first, and
with a \code{rate} so has \code{seconds}.

A comparison has \code{estimates_a}, \code{estimates_b}, \code{differences}, \code{p_values} and
\code{significant}, with one for each link.

Both have \code{histories}: for each link, how many past values of its target were given. They are
chosen from the data unless \code{history} is set.
}
\examples{
if (nrow(devices()) > 0) {
  epochs <- array(rnorm(40 * 2 * 30), c(40, 2, 30), list(NULL, c("Fz", "Cz"), NULL))
  epochs[22:40, "Cz", ] <- epochs[22:40, "Cz", ] + epochs[21:39, "Fz", ]
  plot(time_course(epochs, window = 5, surrogates = 99))
  compare_conditions(epochs[1:20, , ], epochs[21:40, , ], surrogates = 99)
}
}
