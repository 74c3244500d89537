/* The way in for the layers above: runs a job on the right device, and validates it if asked. */
#ifndef VC_SEARCH_SEARCH_H
#define VC_SEARCH_SEARCH_H

#include "base/size.h"
#include "base/warning.h"
#include "device/stream.h"
#include "points/job.h"
#include "search/harmonics.h"
#include "search/runner.h"

/* What a context keeps from call to call. All zero is a new one. */
typedef struct vc_engine {
    vc_catalogue catalogue;
    vc_device devices[VC_MAX_DEVICES];
    vc_harmonics harmonics;
    vc_patience patience;
    vc_thread_pool checkers; /* see vc_run_guarded_work */
    double lone_seconds; /* that one thread has worked on indexes, before any device was known */
    _Atomic uint64_t last_tag;
    int64_t sharers; /* of a borrowed engine: how many work at once */
    /* The first of the borrowers that have been returned, each of which has the next one here. */
    struct vc_engine *idle;
} vc_engine;

/* A number that no other contents of a device's memory have had; see vc_label. */
static inline uint64_t vc_new_tag(vc_engine *engine) {
    return ++engine->last_tag;
}

void vc_release_engine(vc_engine *engine);

void vc_release_idle_borrowers(vc_engine *engine);

/* Discovers the devices, unless some are already known. */
const vc_catalogue *vc_catalogue_of(vc_engine *engine, vc_error *error);

/* One call of the public interface, which may run many jobs. */
typedef struct vc_call {
    vc_engine *engine;
    vicinal_options options; /* checked; an estimator's have the defaults that it reports */
    vc_listener listener;
    vicinal_report *report;
    vc_error *error;
    vc_warnings *warnings;
    bool has_many_jobs; /* so that each is validated on a smaller sample */
    bool is_analysis;   /* its report has the most points that any estimate left out, not the sum */
    bool always_tests;  /* its estimates serve to be compared with their surrogates */
    bool is_network;    /* it chooses the conditions itself, and may try too many classes */
    bool is_host_task;  /* see host_tasks.h */
} vc_call;

/* Adds the points that one estimate left out to a count of the report. */
static inline void vc_count_left_out(const vc_call *call, int64_t *reported, int64_t points) {
    *reported = call->is_analysis ? vc_max(*reported, points) : *reported + points;
}

static inline vc_progress vc_whole_call(vc_call *call) {
    return (vc_progress){&call->listener, 0, 1};
}

/* Picks the call's device for that precision, and reports it. */
vc_device *vc_choose_for_call(vc_call *call, vicinal_type precision);

/* Whether a job of this call would need memory on the host for each of its points, even if it is a
 * table's. */
bool vc_keeps_points_on_host(vc_call *call, vicinal_type precision);

/* vc_share_work, on the host threads that serve the call's device, once it has chosen one. */
void vc_share_host_work(vc_call *call, void (*work)(void *), void *argument);

/* How many threads may check the data while the call's device works. It is 0 until that is open, so
 * that a refusal does not wait for the first kernels to compile. */
int64_t vc_count_checkers(vc_call *call);

/* A runner with the call's demands, and the entry of its work in the call's report. */
vc_runner vc_runner_on(const vc_call *call, vc_device *device, vicinal_method method);
void vc_add_to_report(vicinal_report *report, const vc_runner *runner);

/* Of the options it reads the device, method, memory limit, seed, and the flags to validate and
 * profile. It adds to the report, but for `points` and the estimators' fields. */
bool vc_search(vc_call *call, const vc_job *job, vc_progress progress);

#endif
