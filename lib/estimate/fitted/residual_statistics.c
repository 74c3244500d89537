#include "estimate/fitted/residual_statistics.h"

#include "base/logarithm.h"
#include "estimate/fitted/trial_effects.h"
#include "recording/series.h"
#include "recording/time/evoked.h"

#include <string.h>

enum { MEMORY_LAGS = 16, SHIFTS_IN_A_SCREEN = 32, SHIFTS_IN_A_CHECK = 64, SHIFTS_IN_A_TEST = 256 };

/* A lesser score is no evidence once the lags and the statistics are allowed for. */
static const double NOTABLE_SCORE = 2.3;
static const double NOTABLE_IN_A_SCREEN = 2.8;

/* A source's rough score is too low if what is given explains more than this part of it. */
static const double MUCH_EXPLAINED = 0.15;

typedef struct statistic {
    vicinal_statistic kind;
    vc_feature feature;
    int response;
    double part; /* of its kind's share */
} statistic;

/* The interactions share their part among themselves. */
static const statistic STATISTICS[] = {
    {VICINAL_STATISTIC_MONOTONE, VC_CLIPPED_VALUE, VC_LOCATION, 1},
    {VICINAL_STATISTIC_INTERACTION, VC_CLIPPED_VALUE, VC_MODULATED, 1},
    {VICINAL_STATISTIC_INTERACTION, VC_CLIPPED_VALUE, VC_MODULATED + 1, 1},
    {VICINAL_STATISTIC_INTERACTION, VC_CLIPPED_VALUE, VC_MODULATED + 2, 1},
    {VICINAL_STATISTIC_INTERACTION, VC_CLIPPED_VALUE, VC_MODULATED + 3, 1},
    {VICINAL_STATISTIC_VARIANCE, VC_RANK_SLOPE, VC_SPREAD, 0.6},
    {VICINAL_STATISTIC_SMOOTH, VC_RANK_BEND, VC_LOCATION, 0.8},
    {VICINAL_STATISTIC_VARIANCE, VC_RANK_BEND, VC_SPREAD, 0.4},
    {VICINAL_STATISTIC_SMOOTH, VC_RANK_WAVE, VC_LOCATION, 0.2}};

/* One source, while its statistics are weighed. */
typedef struct weighing {
    const vc_target_fit *fit;
    const vc_features *features;
    vc_columns lags;
    bool is_screen;
    int64_t times;
    double *room;    /* for one vector */
    double *whole;   /* room for a feature that is only centred */
    double *vectors; /* [lag][time]: one feature, less its fit */
    vc_error *error;
} weighing;

/* What a statistic finds at its best lag. */
typedef struct finding {
    int64_t place; /* among the lags */
    double score;  /* its size */
    double correlation;
    double tests; /* how many independent ones the lags are worth */
} finding;

static const double *feature_at(const weighing *source, int64_t place, vc_feature feature) {
    return vc_feature_of(source->features, source->fit->basis.rows, source->lags.items[place],
                         feature);
}

/* ---- Rough scores, of features from which no fit is taken ---- */

static double squares_at_rows(const weighing *source, vc_feature feature) {
    const double *values = feature_at(source, 0, feature);
    return vc_dot(values, values, source->times) * (double)source->fit->basis.rows->trials.rows /
           (double)source->times;
}

static bool is_much_explained(const weighing *source) {
    const vc_basis *basis = &source->fit->basis;
    const double *values = feature_at(source, 0, VC_CLIPPED_VALUE);
    vc_take_centred(basis, source->room, values);
    double left = vc_dot(source->room, source->room, source->times);
    for (int64_t i = 0; i < basis->count; i++) {
        const double part = vc_dot(values, basis->vectors[i], source->times);
        left -= part * part;
    }
    return left < (1 - MUCH_EXPLAINED) * squares_at_rows(source, VC_CLIPPED_VALUE);
}

static finding find_roughly(const weighing *source, statistic kind) {
    const double *response = vc_response_of(source->fit, kind.response);
    const double norm =
        sqrt(squares_at_rows(source, kind.feature) * source->fit->squares[kind.response]);
    finding best = {.tests = (double)source->lags.count};
    for (int64_t i = 0; i < source->lags.count && norm > 0; i++) {
        const double correlation =
            fabs(vc_dot(feature_at(source, i, kind.feature), response, source->times)) / norm;
        best.place = correlation > best.correlation ? i : best.place;
        best.correlation = fmax(best.correlation, correlation);
    }
    best.score = best.correlation * sqrt((double)source->fit->basis.rows->trials.rows);
    return best;
}

/* ---- The two sides of an exact score ---- */

/* An interaction's modulator goes with the feature, so that the fit is taken out of their product.
 */
static int response_of(statistic kind) {
    return kind.response < VC_MODULATED ? kind.response : VC_LOCATION;
}

static void take_centred(const weighing *source, double *vector, int64_t place, statistic kind) {
    const double *values = feature_at(source, place, kind.feature);
    if (kind.response >= VC_MODULATED) {
        const double *factors = source->fit->modulators[kind.response - VC_MODULATED];
        for (int64_t time = 0; time < source->times; time++)
            vector[time] = values[time] * factors[time];
        values = vector;
    }
    vc_take_centred(&source->fit->basis, vector, values);
}

/* ---- Memory ---- */

/* How many times the variance of the sum over circular shifts exceeds that of independent rows. The
 * shifts follow the golden section, so that they meet a rhythm at all of its phases. */
static double widening_of(const weighing *source, const double *feature, const double *response,
                          int shifts) {
    const int64_t times = source->times;
    const int64_t least = times / 20;
    double squares = 0;
    for (int i = 1; i <= shifts; i++) {
        const double turns = i * 0.61803398874989485;
        const int64_t shift =
            least + (int64_t)((turns - floor(turns)) * (double)(times - 2 * least));
        const double sum = vc_dot(feature, response + shift, times - shift) +
                           vc_dot(feature + times - shift, response, shift);
        squares += sum * sum;
    }
    return squares / shifts * (double)times /
           (vc_dot(feature, feature, times) * vc_dot(response, response, times));
}

/* Bartlett's formula tells whether the short memories of the two widen the sum of their products.
 */
static bool share_short_memory(const weighing *source, const double *feature, const double *rest) {
    const int64_t times = source->times;
    double sum = 0;
    double variance = 0;
    for (int64_t lag = 1; lag <= vc_min(MEMORY_LAGS, times / 4); lag++) {
        const double of_feature = vc_dot(feature, feature + lag, times - lag);
        sum += of_feature * vc_dot(rest, rest + lag, times - lag);
        variance += of_feature * of_feature;
    }
    const double rows = (double)source->fit->basis.rows->trials.rows;
    return sum > 2 * sqrt(variance / rows) * vc_dot(rest, rest, times);
}

/* A true link would lend the feature's memory to the response. This returns the response without
 * that link, in the source's room. */
static const double *without_link(const weighing *source, const double *feature,
                                  const double *response) {
    const int64_t times = source->times;
    const double slope = vc_dot(feature, response, times) / vc_dot(feature, feature, times);
    double *restrict rest = source->room;
    for (int64_t time = 0; time < times; time++)
        rest[time] = response[time] - slope * feature[time];
    return rest;
}

/* A drift or a hum can be too faint for short lags, but then the shifts show it. */
static bool share_memory(const weighing *source, const double *feature, const double *response) {
    const double clear_widening = 1.6;
    const double *rest = without_link(source, feature, response);
    return share_short_memory(source, source->whole, rest) ||
           (!source->is_screen &&
            widening_of(source, source->whole, rest, SHIFTS_IN_A_CHECK) > clear_widening);
}

/* The shifts are those of the whole feature. A fit on a column with the same hum would replace some
 * of the hum by that column's noise, in both the feature and the response, which no shift shows. */
static void allow_for_memory(finding *best, const weighing *source, statistic kind) {
    const int64_t times = source->times;
    const double *feature = source->vectors + best->place * times;
    const double *response = vc_response_of(source->fit, response_of(kind));
    double *whole = source->whole;
    take_centred(source, whole, best->place, kind);
    if (!source->fit->has_lines[response_of(kind)] && !share_memory(source, feature, response))
        return;
    const int shifts = source->is_screen ? SHIFTS_IN_A_SCREEN : SHIFTS_IN_A_TEST;
    const double excess = fmax(widening_of(source, whole, response, shifts) - 1, 0);
    const double widening =
        1 + excess * vc_dot(whole, whole, times) / vc_dot(feature, feature, times);
    const double freedom = 1 / (1.0 / shifts + (1 + excess) / (double)times);
    best->score = vc_deviate_of_student(best->score / sqrt(widening), fmax(freedom, 1));
    best->correlation /= sqrt(widening);
}

/* A response that a few trials share can be too faint to be found in either channel. Then the fit
 * has not taken it out, but the feature of one trial still predicts the response of another. */
static void allow_for_response(finding *best, const weighing *source, statistic kind) {
    const double telling_score = 1.5;
    const vc_basis *basis = &source->fit->basis;
    const vc_spans *trials = basis->trials;
    if (trials->count == 1 || trials->count >= VC_ENOUGH_TRIALS || basis->groups > 1)
        return;
    const double *feature = source->vectors + best->place * source->times;
    const double *response = vc_response_of(source->fit, response_of(kind));
    double across = 0;
    double products = 0;
    for (int64_t i = 0; i < trials->count; i++)
        for (int64_t j = 0; j < trials->count; j++) {
            const int64_t places =
                vc_min(vc_span_length(trials, i), vc_span_length(trials, j)) - basis->rows->skipped;
            if (i == j)
                continue;
            across += vc_dot(feature + vc_span_start(trials, i),
                             response + vc_span_start(trials, j), places);
            products += (double)places;
        }
    const double weight = (double)(basis->rows->trials.rows + basis->rows->dropped) / products;
    const double owed = weight * across / vc_dot(feature, response, source->times);
    if (owed * best->score > telling_score * sqrt(weight)) {
        best->score *= fmax(1 - owed, 0) / sqrt(1 + weight);
        best->correlation *= fmax(1 - owed, 0);
    }
}

/* The trials' means bias a score by the feature's scores against the response's earlier values,
 * over the rows of a trial. Those scores have lost the means too, so this is only the bias's order.
 */
static double bias_by_trial_means(const weighing *source, const double *feature,
                                  const double *response) {
    const double clear_score = 2.5;
    const vc_basis *basis = &source->fit->basis;
    const double rows = (double)basis->rows->trials.rows;
    const int64_t times = source->times;
    const double *rest = without_link(source, feature, response);
    const double deviation =
        sqrt(vc_dot(feature, feature, times) * vc_dot(rest, rest, times) / rows);
    double sum = 0;
    for (int64_t lag = 1; lag <= vc_min(2 * basis->rows->skipped + MEMORY_LAGS, times / 4); lag++) {
        const double product = fabs(vc_dot(feature + lag, rest, times - lag));
        sum += product > clear_score * deviation ? product / deviation : 0;
    }
    return sum * (double)basis->trials->count / rows;
}

/* A score keeps what no bias could explain. Where that costs it much, the unbiased score may
 * confirm more of it, although that one is weak in short trials and takes long. */
static void allow_for_trial_means(finding *best, const weighing *source, statistic kind) {
    const double small_allowance = 0.3;
    const double *feature = source->vectors + best->place * source->times;
    const double *response = vc_response_of(source->fit, response_of(kind));
    const double allowance = 3 * bias_by_trial_means(source, feature, response);
    const double unbiased =
        allowance > small_allowance
            ? vc_score_within_trials(&source->fit->basis, feature, response, source->error)
            : 0;
    const double confirmed = vc_dot(feature, response, source->times) > 0 ? unbiased : -unbiased;
    best->score = fmin(best->score, fmax(fmax(confirmed, best->score - allowance), 0));
}

/* ---- Exact scores ---- */

static void take_out_fit(const weighing *source, statistic kind) {
    for (int64_t i = 0; i < source->lags.count; i++) {
        double *vector = source->vectors + i * source->times;
        take_centred(source, vector, i, kind);
        const double before = vc_dot(vector, vector, source->times);
        vc_project_out(&source->fit->basis, 0, vector);
        /* Of a column that the fit holds already, only rounding is left. */
        if (vc_dot(vector, vector, source->times) <= 1e-18 * before)
            memset(vector, 0, (size_t)source->times * sizeof *vector);
    }
}

/* The scores at adjacent lags of a slow source are nearly the same. The chance that the second
 * passes a high bound and the first does not is proportional to their angle (Efron 1997). */
static double count_tests(const weighing *source, double score) {
    const double root_of_2_pi = 2.5066;
    double tests = 1;
    for (int64_t i = 1; i < source->lags.count; i++) {
        const double *before = source->vectors + (i - 1) * source->times;
        const double *vector = before + source->times;
        const double norm =
            sqrt(vc_dot(before, before, source->times) * vc_dot(vector, vector, source->times));
        const double cosine = norm > 0 ? fabs(vc_dot(before, vector, source->times)) / norm : 0;
        const double angle = 2 * sqrt(fmax(1 - cosine, 0) / (1 + cosine)); /* or a little more */
        tests += fmin(angle * (score + 1 / score) / root_of_2_pi, 1);
    }
    return tests;
}

/* The products' own squares allow for amplitudes that change together. They are too few where rare
 * large values have failed to coincide, so they count for no less than is expected of them. */
static finding find_exactly(const weighing *source, statistic kind) {
    const vc_target_fit *fit = source->fit;
    const double *response = vc_response_of(fit, response_of(kind));
    const double rows = (double)fit->basis.rows->trials.rows;
    const int64_t times = source->times;
    finding best = {.tests = (double)source->lags.count};
    take_out_fit(source, kind);
    for (int64_t i = 0; i < source->lags.count; i++) {
        const double *feature = source->vectors + i * times;
        const double norm = vc_dot(feature, feature, times) * fit->squares[response_of(kind)];
        if (norm == 0)
            continue;
        double *restrict products = source->room;
        for (int64_t time = 0; time < times; time++)
            products[time] = feature[time] * response[time];
        const double sum = fabs(vc_sum(products, times));
        const double squares =
            fmax(vc_dot(products, products, times) - sum * sum / rows, norm / rows);
        const double score = sum / sqrt(squares * rows / (double)vc_freedom_of(&fit->basis));
        if (score > best.score)
            best = (finding){i, score, sum / sqrt(norm), best.tests};
    }
    if (best.score > NOTABLE_SCORE && fit->basis.has_trial_means)
        allow_for_trial_means(&best, source, kind);
    if (best.score > NOTABLE_SCORE)
        allow_for_response(&best, source, kind);
    if (best.score > NOTABLE_SCORE)
        allow_for_memory(&best, source, kind);
    if (best.score > NOTABLE_SCORE)
        best.tests = count_tests(source, best.score);
    return best;
}

vc_evidence vc_weigh_residuals(const vc_target_fit *fit, const vc_features *features,
                               vc_columns lags, vc_shares shares, bool is_screen, vc_error *error) {
    vc_evidence evidence = vc_no_evidence(lags);
    const int64_t times = fit->basis.times;
    if (shares.of[VICINAL_STATISTIC_MONOTONE] == 0 ||
        !features->traits[lags.items[0].channel].has_features)
        return evidence;
    double *memory = vc_allocate_unset((2 + lags.count) * times, sizeof *memory, error);
    if (!memory)
        return evidence;
    const weighing source = {
        fit, features, lags, is_screen, times, memory, memory + times, memory + 2 * times, error};
    const bool is_rough = !is_much_explained(&source);
    for (int i = 0; i < VC_LENGTH(STATISTICS); i++) {
        const statistic kind = STATISTICS[i];
        if (shares.of[kind.kind] == 0 || kind.response >= fit->response_count)
            continue;
        finding best = is_rough ? find_roughly(&source, kind) : (finding){0};
        /* With half of the squared score that it would need, it cannot take the lead. */
        if (is_rough && best.score * best.score < evidence.surprise)
            continue;
        if (!is_rough || best.score > (is_screen ? NOTABLE_IN_A_SCREEN : NOTABLE_SCORE))
            best = find_exactly(&source, kind);
        const int sharers = kind.response < VC_MODULATED ? 1 : fit->response_count - VC_MODULATED;
        const double share = shares.of[kind.kind] * kind.part / sharers;
        const double surprise = vc_normal_surprise(best.score) + vc_log(share / (2 * best.tests));
        if (surprise > evidence.surprise)
            evidence = (vc_evidence){
                surprise, -vc_log(fmax(1 - best.correlation * best.correlation, 1e-15)) / 2,
                lags.items[best.place].lag, kind.kind, false};
    }
    free(memory);
    return evidence;
}
