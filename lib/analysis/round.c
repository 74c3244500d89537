#include "analysis/round.h"

#include "base/size.h"
#include "base/text.h"
#include "estimate/discrete_versions.h"
#include "points/prepare.h"

/* The candidates that have one scheme, and all or none of which are discrete. */
typedef struct vc_group {
    vc_scheme scheme;
    vc_table table;
    vc_column *columns;
    bool *is_discrete;                       /* [column]; NULL if none is */
    int32_t *gapped_starts, *gapped_indices; /* see shuffle_gapped_trials */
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
    if (question->rows->whole)
        vc_copy_lags(&round->whole_points, VC_X, candidate_of(question, candidate),
                     round->analyst->channels, question->rows->whole);
    char subject[VC_VARIABLE_NAME_BYTES] = "";
    vc_append(subject, sizeof subject, "the test of %s against %s", job->points.names[VC_X],
              job->points.names[VC_Y]);
    const vc_naming naming = warnings->naming;
    warnings->naming.subject = round->analyst->call->error->naming.subject ? subject : NULL;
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
    if (!question->rows->whole)
        return;
    vc_make_lagged_points(&round->whole_points, round->analyst->channels, question->rows->whole,
                          variables, error_of(round));
    round->chooser.whole = &round->whole_points.job;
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

/* ---- Classes ---- */

/* Beside classes, a constant channel is one class. */
static bool holds_classes(const vc_round *round, vicinal_finding column) {
    const vc_channels *channels = round->analyst->channels;
    return channels->each[column.channel].is_discrete ||
           (round->model.class_gap > 0 && !vc_varies(channels, column.channel));
}

/* Moves the discrete candidates of each group into one of their own, which borrows the scheme. */
static void separate_discrete_candidates(vc_round *round) {
    const vc_question *question = &round->question;
    const int64_t groups = round->group_count;
    for (int64_t i = 0; i < groups; i++) {
        round->groups[groups + i].scheme = round->groups[i].scheme;
        round->groups[groups + i].scheme.own_indices = NULL;
    }
    round->group_count *= 2;
    for (int64_t i = 0; i < question->candidates; i++)
        round->members[i].group +=
            holds_classes(round, *candidate_of(question, i).each) ? groups : 0;
}

static void mark_discrete_columns(vc_group *group, const vc_round *round,
                                  const vc_columns variables[VC_Z + 1]) {
    bool *marks = vc_allocate(round->model.points.columns, sizeof *marks, error_of(round));
    bool has_any = false;
    for (int i = VC_X, column = 0; marks && i <= VC_Z; i++)
        for (int64_t j = 0; j < variables[i].count; j++)
            has_any |= marks[column++] = holds_classes(round, variables[i].each[j]);
    if (has_any)
        group->is_discrete = marks;
    else
        free(marks);
}

/* ---- Tables ---- */

/* The noise goes by a column's place, so that an estimate has the bits of the single call. */
static vc_column *put_columns(vc_column *to, const vc_round *round, int variable,
                              vc_columns columns) {
    const vc_channels *channels = round->analyst->channels;
    const vc_preparation *preparation = &round->model.preparation;
    for (int64_t i = 0; i < columns.count; i++) {
        const vicinal_finding *column = &columns.each[i];
        const vc_channel *channel = &channels->each[column->channel];
        *to++ = (vc_column){column->channel * channels->samples + round->question.rows->skipped -
                                column->lag,
                            channel->is_discrete ? 0 : preparation->noise * channel->deviation,
                            vc_noise_key(preparation->seed, variable, i)};
    }
    return to;
}

/* Whole trials are shuffled with their gaps, so that every point keeps its time. */
static void shuffle_gapped_trials(vc_group *group, const vc_rows *rows, vc_error *error) {
    const vc_spans *trials = &rows->whole->trials;
    vc_scheme sorted = {0};
    group->gapped_starts = vc_list_trial_starts(trials, error);
    int32_t *indices = group->gapped_indices =
        vc_allocate(trials->count + trials->rows, sizeof *indices, error);
    if (vc_sort_trials(&sorted, trials, error) && vc_ok(error)) {
        for (int32_t i = 0; i < trials->count; i++)
            indices[i] = sorted.indices ? sorted.indices[i] : i;
        memcpy(indices + trials->count, rows->rows_at, (size_t)trials->rows * sizeof *indices);
    }
    free(sorted.own_indices);
    group->table.shuffle.kind = VC_SHUFFLE_GAPPED_TRIALS;
    group->table.shuffle.size = (int32_t)trials->rows;
    group->table.shuffle.trials = (int32_t)trials->count;
    group->table.trial_starts = group->gapped_starts;
    group->table.indices = indices;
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
                              .times = question->rows->times,
                              .candidates = candidates,
                              .columns = group->columns,
                              .first_surrogate = question->first_surrogate,
                              .surrogates = question->surrogates,
                              .shuffle = vc_shuffle_of(&group->scheme, &question->rows->trials, 0),
                              .has_own_maps = question->has_own_maps,
                              .trial_starts = round->trial_starts,
                              .indices = group->scheme.indices};
    group->table.shuffle.key =
        question->key + (uint64_t)(question->has_own_maps ? first_candidate : 0);
    if (question->rows->whole && group->scheme.kind == VICINAL_SCHEME_TRIALS)
        shuffle_gapped_trials(group, question->rows, error_of(round));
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
        const vc_columns variables[] = {candidate_of(question, i), question->y, question->z};
        vc_group *group = &round->groups[member.group];
        vc_column *to = group->columns + member.place * round->model.points.columns;
        for (int variable = VC_X; variable <= VC_Z; variable++)
            to = put_columns(to, round, variable, variables[variable]);
        if (member.place == 0 && round->model.class_gap > 0)
            mark_discrete_columns(group, round, variables);
    }
}

bool vc_open_round(vc_round *round, vc_analyst *analyst, const vc_question *question,
                   vc_progress progress) {
    vc_error *error = analyst->call->error;
    const vc_rows *rows = question->rows;
    *round =
        (vc_round){.analyst = analyst,
                   .question = *question,
                   .trial_starts = vc_list_trial_starts(&rows->trials, error),
                   .groups = vc_allocate(2 * question->candidates, sizeof *round->groups, error),
                   .members = vc_allocate(question->candidates, sizeof *round->members, error)};
    if (!vc_ok(error))
        return false;
    const vc_columns variables[] = {candidate_of(question, 0), question->y, question->z};
    if (!vc_outline_points(&round->model, analyst->channels, rows, variables, error))
        return false;
    if (question->surrogates > 0)
        group_candidates(round, vc_progress_part(progress, 0, 0, 1));
    else /* a GPU makes this scheme's map, of the original too, with a work-item for each row */
        group_for(round, (vc_scheme){.kind = VICINAL_SCHEME_SAMPLES});
    if (vc_ok(error) && round->model.class_gap > 0)
        separate_discrete_candidates(round);
    if (vc_ok(error))
        make_tables(round);
    vc_report_rows(analyst->call->report, rows);
    return vc_ok(error);
}

void vc_close_round(vc_round *round) {
    for (int64_t i = 0; i < round->group_count; i++) {
        free(round->groups[i].gapped_indices);
        free(round->groups[i].gapped_starts);
        free(round->groups[i].is_discrete);
        free(round->groups[i].columns);
        free(round->groups[i].scheme.own_indices);
    }
    vc_free_lagged_points(&round->whole_points);
    vc_free_lagged_points(&round->points);
    free(round->chooser.neighbours);
    free(round->members);
    free(round->groups);
    free(round->trial_starts);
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

static bool estimate_versions(const vc_round *round, const vc_group *group, int64_t first,
                              int64_t count, vc_results results, vc_progress progress) {
    const vc_versions versions = {&group->table, &round->model, &round->question.rows->trials,
                                  first, count};
    vc_call *call = round->analyst->call;
    return group->is_discrete ? vc_estimate_discrete_versions(call, versions, group->is_discrete,
                                                              results, progress)
                              : vc_estimate_versions(call, versions, results, progress);
}

static void estimate_group(vc_round *round, const vc_group *group, int64_t first, int64_t count,
                           double *estimates, vc_progress progress) {
    const int64_t most = vc_even_share(count, versions_in_a_job(round));
    for (int64_t done = 0; done < count && vc_ok(error_of(round)); done += most) {
        const int64_t now = vc_min(most, count - done);
        estimate_versions(round, group, first + done, now,
                          (vc_results){.estimates = estimates + done},
                          vc_progress_part(progress, done, now, count));
    }
    round->analyst->estimates += count;
}

bool vc_estimate_locally(vc_round *round, vc_results results, vc_progress progress) {
    return estimate_versions(round, &round->groups[round->members->group], 0, 1, results, progress);
}

vc_versions vc_original_of_round(const vc_round *round, const bool **is_discrete) {
    const vc_group *group = &round->groups[round->members->group];
    *is_discrete = group->is_discrete;
    return (vc_versions){&group->table, &round->model, &round->question.rows->trials, 0, 1};
}

bool vc_estimate_orders(vc_round *round, int64_t first, int64_t count, double *estimates,
                        vc_progress progress) {
    const int64_t candidates = round->question.candidates;
    double *of_table = vc_allocate(count * candidates, sizeof *of_table, error_of(round));
    for (int64_t group = 0, done = 0; group < round->group_count && vc_ok(error_of(round));
         group++) {
        const vc_table *table = &round->groups[group].table;
        if (table->candidates == 0)
            continue;
        estimate_group(round, &round->groups[group], first * table->candidates,
                       count * table->candidates, of_table,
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

const vc_scheme *vc_scheme_of(const vc_round *round, int64_t candidate) {
    return &round->groups[round->members[candidate].group].scheme;
}

int64_t vc_orders_of(const vc_round *round, int64_t candidate) {
    return vc_count_orders(vc_scheme_of(round, candidate), &round->question.rows->trials);
}
