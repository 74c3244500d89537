/* Work for the host that its threads share, so that the device need not wait for one of them. */
#ifndef VC_SEARCH_HOST_TASKS_H
#define VC_SEARCH_HOST_TASKS_H

#include "search/search.h"

typedef struct vc_host_tasks {
    /* `own` is the call, but with an empty report, error and warnings. It must run no search. */
    void (*run)(vc_call *own, void *argument, int64_t index);
    void *argument;
    int64_t count;
    int64_t values; /* that all of them read; a few are not worth waking a thread for */
} vc_host_tasks;

/* The call gets the error and the warnings that it would if the tasks ran in their order, and the
 * sums of what they count in their reports. It reports no progress. Threads take part only once the
 * call has chosen a device. */
bool vc_run_host_tasks(vc_call *call, vc_host_tasks tasks);

typedef struct vc_guarded_work {
    void (*run)(void *argument); /* may be NULL */
    void *argument;
} vc_guarded_work;

/* Runs checks that can only refuse, and the work if they pass. Returns whether they did, however
 * the work ended. If the call has chosen an open device that leaves the host's cores idle, other
 * threads run the checks during the work, which a refusal stops at its next report of progress. */
bool vc_run_guarded_work(vc_call *call, vc_host_tasks checks, vc_guarded_work work);

#endif
