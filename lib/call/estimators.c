/* The public estimators. Each names its measure and its arrays, and says which lags of those make
 * up which variable. */
#include "call/estimators.h"

#include "base/sized.h"
#include "base/text.h"
#include "call/context.h"
#include "estimate/estimation.h"
#include "points/output.h"
#include "recording/lagged_points.h"
#include "recording/repeats/repeats.h"
#include "recording/sideways.h"

#include <inttypes.h>

enum { SOURCE, TARGET, FIRST_CONDITION }; /* the arrays of a transfer entropy */

static const vc_lag_steps PRESENT = {0, 1, 1};

/* The task's call is `call`. End it, even after a failure. */
static bool begin_estimation(vc_estimation *task, vc_call *call, vicinal_context *context,
                             const vc_measure *measure, const vicinal_options *options,
                             vc_uses uses) {
    *task = (vc_estimation){call, .measure = measure};
    uses |= VC_USES_OF_ENTROPY | (measure->has_algorithm_2 ? VC_USES_ALGORITHM : 0) |
            (measure->has_test ? VC_USES_TEST : 0);
    if (!vc_begin_call(call, context, options, uses))
        return false;
    vc_resolve_options(call, uses);
    return true;
}

static vicinal_status end_estimation(vc_estimation *task, vicinal_context *context) {
    vc_free_rows(&task->rows);
    free(task->columns.items);
    vc_free_recording(&task->input);
    return vc_end_call(task->call, context);
}

static bool add_array(vc_estimation *task, const vicinal_array *array, const char *name) {
    return vc_add_variable(&task->input.series.points, array, name, task->call->error);
}

/* Adds all columns of an array, at some lags, to a variable. The variables come in their order. */
static bool add_lags(vc_estimation *task, int variable, int array, vc_lag_steps lags) {
    const vc_variables *arrays = &task->input.series.points;
    const int64_t width = arrays->arrays[array].columns;
    int64_t *count = &task->embedding.variables[variable].count;
    task->embedding.variable_count = variable + 1;
    *count += lags.count * width;
    /* Too many columns are only counted, for the message that refuses them. */
    return *count > VICINAL_MAX_COLUMNS ||
           vc_add_lags(&task->columns, vc_columns_in(arrays, (1U << array) - 1), width, lags,
                       task->call->error);
}

/* ---- The room for the results ---- */

static bool check_test(const vicinal_options *options, const vc_results *results, vc_error *error) {
    bool has_room = results->p_values || results->null_values;
    if (options->surrogates > 0 && !has_room)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("surrogates"),
                          "surrogates is set, but the test's result has nowhere to go; give "
                          "p_values or null_values in the details");
    const char *needless = options->first_surrogate ? "first_surrogate"
                           : options->scheme        ? "scheme"
                           : options->scheme_size   ? "scheme_size"
                           : results->p_values      ? "p_values"
                           : results->null_values   ? "null_values"
                                                    : NULL;
    if (options->surrogates == 0 && needless)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "%s is set, but without surrogates there is no permutation test; ask for "
                       "some, or leave it out",
                       needless);
    if (options->scheme_size && !options->scheme)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("scheme_size"),
                          "scheme_size is set, but its meaning depends on the scheme; name the "
                          "scheme too: blocks, shift or local");
    return true;
}

static bool read_counts(vc_estimation *task, const vicinal_details *details) {
    static const char *const names[] = {"x_counts", "y_counts", "z_counts"};
    const vicinal_output outputs[] = {details->x_counts, details->y_counts, details->z_counts};
    for (int i = 0; i < VC_LENGTH(outputs); i++) {
        const char *refusal =
            task->call->options.surrogates ? "a permutation test gives no counts"
            : !task->is_complete
                ? "data with gaps or classes, or a k for each chunk, gives no counts"
            : task->measure->terms[i].spaces != VC_ONE_SPACE ? "this measure has no such count"
                                                             : NULL;
        if (outputs[i].data && refusal)
            return VC_FAIL(task->call->error, VICINAL_BAD_ARGUMENT,
                           "%s is set, but %s; leave it out", names[i], refusal);
        if (!vc_check_output(&outputs[i], VICINAL_INT32, task->rows.chunks.rows, names[i],
                             task->call->error))
            return false;
        task->results.counts[i] = outputs[i];
    }
    return true;
}

static bool read_results(vc_estimation *task, double *estimates, const vicinal_details *theirs) {
    const vc_spans *chunks = &task->rows.chunks;
    const vicinal_options *options = &task->call->options;
    vc_error *error = task->call->error;
    vicinal_details details;
    if (!estimates)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "estimates is NULL; it needs one a chunk");
    if (!vc_read_sized(&details, sizeof details, theirs, 0, 0, "vicinal_details", error))
        return false;
    task->results = (vc_results){.estimates = estimates,
                                 .local_values = details.local_values.data,
                                 .p_values = details.p_values.data,
                                 .null_values = details.null_values.data};
    return check_test(options, &task->results, error) && read_counts(task, &details) &&
           vc_check_output(&details.local_values, VICINAL_FLOAT64, chunks->rows, "local_values",
                           error) &&
           vc_check_output(&details.p_values, VICINAL_FLOAT64, chunks->count, "p_values", error) &&
           vc_check_output(&details.null_values, VICINAL_FLOAT64,
                           vc_multiply(chunks->count, options->surrogates), "null_values", error);
}

static void fill_with_nan(double *values, int64_t count) {
    for (int64_t i = 0; values && i < count; i++)
        values[i] = NAN;
}

/* Some refusals come after the search, whose numbers must not reach a caller who ignores them. */
static void withdraw_results(const vc_estimation *task) {
    const vc_spans *chunks = &task->rows.chunks;
    fill_with_nan(task->results.estimates, chunks->count);
    fill_with_nan(task->results.local_values, chunks->rows);
    fill_with_nan(task->results.p_values, chunks->count);
    fill_with_nan(task->results.null_values, chunks->count * task->call->options.surrogates);
}

static void run_estimation(void *task) {
    vc_estimate(task);
}

/* Goes on once all arrays and lags have been added. */
static void estimate(vc_estimation *task, double *estimates, const vicinal_details *details) {
    vc_call *call = task->call;
    if (!vc_check_point_width(&task->embedding, call->error))
        return;
    for (int64_t i = 0, first = 0; i < task->embedding.variable_count; i++) {
        vc_columns *variable = &task->embedding.variables[i];
        *variable = vc_view_columns(task->columns, first, variable->count);
        first += variable->count;
    }
    if (!vc_settle_input(&task->input, call) ||
        !vc_trim_rows(&task->rows, call, &task->input, vc_longest_lag(task->columns),
                      "the lag, delay, history or step"))
        return;
    if (task->versions && task->rows.chunks.count > 1)
        vc_record_error(call->error, VICINAL_BAD_ARGUMENT, "versions takes one chunk at a time");
    task->is_complete = vc_is_complete(task);
    call->report->k = task->is_complete ? task->rows.k : call->report->k;
    call->report->points = task->rows.chunks.rows;
    call->report->skipped_rows = task->rows.skipped;
    call->report->noise = task->input.series.preparation.noise;
    if (vc_ok(call->error) && read_results(task, estimates, details) &&
        vc_check_variables_upright(call, &task->input.series.points, task->rows.skipped > 0) &&
        !vc_work_unless_repeated(call, &task->input, (vc_guarded_work){run_estimation, task}) &&
        call->error->status == VICINAL_BAD_DATA)
        withdraw_results(task);
}

/* ---- Mutual information ---- */

/* A negative lag of X is made by delaying Y and Z instead. */
static bool add_lagged_array(vc_estimation *task, int variable, const vicinal_array *array,
                             const char *name) {
    const int64_t lag = task->call->options.lag;
    return add_array(task, array, name) &&
           add_lags(task, variable, variable,
                    (vc_lag_steps){vc_max(variable == VC_X ? lag : -lag, 0), 1, 1});
}

vicinal_status vc_estimate_information(vicinal_context *context, const vicinal_array *x,
                                       const vicinal_array *y, const vicinal_array *z,
                                       const vicinal_options *options, double *estimates,
                                       const vicinal_details *details, vc_prepared *versions) {
    vc_call call;
    vc_estimation task;
    if (begin_estimation(&task, &call, context,
                         z ? &vc_conditional_information : &vc_mutual_information, options,
                         VC_USES_LAG) &&
        add_lagged_array(&task, VC_X, x, "x") && add_lagged_array(&task, VC_Y, y, "y") &&
        (!z || add_lagged_array(&task, VC_Z, z, "z"))) {
        task.versions = versions;
        estimate(&task, estimates, details);
    }
    return end_estimation(&task, context);
}

vicinal_status vicinal_mutual_information(vicinal_context *context, const vicinal_array *x,
                                          const vicinal_array *y, const vicinal_array *z,
                                          const vicinal_options *options, double *estimates,
                                          const vicinal_details *details) {
    return vc_estimate_information(context, x, y, z, options, estimates, details, NULL);
}

/* ---- Time series ---- */

static vc_lag_steps past_of_target(const vicinal_options *options) {
    return (vc_lag_steps){1, options->history, options->step};
}

static vc_lag_steps past_of_source(const vicinal_options *options) {
    return (vc_lag_steps){options->delay, options->source_history, options->source_step};
}

static bool add_condition(vc_estimation *task, const vicinal_condition *conditions, int index) {
    vc_error *error = task->call->error;
    char name[sizeof task->input.series.points.names[0]] = "";
    vc_append(name, sizeof name, "condition %" PRId64, index + error->naming.index_base);
    vicinal_condition condition;
    if (!vc_read_sized(&condition, sizeof condition, conditions, index, VICINAL_ZERO_DELAY,
                       "vicinal_condition", error))
        return false;
    if (!vc_check_fields(VC_IN_CONDITION, &condition, VC_USES_SOURCE, error)) {
        vc_append(error->message, sizeof error->message, " (in %s)", name);
        return false;
    }
    if (condition.delay > 0 && (condition.flags & VICINAL_ZERO_DELAY))
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the delay of %s is %" PRId64
                       ", but VICINAL_ZERO_DELAY is set; give only one",
                       name, condition.delay);
    vicinal_options options = task->call->options;
    vc_fill_defaults(&(vc_parts){{[VC_IN_OPTIONS] = &options, [VC_IN_CONDITION] = &condition}},
                     VC_USES_SOURCE);
    return add_array(task, &condition.series, name) &&
           add_lags(task, VC_Z, FIRST_CONDITION + index,
                    (vc_lag_steps){condition.delay, condition.history, condition.step});
}

static bool add_conditions(vc_estimation *task, const vicinal_condition *conditions,
                           int64_t count) {
    const int most = VICINAL_MAX_VARIABLES - FIRST_CONDITION;
    if (count < 0)
        return VC_FAIL(task->call->error, VICINAL_BAD_ARGUMENT,
                       "condition_count is %" PRId64 "; it must not be negative", count);
    if (count > most)
        return VC_FAIL(task->call->error, VICINAL_BAD_ARGUMENT,
                       "there are %" PRId64 " conditions, and the limit is %d; make series with "
                       "the same embedding the columns of one condition",
                       count, most);
    if (count > 0 && !conditions)
        return VC_FAIL(task->call->error, VICINAL_BAD_ARGUMENT,
                       "conditions is NULL, but condition_count is not 0");
    for (int i = 0; i < count; i++)
        if (!add_condition(task, conditions, i))
            return false;
    return true;
}

vicinal_status vicinal_transfer_entropy(vicinal_context *context, const vicinal_array *source,
                                        const vicinal_array *target,
                                        const vicinal_condition *conditions,
                                        int64_t condition_count, const vicinal_options *options,
                                        double *estimates, const vicinal_details *details) {
    vc_call call;
    vc_estimation task;
    if (begin_estimation(&task, &call, context, &vc_transfer_entropy, options,
                         VC_USES_HISTORY | VC_USES_SOURCE) &&
        add_array(&task, source, "source") && add_array(&task, target, "target") &&
        add_lags(&task, VC_X, SOURCE, past_of_source(&call.options)) &&
        add_lags(&task, VC_Y, TARGET, PRESENT) &&
        add_lags(&task, VC_Z, TARGET, past_of_target(&call.options)) &&
        add_conditions(&task, conditions, condition_count))
        estimate(&task, estimates, details);
    return end_estimation(&task, context);
}

vicinal_status vicinal_active_information_storage(vicinal_context *context,
                                                  const vicinal_array *series,
                                                  const vicinal_options *options, double *estimates,
                                                  const vicinal_details *details) {
    vc_call call;
    vc_estimation task;
    if (begin_estimation(&task, &call, context, &vc_information_storage, options,
                         VC_USES_HISTORY) &&
        add_array(&task, series, "series") &&
        add_lags(&task, VC_X, 0, past_of_target(&call.options)) &&
        add_lags(&task, VC_Y, 0, PRESENT))
        estimate(&task, estimates, details);
    return end_estimation(&task, context);
}

/* ---- Measures of one array ---- */

static bool add_columns_as_variables(vc_estimation *task, const vicinal_array *x) {
    const vc_measure *measure = task->measure;
    vc_error *error = task->call->error;
    if (!vc_check_array(x, "x", error))
        return false;
    if (x->columns < measure->fewest_columns || x->columns > VICINAL_MAX_VARIABLES)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_variable("x", -1),
                          "x has %" PRId64 " column%s, but %s takes each column for a variable and "
                          "needs from %d to %d%s",
                          x->columns, x->columns == 1 ? "" : "s", measure->name,
                          measure->fewest_columns, VICINAL_MAX_VARIABLES,
                          x->columns > x->rows ? "; points go in rows, so transpose it" : "");
    if (task->call->options.discrete_count > 0)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("discrete"),
                          "%s takes no discrete variables; leave those columns out", measure->name);
    for (int i = 0; i < x->columns && vc_ok(error); i++) {
        const vicinal_array column = vc_column_of(x, i);
        task->input.series.points.first_columns[i] = i;
        if (add_array(task, &column, "x"))
            add_lags(task, i, i, PRESENT);
    }
    return vc_ok(error);
}

/* Ranks are spread evenly whatever the data was, so their entropy tells nothing of it. */
static bool add_whole_array(vc_estimation *task, const vicinal_array *x) {
    if ((task->call->options.flags & (VICINAL_RANKS | VICINAL_AS_GIVEN)) == VICINAL_RANKS)
        return VC_FAIL_AT(task->call->error, VICINAL_BAD_ARGUMENT, vc_at_option("VICINAL_RANKS"),
                          "the entropy of ranks is the same for any column of that length; leave "
                          "the transform out, or take the total correlation for the dependence "
                          "among the columns");
    return add_array(task, x, "x") && add_lags(task, VC_X, 0, PRESENT);
}

vicinal_status vc_estimate_one_array(vicinal_context *context, const vc_measure *measure,
                                     const vicinal_array *x, const vicinal_options *options,
                                     double *estimates, const vicinal_details *details) {
    vc_call call;
    vc_estimation task;
    if (begin_estimation(&task, &call, context, measure, options, 0) &&
        (measure->fewest_columns ? add_columns_as_variables(&task, x) : add_whole_array(&task, x)))
        estimate(&task, estimates, details);
    return end_estimation(&task, context);
}

vicinal_status vicinal_entropy(vicinal_context *context, const vicinal_array *x,
                               const vicinal_options *options, double *estimates,
                               const vicinal_details *details) {
    return vc_estimate_one_array(context, &vc_entropy, x, options, estimates, details);
}

double vicinal_p_value(double estimate, const double *null_values, int64_t count) {
    int64_t at_or_above = 0;
    for (int64_t i = 0; i < count; i++) {
        if (isnan(null_values[i]))
            return NAN;
        at_or_above += null_values[i] >= estimate;
    }
    return vc_p_value(at_or_above, count);
}
