#include "estimate/schemes.h"

#include "base/size.h"

#include <inttypes.h>

enum {
    FEWEST_TRIALS_TO_SHUFFLE = 6, /* which have 720 orders */
    BLOCKS_IN_A_TRIAL = 10,
    SHIFTS_IN_A_TRIAL = 20
};

static bool has_z(vc_measure measure) {
    return measure == VC_CONDITIONAL_INFORMATION || measure == VC_TRANSFER_ENTROPY;
}

bool vc_asks_for_leaning(const vicinal_options *options, vc_measure measure,
                         const vc_spans *trials) {
    return has_z(measure) && !options->scheme && trials->shortest >= 2 &&
           trials->rows >= VC_NEIGHBOURHOOD;
}

/* docs/estimators.md has the measured levels behind these choices. */
static vicinal_scheme default_kind(vc_measure measure, vc_leaning leaning, const vc_spans *trials) {
    if (measure == VC_INFORMATION_STORAGE)
        return VICINAL_SCHEME_SAMPLES;
    if (leaning == VC_LEANS_ON_Z ||
        (leaning == VC_LEANS_NEITHER_WAY && measure == VC_CONDITIONAL_INFORMATION))
        return VICINAL_SCHEME_LOCAL;
    return !trials->starts && trials->count >= FEWEST_TRIALS_TO_SHUFFLE ? VICINAL_SCHEME_TRIALS
                                                                        : VICINAL_SCHEME_SHIFT;
}

static int64_t default_size(vicinal_scheme kind, const vc_spans *trials) {
    switch (kind) {
    case VICINAL_SCHEME_BLOCKS:
        return vc_divide_up(trials->shortest, BLOCKS_IN_A_TRIAL);
    case VICINAL_SCHEME_SHIFT:
        return vc_divide_up(trials->shortest, SHIFTS_IN_A_TRIAL);
    case VICINAL_SCHEME_LOCAL:
        return vc_min(VC_NEIGHBOURHOOD, trials->rows);
    default:
        return 0;
    }
}

static bool check_no_size(vc_scheme scheme, const char *things, vc_error *error) {
    if (scheme.size != 0)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("scheme_size"),
                          "scheme_size is set, but shuffling %s has no use for it; leave it out, "
                          "or name another scheme",
                          things);
    return true;
}

static bool check_trials(const vc_spans *trials, int64_t chunk, vc_error *error) {
    if (trials->count < 2)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option_in("scheme", chunk),
                          "shuffling trials needs at least 2, but " VC_HERE
                          " has 1; give the trials, or take another scheme");
    if (trials->starts)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option_in("scheme", chunk),
                          "shuffling trials needs them of equal length, but those of " VC_HERE
                          " have from %" PRId64 " to %" PRId64
                          " points; cut them to one length, or take another scheme",
                          trials->shortest, trials->longest);
    return true;
}

/* A block or a shift must fit into each trial twice. */
static bool check_span(const char *action, int64_t size, const vc_spans *trials, int64_t chunk,
                       vc_error *error) {
    if (size > trials->shortest / 2)
        return VC_FAIL_AT(
            error, VICINAL_BAD_ARGUMENT, vc_at_option_in("scheme_size", chunk),
            "%s with a scheme_size of %" PRId64 " needs at least %" PRId64 " points, but %s" VC_HERE
            " has %" PRId64 "; lower scheme_size, or take another scheme",
            action, size, 2 * size, trials->count > 1 ? "a trial of " : "", trials->shortest);
    return true;
}

static bool check_local(int64_t size, vc_measure measure, int64_t rows, int64_t chunk,
                        vc_error *error) {
    if (!has_z(measure))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("scheme"),
                          "the local scheme permutes among neighbours in Z, but this measure has "
                          "no Z; take another scheme");
    if (size < 2 || size > rows)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option_in("scheme_size", chunk),
                          "scheme_size is %" PRId64
                          "; the local scheme counts each row among its own neighbours, so it must "
                          "be from 2 to the %" PRId64 " points of " VC_HERE,
                          size, rows);
    return true;
}

bool vc_choose_scheme(vc_scheme *scheme, const vicinal_options *options, vc_measure measure,
                      vc_leaning leaning, const vc_spans *trials, int64_t chunk, vc_error *error) {
    scheme->kind =
        options->scheme ? (vicinal_scheme)options->scheme : default_kind(measure, leaning, trials);
    scheme->size = options->scheme_size ? options->scheme_size : default_size(scheme->kind, trials);
    switch (scheme->kind) {
    case VICINAL_SCHEME_TRIALS:
        return check_no_size(*scheme, "trials", error) && check_trials(trials, chunk, error);
    case VICINAL_SCHEME_BLOCKS:
        return check_span("shuffling blocks", scheme->size, trials, chunk, error);
    case VICINAL_SCHEME_SHIFT:
        return check_span("shifting", scheme->size, trials, chunk, error);
    case VICINAL_SCHEME_LOCAL:
        return check_local(scheme->size, measure, trials->rows, chunk, error);
    default:
        return check_no_size(*scheme, "samples", error);
    }
}
