/* Sums an estimate's terms on the device, and brings a batch's results home. */
#include "points/output.h"
#include "search/steps.h"

void vc_tally_terms(vc_active_batch *active) {
    const vc_job *job = active->job;
    vc_program program;
    vc_step_program(&program, active->plan);
    vc_launch launch =
        vc_streaming(active, &program, "tally_terms", VC_PHASE_SUM, active->batch.tally_parts);
    launch.group_per_task = true;
    launch.work_group = active->plan->tuning.team;
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(vc_point_side(active)), VC_INT(VC_TALLY_ROWS),
              VC_REGION(VC_JOINT_RADII), VC_REGION(VC_ALL_COUNTS),
              VC_INT(active->batch.points.rows), VC_VALUE(job->weights), VC_REGION(VC_HARMONICS),
              VC_REGION(VC_TERMS), VC_REGION(VC_TALLIES));
}

static void download_output(const vc_active_batch *active, int index) {
    const vc_job *job = active->job;
    const vc_extent *queries = &active->batch.queries;
    const vicinal_output *output = &job->outputs[index];
    vicinal_type stored = vc_output_type(job, index);
    int64_t first = vc_output_start(job, index, queries->first_row);
    int64_t bytes = vc_output_length(&active->batch, job, index) * vc_type_bytes(stored);
    if (bytes == 0) /* all lists are empty */
        return;
    vc_conversion widening = stored == VICINAL_INT32 ? VC_WIDEN_INTEGERS : VC_WIDEN_FLOATS;
    bool is_count = index >= VC_COUNTS;
    vc_read(active->stream, is_count ? VC_ALL_COUNTS : VC_RESULTS + index,
            is_count ? (index - VC_COUNTS) * bytes : 0, vc_output_at(output, first), bytes,
            output->type == stored ? VC_AS_THEY_ARE : widening);
}

static void download_tallies(const vc_active_batch *active) {
    const vc_batch *batch = &active->batch;
    vc_stream *stream = active->stream;
    int64_t bytes = batch->regions[VC_TALLIES].bytes;
    vc_tally *part = vc_reserve(&stream->staging, bytes, stream->error);
    vc_read(stream, VC_TALLIES, 0, part, bytes, VC_AS_THEY_ARE);
    for (int64_t chunk = 0; chunk < batch->points.count && vc_ok(stream->error); chunk++) {
        vc_tally sum = {0};
        for (int64_t i = 0; i < batch->tally_parts; i++, part++) {
            sum.high += part->high;
            sum.low += part->low;
            sum.zero_radii += part->zero_radii;
            sum.lone_points += part->lone_points;
        }
        active->job->tallies[batch->points.first + chunk] = sum;
    }
}

void vc_download(vc_active_batch *active) {
    const vc_job *job = active->job;
    vc_await_points(active); /* which also frees the staging memory, by waiting */
    if (!vc_ok(active->stream->error))
        return;
    for (int i = 0; i < vc_output_count(job); i++)
        if (job->outputs[i].data)
            download_output(active, i);
    if (job->terms)
        vc_read(active->stream, VC_TERMS, 0, (int64_t *)job->terms + active->batch.points.first_row,
                active->batch.regions[VC_TERMS].bytes, VC_AS_THEY_ARE);
    vc_review_scalings(active, true);
    if (job->tallies)
        download_tallies(active);
}
