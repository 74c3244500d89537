#include "search/index/descent.h"

typedef double real;
typedef int64_t whole;

#include "search/index/descent_body.h"

int vc_descend_float64(const vc_job *job, int64_t first, int64_t end, vc_scratch *scratch) {
    return descend(job, first, end, scratch);
}
