/* A sign test for each column and lag: is the earlier value nearer than a neighbour's, or farther?
 */
#include "estimate/leaning.h"

#include "points/variables.h"

#include <math.h>

/* An oscillation too fast to show at lag 1 comes round within these. */
enum { LAGS = 8 };

/* A score's deviation is below 1 if neither is nearer. */
static const double CLEAR_SCORE = 2.5;

typedef struct column {
    const vicinal_array *x;
    int64_t index;
    const int32_t *neighbours;
    int64_t count;
} column;

static double gap(const column *values, int64_t row, int64_t other) {
    return fabs(vc_value_at(values->x, row, values->index) -
                vc_value_at(values->x, other, values->index));
}

/* Positive if the row that lies `lag` back tends to be the nearer. */
static double score(const column *values, const vc_spans *trials, int64_t lag) {
    int64_t lead = 0;
    int64_t rows = 0;
    for (int64_t trial = 0; trial < trials->count; trial++)
        for (int64_t row = vc_span_start(trials, trial) + lag;
             row < vc_span_start(trials, trial + 1); row++, rows++) {
            double in_time = gap(values, row, row - lag);
            for (int64_t i = 0; i < values->count; i++) {
                double in_z = gap(values, row, values->neighbours[row * values->count + i]);
                lead += (in_time < in_z) - (in_time > in_z);
            }
        }
    return rows > 0 ? (double)lead / (double)values->count / sqrt((double)rows) : -INFINITY;
}

vc_leaning vc_leaning_of(const vicinal_array *x, const vc_spans *trials, const int32_t *neighbours,
                         int64_t count) {
    bool leans_on_z = false;
    for (column values = {x, 0, neighbours, count}; values.index < x->columns; values.index++) {
        double best = -INFINITY;
        for (int64_t lag = 1; lag <= LAGS && best <= CLEAR_SCORE; lag++)
            best = fmax(best, score(&values, trials, lag));
        if (best > CLEAR_SCORE)
            return VC_LEANS_ON_ITS_PAST;
        leans_on_z |= best < -CLEAR_SCORE;
    }
    return leans_on_z ? VC_LEANS_ON_Z : VC_LEANS_NEITHER_WAY;
}
