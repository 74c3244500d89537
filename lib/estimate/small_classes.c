#include "estimate/small_classes.h"

#include "base/size.h"
#include "points/prepare.h"

#include <math.h>

typedef struct estimate {
    vc_call call;
    const vc_classes *classes;
    vc_job whole; /* prepared, with the lone points */

    int64_t count; /* of the others, which the rest is about */
    int32_t *rows, *mates;
    int32_t *counts; /* [variable][point] */
    double *radii;
    vc_subset subset;
} estimate;

static double distance_between(const vc_job *job, int64_t a, int64_t b) {
    double distance = 0;
    for (const vicinal_array *array = job->points.arrays;
         array < job->points.arrays + job->points.count; array++)
        for (int64_t column = 0; column < array->columns; column++)
            distance =
                fmax(distance, fabs(vc_value_at(array, a, column) - vc_value_at(array, b, column)));
    return job->precision == VICINAL_FLOAT32 ? (float)distance : distance;
}

static double farthest_mate(const estimate *own, int64_t row) {
    const vc_classes *classes = own->classes;
    const vc_window window = vc_own_window(&own->whole, 0, row);
    const int32_t *members = classes->members + classes->starts[(int64_t)classes->numbers[row]];
    double radius = 0;
    for (int32_t i = 0; i < vc_size_of_own_class(classes, row); i++)
        if (members[i] < window.first || members[i] > window.last)
            radius = fmax(radius, distance_between(&own->whole, row, members[i]));
    return radius;
}

static void leave_out_lone_points(estimate *own) {
    for (int32_t row = 0; row < own->classes->rows; row++) {
        own->rows[own->count] = row;
        own->mates[own->count] =
            vc_count_mates(own->classes, row, vc_own_window(&own->whole, 0, row));
        own->count += own->mates[own->count] > 0;
    }
}

static void find_radii(estimate *own, vc_progress progress) {
    vc_job search = own->subset.job;
    int64_t most_mates = 0;
    for (int64_t i = 0; i < own->count; i++)
        most_mates = vc_max(most_mates, own->mates[i]);
    search.outputs[VC_KTH_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, own->count, own->radii};
    if (most_mates > search.k && !vc_search(&own->call, &search, progress))
        return;
    for (int64_t i = 0; i < own->count; i++)
        if (own->mates[i] <= search.k)
            own->radii[i] = farthest_mate(own, own->rows[i]);
}

static void count_within_radii(estimate *own, int variable, vc_progress progress) {
    vc_job search = own->subset.job;
    search.k = 0;
    search.radii = vc_dense_array(own->radii, VICINAL_FLOAT64, own->count, 1);
    search.count_count = 1;
    search.counts[0] =
        (vc_count){.variables = 1U << variable | (uint32_t)vc_is_conditional(&search) << VC_Z};
    search.outputs[VC_COUNTS] =
        (vicinal_output){VICINAL_INT32, own->count, own->counts + variable * own->count};
    vc_search(&own->call, &search, progress);
}

static void add_up(estimate *own, vc_results results, bool is_original) {
    const int64_t *harmonics =
        vc_harmonic_numbers(&own->call.engine->harmonics, own->count, own->call.error);
    const int32_t *counts = own->counts;
    vc_tally tally = {0};
    for (int64_t i = 0; harmonics && i < own->count; i++) {
        const int64_t in_z =
            vc_is_conditional(&own->whole) ? counts[VC_Z * own->count + i] : own->count - 1;
        const int64_t term = harmonics[vc_min(own->mates[i], own->whole.k) - 1] + harmonics[in_z] -
                             harmonics[counts[VC_X * own->count + i]] -
                             harmonics[counts[VC_Y * own->count + i]];
        vc_add_term(&tally, term);
        tally.zero_radii += own->radii[i] == 0;
        if (results.local_values)
            results.local_values[own->rows[i]] = vc_nats(term);
    }
    *results.estimates = vc_nats(vc_mean_term(tally, own->count));
    if (is_original && tally.zero_radii)
        vc_report_zero_radii(&own->call, tally.zero_radii, own->count, 0);
}

static void estimate_subset(estimate *own, vc_results results, bool is_original,
                            vc_progress progress) {
    const int variables = own->whole.points.count;
    vc_error *error = own->call.error;
    if (vc_take_subset(&own->subset, &own->whole, own->rows, own->count, error))
        find_radii(own, vc_progress_part(progress, 0, 1, 1 + variables));
    for (int i = 0; i < variables && vc_ok(error); i++)
        count_within_radii(own, i, vc_progress_part(progress, 1 + i, 1, 1 + variables));
    if (vc_ok(error))
        add_up(own, results, is_original);
    vc_free_subset(&own->subset);
}

bool vc_estimate_with_small_classes(vc_call *call, const vc_job *job, const vc_classes *classes,
                                    vc_results results, bool is_original, vc_progress progress) {
    const int64_t rows = classes->rows;
    estimate own = {*call,
                    classes,
                    .whole = {.trials = job->trials,
                              .theiler = job->theiler,
                              .own_windows = job->own_windows,
                              .precision = job->precision,
                              .k = job->k},
                    .rows = vc_allocate(rows, sizeof(int32_t), call->error),
                    .mates = vc_allocate(rows, sizeof(int32_t), call->error),
                    .counts = vc_allocate(rows, VC_MAX_TERMS * sizeof(int32_t), call->error),
                    .radii = vc_allocate(rows, sizeof(double), call->error)};
    if (own.call.options.method == VICINAL_METHOD_WALK) /* these searches share no variable */
        own.call.options.method = VICINAL_METHOD_AUTO;
    *results.estimates = 0;
    for (int64_t row = 0; results.local_values && row < rows; row++)
        results.local_values[row] = NAN;

    vc_prepared prepared = {0};
    if (vc_ok(call->error) && vc_prepare(&prepared, job, &job->points, 0, call->error)) {
        own.whole.points = prepared.variables;
        leave_out_lone_points(&own);
        if (is_original)
            vc_report_lone_points(call, rows - own.count, rows);
        if (own.count > 0)
            estimate_subset(&own, results, is_original, progress);
    }
    vc_free_prepared(&prepared);
    free(own.radii);
    free(own.counts);
    free(own.mates);
    free(own.rows);
    return vc_ok(call->error);
}
