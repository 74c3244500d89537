#include "plain_network.h"

#include "oracle.h"
#include "shared/surrogates.h"

#include <math.h>
#include <stdlib.h>

enum { ALL_SOURCES = -1, MOST_SURROGATES = 200 };

typedef struct analysis {
    const inference *asked;
    int64_t trials, skipped, rows;
    selected present;
    uint64_t steps; /* that are done */
    plain_target found;
} analysis;

/* ---- Sets of variables ---- */

static selected with(selected set, vicinal_finding variable) {
    assert_true(set.count < COUNT_OF(set.each));
    set.each[set.count++] = variable;
    return set;
}

static selected only(vicinal_finding variable) {
    return with((selected){0}, variable);
}

static selected joined(selected set, selected more) {
    for (int i = 0; i < more.count; i++)
        set = with(set, more.each[i]);
    return set;
}

static selected without(selected set, selected left_out) {
    selected rest = {0};
    for (int i = 0; i < set.count; i++) {
        bool is_kept = true;
        for (int j = 0; j < left_out.count; j++)
            is_kept &= set.each[i].channel != left_out.each[j].channel ||
                       set.each[i].lag != left_out.each[j].lag;
        rest = is_kept ? with(rest, set.each[i]) : rest;
    }
    return rest;
}

static selected of_channel(selected set, int64_t channel) {
    selected own = {0};
    for (int i = 0; i < set.count; i++)
        if (channel == ALL_SOURCES || set.each[i].channel == channel)
            own = with(own, set.each[i]);
    return own;
}

static selected lags_of(int64_t channel, int64_t first, int64_t last, int64_t step) {
    selected lags = {0};
    for (int64_t lag = first; lag <= last; lag += step ? step : 1)
        lags = with(lags, (vicinal_finding){channel, lag, NAN, NAN});
    return lags;
}

/* ---- Estimates ---- */

static vicinal_array points_of(const analysis *now, selected set) {
    vicinal_array points = vicinal_doubles(NULL, now->rows, set.count);
    points.data = calloc((size_t)(now->rows * set.count + 1), sizeof(double));
    for (int i = 0; i < set.count; i++)
        copy_lagged(&points, i, &now->asked->recording, now->trials, now->skipped,
                    (vicinal_lagged){set.each[i].channel, set.each[i].lag});
    return points;
}

/* Which surrogate a candidate takes, in one of a step's rounds. */
typedef struct draw {
    int round, candidate;
    int64_t surrogate;
} draw;

static const draw ORIGINAL = {.surrogate = -1};

static void reorder(const analysis *now, const vicinal_array *x, selected set, draw drawn) {
    const vicinal_options *options = &now->asked->options;
    const uint64_t of_target = vc_random(vc_random(options->seed, VC_NETWORK_SEQUENCE),
                                         (uint64_t)now->present.each->channel);
    const vc_shuffle shuffle = {vc_random(vc_random(of_target, now->steps), (uint64_t)drawn.round) +
                                    (uint64_t)drawn.candidate,
                                options->scheme == VICINAL_SCHEME_TRIALS ? VC_SHUFFLE_TRIALS
                                                                         : VC_SHUFFLE_SAMPLES,
                                .rows = (int32_t)now->rows};
    int32_t *map = calloc(2 * (size_t)now->rows, sizeof *map);
    vc_draw_map(shuffle, drawn.surrogate, (int32_t[]){0, (int32_t)(now->rows / now->trials)}, NULL,
                map + now->rows, map);
    const vicinal_array original = points_of(now, set);
    for (int64_t row = 0; row < now->rows; row++)
        for (int i = 0; i < set.count; i++)
            set_array_value(x, 1, row, i, array_value(&original, 1, map[row], i));
    free((void *)original.data);
    free(map);
}

static double information(const analysis *now, selected x, selected y, selected z, draw drawn) {
    const vicinal_array points[] = {points_of(now, x), points_of(now, y), points_of(now, z)};
    if (drawn.surrogate >= 0)
        reorder(now, points, x, drawn);
    double estimate;
    oracle_mutual_information(points, points + 1, z.count ? points + 2 : NULL, &now->asked->options,
                              &estimate, NULL);
    for (int i = 0; i < COUNT_OF(points); i++)
        free((void *)points[i].data);
    return estimate;
}

/* The target's past and the selected variables of one source, or of all. */
static selected condition_of(const analysis *now, int64_t source) {
    return joined(now->found.past, of_channel(now->found.sources, source));
}

static double given_rest(const analysis *now, selected x, int64_t source, draw drawn) {
    return information(now, x, now->present, without(condition_of(now, source), x), drawn);
}

static double p_value_of(int reached, vicinal_test test) {
    return (1 + reached) / (double)(1 + test.surrogates);
}

/* ---- Steps ---- */

/* The p-value of an estimate against each surrogate's largest, or with a sign of -1 its least. */
static double test_extreme(const analysis *now, selected candidates, selected z, double estimate,
                           double sign, vicinal_test test) {
    int reached = 0;
    for (int64_t surrogate = 0; surrogate < test.surrogates; surrogate++) {
        double extreme = -INFINITY;
        for (int i = 0; i < candidates.count; i++)
            extreme = fmax(extreme, sign * information(now, only(candidates.each[i]), now->present,
                                                       z, (draw){0, i, surrogate}));
        reached += sign * extreme >= estimate;
    }
    return p_value_of(reached, test);
}

/* The variable with the largest estimate given the rest, or with a sign of -1 the least. */
static vicinal_finding extreme_of(const analysis *now, selected set, int64_t source, double sign) {
    vicinal_finding extreme = {.estimate = -sign * INFINITY};
    for (int i = 0; i < set.count; i++) {
        set.each[i].estimate = given_rest(now, only(set.each[i]), source, ORIGINAL);
        extreme = sign * set.each[i].estimate > sign * extreme.estimate ? set.each[i] : extreme;
    }
    return extreme;
}

static void include(analysis *now, selected *into, selected candidates, int64_t source) {
    const vicinal_test test = now->asked->summary.inclusion;
    for (bool goes_on = true; goes_on; now->steps++) {
        const selected left = without(candidates, *into);
        const vicinal_finding best = extreme_of(now, left, source, 1);
        goes_on = left.count > 0 && test_extreme(now, left, condition_of(now, source),
                                                 best.estimate, 1, test) <= test.alpha;
        *into = goes_on ? with(*into, best) : *into;
    }
}

static void prune(analysis *now, selected *from, int64_t source) {
    const vicinal_test test = now->asked->summary.pruning;
    for (bool goes_on = true; goes_on; now->steps++) {
        const selected tested = of_channel(*from, source);
        const vicinal_finding weakest = extreme_of(now, tested, source, -1);
        const selected z = without(condition_of(now, source), only(weakest));
        goes_on = tested.count > 0 &&
                  test_extreme(now, tested, z, weakest.estimate, -1, test) > test.alpha;
        *from = goes_on ? without(*from, only(weakest)) : *from;
        now->found.pruned += goes_on;
    }
}

static void select_sources(analysis *now, int64_t source) {
    const vicinal_analysis *summary = &now->asked->summary;
    selected candidates = {0};
    for (int64_t channel = 0; channel < now->asked->recording.columns; channel++)
        if (channel != now->present.each->channel)
            candidates = joined(candidates, lags_of(channel, summary->min_lag, summary->max_lag,
                                                    now->asked->options.source_step));
    include(now, &now->found.sources, of_channel(candidates, source), source);
    if (of_channel(now->found.sources, source).count > 1)
        prune(now, &now->found.sources, source);
}

static bool passes_omnibus(analysis *now, selected x, selected y, selected z) {
    const vicinal_test test = now->asked->summary.omnibus;
    int reached = 0;
    now->found.estimate = information(now, x, y, z, ORIGINAL);
    for (int64_t surrogate = 0; surrogate < test.surrogates; surrogate++)
        reached += information(now, x, y, z, (draw){0, 0, surrogate}) >= now->found.estimate;
    now->found.p_value = p_value_of(reached, test);
    now->steps += 2; /* the second is the correction's own test */
    return now->found.p_value <= test.alpha;
}

static int descending(const void *a, const void *b) {
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* Returns the survivors, with their values. */
static selected test_sequentially(analysis *now, int64_t source) {
    const vicinal_test test = now->asked->summary.sequential;
    const selected tested = of_channel(now->found.sources, source);
    static double nulls[MOST_SURROGATES][COUNT_OF(tested.each)];
    assert_true(test.surrogates <= MOST_SURROGATES);
    for (int64_t surrogate = 0; surrogate < test.surrogates; surrogate++) {
        for (int i = 0; i < tested.count; i++)
            nulls[surrogate][i] =
                given_rest(now, only(tested.each[i]), source, (draw){i, 0, surrogate});
        qsort(nulls[surrogate], (size_t)tested.count, sizeof(double), descending);
    }
    selected survivors = {0};
    while (survivors.count < tested.count) {
        vicinal_finding next = extreme_of(now, without(tested, survivors), source, 1);
        int reached = 0;
        for (int64_t surrogate = 0; surrogate < test.surrogates; surrogate++)
            reached += nulls[surrogate][survivors.count] >= next.estimate;
        next.p_value = p_value_of(reached, test);
        if (next.p_value > test.alpha)
            break;
        survivors = with(survivors, next);
    }
    now->found.dropped += tested.count - survivors.count;
    now->steps++;
    return survivors;
}

/* The survivors are in the order of their estimates. */
static void add_links(analysis *now, selected survivors, bool is_bivariate) {
    now->found.sources = survivors;
    for (int64_t channel = 0; channel < now->asked->recording.columns; channel++) {
        const selected own = of_channel(survivors, channel);
        if (own.count == 0)
            continue;
        vicinal_finding link = own.each[0];
        link.estimate = given_rest(now, own, is_bivariate ? channel : ALL_SOURCES, ORIGINAL);
        for (int i = 0; i < own.count; i++)
            link.p_value = fmin(link.p_value, own.each[i].p_value);
        now->found.links = with(now->found.links, link);
    }
}

static void infer_links(analysis *now) {
    const bool is_bivariate = now->asked->request.flags & VICINAL_BIVARIATE;
    const int64_t first = is_bivariate ? 0 : ALL_SOURCES;
    const int64_t end = is_bivariate ? now->asked->recording.columns : 0;
    for (int64_t source = first; source < end; source++)
        select_sources(now, source);
    selected survivors = {0};
    if (now->found.sources.count > 0 &&
        passes_omnibus(now, now->found.sources, now->present, now->found.past))
        for (int64_t source = first; source < end; source++)
            survivors = joined(survivors, test_sequentially(now, source));
    add_links(now, survivors, is_bivariate);
}

plain_target infer_plainly(const inference *asked, int64_t target) {
    const vicinal_analysis *summary = &asked->summary;
    const int64_t measure = asked->request.measure;
    analysis now = {asked,
                    asked->options.trials ? asked->options.trials : 1,
                    summary->max_lag > summary->max_history ? summary->max_lag
                                                            : summary->max_history,
                    .present = lags_of(target, 0, 0, 1),
                    .steps = 1,
                    .found = {.estimate = NAN, .p_value = NAN}};
    now.rows = asked->recording.rows - now.trials * now.skipped;
    plain_target *found = &now.found;
    for (int64_t i = 0; i < asked->request.condition_count; i++) {
        const vicinal_lagged given = asked->request.conditions[i];
        selected *set = given.channel == target ? &found->past : &found->sources;
        *set = joined(*set, lags_of(given.channel, given.lag, given.lag, 1));
    }
    if (measure != VICINAL_MEASURE_MI)
        include(&now, &found->past, lags_of(target, 1, summary->max_history, asked->options.step),
                ALL_SOURCES);
    if (measure == VICINAL_MEASURE_TE && found->past.count == 0)
        found->past = lags_of(target, 1, 1, 1);
    if (measure != VICINAL_MEASURE_AIS) {
        infer_links(&now);
        return *found;
    }
    prune(&now, &found->past, ALL_SOURCES);
    if (found->past.count > 0)
        passes_omnibus(&now, now.present, found->past, found->sources);
    return *found;
}
