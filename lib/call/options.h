/* The checks on vicinal_options that need no data, and their defaults. */
#ifndef VC_CALL_OPTIONS_H
#define VC_CALL_OPTIONS_H

#include "search/search.h"

/* The options that only some calls have a use for. Setting one for another call is an error, since
 * ignoring it would give a result that the caller did not ask for. */
typedef uint32_t vc_uses;
enum {
    VC_USES_WINDOW = 1 << 0,      /* theiler, trials, trial_lengths */
    VC_USES_QUERIES = 1 << 1,     /* query_lengths */
    VC_USES_METRIC = 1 << 2,      /* metric */
    VC_USES_INCLUSIVE = 1 << 3,   /* VICINAL_INCLUSIVE */
    VC_USES_PREPARATION = 1 << 4, /* noise, VICINAL_NO_NOISE, VICINAL_NO_NORMALISE */
    VC_USES_K = 1 << 5,           /* k, k_fraction, discrete, VICINAL_DROP_MISSING, VICINAL_RANKS */
    VC_USES_ALGORITHM = 1 << 6,   /* algorithm */
    VC_USES_LAG = 1 << 7,         /* lag */
    VC_USES_HISTORY = 1 << 8,     /* history, step */
    VC_USES_SOURCE = 1 << 9,      /* source_history, source_step, delay, VICINAL_ZERO_DELAY */
    VC_USES_TEST = 1 << 10,       /* surrogates, first_surrogate, scheme, scheme_size */
    VC_USES_ALL = (1 << 11) - 1
};

bool vc_read_options(vicinal_options *ours, const vicinal_options *theirs, vc_uses uses,
                     vc_error *error);

/* Refuses the options outside `uses`, for a call that knows those only once it has read its
 * request. */
bool vc_check_uses(const vicinal_options *options, vc_uses uses, vc_error *error);

static inline int64_t vc_or_default(int64_t value, int64_t default_value) {
    return value ? value : default_value;
}

static inline int64_t vc_delay_of(int64_t delay, uint32_t flags) {
    return flags & VICINAL_ZERO_DELAY ? 0 : vc_or_default(delay, 1);
}

/* Fills in the defaults of the estimators' options among `uses`, and reports them. */
void vc_resolve_options(vc_call *call, vc_uses uses);

#endif
