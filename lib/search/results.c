/* Sums an estimate's terms on the device, and brings a batch's results home. */
#include "points/output.h"
#include "search/kernels.h"
#include "search/stage.h"

void vc_tally_terms(vc_stage *stage) {
    const vc_job *job = stage->job;
    vc_program program;
    vc_plain_program(&program, stage->plan);
    vc_launch launch =
        vc_streaming(stage, &program, "tally_terms", VC_PHASE_SUM, stage->batch.tally_parts);
    launch.group_per_task = true;
    launch.work_group = stage->plan->tuning.team;
    VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(vc_point_side(stage)), VC_INT(VC_TALLY_ROWS),
              VC_REGION(VC_JOINT_RADII), VC_REGION(VC_ALL_COUNTS), VC_INT(job->count_count),
              VC_INT(stage->batch.points.rows), VC_VALUE(job->weights), VC_REGION(VC_HARMONICS),
              VC_REGION(VC_TERMS), VC_REGION(VC_TALLIES));
}

static void download_output(const vc_stage *stage, int index) {
    const vc_job *job = stage->job;
    const vc_extent *queries = &stage->batch.queries;
    const vicinal_output *output = &job->outputs[index];
    vicinal_type stored = vc_output_type(job, index);
    int64_t first = queries->first_row * vc_output_width(job, index);
    int64_t count = queries->rows * vc_output_width(job, index);
    int64_t bytes = count * vc_type_bytes(stored);
    vc_conversion widening = stored == VICINAL_INT32 ? VC_WIDEN_INTEGERS : VC_WIDEN_FLOATS;
    bool is_count = index >= VC_COUNTS;
    vc_read(stage->stream, is_count ? VC_ALL_COUNTS : VC_RESULTS + index,
            is_count ? (index - VC_COUNTS) * bytes : 0, vc_output_at(output, first), bytes,
            output->type == stored ? VC_AS_THEY_ARE : widening);
}

static void download_tallies(const vc_stage *stage) {
    const vc_batch *batch = &stage->batch;
    vc_stream *stream = stage->stream;
    int64_t bytes = batch->regions[VC_TALLIES].bytes;
    vc_tally *part = vc_reserve(&stream->staging, bytes, stream->error);
    vc_read(stream, VC_TALLIES, 0, part, bytes, VC_AS_THEY_ARE);
    for (int64_t chunk = 0; chunk < batch->points.count && vc_ok(stream->error); chunk++) {
        vc_tally sum = {0};
        for (int64_t i = 0; i < batch->tally_parts; i++, part++) {
            sum.high += part->high;
            sum.low += part->low;
            sum.zero_radii += part->zero_radii;
        }
        stage->job->tallies[batch->points.first + chunk] = sum;
    }
}

void vc_download(vc_stage *stage) {
    const vc_job *job = stage->job;
    vc_check_tables(stage); /* which also frees the staging memory, by waiting */
    if (!vc_ok(stage->stream->error))
        return;
    for (int i = 0; i < vc_output_count(job); i++)
        if (job->outputs[i].data)
            download_output(stage, i);
    if (job->terms)
        vc_read(stage->stream, VC_TERMS, 0, (int64_t *)job->terms + stage->batch.points.first_row,
                stage->batch.regions[VC_TERMS].bytes, VC_AS_THEY_ARE);
    if (job->preparation.measured)
        vc_read(stage->stream, VC_SCALINGS, 0,
                job->preparation.measured + stage->batch.points.first * job->points.columns,
                stage->batch.regions[VC_SCALINGS].bytes, VC_AS_THEY_ARE);
    if (job->tallies)
        download_tallies(stage);
}
