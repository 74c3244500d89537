#include "estimate/fitted/trial_effects.h"

#include "recording/series.h"
#include "recording/variance_ratio.h"

enum { BLOCKS = 4, ROWS_FOR_A_MEAN = 8 };

/* Returns the squares that the mean of some times explains. If they have a row, it counts a mean.
 */
static double squares_of_mean(const vc_basis *basis, const double *values, int64_t first,
                              int64_t end, double *means) {
    const double rows = vc_sum(basis->is_row + first, end - first);
    const double sum = vc_sum(values + first, end - first);
    *means += rows > 0;
    return rows > 0 ? sum * sum / rows : 0;
}

/* The trials' means are held against their quarters', which a short memory scatters alike. */
static bool differs_by_trial(const vc_basis *basis, const double *centred) {
    const double clear_deviate = 2;
    double of_trials = 0;
    double of_blocks = 0;
    double trials = 0;
    double blocks = 0;
    for (int64_t trial = 0; trial < basis->trials->count; trial++) {
        const vc_stretch times = vc_stretch_of(basis, trial);
        of_trials +=
            squares_of_mean(basis, centred, times.first, times.first + times.count, &trials);
        for (int64_t i = 0; i < BLOCKS; i++)
            of_blocks += squares_of_mean(basis, centred, times.first + i * times.count / BLOCKS,
                                         times.first + (i + 1) * times.count / BLOCKS, &blocks);
    }
    if (trials < 2 || blocks == trials || of_blocks <= of_trials)
        return false;
    const double ratio = of_trials / (trials - 1) / (of_blocks - of_trials) * (blocks - trials);
    return vc_deviate_of_ratio(ratio, trials - 1, blocks - trials) > clear_deviate;
}

/* Sets `excess` to each value's size less the usual one, which it returns. */
static double centre_sizes(double *excess, const vc_basis *basis, const double *residual) {
    for (int64_t time = 0; time < basis->times; time++)
        excess[time] = fabs(residual[time]);
    const double usual = vc_sum(excess, basis->times) / (double)basis->rows->trials.rows;
    for (int64_t time = 0; time < basis->times; time++)
        excess[time] -= usual * basis->is_row[time];
    return usual;
}

bool vc_has_trial_effects(const vc_basis *basis, const double *target, const double *residual,
                          double *room) {
    if (basis->trials->count == 1 || vc_freedom_of(basis) < ROWS_FOR_A_MEAN * basis->trials->count)
        return false;
    vc_take_centred(basis, room, target);
    if (differs_by_trial(basis, room))
        return true;
    centre_sizes(room, basis, residual);
    return differs_by_trial(basis, room);
}

void vc_equalise_gains(const vc_basis *basis, double *residual, double *room) {
    const double usual = centre_sizes(room, basis, residual);
    for (int64_t trial = 0; trial < basis->trials->count; trial++) {
        const vc_stretch times = vc_stretch_of(basis, trial);
        /* One more row of the usual size keeps a flat or empty trial from being blown up. */
        const double size = usual + vc_sum(room + times.first, times.count) /
                                        (vc_sum(basis->is_row + times.first, times.count) + 1);
        for (int64_t time = times.first; time < times.first + times.count; time++)
            residual[time] *= usual / size;
    }
}

typedef enum direction { EARLIER = 1, LATER = -1 } direction;

/* Takes from each row the mean of the earlier or the later rows of its trial, which cancels the
 * trial's baseline. The weights leave independent rows their variance, as Helmert's do. */
static void contrast_with(direction others, double *contrasts, const vc_basis *basis,
                          const double *values) {
    for (int64_t trial = 0; trial < basis->trials->count; trial++) {
        const vc_stretch times = vc_stretch_of(basis, trial);
        int64_t time = others == EARLIER ? times.first : times.first + times.count - 1;
        double sum = 0;
        double rows = 0;
        for (int64_t i = 0; i < times.count; i++, time += others) {
            const double is_row = basis->is_row[time];
            contrasts[time] =
                is_row * (values[time] - sum / fmax(rows, 1)) * sqrt(rows / (rows + 1));
            sum += is_row * values[time];
            rows += is_row;
        }
    }
}

/* The feature is held against its past alone, and the response against its future (Arellano and
 * Bover 1995). The fit's coefficients are biased too, so the feature is first made orthogonal to
 * whatever they could have left in the response, by Gauss's elimination. */
double vc_score_within_trials(const vc_basis *basis, const double *feature, const double *response,
                              vc_error *error) {
    const int64_t times = basis->times;
    double *pasts = vc_new_vectors(basis, basis->count + 2, error);
    if (!pasts)
        return 0;
    double *instrument = pasts + basis->count * times;
    double *future = instrument + times;
    for (int64_t i = 0; i < basis->count; i++)
        contrast_with(EARLIER, pasts + i * times, basis, basis->vectors[i]);
    contrast_with(EARLIER, instrument, basis, feature);
    for (int64_t i = 0; i < basis->count; i++) {
        double *past = pasts + i * times;
        contrast_with(LATER, future, basis, basis->vectors[i]);
        const double pivot = vc_dot(future, past, times);
        for (double *other = past + times; other <= instrument && pivot != 0; other += times) {
            const double part = vc_dot(future, other, times) / pivot;
            for (int64_t time = 0; time < times; time++)
                other[time] -= part * past[time];
        }
    }
    double *products = future;
    contrast_with(LATER, products, basis, response);
    for (int64_t time = 0; time < times; time++)
        products[time] *= instrument[time];
    const double sum = vc_sum(products, times);
    const double squares =
        vc_dot(products, products, times) - sum * sum / (double)basis->rows->trials.rows;
    free(pasts);
    return squares > 0 ? sum / sqrt(squares) : 0;
}
