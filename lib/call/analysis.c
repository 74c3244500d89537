#include "call/analysis.h"

#include "analysis/checkpoint.h"
#include "base/sized.h"
#include "base/text.h"
#include "estimate/significance.h"

#include <inttypes.h>

bool vc_begin_analysis(vc_analysis *analysis, vicinal_context *context,
                       const vicinal_options *options, vc_uses uses, vicinal_analysis *summary) {
    *analysis = (vc_analysis){.uses = uses, .context = context, .callers_summary = summary};
    vc_call *call = &analysis->call;
    if (!vc_begin_call(call, context, options, uses))
        return false;
    call->error->naming.subject = call->warnings->naming.subject = "the recording";
    call->has_many_jobs = call->is_analysis = true;
    call->always_tests = call->is_network = (uses & VC_USES_NETWORK) != 0;
    analysis->record = &context->last_analysis;
    /* The caller may give the last state back, so it lives until the new one is made. */
    analysis->last_state = analysis->record->state.data;
    analysis->record->state.data = NULL;
    vc_free_record(analysis->record);
    return vc_check_unset(call->options.method == VICINAL_METHOD_WALK, "method",
                          "the walk cannot make every search of an analysis", call->error) &&
           (!summary || vc_write_sized(summary, &analysis->summary, sizeof *summary,
                                       "vicinal_analysis", call->error));
}

vicinal_status vc_end_analysis(vc_analysis *analysis) {
    vc_call *call = &analysis->call;
    if (analysis->record) {
        call->report->noise = analysis->recording.series.preparation.noise;
        call->report->precision = analysis->recording.series.precision;
    }
    if (!analysis->is_recording_borrowed)
        vc_free_recording(&analysis->recording);
    free(analysis->last_state);
    const vicinal_status status = vc_end_call(call, analysis->context);
    if (status != VICINAL_OK && analysis->record)
        vc_free_record(analysis->record);
    if (status == VICINAL_OK && analysis->callers_summary)
        vc_write_sized(analysis->callers_summary, &analysis->summary, sizeof analysis->summary,
                       "vicinal_analysis", call->error);
    return status;
}

/* ---- Requests ---- */

bool vc_read_request(vc_analysis *analysis, vc_part part, void *ours, size_t size,
                     const void *theirs, const char *name) {
    vc_error *error = analysis->call.error;
    return vc_read_sized(ours, size, theirs, 0, vc_flags_of(part), name, error) &&
           vc_check_fields(part, ours, analysis->uses, error);
}

static vc_parts parts_of(vc_analysis *analysis, vc_part part, const void *request) {
    vc_parts parts = {{[VC_IN_OPTIONS] = &analysis->call.options}};
    parts.structs[part] = (void *)request;
    return parts;
}

void vc_resolve_request(vc_analysis *analysis, vc_part part, void *request) {
    const vc_parts parts = parts_of(analysis, part, request);
    vc_fill_defaults(&parts, analysis->uses);
    vc_resolve_options(&analysis->call, analysis->uses);
}

bool vc_check_unset(bool is_set, const char *name, const char *reason, vc_error *error) {
    return !is_set || VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                                 "%s is set, but %s; leave it out", name, reason);
}

bool vc_check_test(const vc_call *call, vicinal_test test, const vc_spans *trials, bool has_z) {
    if (vc_allowed_excesses(test.surrogates, test.alpha) < 0)
        return VC_FAIL_AT(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("surrogates"),
                          "%" PRId64 " surrogates are too few for an alpha of %g, since no p-value "
                          "could be that small; give at least %" PRId64 ", or raise alpha",
                          test.surrogates, test.alpha, vc_surrogates_for(test.alpha));
    return vc_check_scheme(call, test.alpha, trials, has_z);
}

bool vc_check_scheme(const vc_call *call, double alpha, const vc_spans *trials, bool has_z) {
    const vicinal_options *options = &call->options;
    vc_scheme scheme;
    if (!vc_check_unset(options->scheme_size && !options->scheme, "scheme_size",
                        "its meaning depends on a scheme, and none is named", call->error) ||
        !vc_outline_scheme(&scheme, options, has_z ? VC_NULL_GIVEN_PAST : VC_NULL_INDEPENDENT,
                           trials, 0, call->error))
        return false;
    const int64_t orders = vc_count_orders(&scheme, trials);
    if (options->scheme && orders > 0 && 1 / (double)orders > alpha)
        return VC_FAIL_AT(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("scheme"),
                          "that scheme gives the recording only %" PRId64 " distinct orders, too "
                          "few surrogates for an alpha of %g; take another scheme, or give more "
                          "trials or samples",
                          orders, alpha);
    return true;
}

/* ---- Running ---- */

uint64_t vc_digest_recording(const vc_recording *recording) {
    const vc_spans *trials = &recording->series.trials;
    uint64_t digest = 0;
    for (int64_t sample = 0; sample < recording->samples; sample++)
        for (int64_t i = 0; i < recording->channel_count; i++) {
            const double value = vc_value_at(&recording->channels[i].given, sample, 0);
            vc_digest(&digest, isnan(value) ? 1 : vc_bits_of(value + 0.0)); /* never -0 */
        }
    vc_digest(&digest, (uint64_t)recording->channel_count);
    for (int64_t trial = 0; trial < trials->count; trial++)
        vc_digest(&digest, (uint64_t)vc_span_length(trials, trial));
    return digest;
}

void vc_add_settings(vc_analysis *analysis, vc_kind kind, vc_part part, const void *request,
                     const vc_setting *derived) {
    const vc_recording *recording = &analysis->recording;
    const vc_parts parts = parts_of(analysis, part, request);
    vc_record *record = analysis->record;
    uint64_t discrete = 0;
    bool has_outliers = false;
    for (int64_t i = 0; i < recording->channel_count; i++) {
        if (recording->channels[i].is_discrete)
            vc_digest(&discrete, (uint64_t)i);
        has_outliers |=
            recording->channels[i].spread.inflation > 0 && recording->series.preparation.normalise;
    }
    /* A checkpoint without this setting took any outliers as given. If there are none, it serves
     * either choice, so that it also resumes on data that is refused without as_given. */
    const bool is_as_given = (analysis->call.options.flags & VICINAL_AS_GIVEN) != 0;
    vc_setting all_derived[VC_MOST_SETTINGS] = {
        {"precision", .value = recording->series.precision},
        {"normalise", .value = recording->series.preparation.normalise},
        {"noise", .value = vc_bits_of(recording->series.preparation.noise)},
        {"discrete", .value = discrete},
        {"as_given", is_as_given, .value_if_absent = is_as_given || has_outliers}};
    for (vc_setting *next = all_derived; derived && derived->name; next++)
        *next = next->name ? *next : *derived++;
    record->channels = recording->channel_count;
    vc_add_setting(record, (vc_setting){"another procedure or kind of analysis", .value = kind});
    vc_add_setting(record,
                   (vc_setting){"other data or trials", .value = vc_digest_recording(recording)});
    vc_add_option_settings(record, &parts, analysis->uses, all_derived);
}

bool vc_read_sharing(vc_analysis *analysis, const vicinal_sharing *theirs) {
    vicinal_sharing *ours = &analysis->sharing;
    if (!vc_read_request(analysis, VC_IN_SHARING, ours, sizeof *ours, theirs, "vicinal_sharing"))
        return false;
    vc_fill_defaults(&(vc_parts){{[VC_IN_SHARING] = ours}}, analysis->uses);
    return ours->part < ours->parts ||
           VC_FAIL_AT(analysis->call.error, VICINAL_BAD_ARGUMENT, vc_at_option("part"),
                      "part is %" PRId64 "; it must be below the number of parts, %" PRId64,
                      ours->part, ours->parts);
}

uint64_t vc_kind_begun(const vc_analysis *analysis, const char *checkpoint) {
    if (analysis->sharing.state_count > 0)
        return vc_kind_of_state(analysis->sharing.states[0]);
    return checkpoint ? vc_kind_of_checkpoint(checkpoint) : 0;
}

static bool join_states(vc_record *record, const vicinal_sharing *sharing, vc_error *error) {
    for (int64_t i = 0; i < sharing->state_count && vc_ok(error); i++) {
        char name[40] = "";
        vc_append(name, sizeof name, "state %" PRId64, i);
        vc_join_state(record, sharing->states[i], name, error);
    }
    return vc_ok(error);
}

/* This is done after a failure too, so that no whole step is lost. */
static bool save(vc_record *record, const char *checkpoint, vc_error *error) {
    vc_error saving = {0};
    if (vc_make_state(record, &saving) && checkpoint)
        vc_save_checkpoint(&record->state, checkpoint, &saving);
    if (vc_ok(error) && !vc_ok(&saving))
        *error = saving;
    return vc_ok(error);
}

static void sum_up(vc_analysis *analysis) {
    const vc_record *record = analysis->record;
    analysis->summary.target_count = record->count;
    analysis->summary.state = (vicinal_state){record->state.count, record->state.data};
    for (const vc_outcome *outcome = record->outcomes; outcome < record->outcomes + record->count;
         outcome++) {
        analysis->summary.finished_targets += outcome->stage == VC_FINISHED;
        for (int64_t i = 0; i < outcome->remark_count; i++)
            vc_warn(&analysis->call, outcome->remarks[i].flag,
                    vc_at_variable(analysis->recording.channels[outcome->target].name, -1), "%s",
                    outcome->remarks[i].message);
    }
}

bool vc_run_analysis(vc_analysis *analysis, vc_step *step, const void *plan,
                     const char *checkpoint) {
    vc_error *error = analysis->call.error;
    vc_record *record = analysis->record;
    const vicinal_sharing shared = analysis->sharing;
    /* Saving at once shows a folder that cannot be written, before any long work. */
    if ((checkpoint && !vc_load_checkpoint(record, checkpoint, error)) ||
        !join_states(record, &shared, error) || !save(record, checkpoint, error))
        return false;
    if (!(shared.flags & VICINAL_GATHER)) {
        const vc_schedule schedule = {&analysis->recording,
                                      record,
                                      step,
                                      plan,
                                      shared.part,
                                      shared.parts,
                                      checkpoint,
                                      analysis->summary.procedure == VICINAL_PROCEDURE_FITTED};
        vc_analyse_targets(&analysis->call, &schedule, &analysis->summary.estimates);
        save(record, checkpoint, error);
    }
    if (vc_ok(error))
        sum_up(analysis);
    return vc_ok(error);
}

vicinal_status vicinal_describe_target(vicinal_context *context, int64_t index,
                                       vicinal_target *target) {
    if (!vc_enter(context))
        return vc_status_of(context);
    const vc_record *record = &context->last_analysis;
    if (index < 0 || index >= record->count) {
        vc_record_error(&context->error, VICINAL_BAD_ARGUMENT,
                        "there is no target at place %" PRId64 "; the last analysis has %" PRId64
                        ", counted from 0",
                        index, record->count);
        return vc_status_of(context);
    }
    const vc_outcome *outcome = &record->outcomes[index];
    const vicinal_target ours = {.flags =
                                     (outcome->stage == VC_FINISHED ? VICINAL_TARGET_FINISHED : 0) |
                                     (outcome->is_significant ? VICINAL_TARGET_SIGNIFICANT : 0),
                                 .channel = outcome->target,
                                 .past = outcome->past.items,
                                 .past_count = outcome->past.count,
                                 .sources = outcome->sources.items,
                                 .source_count = outcome->sources.count,
                                 .links = outcome->links.items,
                                 .link_count = outcome->links.count,
                                 .estimate = outcome->estimate,
                                 .p_value = outcome->p_value,
                                 .fine_p_value = outcome->fine_p_value,
                                 .schemes = outcome->schemes};
    vc_write_sized(target, &ours, sizeof ours, "vicinal_target", &context->error);
    return vc_status_of(context);
}
