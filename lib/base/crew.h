/* Threads that wait for work to share. Starting them anew for each piece of work would take as long
 * as the work, and so would waking them: they stay awake a moment for the next piece. */
#ifndef VC_BASE_CREW_H
#define VC_BASE_CREW_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { VC_MOST_HELPERS = 15 };

/* Zero, it has no threads yet. It must not move while it has any. */
typedef struct vc_crew {
    int started;
    pthread_t threads[VC_MOST_HELPERS];
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    bool is_dismissed;

    void (*work)(void *);
    void *argument;
    _Atomic int vacant, unfinished; /* places in the work; a vacant one is unfinished too */
} vc_crew;

/* Runs `work` on this thread, and on up to `helpers` others if they wake before it returns here. So
 * any one run of it must be able to do all that is left, and should end soon after any other. */
void vc_share_work(vc_crew *crew, int64_t helpers, void (*work)(void *), void *argument);

void vc_dismiss_crew(vc_crew *crew);

#endif
