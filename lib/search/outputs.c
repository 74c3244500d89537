#include "search/outputs.h"

#include "base/memory.h"
#include "base/size.h"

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
        int64_t count = vc_output_start(job, i, vc_queries_of(job)->chunks.rows);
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
