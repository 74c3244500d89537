#ifndef CLI_ENCODING_H
#define CLI_ENCODING_H

#include "read/file.h"

/* Turns UTF-16, UTF-32, Windows-1252 or Latin-1 into UTF-8, and drops a byte-order mark. */
bool convert_to_utf8(struct file *file);

#endif
