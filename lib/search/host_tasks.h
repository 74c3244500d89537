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

#endif
