# Pictures of results. Further arguments go to the call that sets up the plot, and replace its own.

ink <- "#0059A6"

draw <- function(draw_function, own, ...) do.call(draw_function, utils::modifyList(own, list(...)))

plot.vicinal_search <- function(x, ...) {
  values <- if (x$kind == "neighbours") data.frame(counts = diff(x$offsets)) else as.data.frame(x)
  values <- values[grep("counts|distances", names(values))]
  last <- names(values)[ncol(values)]
  draw(graphics::hist, list(x = values[[last]], main = "", xlab = last), ...)
  invisible(x)
}

# A test of one chunk shows its null values, and all else its local values or estimates.
plot.vicinal_estimate <- function(x, ...) {
  if (length(x$estimates) == 1 && any(is.finite(x[["null_values"]]))) {
    draw(graphics::hist, list(x = x$null_values, xlim = range(x$null_values, x$estimates),
                              xlab = measure_of(x), main = "The estimate and its surrogates"), ...)
    graphics::abline(v = x$estimates, col = ink, lwd = 2)
  } else {
    is_local <- !is.null(x[["local_values"]])
    values <- if (is_local) x$local_values else x$estimates
    draw(plot, list(x = seq_along(values), y = values, type = if (is_local) "l" else "p", col = ink,
                    xlab = if (is_local) "point" else "chunk", ylab = measure_of(x)), ...)
  }
  invisible(x)
}

# Points are complex numbers. The arc bends to its left, so that two opposite arrows lie apart.
draw_link <- function(from, to, gap, width, lags, is_directed) {
  along <- seq(0, 1, length.out = 200)
  curve <- from + (to - from) * (along + 0.25i * along * (1 - along))
  curve <- curve[abs(curve - from) > gap & abs(curve - to) > gap]
  if (is_directed) {
    tip <- curve[length(curve)]
    curve <- curve[abs(curve - tip) > 0.09]
    base <- curve[length(curve)]
    graphics::polygon(c(tip, base + 0.4i * (tip - base) * c(1, -1)), col = ink, border = ink)
  }
  graphics::lines(curve, col = ink, lwd = width)
  at <- round(0.6 * length(curve))
  step <- curve[at + 1] - curve[at]
  graphics::text(curve[at] + 0.06i * step / abs(step), labels = toString(lags), cex = 0.8)
}

# The channels lie round a circle, clockwise from the top.
plot.vicinal_network <- function(x, ...) {
  count <- length(x$channels)
  if (count > 20) return(plot.vicinal_pairwise(x, ...))
  nodes <- 1i * exp(-2i * pi * (seq_len(count) - 1) / count)
  old <- graphics::par(mar = c(2, 0, 2, 0))
  on.exit(graphics::par(old))
  draw(plot, list(x = c(-1.3, 1.3), y = c(-1.2, 1.2), type = "n", asp = 1, axes = FALSE,
                  xlab = "", ylab = ""), ...)
  graphics::mtext("numbers: lags in samples; width: strength", side = 1, cex = 0.8)
  graphics::symbols(nodes, circles = rep(0.07, count), inches = FALSE, add = TRUE, bg = "grey90")
  for (i in seq_len(count)) {
    graphics::text(1.15 * nodes[i], labels = x$channels[i], xpd = NA,
                   adj = c(1 - sign(round(Re(nodes[i]), 1)), 1) / 2)
  }
  links <- x$table
  widths <- 1 + 3 * pmax(links$estimate, 0) / max(links$estimate, 1e-9)
  for (i in seq_along(widths)) {
    draw_link(nodes[links$source[i]], nodes[links$target[i]], 0.085, widths[i], links$lags[[i]],
              !isFALSE(links$directed[i]))
  }
  invisible(x)
}

# The table has a link without a direction only once.
link_strengths <- function(network) {
  links <- network$table
  strengths <- replace(0 * network$adjacency, cbind(links$source, links$target), links$estimate)
  strengths + t(strengths) * (network$adjacency & strengths == 0)
}

plot.vicinal_pairwise <- function(x, ...) {
  places <- seq_along(x$channels)
  is_scan <- x$kind == "pairwise"
  largest <- if (is_scan) apply(x$estimates, 1:2, max) else link_strengths(x)
  largest <- pmax(largest, 0)
  top <- max(largest, 1e-9, na.rm = TRUE)
  room <- 1.5 + 0.5 * max(nchar(x$channels))
  old <- graphics::par(mar = c(room + 2, room + 2, 3, 1))
  on.exit(graphics::par(old))
  draw(graphics::image, list(
    x = places, y = places, z = t(largest), zlim = c(0, top), ylim = c(length(places), 0) + 0.5,
    col = grDevices::colorRampPalette(c("white", ink))(64), axes = FALSE, xlab = "", ylab = ""
  ), ...)
  graphics::title(xlab = "target", ylab = "source", line = room)
  graphics::axis(1, places, x$channels, las = 2)
  graphics::axis(2, places, x$channels, las = 1)
  graphics::box()
  has_dots <- is_scan && !is.null(x$adjacency)
  if (has_dots) graphics::points(which(t(x$adjacency), arr.ind = TRUE), pch = 19)
  graphics::mtext(paste0(measure_of(x), " from 0 to ", signif(top, 2),
                         if (has_dots) "; dots: significant pairs"), cex = 0.8)
  invisible(x)
}

plot.vicinal_embedding <- function(x, ...) {
  steps <- seq_len(ncol(x$scores))
  draw(graphics::matplot, list(y = x$scores, type = "o", lty = 1, pch = 20, col = steps,
                               xlab = "history (samples)",
                               ylab = paste("score by", x$options$criterion)), ...)
  graphics::points(x$history, x$scores[x$history, x$step], cex = 2.5)
  graphics::legend("bottom", paste("step", steps), col = steps, lty = 1, bty = "n", horiz = TRUE,
                   inset = 1, xpd = NA)
  invisible(x)
}

link_labels <- function(study) {
  if (identical(study$sources, study$targets)) return(study$channels[study$sources])
  paste(study$channels[study$sources], if (study$undirected) "--" else "->",
        study$channels[study$targets])
}

# The strongest links are named and coloured, significant ones first, and the rest are grey.
plot.vicinal_time_course <- function(x, ...) {
  has_seconds <- !is.null(x[["seconds"]])
  times <- if (has_seconds) x$seconds else x$times
  named <- utils::head(order(rowSums(x$significant) == 0, -apply(x$estimates, 1, max)), 7)
  colours <- grDevices::palette.colors(8)[c(6, 7, 4, 8, 2, 3, 1)][seq_along(named)]
  tested <- is.finite(rowSums(x$null_lows))
  band <- if (any(tested)) {
    c(apply(x$null_lows[tested, , drop = FALSE], 2, min),
      rev(apply(x$null_highs[tested, , drop = FALSE], 2, max)))
  }
  draw(plot, list(x = range(times), y = range(x$estimates, band, finite = TRUE), type = "n",
                  xlab = if (has_seconds) "time (s)" else "time (samples)",
                  ylab = measure_of(x)), ...)
  if (any(tested)) graphics::polygon(c(times, rev(times)), band, col = "grey90", border = NA)
  for (link in seq_along(x$sources)[-named]) {
    graphics::lines(times, x$estimates[link, ], col = "grey70")
  }
  for (i in seq_along(named)) {
    graphics::lines(times, x$estimates[named[i], ], type = "o", col = colours[i], lwd = 2,
                    pch = ifelse(x$significant[named[i], ], 19, NA))
  }
  graphics::legend("topleft", link_labels(x)[named], col = colours, lwd = 2, bty = "n")
  graphics::mtext("dots: significant windows; grey band: the surrogates", cex = 0.8)
  invisible(x)
}

plot.vicinal_comparison <- function(x, ...) {
  rows <- rev(seq_along(x$differences))
  labels <- link_labels(x)
  old <- graphics::par(mar = c(5, 2 + 0.5 * max(nchar(labels)), 3, 1))
  on.exit(graphics::par(old))
  draw(plot, list(x = range(x$differences, x$null_lows, x$null_highs, 0, finite = TRUE),
                  y = c(0.5, length(rows) + 0.5), type = "n", yaxt = "n", ylab = "",
                  xlab = paste("difference in", measure_of(x))), ...)
  graphics::segments(x$null_lows, rows, x$null_highs, col = "grey85", lwd = 8, lend = "butt")
  graphics::points(x$differences, rows, pch = ifelse(x$significant, 19, 1), col = ink)
  graphics::axis(2, rows, labels, las = 1)
  graphics::mtext("filled: significant; grey: the null distribution", cex = 0.8)
  invisible(x)
}
