#include "analysis/round.h"

#include "base/size.h"
#include "base/text.h"
#include "estimate/versions.h"
#include "points/prepare.h"

/* The candidates that have one scheme. */
typedef struct vc_group {
    vc_scheme scheme;
    vc_table table;
    vc_column *columns;
} vc_group;

typedef struct vc_member {
    int64_t group, place;
    uint32_t warnings;
} vc_member;

static vc_columns candidate_of(const vc_question *question, int64_t candidate) {
    const int64_t width = question->x.count / question->candidates;
    return (vc_columns){question->x.each + candidate * width, width};
}

static vc_error *error_of(const vc_round *round) {
    return round->analyst->call->error;
}

/* ---- Schemes ---- */

static bool choose_scheme(vc_scheme *scheme, vc_round *round, int64_t candidate,
                          vc_warnings *warnings, vc_progress progress) {
    const vc_question *question = &round->question;
    const vc_job *job = &round->points.job;
    vc_copy_lags(&round->points, VC_X, candidate_of(question, candidate), round->analyst->channels,
                 question->rows);
    char subject[VC_VARIABLE_NAME_BYTES] = "";
    vc_append(subject, sizeof subject, "the test of %s against %s", job->points.names[VC_X],
              job->points.names[VC_Y]);
    const vc_naming naming = warnings->naming;
    warnings->naming.subject = subject;
    round->choosing.warnings = warnings;
    vc_choose_scheme(scheme, &round->chooser, job, 0, progress);
    warnings->naming = naming;

    const bool is_short_shift = scheme->kind == VICINAL_SCHEME_SHIFT && !scheme->indices &&
                                scheme->orders > 0 && scheme->orders <= question->surrogates;
    if (question->needs_distinct_orders && is_short_shift)
        *scheme = vc_scheme_of_kind(VICINAL_SCHEME_BLOCKS, &job->trials);
    return vc_ok(error_of(round));
}

void vc_warn_of_candidate(vc_round *round, int64_t candidate, vc_progress progress) {
    vc_warnings *warnings = round->analyst->call->warnings;
    vc_scheme scheme = {0};
    if (round->members[candidate].warnings & ~warnings->flags)
        choose_scheme(&scheme, round, candidate, warnings, progress);
    free(scheme.own_indices);
}

/* Takes over the scheme. */
static int64_t group_for(vc_round *round, vc_scheme scheme) {
    for (int64_t i = 0; i < round->group_count; i++)
        if (vc_are_same_schemes(&round->groups[i].scheme, &scheme, &round->question.rows->trials)) {
            free(scheme.own_indices);
            return i;
        }
    round->groups[round->group_count].scheme = scheme;
    return round->group_count++;
}

static void begin_choosing(vc_round *round) {
    const vc_question *question = &round->question;
    vicinal_options *options = &round->choosing.options;
    round->choosing = *round->analyst->call;
    /* Without a Z, all rows are neighbours. */
    if (options->scheme == VICINAL_SCHEME_LOCAL && question->z.count == 0) {
        options->scheme = VICINAL_SCHEME_SAMPLES;
        options->scheme_size = 0;
    }
    round->chooser = (vc_chooser){&round->choosing, question->measure, .shares_y_and_z = true,
                                  .shares_trials = true};
    const vc_columns variables[] = {candidate_of(question, 0), question->y, question->z};
    vc_make_lagged_points(&round->points, round->analyst->channels, question->rows, variables,
                          error_of(round));
}

static void group_candidates(vc_round *round, vc_progress progress) {
    begin_choosing(round);
    /* A named scheme does not depend on X, so all candidates stay in the first one's group. */
    const int64_t count = round->choosing.options.scheme ? 1 : round->question.candidates;
    vc_warnings unheard;
    unheard.naming = (vc_naming){0};
    for (int64_t i = 0; i < count && vc_ok(error_of(round)); i++) {
        vc_scheme scheme = {0};
        unheard.flags = 0;
        if (!vc_report_progress(progress, 0, error_of(round)) ||
            !choose_scheme(&scheme, round, i, &unheard, progress)) {
            free(scheme.own_indices);
            return;
        }
        round->members[i] = (vc_member){group_for(round, scheme), .warnings = unheard.flags};
        if (unheard.flags & VICINAL_WARN_FEW_SURROGATES)
            vc_warn_of_candidate(round, i, progress);
    }
}

/* ---- Tables ---- */

/* The noise goes by a column's place, so that an estimate has the bits of the single call. */
static vc_column *put_columns(vc_column *to, const vc_round *round, int variable,
                              vc_columns columns) {
    const vc_channels *channels = round->analyst->channels;
    const vc_preparation *preparation = &round->model.preparation;
    for (int64_t i = 0; i < columns.count; i++) {
        const vicinal_finding *column = &columns.each[i];
        *to++ = (vc_column){column->channel * channels->samples + round->question.rows->skipped -
                                column->lag,
                            preparation->noise * channels->each[column->channel].deviation,
                            vc_noise_key(preparation->seed, variable, i)};
    }
    return to;
}

static void make_table(vc_group *group, const vc_round *round, int64_t first_candidate) {
    const vc_analyst *analyst = round->analyst;
    const vc_question *question = &round->question;
    const int64_t candidates = group->table.candidates;
    group->columns =
        vc_allocate(candidates * round->model.points.columns, sizeof(vc_column), error_of(round));
    group->table = (vc_table){.tag = vc_new_tag(analyst->call->engine),
                              .recording_tag = analyst->recording_tag,
                              .recording = analyst->channels->values,
                              .samples = analyst->channels->count * analyst->channels->samples,
                              .times = round->times,
                              .candidates = candidates,
                              .columns = group->columns,
                              .surrogates = question->surrogates,
                              .shuffle = vc_shuffle_of(&group->scheme, &question->rows->trials, 0),
                              .has_own_maps = question->has_own_maps,
                              .trial_starts = round->trial_starts,
                              .indices = group->scheme.indices};
    group->table.shuffle.key =
        question->key + (uint64_t)(question->has_own_maps ? first_candidate : 0);
}

static void make_tables(vc_round *round) {
    const vc_question *question = &round->question;
    for (vc_member *member = round->members; member < round->members + question->candidates;
         member++)
        member->place = round->groups[member->group].table.candidates++;
    for (int64_t i = 0, before = 0; i < round->group_count; i++) {
        make_table(&round->groups[i], round, before);
        before += round->groups[i].table.candidates;
    }
    for (int64_t i = 0; i < question->candidates && vc_ok(error_of(round)); i++) {
        const vc_member member = round->members[i];
        vc_column *to =
            round->groups[member.group].columns + member.place * round->model.points.columns;
        to = put_columns(to, round, VC_X, candidate_of(question, i));
        to = put_columns(to, round, VC_Y, question->y);
        put_columns(to, round, VC_Z, question->z);
    }
}

bool vc_open_round(vc_round *round, vc_analyst *analyst, const vc_question *question,
                   vc_progress progress) {
    vc_error *error = analyst->call->error;
    const vc_rows *rows = question->rows;
    *round =
        (vc_round){.analyst = analyst,
                   .question = *question,
                   .times = vc_list_times(&rows->trials, rows->skipped, error),
                   .trial_starts = vc_list_trial_starts(&rows->trials, error),
                   .groups = vc_allocate(question->candidates, sizeof *round->groups, error),
                   .members = vc_allocate(question->candidates, sizeof *round->members, error)};
    if (!vc_ok(error))
        return false;
    const vc_columns variables[] = {candidate_of(question, 0), question->y, question->z};
    if (!vc_outline_points(&round->model, analyst->channels, rows, variables, error))
        return false;
    if (question->surrogates > 0)
        group_candidates(round, vc_progress_part(progress, 0, 0, 1));
    else /* the scheme that takes the least memory */
        group_for(round, (vc_scheme){.kind = VICINAL_SCHEME_SHIFT});
    if (vc_ok(error))
        make_tables(round);
    return vc_ok(error);
}

void vc_close_round(vc_round *round) {
    for (int64_t i = 0; i < round->group_count; i++) {
        free(round->groups[i].columns);
        free(round->groups[i].scheme.own_indices);
    }
    vc_free_lagged_points(&round->points);
    free(round->chooser.neighbours);
    free(round->members);
    free(round->groups);
    free(round->trial_starts);
    free(round->times);
}

/* ---- Estimates ---- */

int64_t vc_orders_within(const vc_round *round, int64_t points) {
    return vc_max(points / round->question.rows->trials.rows / round->question.candidates, 1);
}

/* Long recordings get larger jobs, since each job may have to make their lists anew. */
static int64_t versions_in_a_job(const vc_round *round) {
    enum { LEAST_VERSIONS = 1024 };
    const int64_t rows = round->question.rows->trials.rows;
    return vc_min(vc_max(round->analyst->capacity.job_points / rows, LEAST_VERSIONS),
                  vc_most_versions(round->analyst->call, round->model.precision, rows));
}

static void estimate_table(vc_round *round, const vc_table *table, int64_t first, int64_t count,
                           double *estimates, vc_progress progress) {
    const int64_t most = vc_even_share(count, versions_in_a_job(round));
    for (int64_t done = 0; done < count && vc_ok(error_of(round)); done += most) {
        const vc_versions versions = {table, &round->model, &round->question.rows->trials,
                                      first + done, vc_min(most, count - done)};
        vc_estimate_versions(round->analyst->call, versions,
                             (vc_results){.estimates = estimates + done},
                             vc_progress_part(progress, done, versions.count, count));
    }
    round->analyst->estimates += count;
}

bool vc_estimate_orders(vc_round *round, int64_t first, int64_t count, double *estimates,
                        vc_progress progress) {
    const int64_t candidates = round->question.candidates;
    double *of_table = vc_allocate(count * candidates, sizeof *of_table, error_of(round));
    for (int64_t group = 0, done = 0; group < round->group_count && vc_ok(error_of(round));
         group++) {
        const vc_table *table = &round->groups[group].table;
        estimate_table(round, table, first * table->candidates, count * table->candidates, of_table,
                       vc_progress_part(progress, done, table->candidates, candidates));
        done += table->candidates;
        for (int64_t i = 0; i < candidates; i++)
            for (int64_t order = 0; round->members[i].group == group && order < count; order++)
                estimates[order * candidates + i] =
                    of_table[order * table->candidates + round->members[i].place];
    }
    free(of_table);
    return vc_ok(error_of(round));
}

int64_t vc_schemes_of(const vc_round *round) {
    int64_t schemes = 0;
    for (int64_t i = 0; i < round->group_count && round->question.surrogates > 0; i++)
        schemes |= INT64_C(1) << round->groups[i].scheme.kind;
    return schemes;
}

int64_t vc_orders_of(const vc_round *round, int64_t candidate) {
    return vc_count_orders(&round->groups[round->members[candidate].group].scheme,
                           &round->question.rows->trials);
}
