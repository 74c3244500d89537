/* Turns the uploaded bytes into checked points. */
#include "base/size.h"
#include "plan/layout.h"
#include "points/prepare.h"
#include "search/steps.h"

static void measure_columns(const vc_active_batch *active, const vc_program *program) {
    vc_side side = vc_point_side(active);
    int columns = active->job->points.columns;
    int64_t parts = vc_divide_up(side.extent->longest, VC_MOMENT_FAN);
    vc_launch launch =
        vc_streaming(active, program, "measure_blocks", VC_PHASE_PREPARE, parts * columns);
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_REGION(VC_INPUT), VC_REGION(VC_SOURCES),
              VC_INT(columns), VC_INT(parts), VC_INT(vc_packed_pitch(active->plan) > 0),
              VC_REGION(VC_MOMENTS));

    int from = VC_MOMENTS;
    for (int64_t part_rows = VC_MOMENT_FAN;; part_rows *= VC_MOMENT_FAN) {
        int to = VC_MOMENTS + VC_MERGED_MOMENTS - from;
        int64_t groups = vc_divide_up(parts, VC_MOMENT_FAN);
        launch = vc_streaming(active, program, "merge_blocks", VC_PHASE_PREPARE, groups * columns);
        VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_REGION(VC_SOURCES), VC_INT(columns),
                  VC_INT(parts), VC_INT(part_rows), VC_REGION(from), VC_REGION(to),
                  VC_REGION(VC_SCALINGS));
        if (groups == 1)
            return;
        parts = groups;
        from = to;
    }
}

void vc_review_scalings(const vc_active_batch *active, bool has_searched) {
    const vc_scaling_review *review = active->job->preparation.review;
    if (!review || !vc_needs_moments(active->job) || has_searched != (review->was_too_late != NULL))
        return;
    const vc_extent *chunks = &active->batch.points;
    const int64_t bytes = active->batch.regions[VC_SCALINGS].bytes;
    vc_scaling *scalings = review->scalings + chunks->first * active->job->points.columns;
    vc_read(active->stream, VC_SCALINGS, 0, scalings, bytes, VC_AS_THEY_ARE);
    if (!vc_ok(active->stream->error) ||
        !review->correct(review->reviewer, scalings, chunks->first, chunks->count))
        return;
    if (has_searched)
        *review->was_too_late = true;
    else
        vc_write(active->stream, VC_SCALINGS, 0, scalings, bytes);
}

static void fill_side(const vc_active_batch *active, const vc_program *program, vc_side side) {
    const vc_job *job = active->job;
    const vc_plan *plan = active->plan;
    const double largest = vc_largest_coordinate(job);
    if (job->table) {
        vc_make_versions(active, program, VC_EXACT(job, largest));
        return;
    }
    const double least = job->has_tiny_values ? vc_least_coordinate(job) : 0;
    const vc_launch launch =
        vc_streaming(active, program, vc_is_scaled(job) ? "scale_points" : "copy_points",
                     VC_PHASE_PREPARE, side.extent->longest);
#define FILL_ARGUMENTS                                                                             \
    VC_CHUNKS(side), VC_REGION(VC_INPUT), VC_REGION(side.sources), VC_INT(job->points.columns),    \
        VC_INT(plan->pitch), VC_INT(vc_packed_pitch(plan)), VC_EXACT(job, least),                  \
        VC_EXACT(job, largest), VC_REGION(side.exact), VC_REGION(VC_FAULT)
    if (vc_is_scaled(job))
        VC_LAUNCH(active->stream, &launch, FILL_ARGUMENTS, VC_REGION(VC_SCALINGS),
                  VC_INT(job->preparation.normalise), VC_VALUE(job->preparation.noise));
    else
        VC_LAUNCH(active->stream, &launch, FILL_ARGUMENTS, VC_REGION(VC_PERIODS));
#undef FILL_ARGUMENTS
}

static void coarsen_side(const vc_active_batch *active, const vc_program *program, vc_side side) {
    const vc_side points = vc_point_side(active);
    vc_launch launch =
        vc_streaming(active, program, "coarsen_rows", VC_PHASE_PREPARE, side.extent->longest);
    if (vc_is_single_pass(active->plan))
        launch.tasks = side.extent->longest;
    VC_LAUNCH(active->stream, &launch, VC_REGION(side.exact), VC_CHUNKS(side),
              VC_REGION(points.exact), VC_CHUNKS(points), VC_INT(active->plan->pitch),
              VC_REGION(side.points));
}

static void mark_windows(const vc_active_batch *active, const vc_program *program) {
    vc_side side = vc_point_side(active);
    const vc_extent *trials = &active->batch.trials;
    vc_launch launch =
        vc_streaming(active, program, "mark_windows", VC_PHASE_PREPARE, side.extent->longest);
    launch.tasks = vc_windowed_queries(active->plan, &active->batch).count * side.extent->longest;
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(side), VC_REGION(VC_TRIAL_STARTS),
              VC_INT(trials->count), VC_INT(trials->longest), VC_INT(active->job->theiler),
              VC_REGION(VC_WINDOWS));
}

void vc_fill_points(vc_active_batch *active) {
    const vc_job *job = active->job;
    vc_program program;
    vc_step_program(&program, active->plan);
    if (vc_needs_moments(job))
        measure_columns(active, &program);
    vc_review_scalings(active, false);
    if (!active->holds_index)
        fill_side(active, &program, vc_point_side(active));
    if (vc_has_queries(job))
        fill_side(active, &program, vc_query_side(active));
    if (active->plan->refines && !active->holds_index)
        coarsen_side(active, &program, vc_point_side(active));
    if (active->plan->refines && vc_has_queries(job))
        coarsen_side(active, &program, vc_query_side(active));
    if (job->theiler > 0 && !job->own_windows)
        mark_windows(active, &program);
}

static void name_bad_value(const vc_job *job, vc_side side, vc_error *error) {
    for (int64_t i = 0; i < side.extent->count && vc_ok(error); i++) {
        vc_prepared prepared;
        vc_prepare(&prepared, job, side.variables, side.extent->first + i, error);
        vc_free_prepared(&prepared);
    }
}

void vc_await_points(vc_active_batch *active) {
    vc_stream *stream = active->stream;
    int32_t fault = 0;
    vc_read(stream, VC_FAULT, 0, &fault, sizeof fault, VC_AS_THEY_ARE);
    vc_label(stream, VC_FAULT, fault == 0 ? VC_NO_FAULT : 0);
    if ((fault & VC_TINY_VALUE) && active->job->has_tiny_values)
        *active->job->has_tiny_values = true;
    if (!(fault & ~VC_TINY_VALUE))
        return;
    name_bad_value(active->job, vc_point_side(active), stream->error);
    name_bad_value(active->job, vc_query_side(active), stream->error);
    vc_record_error(stream->error, VICINAL_DEVICE_FAILED,
                    "%s refused input that the host finds good; did it change during the call? If "
                    "not, choose another device and report this",
                    stream->device->description->name);
}
