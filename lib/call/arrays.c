#include "points/variables.h"

vicinal_array vicinal_doubles(const double *data, int64_t rows, int64_t columns) {
    return vc_dense_array(data, VICINAL_FLOAT64, rows, columns);
}

vicinal_array vicinal_floats(const float *data, int64_t rows, int64_t columns) {
    return vc_dense_array(data, VICINAL_FLOAT32, rows, columns);
}

vicinal_output vicinal_into(void *data, vicinal_type type, int64_t capacity) {
    return (vicinal_output){type, capacity, data};
}
