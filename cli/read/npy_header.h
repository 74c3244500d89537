/* The header of NumPy's .npy format, versions 1 to 3. */
#ifndef CLI_NPY_HEADER_H
#define CLI_NPY_HEADER_H

#include "read/file.h"

#include <stdint.h>

enum { NPY_MAX_AXES = 3 };

struct npy_header {
    char kind;        /* 'f', 'i', 'u' or 'b' */
    size_t item_size; /* in bytes */
    bool is_swapped;  /* its byte order is not this machine's */
    bool fortran_order;
    size_t axes;
    uint64_t shape[NPY_MAX_AXES];
    size_t data_offset;
};

bool read_npy_header(struct npy_header *header, const struct file *file);

#endif
