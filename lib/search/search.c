#include "search/search.h"

#include "base/size.h"
#include "device/choice.h"
#include "search/index/host_search.h"
#include "search/outputs.h"
#include "search/recovery.h"
#include "search/validate.h"

static void release_parts(vc_engine *engine) {
    /* In a forked child even releasing could hang; the memory goes with the process. */
    for (int i = 0; i < engine->catalogue.count && !vc_was_forked(); i++)
        vc_close_device(&engine->devices[i]);
    if (!vc_was_forked())
        vc_stop_thread_pool(&engine->checkers);
    free(engine->harmonics.numbers.data);
}

void vc_release_idle_borrowers(vc_engine *engine) {
    while (engine->idle) {
        vc_engine *borrower = engine->idle;
        engine->idle = borrower->idle;
        release_parts(borrower);
        free(borrower);
    }
}

void vc_release_engine(vc_engine *engine) {
    vc_release_idle_borrowers(engine);
    release_parts(engine);
}

const vc_catalogue *vc_catalogue_of(vc_engine *engine, vc_error *error) {
    if (!vc_claim_opencl(error))
        return NULL;
    if (engine->catalogue.count == 0) {
        vc_discover(&engine->catalogue);
        for (int i = 0; i < engine->catalogue.count; i++)
            engine->devices[i].description = &engine->catalogue.devices[i];
    }
    return &engine->catalogue;
}

vc_device *vc_choose_for_call(vc_call *call, vicinal_type precision) {
    const vc_catalogue *catalogue = vc_catalogue_of(call->engine, call->error);
    vc_choice choice;
    if (!catalogue || !vc_choose(catalogue, &call->options, &choice, call->error))
        return NULL;
    call->report->precision = precision;
    call->report->device = choice.index;
    call->report->device_name = catalogue->devices[choice.index].name;
    call->report->device_reason = choice.reason;
    return &call->engine->devices[choice.index];
}

bool vc_keeps_points_on_host(vc_call *call, vicinal_type precision) {
    const vc_device *device = vc_choose_for_call(call, precision);
    return (call->options.flags & VICINAL_VALIDATE) ||
           (device && !device->description->limits.has_float64);
}

/* Returns NULL before the call has chosen a device, and in a task that threads share already. */
static vc_device *tuned_device(vc_tuning *tuning, vc_call *call) {
    const bool has_device =
        call->report->device_name && call->report->device_name[0] && call->report->device >= 0;
    vc_device *device =
        has_device && !call->is_host_task ? &call->engine->devices[call->report->device] : NULL;
    return device && vc_tune(tuning, &device->description->limits, getenv("VICINAL_TUNING"),
                             call->error)
               ? device
               : NULL;
}

void vc_share_host_work(vc_call *call, void (*work)(void *), void *argument) {
    vc_tuning tuning;
    vc_device *device = tuned_device(&tuning, call);
    if (device)
        vc_share_work(&device->pinned.copiers, tuning.host_threads - 1, work, argument);
    else
        work(argument);
}

int64_t vc_count_checkers(vc_call *call) {
    vc_tuning tuning;
    const vc_device *device = tuned_device(&tuning, call);
    return device && device->context ? tuning.checkers : 0;
}

vc_runner vc_runner_on(const vc_call *call, vc_device *device, vicinal_method method) {
    vc_release_idle_borrowers(call->engine); /* whose memory this job may need */
    return (vc_runner){.device = device,
                       .harmonics = &call->engine->harmonics,
                       .patience = &call->engine->patience,
                       .demands = {method, call->options.memory_limit,
                                   .sharers = call->engine->sharers,
                                   .overrides = getenv("VICINAL_TUNING")},
                       .error = call->error};
}

void vc_add_to_report(vicinal_report *report, const vc_runner *runner) {
    const vc_activity *activity = &runner->activity;
    report->method = runner->method;
    report->batches += runner->batches;
    report->launches += activity->launches;
    report->peak_device_bytes = vc_max(report->peak_device_bytes, runner->peak_bytes);
    report->compile_seconds += activity->compile_seconds;
    report->upload_seconds += activity->seconds[VC_PHASE_UPLOAD];
    report->prepare_seconds += activity->seconds[VC_PHASE_PREPARE];
    report->build_seconds += activity->seconds[VC_PHASE_BUILD];
    report->knn_seconds += activity->seconds[VC_PHASE_KNN];
    report->count_seconds += activity->seconds[VC_PHASE_COUNT];
    report->sum_seconds += activity->seconds[VC_PHASE_SUM];
    report->download_seconds += activity->seconds[VC_PHASE_DOWNLOAD];
}

static bool run(vc_call *call, const vc_job *job, vc_progress progress) {
    if (job->index && vc_search_on_host(call, job, progress))
        return vc_ok(call->error);
    vc_device *device = vc_choose_for_call(call, job->precision);
    if (!device || !vc_report_progress(progress, 0, call->error))
        return false;
    vc_runner runner = vc_runner_on(call, device, (vicinal_method)call->options.method);
    runner.activity.profile = (call->options.flags & VICINAL_PROFILE) != 0;
    vc_run_job(&runner, job, progress);
    vc_add_to_report(call->report, &runner);
    return vc_ok(call->error);
}

/* The run also hands back its radii and counts, so that an estimate can be checked query by query.
 */
static bool run_and_validate(vc_call *call, const vc_job *job, vc_progress progress) {
    vc_engine *engine = call->engine;
    int validator;
    if (!vc_choose_for_call(call, job->precision) ||
        !vc_choose_validator(&engine->catalogue, &validator, call->error))
        return false;
    vc_job open = *job;
    if (vc_allocate_outputs(&open, job, call->error) &&
        run(call, &open, vc_progress_part(progress, 0, 1, 2))) {
        vc_runner reference =
            vc_runner_on(call, &engine->devices[validator], VICINAL_METHOD_REFERENCE);
        vc_validation validation = {
            &open, call->report->device_name, &reference, call->options.seed, call->has_many_jobs,
            0};
        vc_validate(&validation, vc_progress_part(progress, 1, 1, 2));
        call->report->validated_queries += validation.queries;
        call->report->compile_seconds += reference.activity.compile_seconds;
    }
    vc_free_outputs(&open, job);
    return vc_ok(call->error);
}

bool vc_search(vc_call *call, const vc_job *job, vc_progress progress) {
    vc_job tagged = *job;
    tagged.tag = job->tag ? job->tag : vc_new_tag(call->engine);
    return call->options.flags & VICINAL_VALIDATE ? run_and_validate(call, &tagged, progress)
                                                  : run(call, &tagged, progress);
}
