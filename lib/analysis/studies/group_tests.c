/* Tests the recordings' estimates of each link by a t statistic, in every arrangement of them. A
 * recording that takes no part in a link is left out wherever an arrangement puts it. */
#include "analysis/studies/conclusion.h"
#include "analysis/studies/scores.h"
#include "base/logarithm.h"

typedef struct sums {
    double count, sum, squares;
} sums;

static void add_value(sums *so_far, double value) {
    if (!isnan(value))
        *so_far = (sums){so_far->count + 1, so_far->sum + value, so_far->squares + value * value};
}

static double mean_of(sums values) {
    return values.count > 0 ? values.sum / values.count : NAN;
}

static double variance_of_mean(sums values) {
    return fmax(values.squares - values.sum * mean_of(values), 0) /
           (values.count * (values.count - 1));
}

typedef struct contrast {
    double difference;
    double deviate; /* the normal one that is as rare as the t statistic */
} contrast;

/* This is Wallace's approximation (1959). A t by itself would be too often large where it has few
 * degrees of freedom, as it does when the smaller group scatters more. */
static contrast contrast_of(double difference, double variance, double freedom) {
    const double ratio = difference * difference / (variance * freedom);
    if (difference == 0 || !isfinite(ratio))
        return (contrast){difference, difference == 0 ? 0 : copysign(INFINITY, difference)};
    const double size = (8 * freedom + 1) / (8 * freedom + 3) * sqrt(freedom * vc_log(1 + ratio));
    return (contrast){difference, copysign(size, difference)};
}

static contrast contrast_pairs(const double *values, const bool *is_in_b, int64_t pairs) {
    sums differences = {0};
    for (int64_t i = 0; i < pairs; i++)
        add_value(&differences, (is_in_b[i] ? -1 : 1) * (values[i] - values[pairs + i]));
    return contrast_of(mean_of(differences), variance_of_mean(differences), differences.count - 1);
}

/* This is Welch's statistic, since the estimates of shorter recordings scatter more. */
static contrast contrast_groups(const double *values, const bool *is_in_b, int64_t units) {
    sums sides[2] = {0};
    for (int64_t i = 0; i < units; i++)
        add_value(&sides[is_in_b[i]], values[i]);
    if (sides[0].count < 2 || sides[1].count < 2)
        return (contrast){0, 0};
    const double of_a = variance_of_mean(sides[0]);
    const double of_b = variance_of_mean(sides[1]);
    const double freedom =
        (of_a + of_b) * (of_a + of_b) /
        (of_a * of_a / (sides[0].count - 1) + of_b * of_b / (sides[1].count - 1));
    return contrast_of(mean_of(sides[0]) - mean_of(sides[1]), of_a + of_b, freedom);
}

static bool is_paired(const vc_study *study) {
    return study->kind == VC_GROUP_LINKS || (study->request.flags & VC_PAIRED);
}

/* Gives the cell both means, and returns whether enough recordings take part for a test. */
static bool take_means(vc_cell *cell, const vc_study *study, const double *values) {
    const int64_t in_a = study->units_in_a;
    sums sides[2] = {0};
    for (int64_t i = 0; i < in_a + study->units_in_b; i++)
        if (!is_paired(study) || !isnan(values[i < in_a ? i + in_a : i - in_a]))
            add_value(&sides[i >= in_a], values[i]);
    cell->estimate = mean_of(sides[0]);
    cell->estimate_b = mean_of(sides[1]);
    cell->difference = cell->estimate - cell->estimate_b;
    return sides[0].count >= 2 && sides[1].count >= 2;
}

bool vc_test_recordings(vc_study_findings *findings, const vc_study *study, vc_error *error) {
    const int64_t count = study->arrangements.count;
    const int64_t units = study->units_in_a + study->units_in_b;
    double *differences = vc_allocate(count, sizeof *differences, error);
    double *scores = vc_allocate(count, sizeof *scores, error);
    for (int64_t link = 0; link < study->link_count && vc_ok(error); link++) {
        const double *values = findings->of_recordings + link * units;
        vc_cell *cell = &findings->cells[link];
        if (!take_means(cell, study, values))
            continue;
        for (int64_t i = 0; i < count; i++) {
            const bool *is_in_b = study->arrangements.is_in_b + i * units;
            const contrast found = is_paired(study)
                                       ? contrast_pairs(values, is_in_b, study->units_in_a)
                                       : contrast_groups(values, is_in_b, units);
            differences[i] = found.difference;
            scores[i] = study->kind == VC_GROUP_LINKS ? found.deviate : fabs(found.deviate);
        }
        vc_enter_scores(cell, findings->maxima, scores, count);
        vc_find_null_band(cell, differences, count, VC_CONTRAST_ODDS, scores);
    }
    free(scores);
    free(differences);
    return vc_ok(error);
}
