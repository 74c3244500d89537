/* Launches cl/plain/mend.cl, which corrects a batch's tallies for its short points. */
#include "methods/programs.h"
#include "plan/costs.h"
#include "plan/layout.h"
#include "search/steps.h"

static const char *const SOURCES[] = {VC_COMMON_SOURCES, vc_cl_common_tallies, vc_cl_plain_mend,
                                      NULL};

static vc_mending_shape shape_of(const vc_active_batch *active) {
    const vc_variables *points = &active->job->points;
    return (vc_mending_shape){.x_columns = vc_columns_in(points, 1),
                              .y_columns = vc_columns_in(points, 2),
                              .z_columns = vc_columns_in(points, 4),
                              .pitch = (int32_t)active->plan->pitch,
                              .packed_pitch = (int32_t)vc_packed_pitch(active->plan),
                              .room = (int32_t)active->job->most_short_points,
                              .strips = (int32_t)vc_mending_strips(&active->batch)};
}

/* A launch that measures each short point against every row. */
static vc_launch scanning(const vc_active_batch *active, const vc_program *program,
                          const char *kernel, int64_t tasks_per_chunk) {
    vc_launch launch = vc_streaming(active, program, kernel, VC_PHASE_SUM, tasks_per_chunk);
    if (active->plan->limits->has_watchdog)
        launch.longest_seconds =
            vc_full_scan_cost(active->plan) *
            (double)(active->batch.points.count * active->job->most_short_points);
    return launch;
}

void vc_mend_tallies(vc_active_batch *active) {
#define MENDING_ARGUMENTS                                                                          \
    VC_CHUNKS(side), VC_VALUE(shape), VC_REGION(side.exact), VC_REGION(VC_WINDOWS), class_gap,     \
        VC_REGION(VC_SHORT_COUNTS), VC_REGION(VC_SHORT_POINTS)
    const vc_job *job = active->job;
    const vc_side side = vc_point_side(active);
    const vc_mending_shape shape = shape_of(active);
    const float narrow_gap = job->precision == VICINAL_FLOAT32 ? (float)job->class_gap : 0;
    const vc_argument class_gap =
        job->precision == VICINAL_FLOAT32 ? VC_VALUE(narrow_gap) : VC_VALUE(job->class_gap);
    vc_stream *stream = active->stream;
    vc_program program;
    vc_begin_program(&program, SOURCES, active->plan, 1, 1);

    vc_fill(stream, VC_SHORT_COUNTS, 0);
    vc_launch launch =
        vc_streaming(active, &program, "list_short_points", VC_PHASE_SUM, side.extent->longest);
    VC_LAUNCH(stream, &launch, VC_CHUNKS(side), VC_INT(shape.room), VC_REGION(VC_JOINT_RADII),
              class_gap, VC_REGION(VC_SHORT_COUNTS), VC_REGION(VC_SHORT_POINTS));
    launch = scanning(active, &program, "find_mates", (int64_t)shape.room * shape.strips);
    VC_LAUNCH(stream, &launch, MENDING_ARGUMENTS);
    launch.kernel = "count_around_short_points";
    VC_LAUNCH(stream, &launch, MENDING_ARGUMENTS);
    launch = scanning(active, &program, "mend_terms", side.extent->longest);
    VC_LAUNCH(stream, &launch, MENDING_ARGUMENTS, VC_INT(job->k), VC_REGION(VC_JOINT_RADII),
              VC_REGION(VC_ALL_COUNTS), VC_INT(job->count_count), VC_INT(side.extent->rows),
              VC_VALUE(job->weights), VC_REGION(VC_HARMONICS), VC_REGION(VC_TERMS),
              VC_INT(active->batch.tally_parts), VC_REGION(VC_TALLIES));
#undef MENDING_ARGUMENTS
}
