#include "search/outputs.h"

#include "base/memory.h"
#include "base/size.h"
#include "points/output.h"

static bool is_wanted(const vc_job *model, int output) {
    return model->outputs[output].data || output >= VC_COUNTS ||
           (output == VC_KTH_DISTANCES && model->k > 0) ||
           (output == VC_VARIABLE_RADII && vc_needs_variable_radii(model));
}

bool vc_allocate_outputs(vc_job *job, const vc_job *model, vc_error *error) {
    for (int i = 0; i < vc_output_count(job) && vc_ok(error); i++) {
        if (job->outputs[i].data || !is_wanted(model, i))
            continue;
        vicinal_type type = vc_output_type(job, i);
        int64_t count = vc_multiply(vc_queries_of(job)->chunks.rows, vc_output_width(job, i));
        job->outputs[i] =
            (vicinal_output){type, count, vc_allocate(count, vc_type_bytes(type), error)};
    }
    return vc_ok(error);
}

void vc_free_outputs(vc_job *job, const vc_job *owner) {
    for (int i = 0; i < vc_output_count(job); i++)
        if (!owner || !owner->outputs[i].data)
            free(job->outputs[i].data);
}

vc_tally vc_tally_outputs(const vc_job *job, const int64_t *harmonics, int64_t first, int64_t count,
                          int64_t *terms) {
    vc_tally tally = {0};
    for (int64_t i = 0; i < count; i++) {
        int64_t term = 0;
        for (int j = 0; j < job->count_count; j++)
            term += vc_weigh(job->weights, j, harmonics,
                             (int64_t)vc_get(&job->outputs[VC_COUNTS + j], first + i));
        vc_add_term(&tally, term);
        tally.zero_radii += vc_get(&job->outputs[VC_KTH_DISTANCES], first + i) == 0;
        if (terms)
            terms[i] = term;
    }
    return tally;
}
