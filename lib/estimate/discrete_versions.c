/* Classes lie so far apart that a point's k nearest are of its own, if that has enough. Such a
 * version can be estimated like any other. What else is done here gives the same bits sooner, or
 * allows for small classes. */
#include "estimate/discrete_versions.h"

#include "base/size.h"
#include "estimate/contingency.h"
#include "estimate/parts.h"
#include "estimate/small_classes.h"
#include "search/borrowing.h"

#include <math.h>

enum { SHARED = 1 << VC_Y | 1 << VC_Z, ALL_VARIABLES = 1 << VC_X | SHARED };

typedef struct estimation {
    vc_classified all;
    vc_capacity capacity;
    int64_t most_short_points; /* of any version */
    bool *holds_small_class;   /* [class of Z], in any version */
    vc_term_sum *sums;         /* [version] */
} estimation;

/* ---- Small classes ---- */

static void note_shortfall(estimation *own, int64_t version) {
    const vc_classified *all = &own->all;
    vc_classes joint;
    if (vc_divide_by_x(&joint, &all->of_y_and_z, 1, all, version)) {
        const vc_shortfall shortfall = vc_find_shortfall(all, &joint, own->holds_small_class);
        own->most_short_points = vc_max(own->most_short_points, shortfall.points);
        if (all->versions.first + version < all->versions.table->candidates)
            vc_report_lone_points(all->call, shortfall.lone_points, joint.rows);
    }
    vc_free_classes(&joint);
}

/* After how many versions the sizes of the joint classes repeat. */
static int64_t period_of_class_sizes(const vc_classified *all) {
    const int32_t kind = all->versions.table->shuffle.kind;
    const bool repeats_rows = kind == VC_SHUFFLE_LOCAL || kind == VC_SHUFFLE_MATCHED_SHIFT;
    if (vc_count_discrete(all, 1 << VC_X) == 0)
        return 1;
    return repeats_rows || vc_count_discrete(all, SHARED) > 0 ? all->versions.count
                                                              : all->versions.table->candidates;
}

static bool note_shortfalls(estimation *own, vc_progress progress) {
    const int64_t count = vc_min(own->all.versions.count, period_of_class_sizes(&own->all));
    vc_error *error = own->all.call->error;
    own->holds_small_class = vc_allocate(own->all.of_z.count, sizeof(bool), error);
    for (int64_t i = 0; i < count && vc_ok(error) && vc_report_progress(progress, 0, error); i++)
        note_shortfall(own, i);
    return vc_ok(error);
}

static bool is_mended(const estimation *own) {
    return own->most_short_points <= own->capacity.most_mended;
}

/* ---- Searches ---- */

/* The planner takes every column for continuous. But if Y and Z are all discrete, the walk's list
 * of a point is its whole class, and a tree of few columns is faster unless the classes are small.
 */
static vc_call call_for(const vc_classified *own) {
    enum { LONGEST_LIST = 512, MOST_TREE_COLUMNS = 4 };
    const vc_classes *classes = &own->of_y_and_z;
    int64_t listed = 0;
    for (int64_t i = 0; i < classes->count; i++)
        listed += (int64_t)vc_class_size(classes, i) * vc_class_size(classes, i);
    vc_call call = *own->call;
    if (call.options.method == VICINAL_METHOD_AUTO && vc_is_all_discrete(own, SHARED) &&
        own->versions.model->points.arrays[VC_X].columns <= MOST_TREE_COLUMNS &&
        listed > LONGEST_LIST * classes->rows)
        call.options.method = VICINAL_METHOD_TREE;
    /* A part of a table can be so small that a point has fewer than k neighbours in all, which the
     * walk does not allow for. */
    if (vc_is_small_class(own->versions.model, classes->rows) &&
        call.options.method != VICINAL_METHOD_REFERENCE)
        call.options.method = VICINAL_METHOD_TILES;
    return call;
}

/* `rest` is the sum of the terms that are the same in all versions, but for that of k. */
static void add_searched_terms(const vc_classified *own, vc_tally rest, vc_term_sum *sums,
                               vc_progress progress) {
    const int64_t rows = own->of_z.rows;
    vc_call call = call_for(own);
    const int64_t *harmonics = vc_harmonic_numbers(&call.engine->harmonics, rows, call.error);
    vc_job job;
    vc_job_of_versions(&job, own->versions, call.error);
    job.tallies = vc_allocate(own->versions.count, sizeof *job.tallies, call.error);
    if (vc_ok(call.error) && vc_search_for_ksg(&call, &job, progress))
        for (int64_t i = 0; i < own->versions.count; i++) {
            const int64_t points = rows - job.tallies[i].lone_points;
            vc_add_tally(&sums[i].tally, job.tallies[i]);
            vc_add_tally(&sums[i].tally, rest);
            vc_add_terms(&sums[i].tally, harmonics[job.k - 1], points);
            sums[i].points += points;
        }
    free(job.tallies);
    vc_free_spans(&job.trials);
}

static void add_terms_one_by_one(const vc_classified *own, vc_term_sum *sums, double *local_values,
                                 vc_progress progress) {
    vc_error *error = own->call->error;
    vc_versions one = own->versions;
    one.count = 1;
    for (int64_t i = 0; i < own->versions.count && vc_ok(error); i++, one.first++) {
        const vc_progress part = vc_progress_part(progress, i, 1, own->versions.count);
        vc_classes joint = {0};
        vc_prepared prepared = {0};
        if (vc_report_progress(part, 0, error) &&
            vc_divide_by_x(&joint, &own->of_y_and_z, 1, own, i) &&
            vc_prepare_versions(&prepared, one, error)) {
            const vc_job job = vc_job_of_prepared(one.model, &prepared);
            vc_sum_among_small_classes(own->call, &job, &joint, &sums[i],
                                       local_values ? local_values + i * joint.rows : NULL, part);
        }
        vc_free_prepared(&prepared);
        vc_free_classes(&joint);
    }
}

/* ---- Strata ---- */

/* If Z is all discrete, a point's neighbours in it are its whole class. A stratum is such a class
 * that is searched alone and without Z, which spares counting those. That pays if they are more
 * than a continuous Z would give, and the job is worth its launches. */
static bool is_stratum(const estimation *own, int64_t number) {
    const vc_versions *versions = &own->all.versions;
    const int64_t size = vc_class_size(&own->all.of_z, number);
    return versions->count * size >= own->capacity.filling_points / 32 &&
           !own->holds_small_class[number] &&
           (double)size >= 2 * pow((double)versions->trials->rows, 2.0 / 3);
}

static bool has_strata(const estimation *own) {
    bool found = false;
    for (int64_t i = 0; i < own->all.of_z.count; i++)
        found |= is_stratum(own, i);
    return found && vc_is_conditional(own->all.versions.model) &&
           vc_is_all_discrete(&own->all, 1 << VC_Z);
}

/* Of a stratum: the terms of its counts in Z, provided that no radius is 0. */
static vc_tally terms_of_z(const vc_classified *stratum) {
    const int64_t rows = stratum->of_z.rows;
    vc_call *call = stratum->call;
    const int64_t *harmonics = vc_harmonic_numbers(&call->engine->harmonics, rows, call->error);
    vc_tally tally = {0};
    for (int64_t row = 0; harmonics && row < rows; row++) {
        const vc_window window = vc_own_window(stratum->versions.model, 0, row);
        vc_add_term(&tally, harmonics[vc_count_mates(&stratum->of_z, row, window)]);
    }
    return tally;
}

/* The rows are a stratum, or else all classes of Z that are none. */
static void add_part(const estimation *own, const int32_t *rows, int64_t count, bool are_stratum,
                     vc_progress progress) {
    const vc_classified *all = &own->all;
    vc_part part;
    vc_classified some = {0};
    if (vc_take_part(&part, all->call, all->versions, rows, count, are_stratum ? VC_Z : VC_Z + 1) &&
        vc_classify(&some, all->call, part.versions, all->is_discrete)) {
        part.model.k = vc_max(vc_min(part.model.k, count - 1), 1); /* no point has more mates */
        part.model.most_short_points = are_stratum ? 0 : own->most_short_points;
        if (are_stratum || is_mended(own))
            add_searched_terms(&some, are_stratum ? terms_of_z(&some) : (vc_tally){0}, own->sums,
                               progress);
        else
            add_terms_one_by_one(&some, own->sums, NULL, progress);
    }
    vc_free_classified(&some);
    vc_free_part(&part);
}

/* Returns false if that went wrong or a radius is 0, within which a point's class does not lie. */
static bool add_strata_and_rest(const estimation *own, vc_progress progress) {
    const vc_classes *of_z = &own->all.of_z;
    vc_error *error = own->all.call->error;
    int64_t done = 0;
    for (int64_t i = 0; i < of_z->count && vc_ok(error); i++)
        if (is_stratum(own, i)) {
            const int64_t size = vc_class_size(of_z, i);
            add_part(own, of_z->members + of_z->starts[i], size, true,
                     vc_progress_part(progress, done, size, of_z->rows));
            done += size;
        }
    for (int64_t i = 0; i < own->all.versions.count; i++)
        if (own->sums[i].tally.zero_radii > 0)
            return false;

    int32_t *rest = vc_allocate(of_z->rows, sizeof *rest, error);
    int64_t count = 0;
    for (int32_t row = 0; rest && done < of_z->rows && row < of_z->rows; row++)
        if (!is_stratum(own, (int64_t)of_z->numbers[row]))
            rest[count++] = row;
    if (count > 0 && vc_ok(error))
        add_part(own, rest, count, false, vc_progress_part(progress, done, count, of_z->rows));
    free(rest);
    return vc_ok(error);
}

/* ---- The estimates ---- */

static void take_means(const estimation *own, double *estimates) {
    const vc_versions *versions = &own->all.versions;
    for (int64_t i = 0; i < versions->count; i++) {
        const vc_term_sum sum = own->sums[i];
        estimates[i] = vc_mean_of_terms(sum);
        if (sum.tally.zero_radii && versions->first + i < versions->table->candidates)
            vc_report_zero_radii(own->all.call, sum.tally.zero_radii, sum.points, 0);
    }
}

static void estimate_by_search(estimation *own, vc_results results, vc_progress progress) {
    const int64_t count = own->all.versions.count;
    vc_call call = call_for(&own->all);
    own->sums = vc_allocate(count, sizeof *own->sums, call.error);
    if (!own->sums || !vc_find_capacity(&own->capacity, &call, own->all.versions.model->precision))
        return;
    const bool is_summed =
        !results.local_values && has_strata(own) && add_strata_and_rest(own, progress);
    if (!is_summed && is_mended(own) && vc_ok(call.error)) {
        vc_job model = *own->all.versions.model;
        model.most_short_points = own->most_short_points;
        vc_versions versions = own->all.versions;
        versions.model = &model;
        vc_estimate_versions(&call, versions, results, progress);
        return;
    }
    if (!is_summed && vc_ok(call.error)) {
        memset(own->sums, 0, (size_t)count * sizeof *own->sums);
        add_terms_one_by_one(&own->all, own->sums, results.local_values, progress);
    }
    if (vc_ok(call.error))
        take_means(own, results.estimates);
}

static void release(estimation *own) {
    free(own->sums);
    free(own->holds_small_class);
    vc_free_classified(&own->all);
}

bool vc_estimate_discrete_versions(vc_call *call, vc_versions versions, const bool *is_discrete,
                                   vc_results results, vc_progress progress) {
    estimation own = {0};
    if (vc_classify(&own.all, call, versions, is_discrete)) {
        if (vc_is_all_discrete(&own.all, ALL_VARIABLES))
            vc_count_contingencies(&own.all, results, progress);
        else if (note_shortfalls(&own, progress))
            estimate_by_search(&own, results, progress);
    }
    release(&own);
    return vc_ok(call->error);
}
