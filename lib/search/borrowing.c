#include "search/borrowing.h"

#include "base/size.h"

bool vc_find_capacity(vc_capacity *capacity, vc_call *call, vicinal_type precision) {
    const vc_device *device = vc_choose_for_call(call, precision);
    vc_tuning tuning;
    if (!device ||
        !vc_tune(&tuning, &device->description->limits, getenv("VICINAL_TUNING"), call->error))
        return false;
    /* A limit is for one engine, and a validator's device is not lent. */
    const bool works_alone = call->options.memory_limit || (call->options.flags & VICINAL_VALIDATE);
    *capacity =
        (vc_capacity){works_alone ? 1 : vc_max(tuning.workers, 1), vc_max(tuning.job_points, 1),
                      tuning.filling_points, tuning.most_mended};
    return true;
}

static vc_engine *new_borrower(const vc_engine *lender, vc_error *error) {
    vc_engine *engine = vc_allocate(1, sizeof *engine, error);
    if (!engine)
        return NULL;
    engine->catalogue = lender->catalogue;
    for (int i = 0; i < lender->catalogue.count; i++)
        engine->devices[i].description = lender->devices[i].description;
    return engine;
}

vc_engine *vc_borrow_engine(vc_call *call, vicinal_type precision, vc_lock *lock, int64_t sharers) {
    vc_engine *lender = call->engine;
    vc_device *device = vc_choose_for_call(call, precision);
    if (!device)
        return NULL;
    const int64_t index = device - lender->devices;
    if (lender->idle && (lender->idle->sharers != sharers || !lender->idle->devices[index].context))
        vc_release_idle_borrowers(lender);
    vc_engine *engine = lender->idle ? lender->idle : new_borrower(lender, call->error);
    if (!engine)
        return NULL;
    lender->idle = engine->idle;
    engine->idle = NULL;
    engine->patience = lender->patience;
    engine->sharers = sharers;
    vc_limit_device_memory(device, 0, 0);
    vc_borrow_device(&engine->devices[index], device, lock, call->error);
    return engine;
}

void vc_return_engine(vc_call *call, vc_engine *engine) {
    if (!engine)
        return;
    vc_engine *lender = call->engine;
    vc_merge_patience(&lender->patience, &engine->patience);
    vc_stop_thread_pool(&engine->devices[call->report->device].pinned.copiers);
    engine->idle = lender->idle;
    lender->idle = engine;
    /* As after a job of the call's own; see vc_close_if_failed. */
    if (call->error->status == VICINAL_OUT_OF_MEMORY ||
        call->error->status == VICINAL_DEVICE_FAILED) {
        vc_release_idle_borrowers(lender);
        vc_close_device(&lender->devices[call->report->device]);
    }
}

void vc_merge_report(vicinal_report *whole, const vicinal_report *part) {
    whole->method = part->method ? part->method : whole->method;
    whole->batches += part->batches;
    whole->launches += part->launches;
    whole->peak_device_bytes += part->peak_device_bytes;
    whole->validated_queries += part->validated_queries;
    whole->k = vc_max(whole->k, part->k);
    whole->dropped_points = vc_max(whole->dropped_points, part->dropped_points);
    whole->lone_points = vc_max(whole->lone_points, part->lone_points);
    whole->zero_radii += part->zero_radii;
    whole->compile_seconds += part->compile_seconds;
    whole->upload_seconds += part->upload_seconds;
    whole->prepare_seconds += part->prepare_seconds;
    whole->build_seconds += part->build_seconds;
    whole->knn_seconds += part->knn_seconds;
    whole->count_seconds += part->count_seconds;
    whole->sum_seconds += part->sum_seconds;
    whole->download_seconds += part->download_seconds;
}
