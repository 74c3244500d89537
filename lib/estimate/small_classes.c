/* Where few points lie in small classes, many versions share the usual search, and the host mends
 * its radii and counts. A version with more of them gets searches of its own. */
#include "estimate/small_classes.h"

#include "base/size.h"
#include "points/prepare.h"

#include <math.h>

enum {
    MOST_PAIRS_A_POINT = 32, /* which take the host about as long as a version's own searches */
    POINTS_AT_ONCE = 1 << 21
};

/* Of one version or several, point after point. */
typedef struct findings {
    double *radii;
    int32_t *counts[VC_MAX_TERMS];
} findings;

typedef struct version {
    const vc_classified *among;
    vc_job job; /* with the version's prepared points, if it has a small class */
    vc_classes classes;
    int32_t *mates; /* [row]; in a large class, any number from k on */
    findings found;
} version;

static findings findings_from(findings all, int64_t point) {
    return (findings){
        all.radii + point,
        {all.counts[VC_X] + point, all.counts[VC_Y] + point, all.counts[VC_Z] + point}};
}

static bool is_in_small_class(const version *own, int64_t row) {
    return vc_is_small_class(&own->job, vc_size_of_own_class(&own->classes, row));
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
static double radius_among_mates(const version *own, int64_t row, double *room) {
    const vc_window window = vc_own_window(&own->job, 0, row);
    const int32_t *members = vc_own_class(&own->classes, row);
    double in_spaces[VC_MAX_TERMS];
    double farthest = 0;
    int64_t mates = 0;
    for (int32_t i = 0; i < vc_size_of_own_class(&own->classes, row); i++)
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
static void mend_counts(const version *own, int32_t row) {
    const vc_classes *of_z = &own->among->of_z;
    const vc_window window = vc_own_window(&own->job, 0, row);
    const bool is_lone = own->mates[row] == 0;
    const int32_t *first = vc_own_class(of_z, row);
    const int32_t *end = first + vc_size_of_own_class(of_z, row);
    for (int i = 0; i < own->job.points.count; i++)
        own->found.counts[i][row] = 0;
    for (const int32_t *other = first; other < end; other++) {
        if (!is_outside(window, *other) ||
            (is_lone ? is_in_small_class(own, *other) : own->mates[*other] == 0))
            continue;
        const int32_t centre = is_lone ? *other : row;
        double in_spaces[VC_MAX_TERMS];
        measure_pair(in_spaces, &own->job, row, *other);
        for (int i = 0; i < own->job.points.count; i++)
            own->found.counts[i][centre] +=
                (in_spaces[i] < own->found.radii[centre]) * (is_lone ? -1 : 1);
    }
}

static void mend_search(const version *own, double *room) {
    for (int32_t row = 0; row < own->classes.rows; row++)
        if (is_in_small_class(own, row)) {
            own->found.radii[row] = radius_among_mates(own, row, room);
            mend_counts(own, row);
        }
}

/* ---- Searches of its own ---- */

static void search_subset(const version *own, vc_job search, const int32_t *rows, double *room,
                          vc_progress progress) {
    vc_call call = *own->among->call;
    if (call.options.method == VICINAL_METHOD_WALK) /* these searches share no variable */
        call.options.method = VICINAL_METHOD_AUTO;
    const int64_t count = search.points.chunks.rows;
    const int searches = 1 + search.points.count;
    bool has_large_class = false;
    for (int64_t i = 0; i < count; i++)
        has_large_class |= !is_in_small_class(own, rows[i]);
    search.outputs[VC_KTH_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, count, own->found.radii};
    if (has_large_class && !vc_search(&call, &search, vc_progress_part(progress, 0, 1, searches)))
        return;
    for (int64_t i = 0; i < count; i++)
        if (is_in_small_class(own, rows[i]))
            own->found.radii[i] = radius_among_mates(own, rows[i], room);

    search.outputs[VC_KTH_DISTANCES] = (vicinal_output){0};
    search.k = 0;
    search.radii = vc_dense_array(own->found.radii, VICINAL_FLOAT64, count, 1);
    search.count_count = 1;
    for (int i = 0; i < search.points.count && vc_ok(call.error); i++) {
        search.counts[0] =
            (vc_count){.variables = 1U << i | (uint32_t)vc_is_conditional(&search) << VC_Z};
        search.outputs[VC_COUNTS] = (vicinal_output){VICINAL_INT32, count, own->found.counts[i]};
        vc_search(&call, &search, vc_progress_part(progress, 1 + i, 1, searches));
    }
}

static void search_without_lone_points(const version *own, double *room, vc_progress progress) {
    vc_error *error = own->among->call->error;
    int32_t *rows = vc_allocate(own->classes.rows, sizeof *rows, error);
    int64_t count = 0;
    for (int32_t row = 0; rows && row < own->classes.rows; row++)
        if (own->mates[row] > 0)
            rows[count++] = row;
    vc_subset subset = {0};
    if (count > 0 && vc_take_subset(&subset, &own->job, rows, count, error))
        search_subset(own, subset.job, rows, room, progress);
    for (int64_t i = count - 1; i >= 0; i--) {
        own->found.radii[rows[i]] = own->found.radii[i];
        for (int space = 0; space < own->job.points.count; space++)
            own->found.counts[space][rows[i]] = own->found.counts[space][i];
    }
    vc_free_subset(&subset);
    free(rows);
}

/* ---- A version ---- */

static bool is_mended(vc_shortfall shortfall, int64_t rows) {
    return shortfall.pairs <= MOST_PAIRS_A_POINT * rows;
}

static void allow_for_small_classes(version *own, int64_t number, vc_shortfall shortfall,
                                    vc_progress progress) {
    const vc_classified *among = own->among;
    const int64_t rows = among->of_z.rows;
    vc_error *error = among->call->error;
    vc_versions alone = among->versions;
    alone.first += number;
    alone.count = 1;
    vc_prepared prepared = {0};
    double *room = vc_allocate(own->job.k + 2 * own->job.theiler, sizeof *room, error);
    if (vc_divide_by_x(&own->classes, &among->of_y_and_z, 1, among, number) &&
        vc_prepare_versions(&prepared, alone, error)) {
        own->job.points = prepared.variables;
        for (int32_t row = 0; row < rows; row++)
            if (is_in_small_class(own, row))
                own->mates[row] =
                    vc_count_mates(&own->classes, row, vc_own_window(&own->job, 0, row));
        if (is_mended(shortfall, rows))
            mend_search(own, room);
        else
            search_without_lone_points(own, room, progress);
    }
    free(room);
    vc_free_prepared(&prepared);
    vc_free_classes(&own->classes);
}

static void add_up(const version *own, vc_term_sum *sum, double *local_values) {
    const int64_t rows = own->among->of_z.rows;
    vc_call *call = own->among->call;
    const int64_t *harmonics = vc_harmonic_numbers(&call->engine->harmonics, rows, call->error);
    int32_t *const *counts = own->found.counts;
    int64_t points = 0;
    for (int64_t row = 0; row < rows; row++)
        points += own->mates[row] > 0;
    vc_tally tally = {0};
    for (int64_t row = 0; harmonics && row < rows; row++) {
        if (local_values)
            local_values[row] = NAN;
        if (own->mates[row] == 0)
            continue;
        const int64_t in_z = vc_is_conditional(&own->job) ? counts[VC_Z][row] : points - 1;
        const int64_t term = harmonics[vc_min(own->mates[row], own->job.k) - 1] + harmonics[in_z] -
                             harmonics[counts[VC_X][row]] - harmonics[counts[VC_Y][row]];
        vc_add_term(&tally, term);
        tally.zero_radii += own->found.radii[row] == 0;
        if (local_values)
            local_values[row] = vc_nats(term);
    }
    vc_add_tally(&sum->tally, tally);
    sum->points += points;
}

/* Searches some consecutive versions as if no class were small, if any has a use for that. */
static void search_together(const vc_classified *own, vc_versions some,
                            const vc_shortfall *shortfalls, findings found, vc_progress progress) {
    const int64_t rows = own->of_z.rows;
    bool is_of_use = false;
    for (int64_t i = 0; i < some.count; i++)
        is_of_use |= is_mended(shortfalls[i], rows) && shortfalls[i].points < rows;
    vc_job job = {0};
    if (is_of_use && vc_job_of_versions(&job, some, own->call->error)) {
        const int64_t points = some.count * rows;
        job.outputs[VC_KTH_DISTANCES] = (vicinal_output){VICINAL_FLOAT64, points, found.radii};
        for (int i = 0; i < job.points.count; i++)
            job.outputs[VC_COUNTS + i] = (vicinal_output){VICINAL_INT32, points, found.counts[i]};
        vc_search_for_ksg(own->call, &job, progress);
    }
    vc_free_spans(&job.trials);
}

bool vc_sum_with_small_classes(const vc_classified *own, const vc_shortfall *shortfalls,
                               vc_term_sum *sums, double *local_values, vc_progress progress) {
    const vc_job *model = own->versions.model;
    const int64_t rows = own->of_z.rows;
    const int64_t count = own->versions.count;
    const int64_t at_once = vc_even_share(count, vc_max(POINTS_AT_ONCE / rows, 1));
    vc_error *error = own->call->error;
    int32_t *mates = vc_allocate(rows, sizeof *mates, error);
    findings found = {.radii = vc_allocate(at_once * rows, sizeof(double), error)};
    for (int i = 0; i < VC_MAX_TERMS; i++)
        found.counts[i] = vc_allocate(at_once * rows, sizeof(int32_t), error);

    /* A version has two steps of progress: one in the shared search, and one by itself. */
    for (int64_t i = 0, step = 0; i < count && vc_ok(error); i++) {
        if (i % at_once == 0) {
            vc_versions some = own->versions;
            some.first += i;
            some.count = vc_min(at_once, count - i);
            search_together(own, some, shortfalls + i, found,
                            vc_progress_part(progress, step, some.count, 2 * count));
            step += some.count;
        }
        const vc_progress by_itself = vc_progress_part(progress, step++, 1, 2 * count);
        version one = {own,
                       {.points = model->points,
                        .trials = model->trials,
                        .theiler = model->theiler,
                        .own_windows = model->own_windows,
                        .precision = model->precision,
                        .k = model->k},
                       .mates = mates,
                       .found = findings_from(found, i % at_once * rows)};
        for (int64_t row = 0; row < rows; row++)
            mates[row] = (int32_t)model->k;
        if (vc_report_progress(by_itself, 0, error) && shortfalls[i].points > 0)
            allow_for_small_classes(&one, i, shortfalls[i], by_itself);
        if (vc_ok(error))
            add_up(&one, &sums[i], local_values ? local_values + i * rows : NULL);
    }
    for (int i = 0; i < VC_MAX_TERMS; i++)
        free(found.counts[i]);
    free(found.radii);
    free(mates);
    return vc_ok(error);
}
