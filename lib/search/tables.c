/* Turns the uploaded bytes into tables of checked points. */
#include "base/size.h"
#include "points/prepare.h"
#include "search/kernels.h"
#include "search/stage.h"

static void measure_columns(const vc_stage *stage, const vc_program *program) {
    vc_side side = vc_point_side(stage);
    int columns = stage->job->points.columns;
    int64_t parts = vc_divide_up(side.extent->longest, VC_MOMENT_FAN);
    vc_launch launch =
        vc_streaming(stage, program, "measure_blocks", VC_PHASE_PREPARE, parts * columns);
    VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_REGION(VC_INPUT), VC_REGION(VC_SOURCES),
              VC_INT(columns), VC_INT(parts), VC_REGION(VC_MOMENTS));

    int from = VC_MOMENTS;
    for (int64_t part_rows = VC_MOMENT_FAN;; part_rows *= VC_MOMENT_FAN) {
        int to = VC_MOMENTS + VC_MERGED_MOMENTS - from;
        int64_t groups = vc_divide_up(parts, VC_MOMENT_FAN);
        launch = vc_streaming(stage, program, "merge_blocks", VC_PHASE_PREPARE, groups * columns);
        VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_REGION(VC_SOURCES), VC_INT(columns),
                  VC_INT(parts), VC_INT(part_rows), VC_REGION(from), VC_REGION(to),
                  VC_REGION(VC_SCALINGS));
        if (groups == 1)
            return;
        parts = groups;
        from = to;
    }
}

static void fill_table(const vc_stage *stage, const vc_program *program, vc_side side) {
    const vc_job *job = stage->job;
    const vc_plan *plan = stage->plan;
    double largest = vc_largest_coordinate(job);
    float narrow_largest = job->precision == VICINAL_FLOAT32 ? (float)largest : 0;
    double least = job->has_tiny_values ? vc_least_coordinate(job) : 0;
    float narrow_least = (float)least;
    const vc_argument limit =
        job->precision == VICINAL_FLOAT32 ? VC_VALUE(narrow_largest) : VC_VALUE(largest);
    if (job->table) {
        vc_make_versions(stage, program, limit);
        return;
    }
    const vc_argument arguments[] = {
        VC_CHUNKS(side), VC_REGION(VC_INPUT), VC_REGION(side.sources), VC_INT(job->points.columns),
        VC_INT(plan->pitch), VC_INT(vc_packed_pitch(plan)),
        job->precision == VICINAL_FLOAT32 ? VC_VALUE(narrow_least) : VC_VALUE(least), limit,
        VC_REGION(side.table), VC_REGION(VC_FAULT),
        /* for scale_points alone */
        VC_REGION(VC_SCALINGS), VC_INT(job->preparation.normalise),
        VC_VALUE(job->preparation.noise)};
    const size_t scaling_arguments = 3;

    bool is_scaled = vc_is_scaled(job);
    vc_launch launch = vc_streaming(stage, program, is_scaled ? "scale_points" : "copy_points",
                                    VC_PHASE_PREPARE, side.extent->longest);
    vc_launch_kernel(stage->stream, &launch, arguments,
                     VC_LENGTH(arguments) - (is_scaled ? 0 : scaling_arguments));
}

static void mark_windows(const vc_stage *stage, const vc_program *program) {
    vc_side side = vc_point_side(stage);
    const vc_extent *trials = &stage->batch.trials;
    vc_launch launch =
        vc_streaming(stage, program, "mark_windows", VC_PHASE_PREPARE, side.extent->longest);
    VC_LAUNCH(stage->stream, &launch, VC_CHUNKS(side), VC_REGION(VC_TRIAL_STARTS),
              VC_INT(trials->count), VC_INT(trials->longest), VC_INT(stage->job->theiler),
              VC_REGION(VC_WINDOWS));
}

void vc_fill_tables(vc_stage *stage) {
    const vc_job *job = stage->job;
    vc_program program;
    vc_plain_program(&program, stage->plan);
    if (vc_needs_moments(job))
        measure_columns(stage, &program);
    fill_table(stage, &program, vc_point_side(stage));
    if (vc_has_queries(job))
        fill_table(stage, &program, vc_query_side(stage));
    if (job->theiler > 0)
        mark_windows(stage, &program);
}

static void name_bad_value(const vc_job *job, vc_side side, vc_error *error) {
    for (int64_t i = 0; i < side.extent->count && vc_ok(error); i++) {
        vc_prepared prepared;
        vc_prepare(&prepared, job, side.variables, side.extent->first + i, error);
        vc_free_prepared(&prepared);
    }
}

void vc_check_tables(vc_stage *stage) {
    vc_stream *stream = stage->stream;
    int32_t fault = 0;
    vc_read(stream, VC_FAULT, 0, &fault, sizeof fault, VC_AS_THEY_ARE);
    if ((fault & VC_TINY_VALUE) && stage->job->has_tiny_values)
        *stage->job->has_tiny_values = true;
    if (!(fault & ~VC_TINY_VALUE))
        return;
    name_bad_value(stage->job, vc_point_side(stage), stream->error);
    name_bad_value(stage->job, vc_query_side(stage), stream->error);
    vc_record_error(stream->error, VICINAL_DEVICE_FAILED,
                    "%s refused input that the host finds good; did it change during the call? If "
                    "not, choose another device and report this",
                    stream->device->description->name);
}
