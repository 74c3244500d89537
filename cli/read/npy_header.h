/* The header of NumPy's .npy format, versions 1 to 3. */
#ifndef CLI_NPY_HEADER_H
#define CLI_NPY_HEADER_H

#include "read/file.h"

#include <stdint.h>

enum { NPY_MAX_AXES = 3, HOST_IS_BIG_ENDIAN = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

struct npy_header {
    char kind;        /* 'f', 'i', 'u' or 'b' */
    size_t item_size; /* in bytes */
    bool is_big_endian;
    bool fortran_order;
    size_t axes;
    uint64_t shape[NPY_MAX_AXES];
    size_t data_offset;
};

bool read_npy_header(struct npy_header *header, const struct file *file);

#endif
