#include "estimate/results.h"

#include "base/size.h"

#include <inttypes.h>

/* A test is valid whatever its estimate's bias, since the surrogates have the same. */
static bool is_tested(const vc_call *call) {
    return call->options.surrogates > 0 || call->always_tests;
}

static bool is_as_given(const vc_call *call) {
    return (call->options.flags & VICINAL_AS_GIVEN) != 0;
}

static void report_lone_points(vc_call *call, int64_t lone, int64_t points, int64_t chunk) {
    vc_count_left_out(call, &call->report->lone_points, lone);
    if (lone <= points / 5)
        return;
    if (call->is_network || (is_as_given(call) && lone < points))
        vc_warn(call, VICINAL_WARN_LONE_POINTS, vc_at_chunk(chunk),
                "%" PRId64 " of the %" PRId64 " points in " VC_HERE " are alone in their class and "
                "are left out, so an estimate and its test are of the rest only; join classes, or "
                "check that no measured value is taken for classes",
                lone, points);
    else
        vc_record_error_at(
            call->error, VICINAL_BAD_DATA, vc_at_chunk(chunk),
            "%" PRId64 " of the %" PRId64 " points of " VC_HERE " are alone in their "
            "class; name fewer columns as discrete, join classes, shorten a history%s",
            lone, points, lone < points ? ", or set as_given for the estimate of the rest" : "");
}

/* A table's value is off by about half its degrees of freedom over its points. In a small table
 * that is within the scatter. Where many points have a cell to themselves, most cells are empty,
 * and the others no longer show the degrees of freedom. */
static void check_table(vc_call *call, vc_flaws flaws, int64_t points, int64_t chunk) {
    enum { SMALL_TABLE = 20 };
    const double tolerated_nats = 0.05;
    const bool is_sparse = (flaws.freedom > SMALL_TABLE &&
                            (double)flaws.freedom > 2 * tolerated_nats * (double)points) ||
                           flaws.single_points > vc_max(points / 5, SMALL_TABLE);
    if (is_sparse && !is_tested(call) && !is_as_given(call))
        vc_record_error_at(call->error, VICINAL_BAD_DATA, vc_at_chunk(chunk),
                           "the %" PRId64 " points of " VC_HERE " are too few for their table of "
                           "classes, whose value would be mostly chance; join classes, shorten a "
                           "history, test it against surrogates, or set as_given for that value",
                           points);
}

/* Whoever turns the noise off asks for the formula as it stands. */
static void report_zero_radii(vc_call *call, int64_t zero_radii, int64_t points, int64_t chunk) {
    const bool has_noise = !(call->options.flags & VICINAL_NO_NOISE);
    call->report->zero_radii += zero_radii;
    if (has_noise && !is_as_given(call) && !(call->is_analysis && is_tested(call)) &&
        zero_radii > points / 1000)
        vc_record_error_at(call->error, VICINAL_BAD_DATA, vc_at_chunk(chunk),
                           "%" PRId64 " of %" PRId64 " points in " VC_HERE " coincide with their "
                           "k-th neighbour in spite of the noise; raise noise, take float64, or if "
                           "a variable holds classes name it as discrete",
                           zero_radii, points);
    else
        vc_warn(call, VICINAL_WARN_ZERO_RADIUS, vc_at_chunk(chunk),
                "%" PRId64 " of %" PRId64 " points in " VC_HERE " coincide with their k-th "
                "neighbour, which raises the estimate; break the ties with %snoise, raise k, or if "
                "a variable holds classes name it as discrete",
                zero_radii, points, has_noise ? "more " : "");
}

void vc_report_flaws(vc_call *call, vc_flaws flaws, int64_t points, int64_t chunk) {
    if (flaws.lone_points > 0)
        report_lone_points(call, flaws.lone_points, points, chunk);
    if (flaws.zero_radii > 0)
        report_zero_radii(call, flaws.zero_radii, points - flaws.lone_points, chunk);
    check_table(call, flaws, points, chunk);
}
