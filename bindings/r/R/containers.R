# R's containers as the library's records: a matrix of doubles as "data", and what else they know.

as_points <- function(points) {
  if (is.null(points)) return(NULL)
  if (is.data.frame(points) || has_times(points) || isS4(points)) points <- as.matrix(points)
  if (is.integer(points) || is.logical(points)) storage.mode(points) <- "double"
  if (is.numeric(points) && length(dim(points)) < 2) points <- matrix(as.double(points))
  list(data = points)
}

has_times <- function(data) inherits(data, c("ts", "zoo"))

is_date <- function(column) inherits(column, c("Date", "POSIXt"))

# read.csv leaves dates as text. Anything else is returned as it is, and so is a date that does not
# begin with its year, since its day could be taken for its month.
read_dates <- function(column) {
  is_dated <- function(texts) grepl("^[0-9]{4}[-/][0-9]{1,2}[-/][0-9]", texts)
  if (!(is.character(column) || is.factor(column)) || !is_dated(column[1])) return(column)
  read <- if (any(grepl(":", column, fixed = TRUE))) as.POSIXct else as.Date
  # R writes midnight without its time of day. What follows a whole time is not read.
  texts <- ifelse(is_dated(column), paste(chartr("T", " ", column), "00:00:00"), NA)
  dates <- read(texts, tz = "UTC", optional = TRUE)
  if (is.na(dates[1])) column else dates
}

# NULL if the container has none.
times_of <- function(data) {
  if (has_times(data)) return(as.numeric(stats::time(data)))
  labels <- read_dates(if (is.null(dim(data))) names(data) else rownames(data))
  if (is_date(labels)) as.numeric(labels)
}

holds_labels <- function(column) is.factor(column) || is.character(column)

refuse <- function(message) {
  stop(errorCondition(message, class = c("vicinal_bad_argument", "vicinal_error")))
}

# Returns the index that brings things with these names into the model's order.
match_names <- function(names, model, refusal) {
  if (!length(names) || !length(model) || identical(names, model)) return(TRUE)
  places <- match(model, names)
  if (!identical(sort(places, na.last = TRUE), seq_along(names))) refuse(refusal)
  places
}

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
  # A lone column of labels is meant as classes, even if they are dates.
  if (ncol(frame) > 1) frame[] <- lapply(frame, read_dates)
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

# The first trial that has names says which channels there are, and in what order.
from_trials <- function(trials, number) {
  records <- lapply(unname(trials), as_recording, number)
  if (any(lengths(lapply(records, `[[`, "trials")) > 1)) {
    refuse("each entry of a list is one trial, and cannot hold several; join the lists or arrays")
  }
  first <- Position(function(record) length(record$names) > 0, records, nomatch = 1)
  whole <- if (length(records)) records[[first]]
  refusal <- "the trials must all have the same columns, with labels in the same ones"
  parts <- lapply(records, function(record) {
    places <- match_names(record$names, whole$names, refusal)
    columns <- seq_len(NCOL(record$data))[places]
    is_alike <- length(columns) == NCOL(whole$data) &&
      setequal(columns[whole$discrete], record$discrete)
    if (!is_alike && NROW(record$data) > 0) refuse(refusal)
    if (isTRUE(places)) record$data else record$data[, places]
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
  record$times <- times_of(data)
  names <- if (length(dim(data)) == 2 && !is.null(colnames(data))) colnames(record$data)
  if (length(names) && !any(names %in% c("", NA))) record$names <- as.list(names)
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

# A table's columns are known by their names where it has those of a result or of igraph.
as_links <- function(links) {
  for (ends in list(c("source", "target"), c("from", "to"))) {
    if (all(ends %in% colnames(links))) links <- links[, ends, drop = FALSE]
  }
  if (is.data.frame(links)) as.matrix(utils::head(links, c(NA, 2))) else links
}
