# R's containers as the library's records: a matrix of doubles as "data", and what else they know.

as_points <- function(points) {
  if (is.null(points)) return(NULL)
  if (is.data.frame(points) || has_times(points)) points <- as.matrix(points)
  if (is.numeric(points) && length(dim(points)) < 2) points <- matrix(as.double(points))
  if (is.matrix(points) && is.integer(points)) storage.mode(points) <- "double"
  list(data = points)
}

has_times <- function(data) inherits(data, c("ts", "zoo"))

is_date <- function(column) inherits(column, c("Date", "POSIXt"))

holds_labels <- function(column) is.factor(column) || is.character(column) || is.logical(column)

is_trial_list <- function(data) is.list(data) && !is.data.frame(data)

# Returns a function that numbers labels by their first appearance over all of its calls.
new_numbering <- function() {
  known <- character()
  function(labels) {
    labels <- as.character(labels)
    known <<- union(known, labels[!is.na(labels)])
    match(labels, known)
  }
}

from_frame <- function(frame, number) {
  frame <- as.data.frame(frame)
  dates <- vapply(frame, is_date, TRUE)
  labelled <- vapply(frame, holds_labels, TRUE)
  frame[labelled] <- lapply(frame[labelled], number)
  is_wrapped <- vapply(frame, is.object, TRUE) & !vapply(frame, is.matrix, TRUE)
  frame[is_wrapped] <- lapply(frame[is_wrapped], as.double)
  # A column may be a matrix.
  places_of <- function(marks) which(rep(marks, vapply(frame, NCOL, 1L)), useNames = FALSE)
  list(data = as_points(frame)$data, is_table = TRUE, dates = places_of(dates),
       discrete = places_of(labelled))
}

# The first trial says which channels there are, and in what order.
from_trials <- function(trials, number) {
  records <- lapply(unname(trials), as_recording, number)
  whole <- if (length(records)) records[[1]]
  parts <- lapply(records, function(record) {
    if (!length(whole$names) || !length(record$names)) return(record$data)
    if (!setequal(record$names, whole$names)) {
      stop(errorCondition("the trials must all have the same columns", class = "vicinal_error"))
    }
    if (identical(record$names, whole$names)) record$data else record$data[, unlist(whole$names)]
  })
  whole[c("data", "trials", "times")] <-
    list(do.call(rbind, parts), lapply(parts, NROW), unlist(lapply(records, `[[`, "times")))
  as.list(whole)
}

as_recording <- function(data, number = new_numbering()) {
  if (is.null(data)) return(NULL)
  if (length(dim(data)) == 3) return(from_trials(asplit(data, 3), number))
  if (is_trial_list(data)) return(from_trials(data, number))
  if (holds_labels(data)) {
    record <- from_frame(as.data.frame(data), number)
  } else {
    record <- if (is.data.frame(data)) from_frame(data, number) else as_points(data)
  }
  if (has_times(data)) record$times <- as.numeric(stats::time(data))
  if (!is.null(colnames(data)) && all(nzchar(colnames(record$data)))) {
    record$names <- as.list(colnames(record$data))
  }
  record
}

# Messages call a recording by its name in the list, and paired groups are matched by it.
as_group <- function(recordings, number) {
  if (!is_trial_list(recordings)) recordings <- list(recordings)
  lapply(seq_along(recordings), function(i) {
    c(as_recording(recordings[[i]], number), name = names(recordings)[i],
      subject = names(recordings)[i])
  })
}
