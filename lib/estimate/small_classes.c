#include "estimate/small_classes.h"

#include "base/size.h"
#include "search/host_tasks.h"

enum { POINTS_AT_ONCE = 1 << 21 };

typedef struct summation {
    const vc_classified *all;
    const vc_shortfall *shortfalls;
    vc_term_sum *sums;
    double *local_values;
    const int64_t *harmonics;

    int64_t first, count; /* the versions that share a search */
    vc_neighbourhoods found;
} summation;

static bool is_mended_on_host(const summation *own, int64_t version) {
    return vc_is_mended_on_host(own->shortfalls[version], own->all->of_z.rows);
}

static void sum_version(vc_call *call, const summation *own, int64_t version,
                        vc_progress progress) {
    const int64_t rows = own->all->of_z.rows;
    vc_mending one = vc_nothing_to_mend(own->all);
    if (own->shortfalls[version].points == 0 || vc_begin_mending(&one, call, own->all, version))
        vc_mend_and_sum(call, &one,
                        vc_neighbourhoods_from(own->found, (version - own->first) * rows),
                        own->harmonics, &own->sums[version],
                        own->local_values ? own->local_values + version * rows : NULL, progress);
    vc_free_mending(&one);
}

static void sum_on_host(vc_call *call, void *argument, int64_t index) {
    const summation *own = argument;
    if (is_mended_on_host(own, own->first + index))
        sum_version(call, own, own->first + index, vc_whole_call(call));
}

/* Searches the versions as if no class were small, if any has a use for that. */
static void search_together(const summation *own, vc_progress progress) {
    vc_call *call = own->all->call;
    bool is_of_use = false;
    for (int64_t i = own->first; i < own->first + own->count; i++)
        is_of_use |= is_mended_on_host(own, i) && own->shortfalls[i].points < own->all->of_z.rows;
    vc_versions some = own->all->versions;
    some.first += own->first;
    some.count = own->count;
    vc_job job = {0};
    if (is_of_use && vc_job_of_versions(&job, some, call->error))
        vc_find_neighbourhoods(call, &job, own->found, progress);
    vc_free_spans(&job.trials);
}

/* A version has two steps of progress: one in the shared search, and one by itself. */
static void sum_some(summation *own, vc_progress progress) {
    vc_call *call = own->all->call;
    search_together(own, vc_progress_part(progress, 0, 1, 2));
    vc_run_host_tasks(
        call, (vc_host_tasks){sum_on_host, own, own->count, own->count * own->all->of_z.rows});
    for (int64_t i = 0; i < own->count && vc_ok(call->error); i++) {
        const vc_progress by_itself = vc_progress_part(progress, own->count + i, 1, 2 * own->count);
        if (!is_mended_on_host(own, own->first + i) &&
            vc_report_progress(by_itself, 0, call->error))
            sum_version(call, own, own->first + i, by_itself);
    }
}

bool vc_sum_with_small_classes(const vc_classified *own, const vc_shortfall *shortfalls,
                               vc_term_sum *sums, double *local_values, vc_progress progress) {
    const int64_t rows = own->of_z.rows;
    const int64_t count = own->versions.count;
    const int64_t at_once = vc_even_share(count, vc_max(POINTS_AT_ONCE / rows, 1));
    vc_error *error = own->call->error;
    summation work = {own, shortfalls, sums, local_values,
                      .harmonics = vc_harmonic_numbers(&own->call->engine->harmonics, rows, error)};
    vc_allocate_neighbourhoods(&work.found, at_once * rows, error);
    for (; work.first < count && vc_ok(error); work.first += at_once) {
        work.count = vc_min(at_once, count - work.first);
        const vc_progress part = vc_progress_part(progress, work.first, work.count, count);
        if (vc_report_progress(part, 0, error))
            sum_some(&work, part);
    }
    vc_free_neighbourhoods(&work.found);
    return vc_ok(error);
}
