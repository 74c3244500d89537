#include "search/index/host_search.h"

#include "methods/methods.h"
#include "plan/planner.h"
#include "points/prepare.h"
#include "search/index/descent.h"
#include "search/strips.h"
#include "system/clock.h"

#include <stdatomic.h>

/* The calling thread works alone for this long. That finishes a small search, and tells how long a
 * larger one takes, whatever its data and radii. */
static const double TRIAL_SECONDS = 1e-5;

static const double SCANNED_VALUE_SECONDS = 3e-10;
static const double LEAST_QUERY_SECONDS = 1e-8;

/* About what it takes to find the devices. */
static const double DISCOVERY_SECONDS = 0.05;

/* What a search on a device takes beside the planner's estimate: for the call, and for each byte of
 * queries and results. */
static const double DEVICE_CALL_SECONDS = 2e-4;
static const double DEVICE_BYTE_SECONDS = 5e-11;

/* The device must be expected to be so many times faster, since the estimates are rough. */
static const double LEAST_GAIN = 1.25;

/* A thread takes queries for about this long at a time. A round ends by the clock, since its
 * queries may be far slower than those before, and then progress is reported. */
static const double SHARE_SECONDS = 5e-6;
static const double ROUND_SECONDS = 0.1;

vc_device *vc_enlist_threads(vc_call *call, vicinal_type precision, double seconds) {
    vc_engine *engine = call->engine;
    if (vc_was_forked())
        return NULL;
    engine->lone_seconds +=
        fmax(seconds - 10 * TRIAL_SECONDS, 0); /* threads save nothing on less */
    if (engine->lone_seconds > DISCOVERY_SECONDS) {
        vc_catalogue_of(engine, call->error);
        engine->lone_seconds = -INFINITY; /* so that a machine without devices is asked only once */
    }
    return engine->catalogue.count > 0 || call->options.device ? vc_choose_for_call(call, precision)
                                                               : NULL;
}

void vc_report_host(vc_call *call, vicinal_type precision) {
    vicinal_report *report = call->report;
    report->precision = precision;
    report->method = VICINAL_METHOD_TREE;
    report->device = -1;
    report->device_name = "host";
    report->device_reason = "the host is done sooner than a device would be";
}

/* Some consecutive queries, which threads take in shares. */
typedef struct query_round {
    const vc_job *job;
    _Atomic int64_t next;
    int64_t end, share;
    double start_seconds;
    _Atomic int64_t nanoseconds; /* that all threads together have spent */
    _Atomic int findings;        /* as vc_descend returns them */
} query_round;

static int descend(const vc_job *job, int64_t first, int64_t end, vc_scratch *scratch) {
    return job->precision == VICINAL_FLOAT32 ? vc_descend_float32(job, first, end, scratch)
                                             : vc_descend_float64(job, first, end, scratch);
}

static void take_shares(void *argument) {
    query_round *work = argument;
    vc_scratch scratch = {0};
    int findings = 0;
    const double start = vc_seconds();
    double latest = work->start_seconds;
    for (int64_t first; latest - work->start_seconds < ROUND_SECONDS &&
                        (first = atomic_fetch_add(&work->next, work->share)) < work->end;) {
        findings |= descend(work->job, first, vc_min(first + work->share, work->end), &scratch);
        latest = vc_seconds();
    }
    work->nanoseconds += (int64_t)(1e9 * fmax(latest - start, 0));
    work->findings |= findings;
    free(scratch.data);
}

/* Returns the seconds that a query took. The first one finds the caches cold, so it is left out of
 * that unless it is slow anyway. */
static double try_alone(query_round *work, int64_t queries) {
    vc_scratch scratch = {0};
    double spent = 0;
    int64_t timed = 0;
    for (int64_t count = 1; work->end < queries && spent < TRIAL_SECONDS; count *= 2) {
        const int64_t first = work->end;
        work->end = vc_min(first + count, queries);
        const double start = queries > 1 ? vc_seconds() : 0;
        work->findings |= descend(work->job, first, work->end, &scratch);
        const double seconds = queries > 1 ? vc_seconds() - start : 0;
        if (first > 0 || seconds > 10 * TRIAL_SECONDS) {
            spent += seconds;
            timed += work->end - first;
        }
    }
    free(scratch.data);
    return spent / (double)vc_max(timed, 1);
}

/* Where the tree has fewer levels than columns, a query may well meet every point, and trying just
 * one could take the host as long as all take a device. */
static double seconds_for_each(query_round *work, int64_t queries) {
    const vc_variables *points = &work->job->points;
    const double scan = SCANNED_VALUE_SECONDS * (double)points->chunks.rows * points->columns;
    const bool may_scan = points->columns > vc_log2_up(work->job->index->width);
    return may_scan && scan > 10 * TRIAL_SECONDS && queries > VC_MOST_WORKERS
               ? scan
               : fmax(try_alone(work, queries), LEAST_QUERY_SECONDS);
}

static double transferred_bytes(const vc_job *job) {
    const int64_t queries = vc_queries_of(job)->chunks.rows;
    double numbers = (double)job->queries.columns * (double)queries;
    for (int i = 0; i < vc_output_count(job); i++)
        numbers += job->outputs[i].data ? (double)vc_output_start(job, i, queries) : 0;
    return numbers * sizeof(double);
}

static double seconds_on_device(const vc_plan *plan, vc_demands demands, vc_error *error) {
    double searching = vc_seconds_per_query(plan) * (double)vc_queries_of(plan->job)->chunks.rows;
    vc_strips strips;
    if (vc_cut_strips(&strips, plan, demands, error)) {
        searching = strips.seconds;
        vc_free_strips(&strips);
    }
    return DEVICE_CALL_SECONDS + DEVICE_BYTE_SECONDS * transferred_bytes(plan->job) + searching;
}

/* Answers up to so many more queries, on the device's host threads if one was chosen. Returns how
 * many it has answered. */
static int64_t run_round(vc_call *call, query_round *work, int64_t count, const vc_device *device) {
    const int64_t first = work->end;
    work->next = first;
    work->end = vc_min(first + count, vc_queries_of(work->job)->chunks.rows);
    work->nanoseconds = 0;
    work->start_seconds = vc_seconds();
    if (device)
        vc_share_host_work(call, take_shares, work);
    else
        take_shares(work);
    work->end = vc_min(work->next, work->end);
    return work->end - first;
}

/* A device must first compile its programs and take the index in, so the host bears some loss. */
static bool is_for_device(vc_call *call, query_round *work, const vc_device *device,
                          double seconds_each) {
    const vc_job *job = work->job;
    const int64_t queries = vc_queries_of(job)->chunks.rows;
    const vc_demands demands = {.memory_limit = call->options.memory_limit,
                                .overrides = getenv("VICINAL_TUNING")};
    vc_plan plan;
    if (seconds_each * (double)(queries - work->end) < 2 * DEVICE_CALL_SECONDS ||
        !vc_make_plan(&plan, job, &device->description->limits, vc_methods, demands, call->error))
        return false;
    const double on_device = seconds_on_device(&plan, demands, call->error);
    const int64_t threads = vc_max(vc_min(plan.tuning.host_threads, queries), 1);
    double on_host = seconds_each * (double)(queries - work->end) / (double)threads;
    /* A short trial can be several times too slow, so a close choice gets a longer one. */
    const int64_t tried = (queries - work->end) / 32;
    if (on_host > on_device && on_host < 8 * on_device && tried >= threads) {
        const int64_t answered = run_round(call, work, tried, device);
        on_host =
            (vc_seconds() - work->start_seconds) * (double)(queries - work->end) / (double)answered;
    }
    const double loss = on_host - LEAST_GAIN * on_device;
    return loss > 0 && !vc_bears_loss(&call->engine->patience, &plan, loss);
}

static void report_findings(vc_call *call, const vc_job *job, int findings) {
    if ((findings & VC_TINY_VALUE) && job->has_tiny_values)
        *job->has_tiny_values = true;
    if (findings & VC_NO_SCRATCH)
        vc_record_error(
            call->error, VICINAL_OUT_OF_MEMORY,
            "the host could not allocate memory for one query's neighbours; free some memory");
    if ((findings & VC_BAD_VALUE) && vc_check_input(job, vc_queries_of(job), 0, call->error))
        vc_record_error(call->error, VICINAL_BAD_DATA,
                        "the queries or radii changed during the call");
}

/* The host makes a kNN search or a range search, but not the estimators' two in one. */
static bool can_serve(const vc_call *call, const vc_job *job) {
    return call->options.method == VICINAL_METHOD_AUTO &&
           (job->k == 0 || (job->count_count == 0 && !vc_needs_variable_radii(job)));
}

static bool goes_on(const vc_call *call, const query_round *work) {
    return work->end < vc_queries_of(work->job)->chunks.rows &&
           !(work->findings & ~VC_TINY_VALUE) && vc_ok(call->error);
}

bool vc_search_on_host(vc_call *call, const vc_job *job, vc_progress progress) {
    if (!can_serve(call, job))
        return false;
    const int64_t queries = vc_queries_of(job)->chunks.rows;
    query_round work = {.job = job};
    double seconds_each = seconds_for_each(&work, queries);
    double seconds_at_choice = -1;
    const vc_device *device = NULL;
    do {
        work.share = 1 + (int64_t)(SHARE_SECONDS / seconds_each);
        /* The choice is made anew whenever the queries have become twice as slow. */
        if (seconds_each > 2 * seconds_at_choice) {
            seconds_at_choice = seconds_each;
            const double seconds = seconds_each * (double)(queries - work.end);
            if (seconds > TRIAL_SECONDS || call->options.device)
                device = vc_enlist_threads(call, job->precision, seconds);
            if (device && !(work.findings & VC_BAD_VALUE) &&
                is_for_device(call, &work, device, seconds_each))
                return false;
        }
        if (!goes_on(call, &work))
            break;
        const int64_t answered = run_round(call, &work, queries, device);
        seconds_each =
            fmax(1e-9 * (double)work.nanoseconds / (double)answered, LEAST_QUERY_SECONDS);
    } while (goes_on(call, &work) &&
             vc_report_progress(progress, (double)work.end / (double)queries, call->error));
    report_findings(call, job, work.findings);
    vc_report_host(call, job->precision);
    return true;
}
