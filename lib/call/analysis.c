#include "call/analysis.h"

#include "analysis/checkpoint.h"
#include "analysis/significance.h"
#include "base/sized.h"
#include "base/text.h"

#include <inttypes.h>

bool vc_begin_analysis(vc_analysis *analysis, vicinal_context *context,
                       const vicinal_options *options, vc_uses uses, vicinal_analysis *summary) {
    *analysis = (vc_analysis){.context = context, .callers_summary = summary};
    vc_call *call = &analysis->call;
    if (!vc_begin_call(call, context, options, uses))
        return false;
    call->error->naming.subject = call->warnings->naming.subject = "the recording";
    call->has_many_jobs = true;
    analysis->record = &context->last_analysis;
    /* The caller may give the last state back, so it lives until the new one is made. */
    analysis->last_state = analysis->record->state.data;
    analysis->record->state.data = NULL;
    vc_free_record(analysis->record);
    vc_resolve_options(call, uses & VC_USES_OF_ANALYSIS);
    return vc_check_unset(call->options.method == VICINAL_METHOD_WALK, "method",
                          "the walk cannot make every search of an analysis", call->error) &&
           (!summary || vc_write_sized(summary, &analysis->summary, sizeof *summary,
                                       "vicinal_analysis", call->error));
}

vicinal_status vc_end_analysis(vc_analysis *analysis) {
    vc_call *call = &analysis->call;
    if (analysis->record) {
        call->report->noise = analysis->channels.model.preparation.noise;
        call->report->precision = analysis->channels.model.precision;
    }
    vc_free_channels(&analysis->channels);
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

bool vc_settle_number(int64_t *value, int64_t default_value, int64_t most, const char *name,
                      vc_error *error) {
    if (*value < 0 || *value > most)
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                          "%s is %" PRId64 "; it must not be negative or above %" PRId64, name,
                          *value, most);
    *value = *value ? *value : default_value;
    return true;
}

bool vc_settle_alpha(double *alpha, double default_alpha, const char *name, vc_error *error) {
    if (!(*alpha >= 0 && *alpha < 1))
        return VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                          "%s is %g; it must lie between 0 and 1", name, *alpha);
    *alpha = *alpha > 0 ? *alpha : default_alpha;
    return true;
}

bool vc_settle_correction(int64_t *correction, vicinal_correction fdr, vc_error *error) {
    return vc_settle_number(correction, fdr, VICINAL_CORRECTION_FDR_BY, "correction", error);
}

bool vc_settle_embeddings(int64_t *max_history, int64_t *max_step, vc_error *error) {
    return vc_settle_number(max_history, VICINAL_DEFAULT_MAX_HISTORY, VICINAL_MAX_COLUMNS - 1,
                            "max_history", error) &&
           vc_settle_number(max_step, VICINAL_DEFAULT_MAX_STEP, VICINAL_MAX_CHUNK_ROWS, "max_step",
                            error);
}

bool vc_check_unset(bool is_set, const char *name, const char *reason, vc_error *error) {
    return !is_set || VC_FAIL_AT(error, VICINAL_BAD_ARGUMENT, vc_at_option(name),
                                 "%s is set, but %s; leave it out", name, reason);
}

bool vc_check_test(const vc_call *call, vicinal_test test, const vc_spans *trials, bool has_z) {
    const vicinal_options *options = &call->options;
    vc_scheme scheme;
    if (vc_allowed_excesses(test.surrogates, test.alpha) < 0)
        return VC_FAIL_AT(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("surrogates"),
                          "%" PRId64 " surrogates are too few for an alpha of %g, since no p-value "
                          "could be that small; give at least %" PRId64 ", or raise alpha",
                          test.surrogates, test.alpha, vc_surrogates_for(test.alpha));
    if (!vc_check_unset(options->scheme_size && !options->scheme, "scheme_size",
                        "its meaning depends on a scheme, and none is named", call->error) ||
        !vc_outline_scheme(&scheme, options, has_z ? VC_TRANSFER_ENTROPY : VC_MUTUAL_INFORMATION,
                           trials, 0, call->error))
        return false;
    const int64_t orders = vc_count_orders(&scheme, trials);
    if (options->scheme && orders > 0 && 1 / (double)orders > test.alpha)
        return VC_FAIL_AT(call->error, VICINAL_BAD_ARGUMENT, vc_at_option("scheme"),
                          "that scheme gives the recording only %" PRId64 " distinct orders, too "
                          "few surrogates for an alpha of %g; take another scheme, or give more "
                          "trials or samples",
                          orders, test.alpha);
    return true;
}

/* ---- Running ---- */

void vc_add_common_settings(vc_analysis *analysis, uint64_t kind) {
    const vicinal_options *options = &analysis->call.options;
    const vc_job *model = &analysis->channels.model;
    vc_record *record = analysis->record;
    record->channels = analysis->channels.count;
    vc_add_setting(record, "another kind of analysis", kind);
    vc_add_setting(record, "other data or trials", analysis->channels.digest);
    vc_add_setting(record, "another k", (uint64_t)options->k);
    vc_add_setting(record, "another algorithm", options->algorithm);
    vc_add_setting(record, "another theiler", (uint64_t)options->theiler);
    vc_add_setting(record, "another precision", model->precision);
    vc_add_setting(record, "another choice of normalising", model->preparation.normalise);
    vc_add_setting(record, "another noise", vc_bits_of(model->preparation.noise));
    vc_add_setting(record, "another seed", options->seed);
    vc_add_setting(record, "another scheme", (uint64_t)options->scheme);
    vc_add_setting(record, "another scheme_size", (uint64_t)options->scheme_size);
    vc_add_setting(record, "another step", (uint64_t)options->step);
    vc_add_setting(record, "another source_step", (uint64_t)options->source_step);
}

uint64_t vc_digest_list(const int64_t *values, int64_t count) {
    uint64_t digest = 0;
    for (int64_t i = 0; values && i < count; i++)
        vc_digest(&digest, (uint64_t)values[i]);
    return digest;
}

/* They come last, after the request's own. */
static void add_data_settings(vc_analysis *analysis) {
    const vicinal_options *options = &analysis->call.options;
    uint64_t discrete = 0;
    for (int64_t i = 0; i < analysis->channels.count; i++)
        if (analysis->channels.each[i].is_discrete)
            vc_digest(&discrete, (uint64_t)i);
    vc_add_setting(analysis->record, "another k", vc_bits_of(options->k_fraction));
    vc_add_setting(analysis->record, "another transform", (options->flags & VICINAL_RANKS) != 0);
    vc_add_setting(analysis->record, "other discrete channels", discrete);
}

static bool read_sharing(vicinal_sharing *ours, const vicinal_sharing *theirs, vc_error *error) {
    return vc_read_sized(ours, sizeof *ours, theirs, 0, VICINAL_GATHER, "vicinal_sharing", error) &&
           vc_settle_number(&ours->parts, 1, INT32_MAX, "parts", error) &&
           vc_settle_number(&ours->part, 0, ours->parts - 1, "part", error) &&
           vc_settle_number(&ours->state_count, 0, ours->states ? INT32_MAX : 0, "state_count",
                            error);
}

static bool join_states(vc_record *record, const vicinal_sharing *sharing, vc_error *error) {
    for (int64_t i = 0; i < sharing->state_count && vc_ok(error); i++) {
        char name[40] = "";
        vc_append(name, sizeof name, "state %" PRId64, i);
        vc_join_state(record, sharing->states[i], name, error);
    }
    return vc_ok(error);
}

/* Also after a failure, so that no whole step is lost. */
static bool save(vc_record *record, const char *checkpoint, vc_error *error) {
    vc_error own = {0};
    if (vc_make_state(record, &own) && checkpoint)
        vc_save_checkpoint(&record->state, checkpoint, &own);
    if (vc_ok(error) && !vc_ok(&own))
        *error = own;
    return vc_ok(error);
}

static void sum_up(vc_analysis *analysis) {
    const vc_record *record = analysis->record;
    analysis->summary.target_count = record->count;
    analysis->summary.state = (vicinal_state){record->state.count, record->state.data};
    for (const vc_outcome *own = record->outcomes; own < record->outcomes + record->count; own++) {
        analysis->summary.finished_targets += own->stage == VC_FINISHED;
        for (int64_t i = 0; i < own->remark_count; i++)
            vc_warn(&analysis->call, own->remarks[i].flag,
                    vc_at_variable(analysis->channels.each[own->target].name, -1), "%s",
                    own->remarks[i].message);
    }
}

bool vc_run_analysis(vc_analysis *analysis, vc_step *step, const void *plan, const char *checkpoint,
                     const vicinal_sharing *sharing) {
    vc_error *error = analysis->call.error;
    vc_record *record = analysis->record;
    vicinal_sharing shared;
    add_data_settings(analysis);
    /* Saving at once shows a folder that cannot be written, before any long work. */
    if (!read_sharing(&shared, sharing, error) ||
        (checkpoint && !vc_load_checkpoint(record, checkpoint, error)) ||
        !join_states(record, &shared, error) || !save(record, checkpoint, error))
        return false;
    if (!(shared.flags & VICINAL_GATHER)) {
        const vc_schedule schedule = {&analysis->channels, record,       step,      plan,
                                      shared.part,         shared.parts, checkpoint};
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
    const vc_outcome *own = &record->outcomes[index];
    const vicinal_target ours = {.flags =
                                     (own->stage == VC_FINISHED ? VICINAL_TARGET_FINISHED : 0) |
                                     (own->is_significant ? VICINAL_TARGET_SIGNIFICANT : 0),
                                 .channel = own->target,
                                 .past = own->past.each,
                                 .past_count = own->past.count,
                                 .sources = own->sources.each,
                                 .source_count = own->sources.count,
                                 .links = own->links.each,
                                 .link_count = own->links.count,
                                 .estimate = own->estimate,
                                 .p_value = own->p_value,
                                 .fine_p_value = own->fine_p_value,
                                 .schemes = own->schemes};
    vc_write_sized(target, &ours, sizeof ours, "vicinal_target", &context->error);
    return vc_status_of(context);
}
