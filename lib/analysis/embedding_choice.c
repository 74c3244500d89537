#include "analysis/embedding_choice.h"

#include "analysis/round.h"
#include "estimate/logarithm.h"
#include "points/output.h"

bool vc_add_lags(vc_findings *findings, int64_t channel, vc_lag_steps lags, vc_error *error) {
    for (int64_t i = 0; i < lags.count; i++)
        vc_add_finding(findings, vc_variable(channel, lags.first + i * lags.step), error);
    return vc_ok(error);
}

static double storage_of(vc_analyst *analyst, const vc_question *question, vc_progress progress) {
    double storage = NAN;
    vc_round round;
    if (vc_open_round(&round, analyst, question, progress))
        vc_estimate_orders(&round, 0, 1, &storage, progress);
    vc_close_round(&round);
    return storage;
}

static double mean_squared_error(const vicinal_array *present, const int32_t *neighbours,
                                 int64_t k) {
    double squares = 0;
    for (int64_t row = 0; row < present->rows; row++) {
        double sum = 0;
        for (int64_t i = 0; i < k; i++)
            sum += vc_value_at(present, neighbours[row * k + i], 0);
        const double miss = sum / (double)k - vc_value_at(present, row, 0);
        squares += miss * miss;
    }
    return squares / (double)present->rows;
}

/* Ragwitz and Kantz (2002). */
static double prediction_error_of(vc_analyst *analyst, const vc_question *question,
                                  vc_progress progress) {
    vc_call *call = analyst->call;
    const vc_columns variables[] = {question->x, question->y, question->z};
    const int64_t total = question->rows->trials.rows * question->rows->k;
    int32_t *neighbours = vc_allocate(total, sizeof *neighbours, call->error);
    double score = NAN;
    vc_lagged_points points;
    if (vc_make_lagged_points(&points, analyst->channels, question->rows, variables, call->error)) {
        vc_job search = points.job;
        search.points.count = 1;
        search.points.columns = (int)question->x.count;
        search.outputs[VC_ROWS] = (vicinal_output){VICINAL_INT32, total, neighbours};
        if (vc_search(call, &search, progress))
            score = mean_squared_error(&points.job.points.arrays[VC_Y], neighbours, search.k);
    }
    vc_free_lagged_points(&points);
    free(neighbours);
    return score;
}

/* The storage of classes is that of their contingency table, which grows with every further lag
 * even in noise. So a history must earn the parameters of its Markov chain, by Schwarz's criterion.
 */
static double penalty_of(const vc_channels *channels, int64_t channel, int64_t history,
                         int64_t points) {
    const double *values = channels->values + channel * channels->samples;
    double largest = 0;
    for (int64_t i = 0; i < channels->samples; i++)
        largest = values[i] > largest ? values[i] : largest;
    const double classes = largest / channels->model.class_gap + 1;
    double parameters = classes - 1;
    for (int64_t i = 0; i < history; i++)
        parameters *= classes;
    return parameters * vc_log((double)points) / (double)(2 * points);
}

typedef struct rating {
    double score;
    double merit; /* the largest wins */
} rating;

static rating rate(vc_analyst *analyst, int64_t channel, vc_lag_steps lags, int64_t criterion,
                   vc_progress progress) {
    vc_error *error = analyst->call->error;
    vc_rows rows = {0};
    vc_findings samples = {0}; /* the present, and then the past */
    double score = 0;
    double penalty = 0;
    if (vc_varies(analyst->channels, channel) &&
        vc_add_finding(&samples, vc_variable(channel, 0), error) &&
        vc_add_lags(&samples, channel, lags, error) &&
        vc_make_rows(&rows, analyst->channels, vc_last_lag(lags), vc_columns_of(&samples), error)) {
        const vc_question question = {
            {samples.each + 1, lags.count}, 1, {samples.each, 1}, .rows = &rows};
        vc_report_rows(analyst->call->report, &rows);
        score = criterion == VICINAL_CRITERION_RAGWITZ
                    ? prediction_error_of(analyst, &question, progress)
                    : storage_of(analyst, &question, progress);
        if (analyst->channels->each[channel].is_discrete)
            penalty = penalty_of(analyst->channels, channel, lags.count, rows.trials.rows);
    }
    vc_free_rows(&rows);
    free(samples.each);
    return (rating){score, criterion == VICINAL_CRITERION_RAGWITZ ? -score : score - penalty};
}

bool vc_choose_embedding(vc_lag_steps *best, vc_analyst *analyst, int64_t channel,
                         const vicinal_embedding_request *request, vc_progress progress) {
    const int64_t count = request->max_history * request->max_step;
    double best_merit = 0;
    rating own = {0};
    for (int64_t i = 0; i < count && vc_ok(analyst->call->error); i++) {
        const vc_lag_steps lags = {1, 1 + i / request->max_step, 1 + i % request->max_step};
        if (lags.count > 1 || lags.step == 1) /* a history of 1 is the same at every step */
            own = rate(analyst, channel, lags, request->criterion,
                       vc_progress_part(progress, i, 1, count));
        if (request->scores.data)
            vc_put(&request->scores, i, own.score);
        if (i == 0 || own.merit > best_merit) {
            *best = lags;
            best_merit = own.merit;
        }
    }
    return vc_ok(analyst->call->error);
}
