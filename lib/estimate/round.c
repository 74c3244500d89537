#include "estimate/round.h"

#include "base/text.h"
#include "estimate/classes/discrete_versions.h"
#include "estimate/classes/parts.h"
#include "recording/constants.h"

/* The candidates that have one scheme, and all or none of which are discrete. */
typedef struct vc_group {
    vc_scheme scheme;
    vc_table table;
    vc_column *columns;
    vc_shuffle_lists shuffle_lists;
    bool *is_discrete; /* [column]; NULL if none is */
} vc_group;

typedef struct vc_candidate {
    int64_t group, place; /* its place is among the candidates of the group's table */
    vc_obstacle obstacle; /* to its test by the default scheme */
    bool is_constant;     /* if so, it is in no table, and all of its estimates are 0 */
    vc_flaws flaws;       /* of its original */
} vc_candidate;

static vc_error *error_of(const vc_round *round) {
    return round->workspace->call->error;
}

static vc_columns columns_of(const vc_question *question, int64_t candidate) {
    const vc_columns all = question->embedding.variables[VC_X];
    const int64_t width = all.count / question->candidates;
    return vc_view_columns(all, candidate * width, width);
}

static vc_embedding embedding_of(const vc_question *question, int64_t candidate) {
    vc_embedding embedding = question->embedding;
    embedding.variables[VC_X] = columns_of(question, candidate);
    return embedding;
}

static int count_related(const vc_round *round) {
    return vc_related_variables(round->question.measure, round->model.points.count);
}

/* ---- Schemes ---- */

static bool choose_scheme(vc_scheme *scheme, vc_round *round, int64_t candidate,
                          vc_progress progress) {
    const vc_question *question = &round->question;
    if (!vc_choose_scheme(scheme, &round->candidates[candidate].obstacle, &round->chooser,
                          columns_of(question, candidate), candidate, progress))
        return false;
    const bool is_short_shift = vc_gives_way_to_blocks(scheme) && scheme->orders > 0 &&
                                scheme->orders <= question->surrogates;
    if (question->needs_distinct_orders && is_short_shift)
        *scheme = vc_scheme_of_kind(VICINAL_SCHEME_BLOCKS, &question->rows->trials);
    return true;
}

vc_obstacle vc_obstacle_of(const vc_round *round, int64_t candidate) {
    const vc_candidate *tested = &round->candidates[candidate];
    return tested->is_constant ? VC_NO_OBSTACLE : tested->obstacle;
}

bool vc_is_testable(const vc_round *round, int64_t candidate) {
    return vc_obstacle_of(round, candidate) == VC_NO_OBSTACLE ||
           (round->workspace->call->options.flags & VICINAL_AS_GIVEN);
}

bool vc_withholds(const vc_round *round, int64_t candidate) {
    if (vc_obstacle_of(round, candidate) == VC_NO_OBSTACLE)
        return false;
    const vc_call *call = round->workspace->call;
    const vc_channel *channels = round->workspace->recording->channels;
    const vc_embedding embedding = embedding_of(&round->question, candidate);
    char subject[VC_VARIABLE_NAME_BYTES] = "";
    vc_append(subject, sizeof subject, "the test of %s against %s",
              channels[embedding.variables[VC_X].items[0].channel].name,
              channels[embedding.variables[VC_Y].items[0].channel].name);
    const vc_naming naming = call->warnings->naming;
    call->warnings->naming.subject = call->is_analysis ? subject : NULL;
    const bool is_withheld = !vc_is_testable(round, candidate);
    vc_warn_of_obstacle(call->warnings, vc_obstacle_of(round, candidate), vc_at_chunk(candidate),
                        is_withheld);
    call->warnings->naming = naming;
    return is_withheld;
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

static void group_by_scheme(vc_round *round, vc_progress progress) {
    const vc_question *question = &round->question;
    vc_call call = *round->workspace->call;
    if (!call.options.scheme)
        call.options.scheme = question->default_kind;
    const vc_embedding first = embedding_of(question, 0);
    vc_open_chooser(&round->chooser, &call, question->measure->null, round->workspace->recording,
                    question->rows, &first);
    if (question->neighbours && !call.options.scheme) {
        const int64_t count = question->rows->trials.rows * VC_NEIGHBOURS;
        round->chooser.neighbours = vc_allocate_unset(count, sizeof(int32_t), call.error);
        if (round->chooser.neighbours)
            memcpy(round->chooser.neighbours, question->neighbours,
                   (size_t)count * sizeof(int32_t));
    }
    /* A named scheme does not depend on X, so all candidates stay in the first one's group. */
    const int64_t count = call.options.scheme ? 1 : question->candidates;
    for (int64_t i = 0; i < count && vc_report_progress(progress, 0, call.error); i++) {
        vc_scheme scheme = {0};
        if (!choose_scheme(&scheme, round, i, progress)) {
            free(scheme.own_indices);
            return;
        }
        round->candidates[i].group = group_for(round, scheme);
    }
}

const vc_scheme *vc_scheme_of(const vc_round *round, int64_t candidate) {
    return &round->groups[round->candidates[candidate].group].scheme;
}

int64_t vc_schemes_of(const vc_round *round) {
    int64_t schemes = 0;
    for (int64_t i = 0; i < round->group_count && round->question.surrogates > 0; i++)
        schemes |= INT64_C(1) << round->groups[i].scheme.kind;
    return schemes;
}

/* ---- Classes and constants ---- */

/* Beside classes, a constant channel is one class. */
static bool holds_classes(const vc_round *round, vicinal_lagged column) {
    const vc_recording *recording = round->workspace->recording;
    return recording->channels[column.channel].is_discrete ||
           (round->model.class_gap > 0 && !vc_varies(recording, column.channel));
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
        round->candidates[i].group +=
            holds_classes(round, columns_of(question, i).items[0]) ? groups : 0;
}

static void mark_discrete_columns(vc_group *group, const vc_round *round,
                                  const vc_embedding *embedding) {
    bool *marks = vc_allocate(round->model.points.columns, sizeof *marks, error_of(round));
    bool has_any = false;
    for (int i = 0, column = 0; marks && i < embedding->variable_count; i++)
        for (int64_t j = 0; j < embedding->variables[i].count; j++)
            has_any |= marks[column++] = holds_classes(round, embedding->variables[i].items[j]);
    if (has_any)
        group->is_discrete = marks;
    else
        free(marks);
}

static bool is_constant(const vc_round *round, int64_t candidate) {
    const vc_recording *recording = round->workspace->recording;
    const vc_embedding embedding = embedding_of(&round->question, candidate);
    const uint32_t constant =
        vc_find_constant_lags(recording, round->question.rows, &embedding, count_related(round));
    vc_job named;
    return constant &&
           vc_outline_points(&named, recording, round->question.rows, &embedding,
                             error_of(round)) &&
           vc_rule_out_information(round->workspace->call, &named.points, count_related(round),
                                   constant, candidate);
}

/* ---- Tables ---- */

/* The noise goes by a column's place, so that an estimate has the same bits in any round. */
static void put_columns(vc_column *columns, const vc_round *round, const vc_embedding *embedding) {
    const vc_recording *recording = round->workspace->recording;
    const vc_preparation *preparation = &round->model.preparation;
    for (int variable = 0; variable < embedding->variable_count; variable++)
        for (int64_t i = 0; i < embedding->variables[variable].count; i++) {
            const vicinal_lagged column = embedding->variables[variable].items[i];
            const double noise = preparation->noise * recording->scalings[column.channel].deviation;
            *columns++ = (vc_column){column.channel * recording->samples +
                                         vc_first_sample(round->question.rows, column),
                                     recording->channels[column.channel].is_discrete ? 0 : noise,
                                     vc_noise_key(preparation->seed, variable, i)};
        }
}

static void make_table(vc_group *group, const vc_round *round, int64_t first_candidate) {
    const vc_workspace *workspace = round->workspace;
    const vc_recording *recording = workspace->recording;
    const vc_question *question = &round->question;
    const int64_t candidates = group->table.candidates;
    group->columns =
        vc_allocate(candidates * round->model.points.columns, sizeof(vc_column), error_of(round));
    group->table = (vc_table){.tag = vc_new_tag(workspace->call->engine),
                              .recording_tag = workspace->recording_tag,
                              .recording = recording->values,
                              .samples = recording->channel_count * recording->samples,
                              .times = question->rows->times,
                              .candidates = candidates,
                              .columns = group->columns,
                              .reordered_variables = count_related(round) - 1,
                              .first_surrogate = question->first_surrogate,
                              .surrogates = question->surrogates,
                              .has_own_maps = question->has_own_maps};
    /* Classes and a reordered Y change which variables the versions share. */
    if (round->model.class_gap == 0 && !group->scheme.reorders_y)
        group->table.shared_tag = question->shared_tag;
    vc_set_shuffle(&group->table, &group->shuffle_lists, &group->scheme, question->rows,
                   error_of(round));
    group->table.shuffle.key =
        question->key + (uint64_t)(question->has_own_maps ? first_candidate : 0);
}

static void make_tables(vc_round *round) {
    const vc_question *question = &round->question;
    for (int64_t i = 0; i < question->candidates; i++) {
        vc_candidate *candidate = &round->candidates[i];
        candidate->is_constant = is_constant(round, i);
        if (!candidate->is_constant)
            candidate->place = round->groups[candidate->group].table.candidates++;
    }
    for (int64_t i = 0, before = 0; i < round->group_count; i++) {
        if (round->groups[i].table.candidates > 0)
            make_table(&round->groups[i], round, before);
        before += round->groups[i].table.candidates;
    }
    for (int64_t i = 0; i < question->candidates && vc_ok(error_of(round)); i++) {
        const vc_candidate *candidate = &round->candidates[i];
        const vc_embedding embedding = embedding_of(question, i);
        vc_group *group = &round->groups[candidate->group];
        if (candidate->is_constant)
            continue;
        put_columns(group->columns + candidate->place * round->model.points.columns, round,
                    &embedding);
        if (group->scheme.reorders_y) { /* it has one candidate, and the measure is symmetric */
            const vc_column x = group->columns[VC_X];
            group->columns[VC_X] = group->columns[VC_Y];
            group->columns[VC_Y] = x;
        }
        if (candidate->place == 0 && round->model.class_gap > 0)
            mark_discrete_columns(group, round, &embedding);
    }
}

bool vc_open_round(vc_round *round, vc_workspace *workspace, const vc_question *question,
                   vc_progress progress) {
    vc_error *error = workspace->call->error;
    *round = (vc_round){
        .workspace = workspace,
        .question = *question,
        .groups = vc_allocate(2 * question->candidates, sizeof *round->groups, error),
        .candidates = vc_allocate(question->candidates, sizeof *round->candidates, error)};
    if (!vc_ok(error))
        return false;
    const vc_embedding first = embedding_of(question, 0);
    if (!vc_outline_points(&round->model, workspace->recording, question->rows, &first, error))
        return false;
    if (question->scheme)
        group_for(round, *question->scheme);
    else if (question->surrogates > 0)
        group_by_scheme(round, vc_progress_part(progress, 0, 0, 1));
    else /* a GPU makes this scheme's map, of the original too, with a work-item for each row */
        group_for(round, (vc_scheme){.kind = VICINAL_SCHEME_SAMPLES});
    if (vc_ok(error) && round->model.class_gap > 0)
        separate_discrete_candidates(round);
    if (vc_ok(error))
        make_tables(round);
    return vc_ok(error);
}

void vc_close_round(vc_round *round) {
    for (vc_group *group = round->groups; group < round->groups + round->group_count; group++) {
        free(group->is_discrete);
        free(group->shuffle_lists.indices);
        free(group->shuffle_lists.trial_starts);
        free(group->columns);
        free(group->scheme.own_indices);
    }
    vc_close_chooser(&round->chooser);
    free(round->candidates);
    free(round->groups);
}

/* ---- Estimates ---- */

static vc_versions versions_of(const vc_round *round, const vc_group *group, int64_t first,
                               int64_t count) {
    return (vc_versions){round->question.measure, &group->table, &round->model, first, count};
}

bool vc_original_to_search(const vc_round *round, vc_versions *original, const bool **is_discrete) {
    const vc_group *group = &round->groups[round->candidates->group];
    *original = versions_of(round, group, 0, 1);
    *is_discrete = group->is_discrete;
    bool has_continuous = !group->is_discrete;
    for (int i = 0; group->is_discrete && i < round->model.points.columns; i++)
        has_continuous |= !group->is_discrete[i];
    return has_continuous && !round->candidates->is_constant;
}

void vc_prepare_orders(const vc_round *round, vc_prepared *points) {
    const vc_group *group = &round->groups[round->candidates->group];
    if (!round->candidates->is_constant)
        vc_prepare_versions(points, versions_of(round, group, 0, 1 + round->question.surrogates),
                            error_of(round));
}

/* Long recordings get larger jobs, since each job may have to make their lists anew. */
static int64_t versions_in_a_job(const vc_round *round) {
    enum { LEAST_VERSIONS = 1024 };
    const int64_t rows = round->question.rows->trials.rows;
    return vc_min(vc_max(round->workspace->capacity.job_points / rows, LEAST_VERSIONS),
                  vc_most_versions(round->workspace->call, round->model.precision, rows));
}

static void estimate_versions(vc_round *round, const vc_group *group, vc_versions all,
                              vc_results results, vc_progress progress) {
    vc_call *call = round->workspace->call;
    const int64_t count = all.count;
    const int64_t most = vc_even_share(count, versions_in_a_job(round));
    for (int64_t done = 0; done < count && vc_ok(call->error); done += most) {
        const vc_versions versions = {all.measure, all.table, all.model, all.first + done,
                                      vc_min(most, count - done)};
        const vc_progress part = vc_progress_part(progress, done, versions.count, count);
        vc_results of_job = {.estimates = results.estimates + done, .flaws = results.flaws + done};
        if (results.local_values)
            of_job.local_values = results.local_values + done * round->model.trials.rows;
        if (group->is_discrete)
            vc_estimate_discrete_versions(call, versions, group->is_discrete, of_job, part);
        else
            vc_estimate_versions(call, versions, of_job, part);
    }
    round->workspace->estimates += count;
}

/* Some orders of all candidates, and where their results go. */
typedef struct order_range {
    int64_t first, count;
    double *estimates, *local_values;
    const int32_t *part; /* the rows, unless all are taken */
    int64_t part_rows, part_k;
} order_range;

static void estimate_group(vc_round *round, const vc_group *group, order_range orders,
                           vc_progress progress) {
    const int64_t rows = round->model.trials.rows;
    const int64_t members = group->table.candidates;
    const int64_t candidates = round->question.candidates;
    vc_error *error = error_of(round);
    const vc_results of_table = {
        .estimates = vc_allocate(orders.count * members, sizeof(double), error),
        .local_values =
            orders.local_values ? vc_allocate_unset(members * rows, sizeof(double), error) : NULL,
        .flaws = vc_allocate(orders.count * members, sizeof(vc_flaws), error)};
    const int64_t in_last_order = round->question.in_last_order;
    const bool is_cut_short =
        in_last_order > 0 && orders.first + orders.count > round->question.surrogates;
    const int64_t left_out = is_cut_short ? vc_max(members - in_last_order, 0) : 0;
    vc_versions versions =
        versions_of(round, group, orders.first * members, orders.count * members - left_out);
    vc_part part = {0};
    if (orders.part && vc_take_part(&part, round->workspace->call, versions, orders.part,
                                    orders.part_rows, round->model.points.count)) {
        part.model.k = orders.part_k;
        versions = part.versions;
    }
    if (vc_ok(error))
        estimate_versions(round, group, versions, of_table, progress);
    vc_free_part(&part);
    for (int64_t i = 0; i < candidates && vc_ok(error); i++) {
        vc_candidate *candidate = &round->candidates[i];
        if (&round->groups[candidate->group] != group || candidate->is_constant)
            continue;
        for (int64_t order = 0; order < orders.count; order++)
            orders.estimates[order * candidates + i] =
                of_table.estimates[order * members + candidate->place];
        candidate->flaws = of_table.flaws[candidate->place];
        if (orders.local_values)
            memcpy(orders.local_values + i * rows, of_table.local_values + candidate->place * rows,
                   (size_t)rows * sizeof(double));
    }
    free(of_table.flaws);
    free(of_table.local_values);
    free(of_table.estimates);
}

static bool estimate_groups(vc_round *round, order_range orders, vc_progress progress) {
    vc_call *call = round->workspace->call;
    const int64_t candidates = round->question.candidates;
    const int64_t rows = orders.part ? orders.part_rows : round->model.trials.rows;
    memset(orders.estimates, 0, (size_t)(orders.count * candidates) * sizeof(double));
    if (orders.local_values)
        memset(orders.local_values, 0, (size_t)(candidates * rows) * sizeof(double));
    for (int64_t i = 0, done = 0; i < round->group_count && vc_ok(call->error); i++) {
        const int64_t members = round->groups[i].table.candidates;
        if (members > 0)
            estimate_group(round, &round->groups[i], orders,
                           vc_progress_part(progress, done, members, candidates));
        done += members;
    }
    for (int64_t i = 0; orders.first == 0 && i < candidates && vc_ok(call->error); i++)
        vc_report_flaws(call, round->candidates[i].flaws, rows, i);
    return vc_ok(call->error);
}

bool vc_estimate_orders(vc_round *round, int64_t first, int64_t count, double *estimates,
                        double *local_values, vc_progress progress) {
    return estimate_groups(
        round, (order_range){first, count, estimates, .local_values = local_values}, progress);
}

bool vc_estimate_part(vc_round *round, const int32_t *rows, int64_t count, int64_t k,
                      double *estimates, vc_progress progress) {
    return estimate_groups(
        round, (order_range){0, 1 + round->question.surrogates, estimates, NULL, rows, count, k},
        progress);
}
