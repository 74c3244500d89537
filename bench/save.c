#include "save.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>

enum { HEADER_BYTES = 128, MAGIC_BYTES = 10 };

static bool write_npy(FILE *file, const vicinal_array *dense) {
    static const char magic[MAGIC_BYTES] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, HEADER_BYTES - MAGIC_BYTES, 0};
    char header[HEADER_BYTES];
    snprintf(header, sizeof header,
             "{'descr': '=f%d', 'fortran_order': False, 'shape': (%" PRId64 ", %" PRId64 ")}",
             dense->type == VICINAL_FLOAT64 ? 8 : 4, dense->rows, dense->columns);
    fwrite(magic, 1, sizeof magic, file);
    fprintf(file, "%-*s\n", HEADER_BYTES - MAGIC_BYTES - 1, header);
    fwrite(dense->data, (size_t)dense->row_stride, (size_t)dense->rows, file);
    return !ferror(file);
}

static const char *save_array(const vicinal_array *dense, const char *folder, const char *name) {
    static char error[PATH_MAX + 128];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.npy", folder, name);
    FILE *file = fopen(path, "wb");
    bool written = file && write_npy(file, dense);
    if (file && fclose(file) == 0 && written)
        return NULL;
    snprintf(error, sizeof error, "cannot write %s: %s", path, strerror(errno));
    return error;
}

const char *save_call(const call *made, const char *folder) {
    static const char *const names[MAX_VARIABLES] = {"x", "y", "z"};
    const vicinal_output *values = &made->values;
    int64_t columns = is_estimate(made->work) ? 1 : made->work->k;
    vicinal_array result = values->type == VICINAL_FLOAT64
                               ? vicinal_doubles(values->data, values->capacity / columns, columns)
                               : vicinal_floats(values->data, values->capacity / columns, columns);
    const char *error = save_array(&result, folder, "result");
    for (int variable = 0; !error && variable < MAX_VARIABLES; variable++)
        if (made->work->widths[variable] > 0)
            error = save_array(&made->data->variables[variable], folder, names[variable]);
    return error;
}
