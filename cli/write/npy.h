/* The start of a .npy file, which the values follow row by row, in this machine's byte order. */
#ifndef CLI_WRITE_NPY_H
#define CLI_WRITE_NPY_H

#include <stdint.h>
#include <stdio.h>

/* `type` is NumPy's code, such as "f8". With 0 columns the array has one dimension. */
void write_npy_header(FILE *stream, const char *type, int64_t rows, int64_t columns);

#endif
