#include "write/npy.h"

#include "read/file.h"

#include <inttypes.h>

void write_npy_header(FILE *stream, const char *type, int64_t rows, int64_t columns) {
    enum { HEADER_BYTES = 128, BEFORE_DICTIONARY = 10 }; /* data begins at a multiple of 64 */
    fprintf(stream, "%s%c%c%c%c", NPY_MAGIC, 1, 0, HEADER_BYTES - BEFORE_DICTIONARY, 0);
    int length = fprintf(stream, "{'descr': '%c%s', 'fortran_order': False, 'shape': (%" PRId64 ",",
                         __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', type, rows);
    if (columns)
        length += fprintf(stream, " %" PRId64, columns);
    fprintf(stream, "%-*s\n", HEADER_BYTES - BEFORE_DICTIONARY - length - 1, "), }");
}
