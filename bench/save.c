#include "save.h"

#include "base/memory.h"
#include "system/files.h"
#include "write/npy.h"

#include <errno.h>
#include <string.h>

static bool write_array(FILE *file, const vicinal_array *dense) {
    static const char *const types[] = {
        [VICINAL_FLOAT64] = "f8", [VICINAL_FLOAT32] = "f4", [VICINAL_INT64] = "i8"};
    write_npy_header(file, types[dense->type], dense->rows, dense->columns);
    fwrite(dense->data, (size_t)dense->row_stride, (size_t)dense->rows, file);
    return !ferror(file);
}

static const char *save_array(const vicinal_array *dense, const char *folder, const char *name) {
    static char error[VC_PATH_BYTES + 128];
    char path[VC_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s.npy", folder, name);
    FILE *file = vc_open_file(path, "wb");
    bool written = file && write_array(file, dense);
    if (file && fclose(file) == 0 && written)
        return NULL;
    snprintf(error, sizeof error, "cannot write %s: %s", path, strerror(errno));
    return error;
}

static vicinal_array array_of(const vicinal_output *output, int64_t rows) {
    int64_t columns = output->capacity / rows;
    return output->type == VICINAL_FLOAT64 ? vicinal_doubles(output->data, rows, columns)
                                           : vicinal_floats(output->data, rows, columns);
}

static vicinal_array column_of(vicinal_output integers) {
    return (vicinal_array){.type = VICINAL_INT64,
                           .rows = integers.capacity,
                           .columns = 1,
                           .row_stride = sizeof(int64_t),
                           .data = integers.data};
}

const char *save_call(const call *made, const char *folder) {
    const workload *work = made->work;
    int64_t rows = is_estimate(work) ? work->chunks : query_count(work);
    const struct {
        const char *name;
        vicinal_array array;
    } files[] = {
        {"result", array_of(&made->values, rows)},
        {"p_values", array_of(&made->p_values, rows)},
        {"null_values", array_of(&made->null_values, rows)},
        {"counts", column_of(made->counts)},
        {"offsets", column_of(listed_offsets(made))},
        {"rows", column_of(listed_rows(made))},
        {"queries", made->data->queries},
        {"x", made->data->variables[VARIABLE_X]},
        {"y", made->data->variables[VARIABLE_Y]},
        {"z", made->data->variables[VARIABLE_Z]},
    };
    const char *error = NULL;
    for (size_t i = 0; !error && i < COUNT_OF(files); i++)
        if (files[i].array.data)
            error = save_array(&files[i].array, folder, files[i].name);
    return error;
}
