#include "surrogates/schemes.h"

#include "base/size.h"

#include <inttypes.h>

enum {
    FEWEST_TRIALS_TO_SHUFFLE = 6, /* which have 720 orders */
    BLOCKS_IN_A_TRIAL = 10,
    SHIFTS_IN_A_TRIAL = 20
};

vicinal_scheme vc_kind_for_time_series(const vc_spans *trials) {
    return !trials->starts && trials->count >= FEWEST_TRIALS_TO_SHUFFLE ? VICINAL_SCHEME_TRIALS
                                                                        : VICINAL_SCHEME_SHIFT;
}

static vicinal_scheme default_kind(vc_null_hypothesis null, const vc_spans *trials) {
    if (null == VC_NULL_MEMORYLESS)
        return VICINAL_SCHEME_SAMPLES;
    return null == VC_NULL_GIVEN_Z ? VICINAL_SCHEME_LOCAL : vc_kind_for_time_series(trials);
}

static int64_t default_size(vicinal_scheme kind, const vc_spans *trials) {
    switch (kind) {
    case VICINAL_SCHEME_BLOCKS:
        return vc_divide_up(trials->shortest, BLOCKS_IN_A_TRIAL);
    case VICINAL_SCHEME_SHIFT:
        return vc_divide_up(trials->shortest, SHIFTS_IN_A_TRIAL);
    case VICINAL_SCHEME_LOCAL:
        return vc_min(1 + VC_NEIGHBOURS, trials->rows);
    default:
        return 0;
    }
}

vc_scheme vc_scheme_of_kind(vicinal_scheme kind, const vc_spans *trials) {
    static const vc_shuffle_kind PLAIN[] = {[VICINAL_SCHEME_SAMPLES] = VC_SHUFFLE_SAMPLES,
                                            [VICINAL_SCHEME_TRIALS] = VC_SHUFFLE_TRIALS,
                                            [VICINAL_SCHEME_BLOCKS] = VC_SHUFFLE_BLOCKS,
                                            [VICINAL_SCHEME_SHIFT] = VC_SHUFFLE_SHIFT,
                                            [VICINAL_SCHEME_LOCAL] = VC_SHUFFLE_LOCAL};
    return (vc_scheme){.kind = kind, .shuffle = PLAIN[kind], .size = default_size(kind, trials)};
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
    return true;
}

/* A block, or the least shift, must fit into each trial twice. */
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

static bool check_local(int64_t size, vc_null_hypothesis null, int64_t rows, int64_t chunk,
                        vc_error *error) {
    if (!vc_has_z(null))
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

bool vc_outline_scheme(vc_scheme *scheme, const vicinal_options *options, vc_null_hypothesis null,
                       const vc_spans *trials, int64_t chunk, vc_error *error) {
    *scheme = vc_scheme_of_kind(
        options->scheme ? (vicinal_scheme)options->scheme : default_kind(null, trials), trials);
    if (options->scheme_size)
        scheme->size = options->scheme_size;
    switch (scheme->kind) {
    case VICINAL_SCHEME_TRIALS:
        return check_no_size(*scheme, "trials", error) && check_trials(trials, chunk, error);
    case VICINAL_SCHEME_BLOCKS:
        return check_span("shuffling blocks", scheme->size, trials, chunk, error);
    case VICINAL_SCHEME_SHIFT:
        return check_span("shifting", scheme->size, trials, chunk, error);
    case VICINAL_SCHEME_LOCAL:
        return check_local(scheme->size, null, trials->rows, chunk, error);
    default:
        return check_no_size(*scheme, "samples", error);
    }
}

static int compare_keys(const void *a, const void *b) {
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

bool vc_sort_trials(vc_scheme *scheme, const vc_spans *trials, vc_error *error) {
    if (!trials->starts)
        return true;
    scheme->shuffle = VC_SHUFFLE_UNEQUAL_TRIALS;
    int64_t *keys = vc_allocate(trials->count, sizeof *keys, error);
    scheme->indices = scheme->own_indices =
        vc_allocate(trials->count, sizeof *scheme->own_indices, error);
    if (keys && scheme->own_indices) {
        for (int64_t trial = 0; trial < trials->count; trial++)
            keys[trial] = vc_span_length(trials, trial) * trials->count + trial;
        qsort(keys, (size_t)trials->count, sizeof *keys, compare_keys);
        for (int64_t i = 0; i < trials->count; i++)
            scheme->own_indices[i] = (int32_t)(keys[i] % trials->count);
    }
    free(keys);
    return vc_ok(error);
}

static vc_shuffle shuffle_of(const vc_scheme *scheme, const vc_spans *trials) {
    return (vc_shuffle){.kind = (int32_t)scheme->shuffle,
                        .size = (int32_t)scheme->size,
                        .rows = (int32_t)trials->rows,
                        .trials = (int32_t)trials->count,
                        .orders = (int32_t)scheme->orders,
                        .moves_residuals = scheme->moves_residuals};
}

/* Whole trials are shuffled with their gaps, so that every point keeps its time. Returns the
 * indices that this needs. Release them with free. */
static int32_t *shuffle_gapped_trials(vc_shuffle *shuffle, const vc_rows *rows, vc_error *error) {
    const vc_spans *trials = &rows->whole->trials;
    vc_scheme sorted = {0};
    int32_t *indices = vc_allocate(trials->count + trials->rows, sizeof *indices, error);
    if (indices && vc_sort_trials(&sorted, trials, error)) {
        for (int32_t i = 0; i < trials->count; i++)
            indices[i] = sorted.indices ? sorted.indices[i] : i;
        memcpy(indices + trials->count, rows->rows_at, (size_t)trials->rows * sizeof *indices);
    }
    free(sorted.own_indices);
    shuffle->kind = VC_SHUFFLE_GAPPED_TRIALS;
    shuffle->size = (int32_t)trials->rows;
    shuffle->trials = (int32_t)trials->count;
    return indices;
}

bool vc_set_shuffle(vc_table *table, vc_shuffle_lists *lists, const vc_scheme *scheme,
                    const vc_rows *rows, vc_error *error) {
    const bool is_gapped = rows->whole && scheme->kind == VICINAL_SCHEME_TRIALS;
    const vc_spans *trials = is_gapped ? &rows->whole->trials : &rows->trials;
    table->shuffle = shuffle_of(scheme, &rows->trials);
    table->indices = scheme->indices;
    lists->indices = NULL;
    if (scheme->shuffle == VC_SHUFFLE_ALIGNED_TRIALS) {
        table->shuffle.size = (int32_t)trials->longest;
        table->shuffle.trials = (int32_t)trials->count;
        table->indices = rows->rows_at;
    } else if (is_gapped) {
        table->indices = lists->indices = shuffle_gapped_trials(&table->shuffle, rows, error);
    }
    lists->trial_starts = vc_allocate(trials->count + 1, sizeof *lists->trial_starts, error);
    for (int64_t i = 0; lists->trial_starts && i <= trials->count; i++)
        lists->trial_starts[i] = (int32_t)vc_span_start(trials, i);
    table->trial_starts = lists->trial_starts;
    return vc_ok(error);
}

int64_t vc_count_orders(const vc_scheme *scheme, const vc_spans *trials) {
    int64_t orders = 1;
    for (int64_t trial = 0; trial < trials->count; trial++) {
        if (scheme->kind == VICINAL_SCHEME_TRIALS)
            orders = vc_multiply(orders, trial + 1);
        else if (scheme->kind == VICINAL_SCHEME_SHIFT)
            orders = vc_multiply(orders, (scheme->shuffle == VC_SHUFFLE_MATCHED_SHIFT
                                              ? scheme->indices[trial]
                                              : vc_span_length(trials, trial)) -
                                             2 * scheme->size + 1);
        else
            return 0;
    }
    return orders < INT32_MAX ? orders + (scheme->kind == VICINAL_SCHEME_SHIFT) : 0;
}

bool vc_are_same_schemes(const vc_scheme *a, const vc_scheme *b, const vc_spans *trials) {
    if (a->reorders_y || b->reorders_y || a->shuffle != b->shuffle ||
        a->moves_residuals != b->moves_residuals || a->size != b->size || a->orders != b->orders)
        return false;
    size_t count = (size_t)vc_shuffle_indices(shuffle_of(a, trials));
    return a->indices == b->indices ||
           memcmp(a->indices, b->indices, count * sizeof *a->indices) == 0;
}
