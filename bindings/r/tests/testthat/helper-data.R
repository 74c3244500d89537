# In these, a drives b after two samples, and c is alone.
chain <- function(rows = 400) {
  a <- rnorm(rows + 2)
  data.frame(a = a[-(1:2)], b = a[seq_len(rows)] + rnorm(rows, sd = 0.5), c = rnorm(rows))
}

set.seed(1)
frame <- chain()
network <- infer_network(frame, max_lag = 2)
