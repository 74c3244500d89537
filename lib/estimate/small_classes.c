#include "estimate/small_classes.h"

#include "base/size.h"

#include <math.h>

typedef struct summation {
    const vc_job *job;
    const vc_classes *joint;

    /* For each point that is not lone */
    int64_t count;
    int32_t *rows, *mates;
    double *radii;
    int32_t *counts[VC_MAX_TERMS];
} summation;

static bool list_points(summation *own, vc_error *error) {
    const int64_t most = own->joint->rows;
    own->rows = vc_allocate(most, sizeof *own->rows, error);
    own->mates = vc_allocate(most, sizeof *own->mates, error);
    own->radii = vc_allocate(most, sizeof *own->radii, error);
    for (int i = 0; i < VC_MAX_TERMS; i++)
        own->counts[i] = vc_allocate(most, sizeof(int32_t), error);
    for (int32_t row = 0; row < most && vc_ok(error); row++) {
        own->rows[own->count] = row;
        own->mates[own->count] = vc_count_mates(own->joint, row, vc_own_window(own->job, 0, row));
        own->count += own->mates[own->count] > 0;
    }
    return vc_ok(error);
}

static double distance_to_farthest_mate(const summation *own, int32_t row) {
    const vc_window window = vc_own_window(own->job, 0, row);
    const int32_t *members = vc_own_class(own->joint, row);
    double farthest = 0;
    for (int32_t i = 0; i < vc_size_of_own_class(own->joint, row); i++)
        if (vc_is_outside(window, members[i]))
            farthest = fmax(farthest, vc_distance_between(&own->job->points, VC_EVERY_VARIABLE, row,
                                                          members[i]));
    return farthest;
}

static void find_radii(vc_call *call, const summation *own, vc_job search, vc_progress progress) {
    bool has_enough_mates = false;
    for (int64_t i = 0; i < own->count; i++)
        has_enough_mates |= own->mates[i] >= search.k;
    search.outputs[VC_KTH_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, own->count, own->radii};
    if (has_enough_mates)
        vc_search(call, &search, progress);
    for (int64_t i = 0; i < own->count; i++)
        if (own->mates[i] < search.k)
            own->radii[i] = distance_to_farthest_mate(own, own->rows[i]);
}

static void search_points(vc_call call, const summation *own, vc_job search, vc_progress progress) {
    if (call.options.method == VICINAL_METHOD_WALK) /* these searches share no variable */
        call.options.method = VICINAL_METHOD_AUTO;
    const int searches = 1 + search.points.count;
    find_radii(&call, own, search, vc_progress_part(progress, 0, 1, searches));
    search.k = 0;
    search.radii = vc_dense_array(own->radii, VICINAL_FLOAT64, own->count, 1);
    search.count_count = 1;
    for (int i = 0; i < search.points.count && vc_ok(call.error); i++) {
        search.counts[0] =
            (vc_count){.variables = 1U << i | (uint32_t)vc_is_conditional(&search) << VC_Z};
        search.outputs[VC_COUNTS] = (vicinal_output){VICINAL_INT32, own->count, own->counts[i]};
        vc_search(&call, &search, vc_progress_part(progress, 1 + i, 1, searches));
    }
}

static void add_terms(const summation *own, const int64_t *harmonics, vc_term_sum *sum,
                      double *local_values) {
    vc_tally tally = {0};
    for (int64_t row = 0; local_values && row < own->joint->rows; row++)
        local_values[row] = NAN;
    for (int64_t i = 0; i < own->count; i++) {
        const int64_t in_z = vc_is_conditional(own->job) ? own->counts[VC_Z][i] : own->count - 1;
        const int64_t term = harmonics[vc_min(own->mates[i], own->job->k) - 1] + harmonics[in_z] -
                             harmonics[own->counts[VC_X][i]] - harmonics[own->counts[VC_Y][i]];
        vc_add_term(&tally, term);
        tally.zero_radii += own->radii[i] == 0;
        if (local_values)
            local_values[own->rows[i]] = vc_nats(term);
    }
    vc_add_tally(&sum->tally, tally);
    sum->points += own->count;
}

bool vc_sum_among_small_classes(vc_call *call, const vc_job *job, const vc_classes *joint,
                                vc_term_sum *sum, double *local_values, vc_progress progress) {
    summation own = {job, joint, .count = 0};
    vc_subset subset = {0};
    if (list_points(&own, call->error) && own.count > 0 &&
        vc_take_subset(&subset, job, own.rows, own.count, call->error))
        search_points(*call, &own, subset.job, progress);
    const int64_t *harmonics =
        vc_harmonic_numbers(&call->engine->harmonics, joint->rows, call->error);
    if (vc_ok(call->error))
        add_terms(&own, harmonics, sum, local_values);
    vc_free_subset(&subset);
    for (int i = 0; i < VC_MAX_TERMS; i++)
        free(own.counts[i]);
    free(own.radii);
    free(own.mates);
    free(own.rows);
    return vc_ok(call->error);
}
