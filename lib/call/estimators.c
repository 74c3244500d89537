/* The public estimators. All but the entropy are a mutual information between delayed copies of the
 * caller's arrays. */
#include "analysis/irregular.h"
#include "base/size.h"
#include "base/sized.h"
#include "call/context.h"
#include "estimate/coding.h"
#include "estimate/embedding.h"
#include "estimate/entropy.h"
#include "estimate/permutation_test.h"
#include "points/output.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    USES_OF_ENTROPY = VC_USES_WINDOW | VC_USES_PREPARATION | VC_USES_K,
    USES_OF_INFORMATION = USES_OF_ENTROPY | VC_USES_ALGORITHM | VC_USES_TEST
};

enum { SOURCE, TARGET, FIRST_CONDITION }; /* the series of a transfer entropy */

typedef struct estimation {
    vc_call call;
    vc_measure measure;
    vc_job input;           /* the caller's arrays */
    vc_embedding embedding; /* empty if those arrays are the points as they are */
    double *ranks;          /* that the input points to; may be NULL */
    double *estimates;
    const vicinal_details *details;
} estimation;

static bool begin_estimation(estimation *task, vicinal_context *context,
                             const vicinal_options *options, vc_uses uses) {
    if (!vc_begin_call(&task->call, context, options, uses))
        return false;
    vc_resolve_options(&task->call, uses);
    return true;
}

static bool add_input(estimation *task, const vicinal_array *array, const char *name) {
    return vc_add_variable(&task->input.points, array, name, task->call.error);
}

/* As many columns as rows mean too many dimensions for any estimate, and most often an array of
 * [trials, samples].
 */
static void warn_if_sideways(vc_call *call, const vc_variables *points) {
    int widest = 0;
    for (int i = 1; i < points->count; i++)
        widest = points->arrays[i].columns > points->arrays[widest].columns ? i : widest;
    int64_t columns = points->arrays[widest].columns;
    for (int64_t chunk = 0; points->chunks.shortest <= columns && chunk < points->chunks.count;
         chunk++) {
        int64_t rows = vc_span_length(&points->chunks, chunk);
        if (rows <= columns)
            vc_warn(call, VICINAL_WARN_SIDEWAYS_DATA, vc_at_variable(points->names[widest], chunk),
                    VC_HERE
                    " has %" PRId64 " columns and only %" PRId64 " rows, and each row is "
                    "taken for one sample; if the rows are channels, transpose the array, "
                    "and if they are trials, join them end to end and set trials to %" PRId64,
                    columns, rows, rows);
    }
}

/* Checks the caller's arrays against each other and the options, once all have been added. */
static bool settle_input(estimation *task) {
    const vicinal_options *options = &task->call.options;
    vc_error *error = task->call.error;
    vc_job *job = &task->input;
    job->k = options->k;
    job->theiler = options->theiler;
    if (!vc_divide_variables(&job->points, options->chunks, options->chunk_lengths, "chunk_lengths",
                             error))
        return false;
    warn_if_sideways(&task->call, &job->points);
    return vc_make_trials(&job->trials, &job->points.chunks, options, error) &&
           vc_check_neighbours(job, error) && vc_settle_arithmetic(job, options, true, error);
}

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

static bool read_counts(vc_results *results, const vicinal_details *details, const vc_job *job,
                        const vicinal_options *options, vc_error *error) {
    static const char *const names[] = {"x_counts", "y_counts", "z_counts"};
    const vicinal_output outputs[] = {details->x_counts, details->y_counts, details->z_counts};
    int spaces = job->points.count > VC_Y && options->surrogates == 0 ? job->points.count : 0;
    for (int i = 0; i < VC_LENGTH(outputs); i++) {
        if (outputs[i].data && i >= spaces)
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "%s is set, but %s; leave it out", names[i],
                           options->surrogates ? "a permutation test gives no counts"
                           : job->points.count == 0
                               ? "data with gaps or classes, or a k for each chunk, gives no counts"
                               : "this measure has no such count");
        if (!vc_check_output(&outputs[i], VICINAL_INT32, job->points.chunks.rows, names[i], error))
            return false;
        results->counts[i] = outputs[i];
    }
    return true;
}

static bool read_results(vc_results *results, estimation *task, const vc_job *job) {
    const vc_spans *chunks = &job->points.chunks;
    const vicinal_options *options = &task->call.options;
    vc_error *error = task->call.error;
    vicinal_details details;
    if (!task->estimates)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "estimates is NULL; it needs one a chunk");
    if (!vc_read_sized(&details, sizeof details, task->details, 0, 0, "vicinal_details", error))
        return false;
    *results = (vc_results){.estimates = task->estimates,
                            .local_values = details.local_values.data,
                            .p_values = details.p_values.data,
                            .null_values = details.null_values.data};
    task->call.report->points = chunks->rows;
    task->call.report->noise = task->input.preparation.noise;
    return check_test(options, results, error) &&
           read_counts(results, &details, job, options, error) &&
           vc_check_output(&details.local_values, VICINAL_FLOAT64, chunks->rows, "local_values",
                           error) &&
           vc_check_output(&details.p_values, VICINAL_FLOAT64, chunks->count, "p_values", error) &&
           vc_check_output(&details.null_values, VICINAL_FLOAT64,
                           vc_multiply(chunks->count, options->surrogates), "null_values", error);
}

static void estimate_points(estimation *task, const vc_embedded *embedded) {
    const vc_job *job = &embedded->job;
    vc_call *call = &task->call;
    vc_results results;
    if (!read_results(&results, task, job))
        return;
    if (call->options.surrogates > 0)
        vc_test_permutations(call, embedded, task->measure, results);
    else
        vc_estimate_ksg(call, job, results, job->points.chunks.count, vc_whole_call(call));
}

static void estimate_irregularly(estimation *task) {
    if (task->embedding.count == 0)
        task->embedding = vc_as_embedded(&task->input).embedding;
    vc_embedded outline;
    vc_results results;
    if (vc_outline_embedding(&outline, &task->input, &task->embedding, task->call.error) &&
        read_results(&results, task, &outline.job)) {
        task->call.report->skipped_rows = outline.skipped_rows;
        vc_estimate_irregularly(&task->call, &outline, task->measure, results);
    }
    vc_free_embedded(&outline);
}

/* Settles the input. Returns whether the estimate is still to be made, of all chunks together. */
static bool prepare_regular_input(estimation *task) {
    const vicinal_options *options = &task->call.options;
    vc_job *input = &task->input;
    if (!settle_input(task))
        return false;
    if (vc_is_irregular(options, input)) {
        estimate_irregularly(task);
        return false;
    }
    if (options->flags & VICINAL_RANKS)
        task->ranks = vc_rank_points(&task->call, input);
    if (options->k_fraction > 0) {
        const int64_t trials = input->trials.count / input->points.chunks.count;
        const int64_t points = input->points.chunks.longest -
                               vc_min(vc_multiply(trials, vc_rows_to_skip(&task->embedding)),
                                      input->points.chunks.longest);
        task->call.report->k = input->k = vc_k_of_fraction(options->k_fraction, points);
    }
    return vc_ok(task->call.error) && vc_check_neighbours(input, task->call.error);
}

static void estimate_information(estimation *task) {
    if (!prepare_regular_input(task))
        return;
    if (task->embedding.count == 0) {
        const vc_embedded points = vc_as_embedded(&task->input);
        estimate_points(task, &points);
        return;
    }
    vc_embedded embedded;
    if (vc_embed(&embedded, &task->input, &task->embedding, &task->call)) {
        task->call.report->skipped_rows = embedded.skipped_rows;
        estimate_points(task, &embedded);
    }
    vc_free_embedded(&embedded);
}

static vicinal_status end_estimation(estimation *task, vicinal_context *context) {
    free(task->ranks);
    vc_free_spans(&task->input.trials);
    vc_free_spans(&task->input.points.chunks);
    return vc_end_call(&task->call, context);
}

/* A negative lag of X is made by delaying Y and Z instead. */
static void add_lag(estimation *task) {
    int64_t lag = task->call.options.lag;
    for (int i = 0; i < task->input.points.count && lag != 0; i++)
        vc_add_taps(&task->embedding, (vc_taps){i, i, vc_max(i == VC_X ? lag : -lag, 0), 1, 1});
}

vicinal_status vicinal_mutual_information(vicinal_context *context, const vicinal_array *x,
                                          const vicinal_array *y, const vicinal_array *z,
                                          const vicinal_options *options, double *estimates,
                                          const vicinal_details *details) {
    estimation task = {.measure = z ? VC_CONDITIONAL_INFORMATION : VC_MUTUAL_INFORMATION,
                       .estimates = estimates,
                       .details = details};
    if (begin_estimation(&task, context, options, USES_OF_INFORMATION | VC_USES_LAG) &&
        add_input(&task, x, "x") && add_input(&task, y, "y") && (!z || add_input(&task, z, "z"))) {
        add_lag(&task);
        estimate_information(&task);
    }
    return end_estimation(&task, context);
}

static vc_taps present_of(int variable, int series) {
    return (vc_taps){variable, series, 0, 1, 1};
}

static vc_taps past_of(int variable, int series, const vicinal_options *options) {
    return (vc_taps){variable, series, 1, options->history, options->step};
}

static vc_taps past_of_source(const vicinal_options *options) {
    return (vc_taps){VC_X, SOURCE, options->delay, options->source_history, options->source_step};
}

static bool check_setting(const char *name, const char *field, int64_t value, int64_t most,
                          vc_error *error) {
    if (value < 0)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the %s of %s is %" PRId64 "; it must not be negative", field, name, value);
    if (value > most)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the %s of %s is %" PRId64 "; it must be at most %" PRId64, field, name,
                       value, most);
    return true;
}

static bool check_condition(const vicinal_condition *condition, const char *name, vc_error *error) {
    if (condition->delay > 0 && (condition->flags & VICINAL_ZERO_DELAY))
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "the delay of %s is %" PRId64
                       ", but VICINAL_ZERO_DELAY is set; give only one",
                       name, condition->delay);
    return check_setting(name, "history", condition->history, VICINAL_MAX_COLUMNS, error) &&
           check_setting(name, "delay", condition->delay, VICINAL_MAX_CHUNK_ROWS, error) &&
           check_setting(name, "step", condition->step, VICINAL_MAX_CHUNK_ROWS, error);
}

static bool add_condition(estimation *task, const vicinal_condition *conditions, int index) {
    vc_error *error = task->call.error;
    char name[sizeof task->input.points.names[0]];
    (void)snprintf(name, sizeof name, "condition %d", index);
    vicinal_condition condition;
    if (!vc_read_sized(&condition, sizeof condition, conditions, index, VICINAL_ZERO_DELAY,
                       "vicinal_condition", error) ||
        !check_condition(&condition, name, error) || !add_input(task, &condition.series, name))
        return false;
    vc_add_taps(&task->embedding,
                (vc_taps){VC_Z, FIRST_CONDITION + index,
                          vc_delay_of(condition.delay, condition.flags),
                          vc_or_default(condition.history, 1),
                          vc_or_default(condition.step, task->call.options.step)});
    return true;
}

static bool add_conditions(estimation *task, const vicinal_condition *conditions, int64_t count) {
    const int most = VICINAL_MAX_VARIABLES - FIRST_CONDITION;
    if (count < 0)
        return VC_FAIL(task->call.error, VICINAL_BAD_ARGUMENT,
                       "condition_count is %" PRId64 "; it must not be negative", count);
    if (count > most)
        return VC_FAIL(task->call.error, VICINAL_BAD_ARGUMENT,
                       "there are %" PRId64 " conditions, and the limit is %d; make series with "
                       "the same embedding the columns of one condition",
                       count, most);
    if (count > 0 && !conditions)
        return VC_FAIL(task->call.error, VICINAL_BAD_ARGUMENT,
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
    estimation task = {.measure = VC_TRANSFER_ENTROPY,
                       .embedding.scale_whole_series = true,
                       .estimates = estimates,
                       .details = details};
    if (begin_estimation(&task, context, options,
                         USES_OF_INFORMATION | VC_USES_HISTORY | VC_USES_SOURCE) &&
        add_input(&task, source, "source") && add_input(&task, target, "target")) {
        vc_add_taps(&task.embedding, past_of_source(&task.call.options));
        vc_add_taps(&task.embedding, present_of(VC_Y, TARGET));
        vc_add_taps(&task.embedding, past_of(VC_Z, TARGET, &task.call.options));
        if (add_conditions(&task, conditions, condition_count))
            estimate_information(&task);
    }
    return end_estimation(&task, context);
}

vicinal_status vicinal_active_information_storage(vicinal_context *context,
                                                  const vicinal_array *series,
                                                  const vicinal_options *options, double *estimates,
                                                  const vicinal_details *details) {
    estimation task = {.measure = VC_INFORMATION_STORAGE,
                       .embedding.scale_whole_series = true,
                       .estimates = estimates,
                       .details = details};
    if (begin_estimation(&task, context, options, USES_OF_INFORMATION | VC_USES_HISTORY) &&
        add_input(&task, series, "series")) {
        vc_add_taps(&task.embedding, past_of(VC_X, 0, &task.call.options));
        vc_add_taps(&task.embedding, present_of(VC_Y, 0));
        estimate_information(&task);
    }
    return end_estimation(&task, context);
}

vicinal_status vicinal_entropy(vicinal_context *context, const vicinal_array *x,
                               const vicinal_options *options, double *estimates,
                               const vicinal_details *details) {
    estimation task = {.estimates = estimates, .details = details};
    vc_results results;
    if (begin_estimation(&task, context, options, USES_OF_ENTROPY) && add_input(&task, x, "x") &&
        prepare_regular_input(&task) && read_results(&results, &task, &task.input))
        vc_estimate_entropy(&task.call, &task.input, results, vc_whole_call(&task.call));
    return end_estimation(&task, context);
}

double vicinal_p_value(double estimate, const double *null_values, int64_t count) {
    return vc_p_value_among(estimate, null_values, count);
}
