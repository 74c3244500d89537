/* The fitted test of one source: whether any of its lags tells of a target's present, beyond what
 * is given. docs/internals/fitted.md describes it. */
#ifndef VC_ESTIMATE_FITTED_SOURCE_TEST_H
#define VC_ESTIMATE_FITTED_SOURCE_TEST_H

#include "estimate/fitted/evidence.h"
#include "estimate/fitted/kept_fit.h"

/* What the tests of one target have in common. */
typedef struct vc_tester {
    vc_workspace *workspace;
    int64_t most_surrogates; /* of one null; with 0, a screen makes no estimates */
    uint64_t key;            /* of the surrogates */
    vc_progress progress;
    int64_t *schemes; /* gets a bit for each vicinal_scheme that a test takes */
    vc_kept_fits *fits;
} vc_tester;

typedef struct vc_source_question {
    vc_setup setup;
    vc_columns lags;     /* of one channel, ascending; the target's own ones are allowed */
    vc_columns selected; /* those of the lags that are known to matter; may be empty */
    vc_precedents precedents;
    /* The surrogates stop once the surprise is surely outside these bounds. */
    double negligible, decisive;
    /* If so, strong residual statistics count unchecked, and the evidence is no p-value. */
    bool only_selects;
    bool warns; /* of the cause, if the evidence is withheld */
} vc_source_question;

vc_evidence vc_test_source(const vc_tester *tester, const vc_source_question *question);

/* In a network of few channels, a p-value of up to 0.05 can make a link. */
static inline bool vc_deserves_second_test(vc_evidence first, const vc_source_question *question) {
    const double surprise_at_5_percent = 2.99;
    return first.surprise >=
           fmin(fmin(question->negligible, question->decisive), surprise_at_5_percent);
}

/* Beside more given columns, Kraskov's estimate sees next to nothing and takes long. It is then
 * made only where the residual statistics have nothing to say. */
static inline bool vc_can_estimate(const vc_setup *setup) {
    enum { MOST_GIVEN = 11 };
    return setup->given.count <= MOST_GIVEN;
}

/* Asks for Kraskov's estimates of single columns. `present` is the target at lag 0. */
vc_question vc_question_of(const vc_setup *setup, const vc_rows *rows, vc_columns candidates,
                           vicinal_lagged *present);

#endif
