#include "analysis/embedding_choice.h"

#include "base/logarithm.h"
#include "estimate/round.h"
#include "points/output.h"
#include "recording/series.h"

static double storage_of(vc_workspace *workspace, const vc_question *question,
                         vc_progress progress) {
    double storage = NAN;
    vc_round round;
    if (vc_open_round(&round, workspace, question, progress))
        vc_estimate_orders(&round, 0, 1, &storage, NULL, progress);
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

/* This is the criterion of Ragwitz and Kantz (2002). */
static double prediction_error_of(vc_workspace *workspace, const vc_question *question,
                                  vc_progress progress) {
    vc_call *call = workspace->call;
    const int64_t total = question->rows->trials.rows * question->rows->k;
    int32_t *neighbours = vc_allocate(total, sizeof *neighbours, call->error);
    double score = NAN;
    vc_lagged_points points;
    if (vc_make_lagged_points(&points, workspace->recording, question->rows, &question->embedding,
                              call->error)) {
        vc_job search = points.job;
        search.points.count = 1;
        search.points.columns = (int)question->embedding.variables[VC_X].count;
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
static double penalty_of(const vc_recording *recording, int64_t channel, int64_t history,
                         int64_t points) {
    const double *values = vc_values_of(recording, channel);
    const double largest = vc_largest_size(values, recording->samples);
    const double classes = largest / recording->series.class_gap + 1;
    double parameters = classes - 1;
    for (int64_t i = 0; i < history; i++)
        parameters *= classes;
    return parameters * vc_log((double)points) / (double)(2 * points);
}

typedef struct rating {
    double score;
    double merit; /* the largest wins */
} rating;

static rating rate(vc_workspace *workspace, int64_t channel, vc_lag_steps lags, int64_t criterion,
                   vc_progress progress) {
    vc_error *error = workspace->call->error;
    vc_rows rows = {0};
    vc_columns columns = {0}; /* the present, and then the past */
    double score = 0;
    double penalty = 0;
    if (vc_varies(workspace->recording, channel) && vc_add_column(&columns, channel, 0, error) &&
        vc_add_lags(&columns, channel, 1, lags, error) &&
        vc_select_rows(&rows, workspace->call, workspace->recording, vc_last_lag(lags), columns)) {
        const vc_question question = {&vc_information_storage,
                                      vc_embed(vc_view_columns(columns, 1, lags.count),
                                               vc_view_columns(columns, 0, 1), VC_NO_COLUMNS),
                                      1, .rows = &rows};
        score = criterion == VICINAL_CRITERION_RAGWITZ
                    ? prediction_error_of(workspace, &question, progress)
                    : storage_of(workspace, &question, progress);
        if (workspace->recording->channels[channel].is_discrete)
            penalty = penalty_of(workspace->recording, channel, lags.count, rows.trials.rows);
    }
    vc_free_rows(&rows);
    free(columns.items);
    /* A long history of classes may make too sparse a table, which rules out that history alone. */
    if (error->status == VICINAL_BAD_DATA && penalty > 0 && lags.count > 1) {
        vc_clear_error(error);
        return (rating){NAN, -INFINITY};
    }
    return (rating){score, criterion == VICINAL_CRITERION_RAGWITZ ? -score : score - penalty};
}

bool vc_choose_embedding(vc_lag_steps *best, vc_workspace *workspace, int64_t channel,
                         const vicinal_embedding_request *request, vc_progress progress) {
    const int64_t count = request->max_history * request->max_step;
    double best_merit = 0;
    rating latest = {0};
    for (int64_t i = 0; i < count && vc_ok(workspace->call->error); i++) {
        const vc_lag_steps lags = {1, 1 + i / request->max_step, 1 + i % request->max_step};
        if (lags.count > 1 || lags.step == 1) /* a history of 1 is the same at every step */
            latest = rate(workspace, channel, lags, request->criterion,
                          vc_progress_part(progress, i, 1, count));
        if (request->scores.data)
            vc_put(&request->scores, i, latest.score);
        if (i == 0 || latest.merit > best_merit) {
            *best = lags;
            best_merit = latest.merit;
        }
    }
    return vc_ok(workspace->call->error);
}
