/* The caller's room for results, of whichever type it has. */
#ifndef VC_POINTS_OUTPUT_H
#define VC_POINTS_OUTPUT_H

#include "base/error.h"

/* Checks an output for `needed` numbers of `narrowest` type or its 64-bit form. */
bool vc_check_output(const vicinal_output *output, vicinal_type narrowest, int64_t needed,
                     const char *name, vc_error *error);

void *vc_output_at(const vicinal_output *output, int64_t index);

/* A double holds every distance, row and count exactly. */
static inline double vc_get(const vicinal_output *output, int64_t index) {
    switch (output->type) {
    case VICINAL_FLOAT64:
        return ((const double *)output->data)[index];
    case VICINAL_FLOAT32:
        return ((const float *)output->data)[index];
    case VICINAL_INT64:
        return (double)((const int64_t *)output->data)[index];
    default:
        return ((const int32_t *)output->data)[index];
    }
}

static inline void vc_put(const vicinal_output *output, int64_t index, double value) {
    switch (output->type) {
    case VICINAL_FLOAT64:
        ((double *)output->data)[index] = value;
        break;
    case VICINAL_FLOAT32:
        ((float *)output->data)[index] = (float)value;
        break;
    case VICINAL_INT64:
        ((int64_t *)output->data)[index] = (int64_t)value;
        break;
    default:
        ((int32_t *)output->data)[index] = (int32_t)value;
    }
}

#endif
