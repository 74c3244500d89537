#include "search/index/descent.h"

typedef float real;
typedef int32_t whole;

#include "search/index/descent_body.h"

int vc_descend_float32(const vc_job *job, int64_t first, int64_t end, vc_scratch *scratch) {
    return descend(job, first, end, scratch);
}
