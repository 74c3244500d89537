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
    struct workers *all;
    vc_thread thread;
    vc_analyst analyst;
    vc_call call;
    vc_error error;
    vc_warnings warnings;
    vicinal_report report;
    double position; /* within its target; under the lock */
} worker;

typedef struct workers {
    vc_call *call;
    const vc_schedule *schedule;
    int64_t count;
    worker *each;
    int64_t targets; /* of this part */
    double next_saving;
    atomic_bool must_stop;

    vc_lock compiler_lock;
    vc_lock lock; /* for the record's snapshots, and all below */
    vc_condition has_ended;
    int64_t next, finished, threads;
    bool has_news;
} workers;

/* ---- The calling thread ---- */

static void save_if_due(workers *all) {
    const vc_schedule *schedule = all->schedule;
    const double start = vc_seconds();
    if (!schedule->checkpoint || start < all->next_saving)
        return;
    vc_acquire(&all->lock);
    const bool has_state = all->has_news && vc_make_state(schedule->record, all->call->error);
    all->has_news = false;
    vc_release(&all->lock);
    if (has_state &&
        vc_save_checkpoint(&schedule->record->state, schedule->checkpoint, all->call->error))
        all->next_saving = start + fmax(SAVING_SECONDS, SAVING_FACTOR * (vc_seconds() - start));
}

static void supervise(workers *all) {
    if (vc_ok(all->call->error))
        save_if_due(all);
    vc_acquire(&all->lock);
    double done = (double)all->finished;
    for (int64_t i = 0; i < all->count; i++)
        done += all->each[i].position;
    vc_release(&all->lock);
    if (!vc_ok(all->call->error) ||
        !vc_report_progress(vc_whole_call(all->call), fmin(done / (double)all->targets, 0.999),
                            all->call->error))
        all->must_stop = true;
}

static bool await_threads_briefly(workers *all) {
    vc_acquire(&all->lock);
    if (all->threads > 0)
        vc_wait_at_most(&all->has_ended, &all->lock, REPORT_MILLISECONDS);
    const bool have_ended = all->threads == 0;
    vc_release(&all->lock);
    return have_ended;
}

/* ---- A worker ---- */

/* Its progress callback. A lone worker is the calling thread itself. */
static int note_position(double position, void *data) {
    worker *own = data;
    workers *all = own->all;
    vc_acquire(&all->lock);
    own->position = position;
    const bool is_alone = all->threads == 0;
    vc_release(&all->lock);
    if (is_alone)
        supervise(all);
    return all->must_stop;
}

static void keep_step(worker *own, vc_outcome *outcome, int64_t index) {
    workers *all = own->all;
    for (int i = 0; i < vc_count_warnings(&own->warnings); i++) {
        const vicinal_warning warning = vc_warning_at(&own->warnings, i);
        vc_add_remark(outcome, warning.flag, warning.message, &own->error);
    }
    outcome->steps++;
    vc_acquire(&all->lock);
    all->has_news |= vc_take_snapshot(all->schedule->record, index, &own->error);
    if (outcome->stage == VC_FINISHED) {
        all->finished++;
        own->position = 0;
    }
    vc_release(&all->lock);
}

static void analyse_target(worker *own, int64_t index) {
    const vc_schedule *schedule = own->all->schedule;
    vc_outcome *outcome = &schedule->record->outcomes[index];
    char subject[VC_VARIABLE_NAME_BYTES] = "";
    vc_append(subject, sizeof subject, "the analysis of %s",
              schedule->channels->each[outcome->target].name);
    own->error.naming.subject = own->warnings.naming.subject = subject;
    own->call.listener.reported = 0;
    while (outcome->stage != VC_FINISHED && vc_ok(&own->error)) {
        own->warnings.flags = 0;
        schedule->step(&own->analyst, schedule->plan, outcome, index);
        if (vc_ok(&own->error))
            keep_step(own, outcome, index);
    }
    own->error.naming.subject = own->warnings.naming.subject = NULL;
}

static void analyse_targets(worker *own) {
    workers *all = own->all;
    while (vc_ok(&own->error)) {
        vc_acquire(&all->lock);
        const int64_t place = all->next++;
        vc_release(&all->lock);
        if (place >= all->targets)
            return;
        analyse_target(own, all->schedule->part + place * all->schedule->parts);
    }
    all->must_stop = true;
}

static void run_thread(void *argument) {
    worker *own = argument;
    analyse_targets(own);
    vc_acquire(&own->all->lock);
    own->all->threads--;
    vc_wake_all(&own->all->has_ended);
    vc_release(&own->all->lock);
}

/* ---- Beginning and end ---- */

static void prepare_worker(worker *own, workers *all, vc_capacity capacity) {
    vc_call *call = all->call;
    const vc_channels *channels = all->schedule->channels;
    own->all = all;
    own->call =
        (vc_call){.engine = all->count == 1 ? call->engine
                                            : vc_borrow_engine(call, channels->model.precision,
                                                               &all->compiler_lock, all->count),
                  .options = call->options,
                  .listener = {note_position, own, 0},
                  .report = &own->report,
                  .error = &own->error,
                  .warnings = &own->warnings,
                  .has_many_jobs = true};
    if (own->call.engine)
        own->analyst =
            (vc_analyst){&own->call, channels, capacity, vc_new_tag(own->call.engine), 0};
}

/* A thread that cannot be started is done without. */
static void run_workers(workers *all) {
    int64_t started = 0;
    vc_acquire(&all->lock);
    while (all->count > 1 && started < all->count &&
           vc_start_thread(&all->each[started].thread, run_thread, &all->each[started]))
        all->threads = ++started;
    vc_release(&all->lock);
    if (started == 0)
        analyse_targets(all->each);
    while (!await_threads_briefly(all))
        supervise(all);
    while (started > 0)
        vc_join_thread(&all->each[--started].thread);
}

/* A worker is cancelled only because the call or another worker has failed. */
static void end_workers(workers *all, int64_t *estimates) {
    vc_error *error = all->call->error;
    for (const worker *own = all->each; own < all->each + all->count; own++) {
        vc_merge_report(all->call->report, &own->report);
        *estimates += own->analyst.estimates;
        if (vc_ok(error) && own->error.status != VICINAL_CANCELLED && !vc_ok(&own->error))
            *error = own->error;
    }
    for (int64_t i = 0; all->count > 1 && i < all->count; i++)
        vc_return_engine(all->call, all->each[i].call.engine);
}

/* A long recording fills the device with one target, and needs all of its memory. */
static int64_t count_workers(const workers *all, vc_capacity capacity) {
    const int64_t fitting = capacity.filling_points / 16 / all->schedule->channels->samples;
    return fitting == 0
               ? 1
               : vc_min(vc_min(capacity.workers, MOST_WORKERS), all->targets - all->finished);
}

bool vc_analyse_targets(vc_call *call, const vc_schedule *schedule, int64_t *estimates) {
    workers all = {.call = call,
                   .schedule = schedule,
                   .next_saving = vc_seconds() + SAVING_SECONDS,
                   .compiler_lock = VC_LOCK_INITIALISER,
                   .lock = VC_LOCK_INITIALISER,
                   .has_ended = VC_CONDITION_INITIALISER};
    const vc_record *record = schedule->record;
    for (int64_t i = schedule->part; i < record->count; i += schedule->parts, all.targets++)
        all.finished += record->outcomes[i].stage == VC_FINISHED;
    vc_capacity capacity;
    if (all.finished == all.targets ||
        !vc_find_capacity(&capacity, call, schedule->channels->model.precision))
        return vc_ok(call->error);

    all.count = count_workers(&all, capacity);
    all.each = vc_allocate(all.count, sizeof *all.each, call->error);
    if (!all.each)
        return false;
    for (int64_t i = 0; i < all.count && vc_ok(call->error); i++)
        prepare_worker(&all.each[i], &all, capacity);
    if (vc_ok(call->error))
        run_workers(&all);
    end_workers(&all, estimates);
    free(all.each);
    return vc_ok(call->error);
}
