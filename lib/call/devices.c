#include "base/sized.h"
#include "call/context.h"
#include "plan/tuning.h"

#include <inttypes.h>

static const vc_catalogue *enter_catalogue(vicinal_context *context) {
    return vc_enter(context) ? vc_catalogue_of(&context->engine, &context->error) : NULL;
}

static bool put_number(int64_t *place, int64_t number, const char *name, vc_error *error) {
    if (!place)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "the %s to fill is NULL", name);
    *place = number;
    return true;
}

vicinal_status vicinal_count_devices(vicinal_context *context, int64_t *count) {
    const vc_catalogue *catalogue = enter_catalogue(context);
    if (catalogue)
        put_number(count, catalogue->count, "count", &context->error);
    return vc_status_of(context);
}

static vicinal_device public_form(const vc_description *device) {
    const vc_limits *limits = &device->limits;
    return (vicinal_device){
        .flags = (limits->is_gpu ? VICINAL_DEVICE_GPU : 0) |
                 (limits->is_cpu ? VICINAL_DEVICE_CPU : 0) |
                 (limits->has_float64 ? VICINAL_DEVICE_FLOAT64 : 0) |
                 (device->is_pocl ? VICINAL_DEVICE_POCL : 0),
        .name = device->name,
        .vendor = device->vendor,
        .platform = device->platform,
        .version = device->version,
        .driver = device->driver,
        .tuning = vc_tuning_for(limits)->name,
        .compute_units = limits->compute_units,
        .address_bits = limits->address_bits,
        .alignment_bytes = limits->alignment,
        .memory_bytes = limits->memory,
        .largest_allocation_bytes = limits->largest_allocation,
        .local_memory_bytes = limits->local_memory,
        .work_group_limit = limits->work_group,
        .board_name = device->board_name,
        .cache_folder = device->cache_folder,
    };
}

vicinal_status vicinal_describe_device(vicinal_context *context, int64_t index,
                                       vicinal_device *device) {
    const vc_catalogue *catalogue = enter_catalogue(context);
    if (catalogue && (index < 0 || index >= catalogue->count)) {
        vc_record_error(&context->error, VICINAL_NO_DEVICE,
                        "there is no device %" PRId64 "; there are %d, numbered from 0", index,
                        catalogue->count);
    } else if (catalogue) {
        vicinal_device ours = public_form(&catalogue->devices[index]);
        vc_write_sized(device, &ours, sizeof ours, "vicinal_device", &context->error);
    }
    return vc_status_of(context);
}

vicinal_status vicinal_choose_device(vicinal_context *context, const vicinal_options *options,
                                     int64_t *index) {
    vc_call call;
    if (vc_begin_call(&call, context, options, VC_USES_ALL) &&
        vc_choose_for_call(&call, call.options.precision == VICINAL_FLOAT32 ? VICINAL_FLOAT32
                                                                            : VICINAL_FLOAT64))
        put_number(index, call.report->device, "index", call.error);
    return vc_status_of(context);
}

const char *vicinal_device_notes(const vicinal_context *context) {
    return context ? context->engine.catalogue.notes : "";
}
