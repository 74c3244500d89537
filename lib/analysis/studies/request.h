/* The options of a study, as the table of options fills them in. */
#ifndef VC_ANALYSIS_STUDIES_REQUEST_H
#define VC_ANALYSIS_STUDIES_REQUEST_H

#include "vicinal.h"

#include <stdbool.h>

/* Checkpoints store these numbers. */
typedef enum vc_study_correction {
    VC_BY_CLUSTER = 0,
    VC_BY_MAXIMUM = 1,
    VC_BY_FDR = 2,
    VC_UNCORRECTED = 3
} vc_study_correction;

/* vc_study_request.flags, beside VICINAL_INSTANTANEOUS */
enum { VC_PAIRED = 1 };

typedef struct vc_study_request {
    uint32_t flags;
    uint32_t measure;    /* a vicinal_measure */
    uint32_t correction; /* a vc_study_correction */
    double alpha;
    int64_t window, hop;
    double start_time;
    const vicinal_value *links; /* as the caller gave them; NULL for the default */
    const int64_t *delays, *conditional;
    int64_t delay_count, conditional_count;
} vc_study_request;

static inline bool vc_takes_network(const vc_study_request *request) {
    return request->links && request->links->kind == VICINAL_KIND_RECORD;
}

/* Only a transfer entropy is misled by a history that is too short. */
static inline bool vc_chooses_histories(const vc_study_request *request,
                                        const vicinal_options *options) {
    return options->history == 0 && request->measure == VICINAL_MEASURE_TE &&
           !vc_takes_network(request);
}

#endif
