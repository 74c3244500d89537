#include "timing.h"

#include "call.h"
#include "save.h"
#include "system/clock.h"

#include <stdlib.h>

enum { LEAST_REPEATS = 3, MOST_REPEATS = 101 };
static const double default_budget_seconds = 1;
static const char out_of_memory[] = "The host has too little memory for this workload.";

typedef struct outcome {
    vicinal_status status;
    double seconds;
    vicinal_report report;
} outcome;

static outcome time_call(vicinal_context *context, call *prepared, uint32_t flags,
                         double time_limit, measurement *result) {
    outcome made = {.report = {.size = sizeof made.report}};
    double start = vc_seconds();
    made.status = make_call(context, prepared, flags, time_limit);
    made.seconds = vc_seconds() - start;
    if (made.status == VICINAL_OK || made.status == VICINAL_CANCELLED)
        vicinal_last_report(context, &made.report);
    else
        result->error = vicinal_error(context);
    return made;
}

/* A call that runs out of time while it compiles gets another try. */
static bool warm_up(vicinal_context *context, call *prepared, double time_limit,
                    measurement *result) {
    outcome made;
    do {
        made = time_call(context, prepared, 0, time_limit, result);
        result->first_seconds += made.seconds;
        result->compile_seconds += made.report.compile_seconds;
    } while (made.status == VICINAL_CANCELLED && made.report.compile_seconds > 0);
    result->timed_out = made.status == VICINAL_CANCELLED;
    return made.status == VICINAL_OK;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static void summarise(double *seconds, int64_t count, measurement *result) {
    qsort(seconds, (size_t)count, sizeof *seconds, ascending);
    result->repeats = count;
    result->least_seconds = seconds[0];
    result->most_seconds = seconds[count - 1];
    result->median_seconds = (seconds[(count - 1) / 2] + seconds[count / 2]) / 2;
}

static bool repeat_call(vicinal_context *context, call *prepared, const settings *chosen,
                        measurement *result) {
    int64_t least = chosen->budget > 0 ? 1 : LEAST_REPEATS;
    int64_t most = MOST_REPEATS;
    if (chosen->repeats)
        least = most = chosen->repeats;
    double *seconds = calloc((size_t)most, sizeof *seconds);
    if (!seconds) {
        result->error = out_of_memory;
        return false;
    }
    double deadline = vc_seconds() + (chosen->budget > 0 ? chosen->budget : default_budget_seconds);
    int64_t count = 0;
    do {
        outcome made = time_call(context, prepared, 0, 0, result);
        seconds[count++] = made.seconds;
        result->report = made.report;
    } while (!result->error && count < most && (count < least || vc_seconds() < deadline));
    summarise(seconds, count, result);
    free(seconds);
    result->mean_result = mean_result(prepared);
    result->least_p_value = least_p_value(prepared);
    result->digest = digest_of_results(prepared);
    return !result->error;
}

static bool profile(vicinal_context *context, call *prepared, measurement *result) {
    result->profile = time_call(context, prepared, VICINAL_PROFILE, 0, result).report;
    return !result->error;
}

/* Only one further call is validated, so the timed calls must have given the same bits. */
static void validate(vicinal_context *context, call *prepared, measurement *result) {
    outcome made = time_call(context, prepared, VICINAL_VALIDATE, 0, result);
    if (!result->error && digest_of_results(prepared) != result->digest)
        result->error = "The validated call and the timed calls gave different results.";
    result->validated_queries = made.report.validated_queries;
    if (made.status != VICINAL_CANNOT_VALIDATE)
        result->validation = result->error ? VERDICT_FAILED : VERDICT_PASSED;
}

measurement time_workload(vicinal_context *context, const settings *chosen, const workload *work,
                          dataset *data) {
    measurement result = {0};
    call prepared = {0};
    if (!provide_dataset(work, data) || !prepare_call(chosen, work, data, &prepared))
        result.error = out_of_memory;
    else if (build_index(context, &prepared) != VICINAL_OK)
        result.error = vicinal_error(context);
    result.timed = !result.error && warm_up(context, &prepared, chosen->time_limit, &result) &&
                   repeat_call(context, &prepared, chosen, &result) &&
                   (chosen->skip_profile || profile(context, &prepared, &result));
    if (result.timed && !chosen->skip_validation)
        validate(context, &prepared, &result);
    if (result.timed && !result.error && chosen->save_folder)
        result.error = save_call(&prepared, chosen->save_folder);
    free_call(&prepared);
    return result;
}
