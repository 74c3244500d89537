# The exported functions. Each names a command of the library, and says which arguments are arrays.

run_search <- function(command, arrays, options) {
  arrays <- lapply(arrays, as_points)
  names <- lapply(arrays[c("points", "queries")], function(record) colnames(record$data))
  if (any(nzchar(intersect(names$points, names$queries)))) {
    places <- match_names(names$queries, names$points, "queries must have the columns of points")
    if (!isTRUE(places)) arrays$queries$data <- arrays$queries$data[, places, drop = FALSE]
  }
  run(command, arrays, options, "vicinal_search")
}

estimate <- function(command, arrays, options) {
  run(command, lapply(arrays, as_recording), options, "vicinal_estimate")
}

# A label has the same number in all recordings, since a study may exchange their trials.
analyse <- function(command, arrays, options, convert = as_recording) {
  run(command, lapply(arrays, convert, new_numbering()), options)
}

knn <- function(points, k, queries = NULL, ...) {
  run_search("knn", list(points = points, queries = queries), list(k = k, ...))
}

range_count <- function(points, radius, queries = NULL, ...) {
  run_search("count", list(points = points, radii = radius, queries = queries), list(...))
}

neighbours <- function(points, radius, queries = NULL, ...) {
  run_search("neighbours", list(points = points, radii = radius, queries = queries), list(...))
}

mutual_information <- function(x, y, z = NULL, ...) {
  estimate("mi", list(x = x, y = y, z = z), list(...))
}

transfer_entropy <- function(source, target, conditional = NULL, ...) {
  estimate("te", list(source = source, target = target, conditional = conditional), list(...))
}

active_information_storage <- function(series, ...) {
  estimate("ais", list(series = series), list(...))
}

entropy <- function(x, ...) estimate("entropy", list(x = x), list(...))

total_correlation <- function(x, ...) estimate("tc", list(x = x), list(...))

dual_total_correlation <- function(x, ...) estimate("dtc", list(x = x), list(...))

o_information <- function(x, ...) estimate("oinfo", list(x = x), list(...))

infer_network <- function(data, ...) analyse("network", list(data = data), list(...))

pairwise <- function(data, ...) analyse("pairwise", list(data = data), list(...))

choose_embedding <- function(series, ...) analyse("embedding", list(series = series), list(...))

time_course <- function(data, ...) analyse("time-course", list(data = data), list(...))

compare_conditions <- function(a, b, ...) analyse("compare", list(a = a, b = b), list(...))

compare_groups <- function(a, b, ...) analyse("group", list(a = a, b = b), list(...), as_group)

group_links <- function(recordings, ...) analyse("group", list(a = recordings), list(...), as_group)

save_result <- function(result, file) {
  call_library("save", list(path = path.expand(file), result = result))
  invisible(file)
}

load_result <- function(file) as_result(call_library("load", list(path = path.expand(file))))

devices <- function() {
  found <- call_library("devices", list())
  if (nzchar(found$notes)) message(found$notes, appendLF = FALSE)
  list2DF(found$table)
}

options_of <- function(command) {
  listed <- list2DF(call_library("options", list())$table)
  listed <- listed[listed$command == match.arg(command, unique(listed$command)), -1]
  `rownames<-`(listed, NULL)
}

release <- function() invisible(.Call(c_release))
