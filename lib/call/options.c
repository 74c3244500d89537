#include "call/options.h"

#include "base/size.h"
#include "base/sized.h"

#include <inttypes.h>
#include <math.h>

#define KNOWN_FLAGS                                                                                \
    (VICINAL_VALIDATE | VICINAL_PROFILE | VICINAL_NO_NORMALISE | VICINAL_NO_NOISE |                \
     VICINAL_INCLUSIVE | VICINAL_ZERO_DELAY | VICINAL_DROP_MISSING | VICINAL_RANKS)

enum { DEFAULT_K = 4 };

/* An option as a number, which is 0 if it is not set. */
typedef struct setting {
    const char *name;
    int64_t value, least, most;
    vc_uses use; /* 0 if every call takes the option */
} setting;

#define NUMBER(field, least, most, use)                                                            \
    { #field, options->field, least, most, use }
#define PRESENCE(field, use)                                                                       \
    { #field, options->field != 0, 0, 1, use }
#define FLAG(flag, use)                                                                            \
    { #flag, (options->flags & (flag)) != 0, 0, 1, use }

static bool check_setting(const setting *option, vc_uses uses, vc_error *error) {
    if (option->value != 0 && option->use != 0 && !(option->use & uses))
        return VC_FAIL_AT(
            error, VICINAL_BAD_ARGUMENT, vc_at_option(option->name),
            "the option %s is set, but this call has no use for it%s; leave it out", option->name,
            option->use == VC_USES_WINDOW ? ": with separate queries nothing is left out" : "");
    if (option->value < 0 && option->least == 0)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(option->name),
                          "%s is %" PRId64 "; it must not be negative", option->name,
                          option->value);
    bool is_too_low = option->value < option->least;
    if (is_too_low || option->value > option->most)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(option->name),
                          "%s is %" PRId64 "; it must be at %s %" PRId64, option->name,
                          option->value, is_too_low ? "least" : "most",
                          is_too_low ? option->least : option->most);
    return true;
}

bool vc_check_uses(const vicinal_options *options, vc_uses uses, vc_error *error) {
    const int64_t rows = VICINAL_MAX_CHUNK_ROWS;
    const setting settings[] = {
        NUMBER(chunks, 0, INT64_MAX, 0),
        NUMBER(first_chunk, 0, INT64_MAX / 2, 0),
        NUMBER(local_rank, 0, INT64_MAX, 0),
        NUMBER(memory_limit, 0, INT64_MAX, 0),
        NUMBER(precision, 0, VICINAL_FLOAT32, 0),
        NUMBER(method, 0, VICINAL_METHOD_WALK, 0),
        NUMBER(theiler, 0, rows, VC_USES_WINDOW),
        NUMBER(trials, 0, INT64_MAX, options->trials == 1 ? 0 : VC_USES_WINDOW),
        PRESENCE(trial_lengths, VC_USES_WINDOW),
        PRESENCE(query_lengths, VC_USES_QUERIES),
        NUMBER(metric, 0, VICINAL_EUCLIDEAN, VC_USES_METRIC),
        FLAG(VICINAL_INCLUSIVE, VC_USES_INCLUSIVE),
        FLAG(VICINAL_NO_NORMALISE, VC_USES_PREPARATION),
        FLAG(VICINAL_NO_NOISE, VC_USES_PREPARATION),
        PRESENCE(noise, VC_USES_PREPARATION),
        NUMBER(k, 0, rows, VC_USES_K),
        PRESENCE(k_fraction, VC_USES_K),
        FLAG(VICINAL_DROP_MISSING, VC_USES_K),
        FLAG(VICINAL_RANKS, VC_USES_K),
        NUMBER(discrete_count, 0, options->discrete ? INT32_MAX : 0, VC_USES_K),
        NUMBER(algorithm, 0, 2, VC_USES_ALGORITHM),
        NUMBER(lag, -rows, rows, VC_USES_LAG),
        NUMBER(history, 0, VICINAL_MAX_COLUMNS, VC_USES_HISTORY),
        NUMBER(step, 0, rows, VC_USES_HISTORY),
        NUMBER(source_history, 0, VICINAL_MAX_COLUMNS, VC_USES_SOURCE),
        NUMBER(source_step, 0, rows, VC_USES_SOURCE),
        NUMBER(delay, 0, rows, VC_USES_SOURCE),
        FLAG(VICINAL_ZERO_DELAY, VC_USES_SOURCE),
        NUMBER(surrogates, 0, INT64_MAX / 2, VC_USES_TEST),
        NUMBER(first_surrogate, 0, INT64_MAX / 2, VC_USES_TEST),
        NUMBER(scheme, 0, VICINAL_SCHEME_LOCAL, VC_USES_TEST),
        NUMBER(scheme_size, 0, rows, VC_USES_TEST),
    };
    for (int i = 0; i < VC_LENGTH(settings); i++)
        if (!check_setting(&settings[i], uses, error))
            return false;
    return true;
}

static bool check_agreement(const vicinal_options *options, vc_error *error) {
    if (!isfinite(options->noise) || options->noise < 0)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("noise"),
                          "noise is %g; it must be finite and not negative", options->noise);
    if (options->noise > 0 && (options->flags & VICINAL_NO_NOISE))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("noise"),
                          "noise is %g, but VICINAL_NO_NOISE is set; give only one",
                          options->noise);
    if (!(options->k_fraction >= 0 && options->k_fraction < 1))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option("k_fraction"),
                          "k is the fraction %g; it must lie between 0 and 1, or be a whole number",
                          options->k_fraction);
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
    return true;
}

bool vc_read_options(vicinal_options *ours, const vicinal_options *theirs, vc_uses uses,
                     vc_error *error) {
    return vc_read_sized(ours, sizeof *ours, theirs, 0, KNOWN_FLAGS, "vicinal_options", error) &&
           vc_check_uses(ours, uses, error) && check_agreement(ours, error);
}

void vc_resolve_options(vc_call *call, vc_uses uses) {
    vicinal_options *options = &call->options;
    vicinal_report *report = call->report;
    if (uses & VC_USES_K) /* a fraction's k follows from the points, and is at least 1 */
        report->k = options->k = options->k_fraction > 0 ? 1 : vc_or_default(options->k, DEFAULT_K);
    if (uses & VC_USES_ALGORITHM)
        report->algorithm = options->algorithm = (uint32_t)vc_or_default(options->algorithm, 1);
    if (uses & VC_USES_HISTORY) {
        report->history = options->history = vc_or_default(options->history, 1);
        report->step = options->step = vc_or_default(options->step, 1);
    }
    if (uses & VC_USES_SOURCE) {
        report->source_history = options->source_history =
            vc_or_default(options->source_history, 1);
        report->source_step = options->source_step =
            vc_or_default(options->source_step, options->step);
        report->delay = options->delay = vc_delay_of(options->delay, options->flags);
    }
}
