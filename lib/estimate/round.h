/* A round estimates a measure for some candidates for X, against the same other variables and on
 * the same rows, with their surrogates. It is one table, or one for each scheme that its candidates
 * need. Every test and every analysis is made of rounds. */
#ifndef VC_ESTIMATE_ROUND_H
#define VC_ESTIMATE_ROUND_H

#include "estimate/versions.h"
#include "search/borrowing.h"
#include "surrogates/scheme_choice.h"

/* What one thread makes its rounds with. */
typedef struct vc_workspace {
    vc_call *call;
    const vc_recording *recording; /* prepared */
    vc_capacity capacity;
    uint64_t recording_tag; /* in the call's engine */
    int64_t estimates;      /* how many it has made */
} vc_workspace;

typedef struct vc_question {
    const vc_measure *measure;
    vc_embedding embedding; /* its X has the columns of all candidates, one after the other */
    int64_t candidates;
    const vc_rows *rows;

    int64_t surrogates; /* of each candidate; the rest matters only if there are some */
    int64_t first_surrogate;
    uint64_t key;      /* see vc_shuffle */
    bool has_own_maps; /* see vc_table */
    /* Whether the default must have as many distinct orders as there are surrogates. If a plain
     * shift has fewer, blocks are shuffled instead. */
    bool needs_distinct_orders;
    /* Those in Z, as the default scheme would find them, if an earlier round has; or else NULL. */
    const int32_t *neighbours;
    /* Rounds that have the same values in all variables but X may share a tag of their engine, so
     * that a device keeps what it has made of those. Otherwise this is 0. */
    uint64_t shared_tag;
    /* If not 0, only so many first candidates are estimated in the last order, and the others'
     * estimates there mean nothing. The candidates must have one scheme and be of one kind. */
    int64_t in_last_order;
    const vc_scheme *scheme;     /* of all candidates; NULL to have theirs chosen */
    vicinal_scheme default_kind; /* if set, it counts as named where the options name no scheme */
} vc_question;

typedef struct vc_round {
    vc_workspace *workspace;
    vc_question question;
    vc_job model;
    vc_chooser chooser;

    int64_t group_count;
    struct vc_group *groups;
    struct vc_candidate *candidates;
} vc_round;

/* Chooses the schemes, and finds the candidates that are constant. Messages call candidate i chunk
 * i. A round must not be moved. Close it, even after a failure. */
bool vc_open_round(vc_round *round, vc_workspace *workspace, const vc_question *question,
                   vc_progress progress);

void vc_close_round(vc_round *round);

/* Order 0 is the original, and order i the surrogate i - 1. `estimates` is [order][candidate].
 * `local_values` is [candidate][row], and must be NULL unless order 0 is asked for alone. */
bool vc_estimate_orders(vc_round *round, int64_t first, int64_t count, double *estimates,
                        double *local_values, vc_progress progress);

/* Estimates all orders of each candidate on some of the rows, which are ascending, and with that k.
 * The points have the values that they have among all rows. */
bool vc_estimate_part(vc_round *round, const int32_t *rows, int64_t count, int64_t k,
                      double *estimates, vc_progress progress);

/* Gives the first candidate's original, for a caller that searches it together with others, and
 * a mark for each column that is discrete, or NULL if none is. Returns false if the original needs
 * no search. */
bool vc_original_to_search(const vc_round *round, vc_versions *original, const bool **is_discrete);

/* Makes the points of all orders on the host, for a round of one candidate, unless that is
 * constant. Release them, even after a failure. */
void vc_prepare_orders(const vc_round *round, vc_prepared *points);

const vc_scheme *vc_scheme_of(const vc_round *round, int64_t candidate);

/* Returns a bit for each vicinal_scheme that the round takes. */
int64_t vc_schemes_of(const vc_round *round);

vc_obstacle vc_obstacle_of(const vc_round *round, int64_t candidate);

/* Whether the default scheme knows a valid test of the candidate. That holds for all if a scheme
 * is named, or the data is taken as given. The estimates of the others' surrogates may guide a
 * selection, but must not become a p-value. */
bool vc_is_testable(const vc_round *round, int64_t candidate);

/* Returns whether the candidate is not testable, and warns of the cause. Call it for the candidates
 * whose p-value would be reported. */
bool vc_withholds(const vc_round *round, int64_t candidate);

#endif
