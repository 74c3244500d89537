#include "analysis/studies/scores.h"

#include "recording/series.h"

double vc_mean_of(const double *values, int64_t count) {
    return vc_sum(values, count) / (double)count;
}

/* Hoare's selection, which reorders the values. A study asks for thousands of percentiles, and
 * sorting for them would keep a GPU waiting. */
static double value_of_rank(double *values, int64_t count, int64_t rank) {
    for (int64_t first = 0, last = count - 1; first < last;) {
        const double pivot = values[rank];
        int64_t up = first;
        int64_t down = last;
        while (up <= down) {
            while (values[up] < pivot)
                up++;
            while (values[down] > pivot)
                down--;
            if (up > down)
                break;
            const double moved = values[up];
            values[up++] = values[down];
            values[down--] = moved;
        }
        first = down < rank ? up : first;
        last = rank < up ? down : last;
    }
    return values[rank];
}

void vc_find_null_band(vc_cell *cell, const double *values, int64_t count, int64_t odds,
                       double *room) {
    const int64_t beyond = vc_max(count / odds, count > 2);
    memcpy(room, values, (size_t)count * sizeof *room);
    cell->null_low = value_of_rank(room, count, beyond);
    cell->null_high = value_of_rank(room, count, count - 1 - beyond);
}

void vc_standardise(double *values, int64_t count, double centre) {
    for (int64_t i = 0; i < count; i++)
        values[i] -= centre;
    const double deviation = sqrt(vc_dot(values, values, count) / (double)count);
    for (int64_t i = 0; deviation > 0 && i < count; i++)
        values[i] /= deviation;
}

double vc_share_reaching(const double *scores, int64_t count, double score) {
    int64_t reaching = 0;
    for (int64_t i = 0; i < count; i++)
        reaching += scores[i] >= score;
    return isnan(score) ? NAN : (double)reaching / (double)count;
}

void vc_raise_maxima(double *maxima, const double *scores, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        maxima[i] = scores[i] > maxima[i] ? scores[i] : maxima[i];
}

void vc_enter_scores(vc_cell *cell, double *maxima, const double *scores, int64_t count) {
    cell->score = scores[0];
    cell->p_value = vc_share_reaching(scores, count, scores[0]);
    vc_raise_maxima(maxima, scores, count);
}
