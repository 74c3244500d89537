# Calls the library, and raises its failures and warnings as conditions.

call_library <- function(command, arguments, show_progress = NULL) {
  outcome <- .Call(c_call_library, command, arguments, show_progress)
  if (outcome[[2]] != "ok") {
    stop(errorCondition(outcome[[3]], class = paste0("vicinal_", c(outcome[[2]], "error"))))
  }
  outcome[[1]]
}

run <- function(command, arrays, options, class = NULL) {
  show_progress <- NULL
  if (isTRUE(options[["progress"]])) {
    bar <- utils::txtProgressBar(style = 3, file = stderr())
    on.exit(close(bar))
    show_progress <- function(done) utils::setTxtProgressBar(bar, done)
  }
  options[["progress"]] <- NULL
  if (length(dim(options[["links"]])) == 2) options$links <- as_links(options$links)
  if (is.character(options[["checkpoint"]])) options$checkpoint <- path.expand(options$checkpoint)
  result <- call_library(command, c(arrays, options), show_progress)
  for (found in result$warnings) {
    warning(warningCondition(found$message, class = paste0("vicinal_", c(found$name, "warning"))))
  }
  as_result(result, class)
}
