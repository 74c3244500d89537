#include "measure.h"

#include "call.h"

#include <stdlib.h>
#include <time.h>

enum { LEAST_REPEATS = 3, MOST_REPEATS = 101 };
static const double repeat_budget_seconds = 1;
static const char out_of_memory[] = "The host has too little memory for this workload.";

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

typedef struct outcome {
    vicinal_status status;
    double seconds;
    vicinal_report report;
} outcome;

static outcome run(vicinal_context *context, const call *prepared, uint32_t flags,
                   measurement *result) {
    outcome made = {.report = {.size = sizeof made.report}};
    double start = now();
    made.status = make_call(context, prepared, flags);
    made.seconds = now() - start;
    if (made.status == VICINAL_OK)
        made.status = vicinal_last_report(context, &made.report);
    if (made.status != VICINAL_OK)
        result->error = vicinal_error(context);
    return made;
}

static bool warm_up(vicinal_context *context, const call *prepared, measurement *result) {
    outcome made = run(context, prepared, 0, result);
    result->first_seconds = made.seconds;
    result->compile_seconds = made.report.compile_seconds;
    return !result->error;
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

static bool time_calls(vicinal_context *context, const call *prepared, int64_t repeats,
                       measurement *result) {
    int64_t least = repeats ? repeats : LEAST_REPEATS;
    int64_t most = repeats ? repeats : MOST_REPEATS;
    double *seconds = calloc((size_t)most, sizeof *seconds);
    if (!seconds) {
        result->error = out_of_memory;
        return false;
    }
    double deadline = now() + repeat_budget_seconds;
    int64_t count = 0;
    do {
        outcome made = run(context, prepared, 0, result);
        seconds[count++] = made.seconds;
        result->report = made.report;
    } while (!result->error && count < most && (count < least || now() < deadline));
    summarise(seconds, count, result);
    free(seconds);
    result->mean_result = mean_result(prepared);
    result->digest = digest_of_results(prepared);
    return !result->error;
}

static bool profile(vicinal_context *context, const call *prepared, measurement *result) {
    result->profile = run(context, prepared, VICINAL_PROFILE, result).report;
    return !result->error;
}

/* The verdict covers the timed calls only if they gave the same bits as the validated one. */
static void validate(vicinal_context *context, const call *prepared, measurement *result) {
    outcome made = run(context, prepared, VICINAL_VALIDATE, result);
    if (!result->error && digest_of_results(prepared) != result->digest)
        result->error = "The validated call and the timed calls gave different results.";
    result->validated_queries = made.report.validated_queries;
    if (made.status != VICINAL_CANNOT_VALIDATE)
        result->validation = result->error ? VERDICT_FAILED : VERDICT_PASSED;
}

measurement measure(vicinal_context *context, const settings *chosen, const workload *work) {
    measurement result = {0};
    call prepared;
    if (!prepare_call(chosen, work, &prepared))
        result.error = out_of_memory;
    result.timed = !result.error && warm_up(context, &prepared, &result) &&
                   time_calls(context, &prepared, chosen->repeats, &result) &&
                   profile(context, &prepared, &result);
    if (result.timed && !chosen->skip_validation)
        validate(context, &prepared, &result);
    free_call(&prepared);
    return result;
}
