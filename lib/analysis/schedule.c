#include "analysis/schedule.h"

#include "analysis/checkpoint.h"
#include "base/size.h"
#include "base/text.h"
#include "system/clock.h"
#include "system/threads.h"

#include <stdatomic.h>

enum { MOST_WORKERS = 16, REPORT_MILLISECONDS = 50 };

/* The least time between checkpoints, in seconds and in multiples of the time that one takes. */
static const double SAVING_SECONDS = 1;
static const double SAVING_FACTOR = 50;

typedef struct worker {
    struct worker_pool *pool;
    vc_thread thread;
    vc_workspace workspace;
    vc_call call;
    vc_error error;
    vc_warnings warnings;
    vicinal_report report;
    double position; /* within its target; under the lock */
} worker;

typedef struct worker_pool {
    vc_call *call;
    const vc_schedule *schedule;
    int64_t count;
    worker *workers;
    int64_t targets; /* of this part */
    double next_saving;
    atomic_bool must_stop;

    vc_lock driver_lock;
    vc_lock lock; /* for the record's snapshots, and all below */
    vc_condition has_ended;
    int64_t next, finished, threads;
    bool has_news;
} worker_pool;

/* ---- The calling thread ---- */

static void save_if_due(worker_pool *pool) {
    const vc_schedule *schedule = pool->schedule;
    const double start = vc_seconds();
    if (!schedule->checkpoint || start < pool->next_saving)
        return;
    vc_acquire(&pool->lock);
    const bool has_state = pool->has_news && vc_make_state(schedule->record, pool->call->error);
    pool->has_news = false;
    vc_release(&pool->lock);
    if (has_state &&
        vc_save_checkpoint(&schedule->record->state, schedule->checkpoint, pool->call->error))
        pool->next_saving = start + fmax(SAVING_SECONDS, SAVING_FACTOR * (vc_seconds() - start));
}

static void supervise(worker_pool *pool) {
    if (vc_ok(pool->call->error))
        save_if_due(pool);
    vc_acquire(&pool->lock);
    double done = (double)pool->finished;
    for (int64_t i = 0; i < pool->count; i++)
        done += pool->workers[i].position;
    vc_release(&pool->lock);
    if (!vc_ok(pool->call->error) ||
        !vc_report_progress(vc_whole_call(pool->call), fmin(done / (double)pool->targets, 0.999),
                            pool->call->error))
        pool->must_stop = true;
}

static bool await_threads_briefly(worker_pool *pool) {
    vc_acquire(&pool->lock);
    if (pool->threads > 0)
        vc_wait_at_most(&pool->has_ended, &pool->lock, REPORT_MILLISECONDS);
    const bool have_ended = pool->threads == 0;
    vc_release(&pool->lock);
    return have_ended;
}

/* ---- A worker ---- */

/* Its progress callback. A lone worker is the calling thread itself. */
static int note_position(double position, void *data) {
    worker *self = data;
    worker_pool *pool = self->pool;
    vc_acquire(&pool->lock);
    self->position = position;
    const bool is_alone = pool->threads == 0;
    vc_release(&pool->lock);
    if (is_alone)
        supervise(pool);
    return pool->must_stop;
}

static void keep_step(worker *self, vc_outcome *outcome, int64_t index) {
    worker_pool *pool = self->pool;
    for (int i = 0; i < vc_count_warnings(&self->warnings); i++) {
        const vicinal_warning warning = vc_warning_at(&self->warnings, i);
        vc_add_remark(outcome, warning.flag, warning.message, &self->error);
    }
    outcome->steps++;
    vc_acquire(&pool->lock);
    pool->has_news |= vc_take_snapshot(pool->schedule->record, index, &self->error);
    if (outcome->stage == VC_FINISHED) {
        pool->finished++;
        self->position = 0;
    }
    vc_release(&pool->lock);
}

static void analyse_target(worker *self, int64_t index) {
    const vc_schedule *schedule = self->pool->schedule;
    vc_outcome *outcome = &schedule->record->outcomes[index];
    char subject[VC_VARIABLE_NAME_BYTES] = "";
    vc_append(subject, sizeof subject, "the analysis of %s",
              schedule->recording->channels[outcome->target].name);
    self->error.naming.subject = self->warnings.naming.subject = subject;
    self->call.listener.reported = 0;
    while (outcome->stage != VC_FINISHED && vc_ok(&self->error)) {
        self->warnings.flags = 0;
        schedule->step(&self->workspace, schedule->plan, outcome, index);
        if (vc_ok(&self->error))
            keep_step(self, outcome, index);
    }
    self->error.naming.subject = self->warnings.naming.subject = NULL;
}

static void analyse_targets(worker *self) {
    worker_pool *pool = self->pool;
    while (vc_ok(&self->error)) {
        vc_acquire(&pool->lock);
        const int64_t place = pool->next++;
        vc_release(&pool->lock);
        if (place >= pool->targets)
            return;
        analyse_target(self, pool->schedule->part + place * pool->schedule->parts);
    }
    pool->must_stop = true;
}

static void run_thread(void *argument) {
    worker *self = argument;
    analyse_targets(self);
    vc_acquire(&self->pool->lock);
    self->pool->threads--;
    vc_wake_all(&self->pool->has_ended);
    vc_release(&self->pool->lock);
}

/* ---- Beginning and end ---- */

static void prepare_worker(worker *self, worker_pool *pool, vc_capacity capacity) {
    vc_call *call = pool->call;
    const vc_recording *recording = pool->schedule->recording;
    self->pool = pool;
    self->error.naming.index_base = self->warnings.naming.index_base =
        call->error->naming.index_base;
    self->call =
        (vc_call){.engine = pool->count == 1 ? call->engine
                                             : vc_borrow_engine(call, recording->series.precision,
                                                                &pool->driver_lock, pool->count),
                  .options = call->options,
                  .listener = {note_position, self, 0},
                  .report = &self->report,
                  .error = &self->error,
                  .warnings = &self->warnings,
                  .has_many_jobs = true,
                  .is_analysis = true,
                  .always_tests = call->always_tests,
                  .is_network = call->is_network};
    if (self->call.engine)
        self->workspace =
            (vc_workspace){&self->call, recording, capacity, vc_new_tag(self->call.engine), 0};
}

/* A thread that cannot be started is done without. */
static void run_workers(worker_pool *pool) {
    int64_t started = 0;
    vc_acquire(&pool->lock);
    while (pool->count > 1 && started < pool->count &&
           vc_start_thread(&pool->workers[started].thread, run_thread, &pool->workers[started]))
        pool->threads = ++started;
    vc_release(&pool->lock);
    if (started == 0)
        analyse_targets(pool->workers);
    while (!await_threads_briefly(pool))
        supervise(pool);
    while (started > 0)
        vc_join_thread(&pool->workers[--started].thread);
}

/* A worker is cancelled only because the call or another worker has failed. */
static void end_workers(worker_pool *pool, int64_t *estimates) {
    vc_error *error = pool->call->error;
    for (const worker *self = pool->workers; self < pool->workers + pool->count; self++) {
        vc_merge_report(pool->call->report, &self->report);
        *estimates += self->workspace.estimates;
        if (vc_ok(error) && self->error.status != VICINAL_CANCELLED && !vc_ok(&self->error))
            *error = self->error;
    }
    for (int64_t i = 0; pool->count > 1 && i < pool->count; i++)
        vc_return_engine(pool->call, pool->workers[i].call.engine);
}

/* A long recording fills the device with one target, and needs all of its memory. */
static int64_t count_workers(const worker_pool *pool, vc_capacity capacity) {
    const int64_t versions = pool->schedule->is_host_bound ? 2 : 16; /* that must fit at once */
    const int64_t fitting = capacity.filling_points / versions / pool->schedule->recording->samples;
    return fitting == 0
               ? 1
               : vc_min(vc_min(capacity.workers, MOST_WORKERS), pool->targets - pool->finished);
}

bool vc_analyse_targets(vc_call *call, const vc_schedule *schedule, int64_t *estimates) {
    worker_pool pool = {.call = call,
                        .schedule = schedule,
                        .next_saving = vc_seconds() + SAVING_SECONDS,
                        .driver_lock = VC_LOCK_INITIALISER,
                        .lock = VC_LOCK_INITIALISER,
                        .has_ended = VC_CONDITION_INITIALISER};
    const vc_record *record = schedule->record;
    for (int64_t i = schedule->part; i < record->count; i += schedule->parts, pool.targets++)
        pool.finished += record->outcomes[i].stage == VC_FINISHED;
    vc_capacity capacity;
    if (pool.finished == pool.targets ||
        !vc_find_capacity(&capacity, call, schedule->recording->series.precision))
        return vc_ok(call->error);

    pool.count = count_workers(&pool, capacity);
    pool.workers = vc_allocate(pool.count, sizeof *pool.workers, call->error);
    if (!pool.workers)
        return false;
    for (int64_t i = 0; i < pool.count && vc_ok(call->error); i++)
        prepare_worker(&pool.workers[i], &pool, capacity);
    if (vc_ok(call->error))
        run_workers(&pool);
    end_workers(&pool, estimates);
    free(pool.workers);
    return vc_ok(call->error);
}
