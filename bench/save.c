#include "save.h"

#include "write/npy.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

static bool write_array(FILE *file, const vicinal_array *dense) {
    write_npy_header(file, dense->type == VICINAL_FLOAT64 ? "f8" : "f4", dense->rows,
                     dense->columns);
    fwrite(dense->data, (size_t)dense->row_stride, (size_t)dense->rows, file);
    return !ferror(file);
}

static const char *save_array(const vicinal_array *dense, const char *folder, const char *name) {
    static char error[PATH_MAX + 128];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.npy", folder, name);
    FILE *file = fopen(path, "wb");
    bool written = file && write_array(file, dense);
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
