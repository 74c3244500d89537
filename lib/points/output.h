/* The caller's room for results, of whichever type it has. */
#ifndef VC_POINTS_OUTPUT_H
#define VC_POINTS_OUTPUT_H

#include "base/error.h"

/* Checks an output for `needed` numbers of `narrowest` type or its 64-bit form. */
bool vc_check_output(const vicinal_output *output, vicinal_type narrowest, int64_t needed,
                     const char *name, vc_error *error);

void *vc_output_at(const vicinal_output *output, int64_t index);

/* A double holds every distance, row and count exactly. */
double vc_get(const vicinal_output *output, int64_t index);
void vc_put(const vicinal_output *output, int64_t index, double value);

#endif
