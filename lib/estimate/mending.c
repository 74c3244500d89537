#include "estimate/mending.h"

#include "base/size.h"

#include <math.h>

bool vc_allocate_neighbourhoods(vc_neighbourhoods *found, int64_t points, vc_error *error) {
    found->radii = vc_allocate(points, sizeof *found->radii, error);
    for (int i = 0; i < VC_MAX_TERMS; i++)
        found->counts[i] = vc_allocate(points, sizeof(int32_t), error);
    return vc_ok(error);
}

void vc_free_neighbourhoods(vc_neighbourhoods *found) {
    for (int i = 0; i < VC_MAX_TERMS; i++)
        free(found->counts[i]);
    free(found->radii);
}

vc_neighbourhoods vc_neighbourhoods_from(vc_neighbourhoods all, int64_t point) {
    return (vc_neighbourhoods){
        all.radii + point,
        {all.counts[VC_X] + point, all.counts[VC_Y] + point, all.counts[VC_Z] + point}};
}

bool vc_find_neighbourhoods(vc_call *call, const vc_job *job, vc_neighbourhoods found,
                            vc_progress progress) {
    const int64_t points = job->points.chunks.rows;
    vc_job search = *job;
    search.outputs[VC_KTH_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, points, found.radii};
    for (int i = 0; i < job->points.count; i++)
        search.outputs[VC_COUNTS + i] = (vicinal_output){VICINAL_INT32, points, found.counts[i]};
    return vc_search_for_ksg(call, &search, progress);
}

static bool is_in_small_class(const vc_mending *own, int64_t row) {
    return vc_is_small_class(&own->job, vc_size_of_own_class(&own->joint, row));
}

static bool is_outside(vc_window window, int64_t row) {
    return row < window.first || row > window.last;
}

/* Gives the distances in the spaces of the counts, as a device rounds them, and returns that in all
 * columns. */
static double measure_pair(double *in_spaces, const vc_job *job, int64_t a, int64_t b) {
    double in_z = 0;
    double in_all = 0;
    for (int i = job->points.count - 1; i >= VC_X; i--) {
        const vicinal_array *array = &job->points.arrays[i];
        double distance = in_z;
        for (int64_t column = 0; column < array->columns; column++) {
            const double step = fabs(vc_value_at(array, a, column) - vc_value_at(array, b, column));
            distance = step > distance ? step : distance;
        }
        in_spaces[i] = job->precision == VICINAL_FLOAT32 ? (float)distance : distance;
        in_z = i == VC_Z ? distance : in_z;
        in_all = in_spaces[i] > in_all ? in_spaces[i] : in_all;
    }
    return in_all;
}

static int compare_distances(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of a row that has mates. `room` is for a distance to each. */
static double radius_among_mates(const vc_mending *own, int64_t row, double *room) {
    const vc_window window = vc_own_window(&own->job, 0, row);
    const int32_t *members = vc_own_class(&own->joint, row);
    double in_spaces[VC_MAX_TERMS];
    double farthest = 0;
    int64_t mates = 0;
    for (int32_t i = 0; i < vc_size_of_own_class(&own->joint, row); i++)
        if (is_outside(window, members[i])) {
            room[mates] = measure_pair(in_spaces, &own->job, row, members[i]);
            farthest = fmax(farthest, room[mates++]);
        }
    if (mates <= own->job.k)
        return farthest;
    qsort(room, (size_t)mates, sizeof *room, compare_distances);
    return room[own->job.k - 1];
}

/* ---- Mending the usual search ---- */

/* Only a point of the same class in Z can lie within a radius. A lone row is taken out of the
 * counts of the large classes' points, and any other gets counts of its own. */
static void mend_counts(const vc_mending *own, vc_neighbourhoods found, int32_t row) {
    const vc_classes *of_z = &own->of_z;
    const vc_window window = vc_own_window(&own->job, 0, row);
    const bool is_lone = own->mates[row] == 0;
    const int32_t *first = vc_own_class(of_z, row);
    const int32_t *end = first + vc_size_of_own_class(of_z, row);
    for (int i = 0; i < own->job.points.count; i++)
        found.counts[i][row] = 0;
    for (const int32_t *other = first; other < end; other++) {
        if (!is_outside(window, *other) ||
            (is_lone ? is_in_small_class(own, *other) : own->mates[*other] == 0))
            continue;
        const int32_t centre = is_lone ? *other : row;
        double in_spaces[VC_MAX_TERMS];
        measure_pair(in_spaces, &own->job, row, *other);
        for (int i = 0; i < own->job.points.count; i++)
            found.counts[i][centre] += (in_spaces[i] < found.radii[centre]) * (is_lone ? -1 : 1);
    }
}

static void mend_search(const vc_mending *own, vc_neighbourhoods found, double *room) {
    for (int32_t row = 0; row < own->joint.rows; row++)
        if (is_in_small_class(own, row)) {
            found.radii[row] = radius_among_mates(own, row, room);
            mend_counts(own, found, row);
        }
}

/* ---- Searches of its own ---- */

static void search_subset(vc_call call, const vc_mending *own, vc_neighbourhoods found,
                          vc_job search, const int32_t *rows, double *room, vc_progress progress) {
    if (call.options.method == VICINAL_METHOD_WALK) /* these searches share no variable */
        call.options.method = VICINAL_METHOD_AUTO;
    const int64_t count = search.points.chunks.rows;
    const int searches = 1 + search.points.count;
    bool has_large_class = false;
    for (int64_t i = 0; i < count; i++)
        has_large_class |= !is_in_small_class(own, rows[i]);
    search.outputs[VC_KTH_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, count, found.radii};
    if (has_large_class && !vc_search(&call, &search, vc_progress_part(progress, 0, 1, searches)))
        return;
    for (int64_t i = 0; i < count; i++)
        if (is_in_small_class(own, rows[i]))
            found.radii[i] = radius_among_mates(own, rows[i], room);

    search.outputs[VC_KTH_DISTANCES] = (vicinal_output){0};
    search.k = 0;
    search.radii = vc_dense_array(found.radii, VICINAL_FLOAT64, count, 1);
    search.count_count = 1;
    for (int i = 0; i < search.points.count && vc_ok(call.error); i++) {
        search.counts[0] =
            (vc_count){.variables = 1U << i | (uint32_t)vc_is_conditional(&search) << VC_Z};
        search.outputs[VC_COUNTS] = (vicinal_output){VICINAL_INT32, count, found.counts[i]};
        vc_search(&call, &search, vc_progress_part(progress, 1 + i, 1, searches));
    }
}

static void search_without_lone_points(vc_call *call, const vc_mending *own,
                                       vc_neighbourhoods found, double *room,
                                       vc_progress progress) {
    vc_error *error = call->error;
    int32_t *rows = vc_allocate(own->joint.rows, sizeof *rows, error);
    int64_t count = 0;
    for (int32_t row = 0; rows && row < own->joint.rows; row++)
        if (own->mates[row] > 0)
            rows[count++] = row;
    vc_subset subset = {0};
    if (count > 0 && vc_take_subset(&subset, &own->job, rows, count, error))
        search_subset(*call, own, found, subset.job, rows, room, progress);
    for (int64_t i = count - 1; i >= 0; i--) {
        found.radii[rows[i]] = found.radii[i];
        for (int space = 0; space < own->job.points.count; space++)
            found.counts[space][rows[i]] = found.counts[space][i];
    }
    vc_free_subset(&subset);
    free(rows);
}

/* ---- A chunk ---- */

vc_mending vc_nothing_to_mend(const vc_classified *among) {
    const vc_job *model = among->versions.model;
    return (vc_mending){{.points = model->points,
                         .trials = model->trials,
                         .theiler = model->theiler,
                         .own_windows = model->own_windows,
                         .precision = model->precision,
                         .k = model->k},
                        .of_z = among->of_z};
}

static void count_mates(vc_mending *own, vc_error *error) {
    bool has_small_class = false;
    for (int64_t i = 0; i < own->joint.count; i++) {
        const int64_t size = vc_class_size(&own->joint, i);
        has_small_class |= size > 0 && vc_is_small_class(&own->job, size);
    }
    own->mates = has_small_class ? vc_allocate(own->joint.rows, sizeof *own->mates, error) : NULL;
    for (int32_t row = 0; own->mates && row < own->joint.rows; row++) {
        own->mates[row] = (int32_t)own->job.k;
        if (!is_in_small_class(own, row))
            continue;
        own->mates[row] = vc_count_mates(&own->joint, row, vc_own_window(&own->job, 0, row));
        own->lone_points += own->mates[row] == 0;
        own->shortfall.points++;
        own->shortfall.pairs += vc_size_of_own_class(&own->of_z, row);
    }
}

bool vc_begin_mending(vc_mending *own, vc_call *call, const vc_classified *among, int64_t version) {
    vc_classified alone = *among;
    alone.call = call;
    alone.versions.first += version;
    alone.versions.count = 1;
    *own = vc_nothing_to_mend(among);
    if (vc_divide_by_x(&own->joint, &among->of_y_and_z, 1, &alone, 0) &&
        vc_prepare_versions(&own->prepared, alone.versions, call->error)) {
        own->job.points = own->prepared.variables;
        count_mates(own, call->error);
    }
    return vc_ok(call->error);
}

void vc_free_mending(vc_mending *own) {
    free(own->mates);
    vc_free_classes(&own->joint);
    vc_free_prepared(&own->prepared);
}

static void add_terms(const vc_mending *own, vc_neighbourhoods found, const int64_t *harmonics,
                      vc_term_sum *sum, double *local_values) {
    const int64_t points = own->of_z.rows - own->lone_points;
    vc_tally tally = {0};
    for (int64_t row = 0; row < own->of_z.rows; row++) {
        const int64_t k = own->mates ? vc_min(own->mates[row], own->job.k) : own->job.k;
        if (local_values)
            local_values[row] = NAN;
        if (k == 0)
            continue;
        const int64_t in_z = vc_is_conditional(&own->job) ? found.counts[VC_Z][row] : points - 1;
        const int64_t term = harmonics[k - 1] + harmonics[in_z] -
                             harmonics[found.counts[VC_X][row]] -
                             harmonics[found.counts[VC_Y][row]];
        vc_add_term(&tally, term);
        tally.zero_radii += found.radii[row] == 0;
        if (local_values)
            local_values[row] = vc_nats(term);
    }
    vc_add_tally(&sum->tally, tally);
    sum->points += points;
}

bool vc_mend_and_sum(vc_call *call, const vc_mending *own, vc_neighbourhoods found,
                     const int64_t *harmonics, vc_term_sum *sum, double *local_values,
                     vc_progress progress) {
    double *room = vc_allocate(own->job.k + 2 * own->job.theiler, sizeof *room, call->error);
    if (room && !vc_is_mended_on_host(own->shortfall, own->of_z.rows))
        search_without_lone_points(call, own, found, room, progress);
    else if (room && own->mates)
        mend_search(own, found, room);
    free(room);
    if (vc_ok(call->error))
        add_terms(own, found, harmonics, sum, local_values);
    return vc_ok(call->error);
}
