#include "analysis/pair_tests.h"

#include "base/logarithm.h"

/* Benjamini and Hochberg's bound at 5% grows by 0.05 / sources with each link that a target has on
 * average. Four times that allows for a screen that is rough, and for targets with fewer links. */
double vc_notable_surprise(int64_t sources, int64_t links) {
    return -vc_log(fmin(0.2 * (double)(links + 2) / (double)sources, 0.25));
}

/* That is Bonferroni's bound at a level of 0.001. */
double vc_decisive_surprise(const vc_recording *recording) {
    return vc_log(1000 * (double)recording->channel_count * (double)recording->channel_count);
}

bool vc_keep_evidence(vc_outcome *outcome, int64_t source, vc_evidence evidence, vc_error *error) {
    return vc_set_pair(
        outcome, source,
        (vc_pair){evidence.lag, evidence.strength, vc_p_value_of(evidence), evidence.statistic},
        error);
}

vc_tester vc_tester_of(vc_workspace *workspace, const vc_fitted_scan *scan, vc_outcome *outcome,
                       vc_kept_fits *fits, vc_progress progress) {
    const uint64_t of_call = vc_random(workspace->call->options.seed, VC_NETWORK_SEQUENCE);
    const uint64_t of_target = vc_random(of_call, (uint64_t)outcome->target);
    return (vc_tester){workspace,
                       scan->surrogates ? scan->surrogates : VC_FITTED_SURROGATES,
                       vc_random(of_target, (uint64_t)outcome->steps),
                       vc_progress_part(progress, 0, 0, 1),
                       &outcome->schemes,
                       fits};
}

vc_setup vc_setup_of(const vc_fitted_scan *scan, int64_t target) {
    return (vc_setup){scan->features, target,        scan->given, scan->background,
                      scan->has_past, scan->skipped, false};
}

vc_screen vc_screen_pairs(const vc_tester *tester, const vc_fitted_scan *scan, int64_t target,
                          vc_precedents precedents) {
    const vc_setup setup = vc_setup_of(scan, target);
    return vc_screen_sources(tester, &setup, scan->candidates, precedents);
}

/* The source's present can itself be an effect of the target's, and giving it then makes a link of
 * its own. So a source that is given its present must also pass without it. */
vc_evidence vc_test_pair(const vc_tester *tester, const vc_fitted_scan *scan, int64_t target,
                         vc_source_question question) {
    vc_error *error = tester->workspace->call->error;
    const vicinal_lagged present = {question.lags.items[0].channel, 0};
    question.setup = vc_setup_of(scan, target);
    if (!scan->is_instantaneous || present.channel == target ||
        vc_find_column(scan->given, present) >= 0)
        return vc_test_source(tester, &question);
    vc_source_question with_present = question;
    vc_columns *given = &with_present.setup.given;
    *given = (vc_columns){0};
    vc_evidence evidence = vc_no_evidence(question.lags);
    if (vc_add_columns(given, scan->given, error) &&
        vc_add_column(given, present.channel, 0, error))
        evidence = vc_test_source(tester, &with_present);
    if (vc_deserves_second_test(evidence, &question) && vc_ok(error))
        evidence = vc_weaker(evidence, vc_test_source(tester, &question));
    free(given->items);
    return evidence;
}

/* Only a source's own test can tell that it has no valid one. The cause lies in the target as much
 * as in the source, so the first source is tested unless the target is plain, and after one such
 * finding all are. */
bool vc_test_pairs(vc_workspace *workspace, const vc_fitted_scan *scan, vc_outcome *outcome,
                   vc_progress progress) {
    vc_error *error = workspace->call->error;
    vc_kept_fits fits = {0};
    const vc_tester tester = vc_tester_of(workspace, scan, outcome, &fits, progress);
    const vc_screen screen = vc_screen_pairs(&tester, scan, outcome->target, (vc_precedents){{0}});
    const bool is_plain = scan->features->traits[outcome->target].is_plain;
    bool is_in_doubt = false;
    for (int64_t i = 0, links = 0; i < screen.count && vc_ok(error); i++) {
        const vc_screened *source = &screen.sources[i];
        const double notable = vc_notable_surprise(screen.count, links);
        vc_evidence evidence = source->evidence;
        if ((i == 0 && !is_plain) || is_in_doubt || evidence.is_withheld ||
            evidence.surprise >= notable) {
            evidence = vc_test_pair(
                &tester, scan, outcome->target,
                (vc_source_question){.lags = source->lags,
                                     .negligible = notable,
                                     .decisive = vc_decisive_surprise(workspace->recording),
                                     .warns = true});
            is_in_doubt |= evidence.is_withheld && isfinite(evidence.surprise);
            links += evidence.surprise >= notable + vc_log(4);
        }
        vc_keep_evidence(outcome, source->lags.items[0].channel, evidence, error);
    }
    vc_free_kept_fits(&fits);
    free(screen.sources);
    return vc_ok(error);
}
