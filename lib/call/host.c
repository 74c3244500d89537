#include "call/host.h"

#include "base/size.h"
#include "base/sized.h"
#include "result/value.h"

bool vc_begin_hosted_call(vicinal_context *context, vicinal_host *ours,
                          const vicinal_host *theirs) {
    const uint32_t flags = VICINAL_COUNT_FROM_ONE | VICINAL_COLUMN_MAJOR | VICINAL_WHOLE_NUMBERS;
    if (!vc_enter_anew(context) ||
        !vc_read_sized(ours, sizeof *ours, theirs, 0, flags, "vicinal_host", &context->error))
        return false;
    context->error.naming.index_base = context->index_base = vc_index_base(ours->flags);
    return true;
}

vicinal_status vc_end_hosted_call(vicinal_context *context) {
    if (context)
        context->index_base = 0;
    return vc_leave(context);
}

const char *vicinal_status_name(vicinal_status status) {
    static const char *const names[] = {"ok",
                                        "bad_argument",
                                        "bad_data",
                                        "no_device",
                                        "unsupported",
                                        "out_of_memory",
                                        "build_failed",
                                        "device_failed",
                                        "mismatch",
                                        "cannot_validate",
                                        "cancelled",
                                        "forked",
                                        "bad_checkpoint",
                                        "file_failed"};
    _Static_assert(VC_LENGTH(names) == VICINAL_FILE_FAILED + 1, "each status has a name");
    return (uint32_t)status < VC_LENGTH(names) ? names[status] : "unknown";
}
