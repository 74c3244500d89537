/* The fitted tests of a target's pairs: a screen of all sources, and then a test of its own for
 * each source that could be a link. Scans and networks share them. */
#ifndef VC_ANALYSIS_PAIR_TESTS_H
#define VC_ANALYSIS_PAIR_TESTS_H

#include "analysis/outcome.h"
#include "estimate/fitted/screen.h"

enum { VC_FITTED_SURROGATES = 1000 }; /* the most of one null, unless the options say otherwise */

typedef struct vc_fitted_scan {
    const vc_features *features;
    vc_columns candidates; /* each source's lags, ascending, one source after the other */
    vc_columns given;      /* the target's past, and then the confounds */
    vc_columns background; /* see vc_setup */
    bool has_past;
    bool is_instantaneous; /* each source is tested given its own lag 0 too */
    int64_t skipped;
    int64_t surrogates; /* the most of one null; 0 for the default */
} vc_fitted_scan;

/* Sets the outcome's pair for each source of the scan, each given the scan's columns alone. */
bool vc_test_pairs(vc_workspace *workspace, const vc_fitted_scan *scan, vc_outcome *outcome,
                   vc_progress progress);

/* The parts of that, for a network, whose given columns change from one test to the next. */

/* Its surrogates depend on the outcome's target and steps. */
vc_tester vc_tester_of(vc_workspace *workspace, const vc_fitted_scan *scan, vc_outcome *outcome,
                       vc_kept_fits *fits, vc_progress progress);

vc_setup vc_setup_of(const vc_fitted_scan *scan, int64_t target);

vc_screen vc_screen_pairs(const vc_tester *tester, const vc_fitted_scan *scan, int64_t target,
                          vc_precedents precedents);

/* Tests some lags of a source, or of the target. Below `negligible` the surprise may be rough. */
vc_evidence vc_test_pair(const vc_tester *tester, const vc_fitted_scan *scan, int64_t target,
                         vc_source_question question);

/* The surprise from which a screened source needs its own test, among so many sources of which so
 * many have been found to be links. */
double vc_notable_surprise(int64_t sources, int64_t links);

/* The surprise beyond which a pair is a link under any usual correction. */
double vc_decisive_surprise(const vc_recording *recording);

bool vc_keep_evidence(vc_outcome *outcome, int64_t source, vc_evidence evidence, vc_error *error);

#endif
