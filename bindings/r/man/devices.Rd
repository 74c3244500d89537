\name{devices}
\alias{devices}
\alias{options_of}
\alias{release}
\title{Devices and Options}
\description{
\code{devices} lists the OpenCL devices, best first, and tells of any problem with the drivers. The
option \code{device} takes a string of its first column, \code{"cpu"}, \code{"gpu"} or part of a name.

\code{options_of} lists a command's options, with their meanings and defaults.

\code{release} frees the devices, their memory and the compiled kernels, which are otherwise kept
between calls.
}
\usage{
devices()
options_of(command)
release()
}
\arguments{
\item{command}{The library's name for a function, which that function's help gives.}
}
\value{A data frame; \code{release} returns nothing.}
\examples{
devices()
options_of("te")
}
