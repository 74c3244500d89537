# Makes the source package, which carries the library's sources and so needs only R to install.
#     Rscript bindings/r/bundle.R [FOLDER]
# It writes FOLDER/vicinal_VERSION.tar.gz, with the vignette if knitr and markdown are installed.

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
here <- normalizePath(dirname(gsub("~+~", " ", script, fixed = TRUE)))
root <- dirname(dirname(here))
destination <- normalizePath(c(commandArgs(trailingOnly = TRUE), ".")[1], mustWork = TRUE)
package <- file.path(tempfile(), "vicinal")
core <- file.path(package, "src", "core")

copy_files <- function(from, files, to) {
  for (folder in unique(dirname(file.path(to, files)))) dir.create(folder, FALSE, TRUE)
  stopifnot(file.copy(file.path(from, files), file.path(to, files)))
}

# This does what cmake/embed.cmake does: cl/tree/sort.cl becomes the array vc_cl_tree_sort.
embed_kernel <- function(file) {
  path <- file.path(root, "cl", file)
  bytes <- c(charToRaw(sprintf('\n#line 1 "%s"\n', file)), readBin(path, "raw", file.size(path)))
  name <- gsub("\\W", "_", tools::file_path_sans_ext(file))
  sprintf("static const char vc_cl_%s[] = {%s0};", name, paste0("0x", bytes, ",", collapse = ""))
}

# The guide is the vignette, without its links to other pages and the outputs that it shows.
write_vignette <- function(path) {
  guide <- paste(readLines(file.path(root, "docs", "guides", "r.md")), collapse = "\n")
  guide <- gsub("(?s)```text\n.*?```\n|!\\[[^]]*\\]\\([^)]*\\)", "", guide, perl = TRUE)
  guide <- gsub("\\[([^]]*)\\]\\([^)]*[.]md[^)]*\\)", "\\1", guide)
  guide <- gsub("```sh not-run", "```sh", gsub("```r\n", "```{r}\n", guide))
  dir.create(dirname(path))
  header <- c("%\\VignetteEngine{knitr::knitr}", "%\\VignetteIndexEntry{Vicinal in R}")
  writeLines(c("<!--", header, "-->", "", guide), path)
}

copy_files(here, setdiff(list.files(here, recursive = TRUE), "bundle.R"), package)
sources <- unlist(lapply(c("include", "lib", "cl", "system"), function(folder) {
  file.path(folder, list.files(file.path(root, folder), "[.][ch]$", recursive = TRUE))
}))
copy_files(root, sources[!grepl("^system/.*(program|encoding)[.]", sources)], core)
kernels <- list.files(file.path(root, "cl"), "[.](cl|h)$", recursive = TRUE)
writeLines(vapply(kernels, embed_kernel, ""), file.path(core, "embedded_kernels.h"))

holder <- grep("^Copyright", readLines(file.path(root, "LICENSE")), value = TRUE)
writeLines(sub(".*([0-9]{4}) (.*)", "YEAR: \\1\nCOPYRIGHT HOLDER: \\2", holder),
           file.path(package, "LICENSE"))

description <- read.dcf(file.path(package, "DESCRIPTION"))
header <- readLines(file.path(root, "include", "vicinal.h"))
version <- sub(".* ", "", grep("^#define VICINAL_VERSION_", header, value = TRUE))
description <- cbind(description, Version = paste(version, collapse = "."))
if (all(c("knitr", "markdown") %in% rownames(utils::installed.packages()))) {
  write_vignette(file.path(package, "vignettes", "vicinal.Rmd"))
  description <- cbind(description, VignetteBuilder = "knitr")
}
write.dcf(description, file.path(package, "DESCRIPTION"))

setwd(destination)
quit(status = system2(file.path(R.home("bin"), "R"), c("CMD", "build", shQuote(package))))
