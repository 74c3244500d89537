#include "points/output.h"

#include "base/size.h"
#include "points/variables.h"

#include <inttypes.h>

static const char *allowed_types(vicinal_type narrowest) {
    switch (narrowest) {
    case VICINAL_FLOAT64:
        return "VICINAL_FLOAT64, since results in float64 are never narrowed";
    case VICINAL_FLOAT32:
        return "VICINAL_FLOAT32 or VICINAL_FLOAT64";
    default:
        return "VICINAL_INT32 or VICINAL_INT64";
    }
}

bool vc_check_output(const vicinal_output *output, vicinal_type narrowest, int64_t needed,
                     const char *name, vc_error *error) {
    if (!output->data)
        return true;
    vicinal_type widest = narrowest == VICINAL_INT32 ? VICINAL_INT64 : VICINAL_FLOAT64;
    if (output->type != narrowest && output->type != widest)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the output %s has type %" PRId64 "; it must be %s", name, output->type,
                       allowed_types(narrowest));
    if (vc_multiply(needed, vc_type_bytes(output->type)) >= PTRDIFF_MAX)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "the size of the output %s overflows", name);
    if (output->capacity < needed)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the output %s has a capacity of %" PRId64 " and needs %" PRId64, name,
                       output->capacity, needed);
    return true;
}

void *vc_output_at(const vicinal_output *output, int64_t index) {
    return (char *)output->data + index * vc_type_bytes(output->type);
}
