#include "base/progress.h"

#include <math.h>

static double position(vc_progress progress, double done) {
    return done >= 1 ? progress.to : progress.from + (progress.to - progress.from) * done;
}

vc_progress vc_progress_part(vc_progress whole, int64_t first, int64_t count, int64_t total) {
    return (vc_progress){whole.listener, position(whole, (double)first / (double)total),
                         position(whole, (double)(first + count) / (double)total)};
}

bool vc_report_progress(vc_progress progress, double done, vc_error *error) {
    vc_listener *listener = progress.listener;
    if (!vc_ok(error))
        return false;
    listener->reported = fmax(listener->reported, position(progress, done));
    if (listener->callback && listener->callback(listener->reported, listener->data) != 0)
        return VC_FAIL(error, VICINAL_CANCELLED, "the progress callback cancelled the call");
    return true;
}
