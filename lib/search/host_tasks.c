#include "search/host_tasks.h"

#include "base/size.h"

enum { VALUES_WORTH_SHARING = 1 << 13 };

typedef struct shared_work {
    vc_call *call;
    vc_host_tasks tasks;
    _Atomic int64_t next;

    vc_lock lock; /* of the call, and of these: the tasks whose sentences it has */
    _Atomic int64_t failed;
    int64_t warned[VC_MAX_WARNINGS];
} shared_work;

static void add_counts(vicinal_report *whole, const vicinal_report *part) {
    whole->k = vc_max(whole->k, part->k);
    whole->dropped_points += part->dropped_points;
    whole->lone_points += part->lone_points;
    whole->constant_chunks += part->constant_chunks;
}

static void hand_in_warning(shared_work *work, int kind, vc_warning warning, int64_t index) {
    vc_warnings *all = work->call->warnings;
    vc_warning *kept = &all->kinds[kind];
    const bool is_first = !(all->flags >> kind & 1);
    const int64_t chunks = is_first ? 0 : kept->chunks;
    const int64_t last_chunk = is_first ? -1 : kept->last_chunk;
    if (is_first || index < work->warned[kind]) {
        *kept = warning;
        work->warned[kind] = index;
    }
    all->flags |= 1U << kind;
    kept->chunks = chunks + (warning.last_chunk == last_chunk ? 0 : warning.chunks);
    kept->last_chunk = vc_max(last_chunk, warning.last_chunk);
}

static void hand_in_sentences(shared_work *work, const vc_call *own, int64_t index) {
    vc_error *error = work->call->error;
    vc_acquire(&work->lock);
    for (uint32_t flags = own->warnings->flags; flags; flags &= flags - 1)
        hand_in_warning(work, __builtin_ctz(flags), own->warnings->kinds[__builtin_ctz(flags)],
                        index);
    if (!vc_ok(own->error) && index < work->failed) {
        *error = *own->error;
        work->failed = index;
        work->next = work->tasks.count;
    }
    vc_release(&work->lock);
}

static void run_tasks(void *argument) {
    shared_work *work = argument;
    vicinal_report counted = {0};
    vicinal_report report;
    vc_warnings warnings;
    vc_error error;
    vc_acquire(&work->lock);
    vc_call own = {work->call->engine, work->call->options, .report = &report, &error,
                   &warnings,          .is_host_task = true};
    error.naming = work->call->error->naming;
    warnings.naming = work->call->warnings->naming;
    vc_release(&work->lock);

    for (int64_t index; (index = work->next++) < work->tasks.count;) {
        report = (vicinal_report){0};
        warnings.flags = 0;
        vc_clear_error(&error);
        work->tasks.run(&own, work->tasks.argument, index);
        add_counts(&counted, &report);
        if (warnings.flags || !vc_ok(&error))
            hand_in_sentences(work, &own, index);
    }
    vc_acquire(&work->lock);
    add_counts(work->call->report, &counted);
    vc_release(&work->lock);
}

bool vc_run_host_tasks(vc_call *call, vc_host_tasks tasks) {
    shared_work work = {call, tasks, .lock = VC_LOCK_INITIALISER, .failed = tasks.count};
    if (!vc_ok(call->error))
        return false;
    if (tasks.count > 1 && tasks.values >= VALUES_WORTH_SHARING)
        vc_share_host_work(call, run_tasks, &work);
    else
        run_tasks(&work);
    return vc_ok(call->error);
}

/* ---- Checks that run during the work ---- */

typedef struct guard {
    shared_work checks;
    vc_listener listener; /* the caller's */
} guard;

static int stop_if_refused(double done, void *argument) {
    const guard *self = argument;
    return self->checks.failed < self->checks.tasks.count ||
           (self->listener.callback && self->listener.callback(done, self->listener.data));
}

static bool check_during_work(vc_call *call, vc_host_tasks checks, vc_guarded_work work,
                              int64_t threads) {
    vicinal_report report = {0};
    vc_warnings warnings;
    vc_error error;
    vc_call checking = {call->engine, call->options, .report = &report, &error, &warnings};
    error.naming = warnings.naming = call->error->naming;
    warnings.flags = 0;
    vc_clear_error(&error);
    guard self = {{&checking, checks, .lock = VC_LOCK_INITIALISER, .failed = checks.count},
                  call->listener};
    const uint32_t earlier_warnings = call->warnings->flags;

    call->listener = (vc_listener){stop_if_refused, &self, self.listener.reported};
    vc_offer_work(&call->engine->checkers, vc_min(threads, checks.count), run_tasks, &self.checks);
    work.run(work.argument);
    vc_finish_work(&call->engine->checkers);
    self.listener.reported = call->listener.reported;
    call->listener = self.listener;
    if (!vc_ok(&error)) {
        *call->error = error;
        call->warnings->flags = earlier_warnings;
    }
    return vc_ok(&error);
}

bool vc_run_guarded_work(vc_call *call, vc_host_tasks checks, vc_guarded_work work) {
    /* On some hosts it takes as long to wake a thread as to check one short chunk. */
    const int64_t least_values = checks.count > 1 ? VALUES_WORTH_SHARING : 4 * VALUES_WORTH_SHARING;
    const bool is_worth_waking = work.run && checks.count > 0 && checks.values >= least_values;
    const int64_t threads = is_worth_waking ? vc_count_checkers(call) : 0;
    if (threads > 0)
        return check_during_work(call, checks, work, threads);
    if (!vc_run_host_tasks(call, checks))
        return false;
    if (work.run)
        work.run(work.argument);
    return true;
}
