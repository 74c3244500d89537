/* Classes lie so far apart that a point's k nearest are of its own, if that has enough. Such a
 * version is estimated like any other. One with a small class is done by itself, and one without a
 * continuous column needs no search. */
#include "estimate/discrete_versions.h"

#include "base/size.h"
#include "estimate/logarithm.h"
#include "estimate/small_classes.h"

enum { ALL_VARIABLES = 1 << VC_X | 1 << VC_Y | 1 << VC_Z };

typedef struct version {
    vc_call *call;
    const vc_versions *among;
    const bool *is_discrete;
    int64_t number;
} version;

/* How many of the columns of some variables are discrete. */
static int count_discrete(const version *own, uint32_t variables) {
    const vc_variables *points = &own->among->model->points;
    int count = 0;
    for (int i = 0, column = 0; i < points->count; i++)
        for (int64_t left = points->arrays[i].columns; left > 0; left--, column++)
            count += (variables >> i & 1) && own->is_discrete[column];
    return count;
}

/* By the discrete columns of some variables. Release them, even after a failure. */
static bool find_classes(vc_classes *classes, const version *own, uint32_t variables,
                         const int32_t *map) {
    const vc_table *table = own->among->table;
    const vc_job *model = own->among->model;
    const vc_column *columns =
        table->columns + own->number % table->candidates * model->points.columns;
    vc_begin_classes(classes, own->among->trials->rows, own->call->error);
    for (int i = 0, column = 0; i < model->points.count; i++)
        for (int64_t left = model->points.arrays[i].columns; left > 0; left--, column++)
            if ((variables >> i & 1) && own->is_discrete[column])
                vc_refine_classes(classes, table->recording + columns[column].first_sample,
                                  model->class_gap, table->times, i == VC_X ? map : NULL,
                                  own->call->error);
    return vc_list_members(classes, own->call->error);
}

static bool find_joint_classes(vc_classes *classes, const version *own) {
    int32_t *map = count_discrete(own, 1 << VC_X)
                       ? vc_map_of_version(own->among->table, own->number, own->call->error)
                       : NULL;
    find_classes(classes, own, ALL_VARIABLES, map);
    free(map);
    return vc_ok(own->call->error);
}

/* ---- Without a continuous column ---- */

static int64_t fixed_logarithm(int64_t count) {
    return (int64_t)(vc_log((double)count) * (double)(INT64_C(1) << VC_FRACTION_BITS) + 0.5);
}

static void add_logarithms(int64_t *terms, int sign, const vc_classes *classes) {
    for (int64_t i = 0; i < classes->count; i++) {
        const int64_t term =
            vc_class_size(classes, i) ? sign * fixed_logarithm(vc_class_size(classes, i)) : 0;
        for (int32_t place = classes->starts[i]; place < classes->starts[i + 1]; place++)
            terms[classes->members[place]] += term;
    }
}

/* The terms are integers, so that equal tables have equal estimates whatever the rows' order. */
static void count_contingencies(const version *own, double *estimate, double *local_values) {
    static const struct {
        uint32_t variables;
        int sign;
    } spaces[] = {{ALL_VARIABLES, 1},
                  {1 << VC_X | 1 << VC_Z, -1},
                  {1 << VC_Y | 1 << VC_Z, -1},
                  {1 << VC_Z, 1}};
    const int64_t rows = own->among->trials->rows;
    vc_error *error = own->call->error;
    int32_t *map = vc_map_of_version(own->among->table, own->number, error);
    int64_t *terms = vc_allocate(rows, sizeof *terms, error);
    for (int i = 0; i < VC_LENGTH(spaces) && vc_ok(error); i++) {
        vc_classes classes;
        if (find_classes(&classes, own, spaces[i].variables, map))
            add_logarithms(terms, spaces[i].sign, &classes);
        vc_free_classes(&classes);
    }
    vc_tally tally = {0};
    for (int64_t row = 0; row < rows && vc_ok(error); row++) {
        vc_add_term(&tally, terms[row]);
        if (local_values)
            local_values[row] = vc_nats(terms[row]);
    }
    *estimate = vc_nats(vc_mean_term(tally, rows));
    free(terms);
    free(map);
}

/* ---- With one ---- */

/* Whether a class might leave one of its points fewer than k others outside its window. */
static bool has_small_class(const version *own) {
    const vc_job *model = own->among->model;
    vc_classes classes;
    bool is_small = !find_joint_classes(&classes, own);
    for (int64_t i = 0; !is_small && i < classes.count; i++)
        is_small = vc_class_size(&classes, i) > 0 &&
                   vc_class_size(&classes, i) <= model->k + 2 * model->theiler;
    vc_free_classes(&classes);
    return is_small;
}

/* Whether all surrogates of a candidate have classes of the sizes that it has. */
static bool keeps_class_sizes(const version *own) {
    const int32_t kind = own->among->table->shuffle.kind;
    const bool repeats_rows = kind == VC_SHUFFLE_LOCAL || kind == VC_SHUFFLE_MATCHED_SHIFT;
    return count_discrete(own, 1 << VC_X) == 0 ||
           (!repeats_rows && count_discrete(own, 1 << VC_Y | 1 << VC_Z) == 0);
}

static void estimate_alone(const version *own, double *estimate, double *local_values,
                           vc_progress progress) {
    vc_versions alone = *own->among;
    alone.first = own->number;
    alone.count = 1;
    vc_classes classes;
    vc_job job = {0};
    if (find_joint_classes(&classes, own) && vc_job_of_versions(&job, alone, own->call->error))
        vc_estimate_with_small_classes(
            own->call, &job, &classes,
            (vc_results){.estimates = estimate, .local_values = local_values},
            own->number < alone.table->candidates, progress);
    vc_free_spans(&job.trials);
    vc_free_classes(&classes);
}

/* Returns how many it has marked. */
static int64_t mark_small_classes(bool *is_marked, version own, vc_progress progress) {
    const int64_t period =
        keeps_class_sizes(&own) ? own.among->table->candidates : own.among->count;
    int64_t marked = 0;
    for (int64_t i = 0; i < own.among->count && vc_report_progress(progress, 0, own.call->error);
         i++, own.number++)
        marked += is_marked[i] = i < period ? has_small_class(&own) : is_marked[i - period];
    return marked;
}

bool vc_estimate_discrete_versions(vc_call *call, vc_versions versions, const bool *is_discrete,
                                   vc_results results, vc_progress progress) {
    version own = {call, &versions, is_discrete, versions.first};
    const bool needs_search = count_discrete(&own, ALL_VARIABLES) < versions.model->points.columns;
    bool *is_alone = vc_allocate(versions.count, sizeof *is_alone, call->error);
    if (!is_alone)
        return false;
    const int64_t alone =
        needs_search ? mark_small_classes(is_alone, own, progress) : versions.count;
    int64_t done = versions.count - alone;
    if (done > 0 && vc_ok(call->error))
        vc_estimate_versions(call, versions, results,
                             vc_progress_part(progress, 0, done, versions.count));
    for (int64_t i = 0; i < versions.count && vc_ok(call->error); i++, own.number++) {
        double *local_values =
            results.local_values ? results.local_values + i * versions.trials->rows : NULL;
        if (is_alone[i])
            estimate_alone(&own, results.estimates + i, local_values,
                           vc_progress_part(progress, done++, 1, versions.count));
        else if (!needs_search &&
                 vc_report_progress(progress, (double)i / (double)versions.count, call->error))
            count_contingencies(&own, results.estimates + i, local_values);
    }
    free(is_alone);
    return vc_ok(call->error);
}
