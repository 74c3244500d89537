\name{vicinal-package}
\alias{vicinal-package}
\alias{vicinal}
\title{Exact Neighbour Searches and Information Estimators}
\description{
Searches (\code{\link{knn}}), estimates and their tests (\code{\link{mutual_information}}),
analyses (\code{\link{infer_network}}) and studies (\code{\link{time_course}})
 on an OpenCL device. A result has the same bits on every
device, and in Python, MATLAB and C. Channels and rows count from 1, and matrices are
\code{[source, target]}.
}
\section{Data}{
All but the searches take any of these, with one sample a row:
\itemize{
\item A vector, a matrix or a data frame. Column names become the channels' names.
\item Factors and strings, alone or as columns. They are classes. Logicals are the numbers 0 and 1,
  unless they are named as \code{discrete}.
\item A \code{ts} or \code{zoo} object. A data frame's columns that only date, count or group its rows
  are left out, with a warning. Text such as \code{"2024-01-31"} is a date, also in row names.
  Times that go back or have a hole are refused where there are lags, and so are two series with
  different times.
\item A list of those, one for each trial, or an array of samples, channels and trials.
}
}
\section{Options}{
Options are given by name, and \code{\link{options_of}} lists them. \code{progress = TRUE} shows a
progress bar.
}
\section{Conditions}{
An error has the class \code{vicinal_error} and one for its cause, such as \code{vicinal_bad_data}
or \code{vicinal_no_device}. A warning has the class \code{vicinal_warning} and one for its cause,
such as \code{vicinal_outlier}. An interrupt stops a call, and the next one works.

OpenCL does not survive a fork. After the first call, use \code{parallel::makeCluster} and not
\code{parallel::mclapply}, whose children get the error \code{vicinal_forked}.
}
