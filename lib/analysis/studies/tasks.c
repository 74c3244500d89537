/* Divides a study into tasks and steps, and opens the bundle of each step. */
#include "analysis/studies/tasks.h"

#include "recording/time/lead.h"

/* The candidates of one step, unless one link has more. It changes no result. */
enum { CANDIDATES_IN_A_STEP = 64 };

enum { VALUES_IN_A_CELL = sizeof(vc_cell) / sizeof(double) };

static const vc_link *link_at(const vc_study *study, int64_t place) {
    return &study->links[study->sorted_links[place]];
}

/* ---- The columns of a bundle ---- */

static void add_candidates(vc_columns *columns, const vc_study *study, const vc_call *call,
                           const vc_link *link) {
    const vicinal_options *options = &call->options;
    if (link->selected.count > 0)
        vc_add_columns(columns, link->selected, call->error);
    else if (study->request.measure == VICINAL_MEASURE_AIS)
        vc_add_lags(columns, link->source, 1, (vc_lag_steps){1, link->history, options->step},
                    call->error);
    else
        for (int64_t i = 0; i < study->delays; i++)
            vc_add_lags(columns, link->source, 1,
                        (vc_lag_steps){study->request.delays[i], options->source_history,
                                       options->source_step},
                        call->error);
}

static void add_given(vc_columns *columns, const vc_study *study, const vc_call *call,
                      const vc_link *link) {
    if (study->has_past && link->selected.count == 0)
        vc_add_lags(columns, link->target, 1, (vc_lag_steps){1, link->history, call->options.step},
                    call->error);
    vc_add_columns(columns, link->given, call->error);
    vc_add_columns(columns, study->confounds, call->error);
    if (study->request.flags & VICINAL_INSTANTANEOUS)
        vc_add_column(columns, link->source, 0, call->error);
}

/* Lists the candidates for X, then Y, and then Z. Returns how many columns are of X. */
static int64_t list_columns(vc_columns *columns, const vc_study *study, const vc_call *call,
                            vc_bundle bundle) {
    for (int64_t i = 0; i < bundle.count; i++)
        add_candidates(columns, study, call, link_at(study, bundle.first + i));
    const int64_t in_x = columns->count;
    vc_add_column(columns, link_at(study, bundle.first)->present, 0, call->error);
    add_given(columns, study, call, link_at(study, bundle.first));
    return in_x;
}

/* ---- The plan ---- */

/* A channel and its copy are not tested against each other. */
static bool joins_twins(const vc_recording *recording, const vc_link *link) {
    return link->source != link->target && vc_are_twins(recording, link->source, link->target);
}

/* Whether its rows or its Z may differ from those of the target's other links. */
static bool needs_round_alone(const vc_study *study, const vc_link *link) {
    bool is_alone = study->kind == VC_CONDITIONS || link->selected.count > 0 ||
                    (study->request.flags & VICINAL_INSTANTANEOUS);
    for (const vc_recording *recording = study->recordings;
         recording < study->recordings + study->recording_count; recording++)
        is_alone |= recording->channels[link->source].is_missing || joins_twins(recording, link) ||
                    !vc_varies(recording, link->source);
    return is_alone;
}

/* Each link's key is its target, then whether it needs a round alone, and then its place. */
static void sort_links(vc_study *study) {
    const int64_t count = study->link_count;
    for (int64_t i = 0; i < count; i++)
        study->sorted_links[i] =
            (2 * study->links[i].target + needs_round_alone(study, &study->links[i])) * count + i;
    qsort(study->sorted_links, (size_t)count, sizeof(int64_t), vc_compare_integers);
    for (int64_t i = 0; i < count; i++)
        study->sorted_links[i] %= count;
}

static int64_t find_stretch(const vc_study *study, const vc_call *call, vc_bundle bundle) {
    vc_columns columns = {0};
    list_columns(&columns, study, call, bundle);
    int64_t fewest = VC_TOO_LARGE;
    for (int64_t i = 0; i < study->recording_count; i++) {
        const int64_t points = vc_points_in_recording(study, call, &study->recordings[i],
                                                      link_at(study, bundle.first), columns);
        fewest = points > 0 ? vc_min(fewest, points) : fewest;
    }
    free(columns.items);
    return fewest;
}

bool vc_plan_tasks(vc_study *study, const vc_call *call) {
    vc_error *error = call->error;
    const int64_t most_targets = vc_min(study->link_count, study->recordings->channel_count);
    study->sorted_links = vc_allocate(study->link_count, sizeof *study->sorted_links, error);
    study->bundles = vc_allocate(study->link_count, sizeof *study->bundles, error);
    study->tasks = vc_allocate(most_targets * study->recording_count, sizeof *study->tasks, error);
    if (!vc_ok(error))
        return false;
    sort_links(study);
    int64_t targets = 0;
    int64_t bundles = 0;
    for (int64_t place = 0; place < study->link_count; place++) {
        const vc_link *link = link_at(study, place);
        const bool is_new_target = place == 0 || link->target != link_at(study, place - 1)->target;
        if (is_new_target)
            study->tasks[targets++] = (vc_task){.first_bundle = bundles, .first = place};
        if (is_new_target || needs_round_alone(study, link) ||
            (study->bundles[bundles - 1].count + 1) * study->delays > CANDIDATES_IN_A_STEP) {
            study->bundles[bundles++].first = place;
            study->tasks[targets - 1].bundle_count++;
        }
        study->bundles[bundles - 1].count++;
        study->tasks[targets - 1].count++;
    }
    study->task_count = targets * study->recording_count;
    for (int64_t i = targets; i < study->task_count; i++) {
        study->tasks[i] = study->tasks[i % targets];
        study->tasks[i].recording = i / targets;
    }
    for (int64_t i = 0; study->kind == VC_GROUPS && i < bundles; i++)
        study->bundles[i].stretch = find_stretch(study, call, study->bundles[i]);
    return vc_ok(error);
}

/* ---- Outcomes ---- */

/* Recordings are tested against each other at the end, so their tasks have no scores. */
static int64_t count_maxima(const vc_study *study) {
    return vc_is_of_recordings(study) ? 0 : study->arrangements.count;
}

vc_cell *vc_cells_of_outcome(const vc_study *study, const vc_outcome *outcome) {
    return (vc_cell *)(outcome->values + count_maxima(study));
}

bool vc_start_outcomes(vc_record *record, const vc_study *study, vc_error *error) {
    int64_t *targets = vc_allocate(study->task_count, sizeof *targets, error);
    for (int64_t i = 0; targets && i < study->task_count; i++)
        targets[i] = link_at(study, study->tasks[i].first)->target;
    if (targets)
        vc_start_record(record, targets, study->task_count, error);
    free(targets);
    for (int64_t i = 0; i < record->count && vc_ok(error); i++) {
        vc_outcome *outcome = &record->outcomes[i];
        const int64_t cells = study->tasks[i].count * study->windows;
        outcome->value_count = count_maxima(study) + cells * VALUES_IN_A_CELL;
        outcome->values = vc_allocate(outcome->value_count, sizeof(double), error);
        for (int64_t j = 0; outcome->values && j < outcome->value_count; j++)
            outcome->values[j] = j < count_maxima(study) ? -INFINITY : NAN;
    }
    return vc_ok(error);
}

/* ---- A step ---- */

static const vc_measure *measure_of(const vc_study *study, bool has_z) {
    if (has_z)
        return study->has_past ? &vc_transfer_entropy : &vc_conditional_information;
    return study->request.measure == VICINAL_MEASURE_AIS ? &vc_information_storage
                                                         : &vc_mutual_information;
}

static bool embed(vc_open_bundle *bundle, vc_bundle planned) {
    const vc_study *study = bundle->study;
    const vc_call *call = bundle->workspace->call;
    vc_columns *columns = &bundle->columns;
    const int64_t in_x = list_columns(columns, study, call, planned);
    if (!vc_ok(call->error))
        return false;
    const int64_t in_z = columns->count - in_x - 1;
    bundle->question = (vc_question){measure_of(study, in_z > 0),
                                     vc_embed(vc_view_columns(*columns, 0, in_x),
                                              vc_view_columns(*columns, in_x, 1),
                                              vc_view_columns(*columns, in_x + 1, in_z)),
                                     bundle->link_count * study->delays,
                                     .key = vc_random(call->options.seed, VC_SURROGATE_SEQUENCE)};
    return true;
}

void vc_advance_study(vc_workspace *workspace, const void *plan, vc_outcome *outcome,
                      int64_t index) {
    const vc_study *study = plan;
    const vc_task *task = &study->tasks[index];
    const vc_recording *recording = &study->recordings[task->recording];
    if (workspace->recording != recording) {
        workspace->recording = recording;
        workspace->recording_tag = vc_new_tag(workspace->call->engine);
    }
    /* Only a damaged checkpoint can have more steps than bundles. */
    const int64_t step = vc_min(outcome->steps, task->bundle_count - 1);
    const vc_bundle planned = study->bundles[task->first_bundle + step];
    const int64_t done = planned.first - task->first;
    vc_open_bundle bundle = {study,
                             workspace,
                             study->sorted_links + planned.first,
                             planned.count,
                             vc_skipped_by(study, link_at(study, planned.first)),
                             planned.stretch,
                             .cells = vc_cells_of_outcome(study, outcome) + done * study->windows,
                             .maxima = outcome->values,
                             .progress = vc_progress_part(vc_whole_call(workspace->call), done,
                                                          planned.count, task->count)};
    if (!joins_twins(recording, link_at(study, planned.first)) && embed(&bundle, planned)) {
        if (study->kind == VC_TIME_COURSE)
            vc_follow_windows(&bundle);
        else if (study->kind == VC_CONDITIONS)
            vc_exchange_trials(&bundle);
        else
            vc_estimate_recording(&bundle);
    }
    free(bundle.columns.items);
    outcome->stage = step + 1 < task->bundle_count ? VC_SCANNING : VC_FINISHED;
}

void vc_warn_of_few_points(const vc_open_bundle *bundle) {
    const int64_t target = bundle->study->links[bundle->links[0]].target;
    vc_warn(bundle->workspace->call, VICINAL_WARN_FEW_POINTS,
            vc_at_variable(bundle->workspace->recording->channels[target].name, -1),
            "missing values leave a link into " VC_HERE " too few points in some window, condition "
            "or recording, so it has no estimate there; leave out the channels that miss the "
            "most, lower k, or give a shorter history");
}

bool vc_withholds_uneven(const vc_open_bundle *bundle, int64_t link) {
    const vc_link *ends = &bundle->study->links[bundle->links[link]];
    const vc_recording *recording = bundle->workspace->recording;
    const vc_channel *source = &recording->channels[ends->source];
    const vc_channel *target = &recording->channels[ends->target];
    vc_call *call = bundle->workspace->call;
    if (source->has_uneven_trials && target->has_uneven_trials)
        vc_warn(call, VICINAL_WARN_IMPERFECT_CONDITIONING, vc_at_variable(target->name, -1),
                "the trials of both %s and " VC_HERE
                " differ in level or scatter, which would pass for "
                "a link and cannot be taken out of classes or counts, so such links are untested; "
                "study trials that are alike, or set as_given",
                source->name);
    else if ((source->holds_its_future || target->holds_its_future) &&
             vc_leads(recording, ends->target, ends->source, call->error))
        vc_warn(call, VICINAL_WARN_IMPERFECT_CONDITIONING, vc_at_variable(target->name, -1),
                VC_HERE
                " leads %s, and to take the drifts out of their trials would show that link "
                "backwards, so the way back is untested; take slow drifts out with a causal filter "
                "before you cut the trials",
                source->name);
    else
        return false;
    return true;
}

bool vc_has_enough_points(const vc_recording *recording, int64_t points, int64_t k) {
    return points > k + 2 * recording->series.theiler;
}

/* ---- The end ---- */

void vc_free_study(vc_study *study) {
    for (int64_t i = 0; i < study->link_count; i++) {
        free(study->links[i].selected.items);
        free(study->links[i].given.items);
    }
    free(study->tasks);
    free(study->bundles);
    free(study->sorted_links);
    free(study->arrangements.is_in_b);
    free(study->confounds.items);
    free(study->links);
}
