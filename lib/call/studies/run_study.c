/* The studies by name: reads and checks a request, runs it, and hands the findings to a document.
 */
#include "analysis/studies/tasks.h"
#include "call/studies/checks.h"
#include "call/studies/histories.h"
#include "call/studies/links.h"
#include "result/document.h"
#include "result/study_document.h"

static vc_kind kind_of(const vc_named_call *named) {
    if (named->command->uses & VC_USES_TIME_COURSE)
        return VC_TIME_COURSE;
    if (!(named->command->uses & VC_USES_GROUP))
        return VC_CONDITIONS;
    return named->arrays[1].kind == VICINAL_KIND_NULL ? VC_GROUP_LINKS : VC_GROUPS;
}

static bool read_study(vc_study *study, vc_channel_names *channels, vc_named_call *named,
                       vc_analysis *analysis) {
    vc_call *call = &analysis->call;
    call->always_tests = true;
    vc_resolve_request(analysis, VC_IN_EXTRAS, &named->extras);
    study->request = named->extras.study;
    if (!vc_read_sharing(analysis, &named->sharing) || !vc_check_study_options(study, call) ||
        !vc_read_recordings(study, channels, named, call))
        return false;
    analysis->recording = study->recordings[0];
    if (!vc_read_links(study, *channels, named, analysis))
        return false;
    named->extras.study = study->request; /* a network may have changed what is echoed */
    return true;
}

static void digest_columns(uint64_t *digest, vc_columns columns) {
    vc_digest(digest, (uint64_t)columns.count);
    for (int64_t i = 0; i < columns.count; i++) {
        vc_digest(digest, (uint64_t)columns.items[i].channel);
        vc_digest(digest, (uint64_t)columns.items[i].lag);
    }
}

static void add_settings(vc_analysis *analysis, const vc_study *study, const vc_named_call *named) {
    uint64_t links = 0;
    digest_columns(&links, study->confounds);
    for (const vc_link *link = study->links; link < study->links + study->link_count; link++) {
        vc_digest(&links, (uint64_t)link->source);
        vc_digest(&links, (uint64_t)link->target);
        digest_columns(&links, link->selected);
        digest_columns(&links, link->given);
    }
    vc_add_settings(analysis, study->kind, VC_IN_EXTRAS, &named->extras,
                    (const vc_setting[]){{"links", .value = links}, {0}});
    uint64_t others = (uint64_t)study->units_in_a;
    /* Without a state that outlives the call, nothing is compared with the digests. */
    const bool keeps_state = named->extras.checkpoint || vc_is_shared_call(named);
    for (int64_t i = 1; keeps_state && i < study->recording_count; i++)
        vc_digest(&others, vc_digest_recording(&study->recordings[i]));
    vc_add_setting(analysis->record, (vc_setting){"other data or trials", .value = others});
}

/* What is chosen here follows from the data and the options, so a checkpoint need not know it. */
static bool plan_study(vc_study *study, vc_named_call *named, vc_analysis *analysis) {
    vc_call *call = &analysis->call;
    const bool is_settled = vc_settle_histories(study, call) && vc_settle_design(study, call);
    analysis->recording = study->recordings[0];     /* which may have more channels now */
    named->options.theiler = call->options.theiler; /* a contrast may have chosen it */
    return is_settled && vc_plan_tasks(study, call);
}

void vc_run_study(vc_named_call *named, vc_builder *result) {
    vc_study study = {.kind = kind_of(named)};
    vc_study_findings findings = {0};
    vc_channel_names channels = {0};
    vc_analysis analysis;
    if (vc_begin_analysis(&analysis, named->context, &named->options, named->command->uses,
                          &named->summary) &&
        read_study(&study, &channels, named, &analysis)) {
        add_settings(&analysis, &study, named);
        if (plan_study(&study, named, &analysis) &&
            vc_start_outcomes(analysis.record, &study, analysis.call.error) &&
            vc_run_analysis(&analysis, vc_advance_study, &study, named->extras.checkpoint) &&
            vc_is_finished(&analysis) && !named->sharing.parts)
            vc_conclude_study(&findings, &analysis.call, &study, analysis.record);
    }
    analysis.is_recording_borrowed = true;
    if (vc_end_analysis(&analysis) == VICINAL_OK && vc_push_sharing(named, result)) {
        vc_push_head(named, result, study.kind == VC_TIME_COURSE ? "time-course" : "comparison",
                     vc_list_channels(result->tree, channels.names, channels.count,
                                      named->context->index_base),
                     NULL);
        vc_push_study(result, &study, &findings, named->extras.rate);
        vc_tabulate(result);
    }
    vc_free_study_findings(&findings);
    vc_free_study(&study);
    vc_free_recordings(&study);
}
