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
    vc_shortfall *shortfalls; /* [version] */
    bool has_shortfall;
    bool *holds_small_class; /* [class of Z], in any version */
    vc_term_sum *sums;       /* [version] */
} estimation;

/* ---- Small classes ---- */

static vc_shortfall find_shortfall(estimation *own, int64_t version) {
    const vc_classes *of_z = &own->all.of_z;
    vc_shortfall shortfall = {0};
    vc_classes joint;
    const bool found = vc_divide_by_x(&joint, &own->all.of_y_and_z, 1, &own->all, version);
    for (int64_t i = 0; found && i < joint.count; i++) {
        const int64_t size = vc_class_size(&joint, i);
        if (size == 0 || !vc_is_small_class(own->all.versions.model, size))
            continue;
        const int64_t in_z = (int64_t)of_z->numbers[joint.members[joint.starts[i]]];
        own->has_shortfall = own->holds_small_class[in_z] = true;
        shortfall.points += size;
        shortfall.pairs += size * vc_class_size(of_z, in_z);
    }
    vc_free_classes(&joint);
    return shortfall;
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

static bool find_shortfalls(estimation *own, vc_progress progress) {
    const int64_t count = own->all.versions.count;
    const int64_t period = period_of_class_sizes(&own->all);
    vc_error *error = own->all.call->error;
    own->shortfalls = vc_allocate(count, sizeof *own->shortfalls, error);
    own->holds_small_class = vc_allocate(own->all.of_z.count, sizeof(bool), error);
    for (int64_t i = 0; i < count && vc_ok(error) && vc_report_progress(progress, 0, error); i++)
        own->shortfalls[i] = i < period ? find_shortfall(own, i) : own->shortfalls[i - period];
    return vc_ok(error);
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
    return call;
}

/* Adds the terms of versions without a small class. `rest` is the sum of those that are the same in
 * all versions, but for that of k. */
static void add_searched_terms(const vc_classified *own, vc_tally rest, vc_term_sum *sums,
                               vc_progress progress) {
    const int64_t rows = own->of_z.rows;
    vc_call call = call_for(own);
    const int64_t *harmonics = vc_harmonic_numbers(&call.engine->harmonics, rows, call.error);
    if (harmonics)
        vc_add_terms(&rest, harmonics[own->versions.model->k - 1], rows);
    vc_job job;
    vc_job_of_versions(&job, own->versions, call.error);
    job.tallies = vc_allocate(own->versions.count, sizeof *job.tallies, call.error);
    if (vc_ok(call.error) && vc_search_for_ksg(&call, &job, progress))
        for (int64_t i = 0; i < own->versions.count; i++) {
            vc_add_tally(&sums[i].tally, job.tallies[i]);
            vc_add_tally(&sums[i].tally, rest);
            sums[i].points += rows;
        }
    free(job.tallies);
    vc_free_spans(&job.trials);
}

static void add_terms_with_small_classes(const estimation *own, vc_classified some,
                                         double *local_values, vc_progress progress) {
    vc_call call = call_for(&some);
    some.call = &call;
    vc_sum_with_small_classes(&some, own->shortfalls, own->sums, local_values, progress);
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
        if (!are_stratum && own->has_shortfall)
            add_terms_with_small_classes(own, some, NULL, progress);
        else
            add_searched_terms(&some, are_stratum ? terms_of_z(&some) : (vc_tally){0}, own->sums,
                               progress);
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
    const int64_t rows = versions->trials->rows;
    for (int64_t i = 0; i < versions->count; i++) {
        const vc_term_sum sum = own->sums[i];
        estimates[i] = vc_mean_of_terms(sum);
        if (versions->first + i >= versions->table->candidates)
            continue;
        vc_report_lone_points(own->all.call, rows - sum.points, rows);
        if (sum.tally.zero_radii)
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
    if (!is_summed && !own->has_shortfall && vc_ok(call.error)) {
        vc_estimate_versions(&call, own->all.versions, results, progress);
        return;
    }
    if (!is_summed && vc_ok(call.error)) {
        memset(own->sums, 0, (size_t)count * sizeof *own->sums);
        add_terms_with_small_classes(own, own->all, results.local_values, progress);
    }
    if (vc_ok(call.error))
        take_means(own, results.estimates);
}

static void release(estimation *own) {
    free(own->sums);
    free(own->holds_small_class);
    free(own->shortfalls);
    vc_free_classified(&own->all);
}

bool vc_estimate_discrete_versions(vc_call *call, vc_versions versions, const bool *is_discrete,
                                   vc_results results, vc_progress progress) {
    estimation own = {0};
    if (vc_classify(&own.all, call, versions, is_discrete)) {
        if (vc_is_all_discrete(&own.all, ALL_VARIABLES))
            vc_count_contingencies(&own.all, results, progress);
        else if (find_shortfalls(&own, progress))
            estimate_by_search(&own, results, progress);
    }
    release(&own);
    return vc_ok(call->error);
}
