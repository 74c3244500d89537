#include "call/options.h"

#include "base/sized.h"

#include <float.h>
#include <inttypes.h>

bool vc_check_uses(const vicinal_options *options, vc_uses uses, vc_error *error) {
    return vc_check_fields(VC_IN_OPTIONS, options, uses, error);
}

static bool check_agreement(const vicinal_options *options, vc_error *error) {
    if (options->noise > 0 && (options->flags & VICINAL_NO_NOISE))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("noise"),
                          "noise is %g, but VICINAL_NO_NOISE is set; give only one",
                          options->noise);
    if (options->k_fraction > 0 && options->k)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("k_fraction"),
                          "both k and k_fraction are set; give only one");
    if (options->discrete_count && options->algorithm == 2)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("algorithm"),
                          "algorithm 2 is not defined for discrete variables; take algorithm 1");
    if (options->delay > 0 && (options->flags & VICINAL_ZERO_DELAY))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("delay"),
                          "delay is %" PRId64 ", but VICINAL_ZERO_DELAY is set; give only one",
                          options->delay);
    if (options->upper_bound > 0 && (options->flags & VICINAL_ZERO_UPPER_BOUND))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("upper_bound"),
                          "upper_bound is %g, but VICINAL_ZERO_UPPER_BOUND is set; give only one",
                          options->upper_bound);
    return true;
}

bool vc_read_options(vicinal_options *ours, const vicinal_options *theirs, vc_uses uses,
                     vc_error *error) {
    if (!vc_read_sized(ours, sizeof *ours, theirs, 0, vc_flags_of(VC_IN_OPTIONS), "vicinal_options",
                       error))
        return false;
    /* The table's numbers are finite, and no distance exceeds the largest of those. */
    if (ours->upper_bound == INFINITY)
        ours->upper_bound = DBL_MAX;
    return vc_check_uses(ours, uses, error) && check_agreement(ours, error);
}

void vc_resolve_options(vc_call *call, vc_uses uses) {
    const vc_parts parts = {{[VC_IN_OPTIONS] = &call->options, [VC_IN_REPORT] = call->report}};
    if (call->options.k_fraction > 0) /* its k follows from the points, and is at least 1 */
        call->options.k = 1;
    vc_fill_defaults(&parts, uses);
    for (const vc_option *option = vc_options; option->info.name; option++)
        if (option->in_effect.part == VC_IN_REPORT && vc_takes(uses, option))
            vc_set_field(&parts, option->in_effect, vc_get_field(&parts, option->field));
}
