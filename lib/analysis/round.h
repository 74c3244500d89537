/* A round: some candidates for X against one Y and Z, with their surrogates. It is one table, or
 * one for each scheme that its candidates need. */
#ifndef VC_ANALYSIS_ROUND_H
#define VC_ANALYSIS_ROUND_H

#include "analysis/analyst.h"
#include "analysis/lagged_points.h"
#include "estimate/scheme_choice.h"
#include "estimate/versions.h"

typedef struct vc_question {
    vc_columns x; /* of all candidates, one after the other */
    int64_t candidates;
    vc_columns y, z;
    const vc_rows *rows;

    int64_t surrogates; /* of each candidate; the rest matters only with some */
    int64_t first_surrogate;
    vc_measure measure; /* that the default scheme is chosen for; without a Z, one that has none */
    uint64_t key;       /* see vc_shuffle */
    bool has_own_maps;  /* see vc_table */
    /* Whether the default must have as many distinct orders as there are surrogates. If a plain
     * shift has fewer, blocks are shuffled instead. */
    bool needs_distinct_orders;
} vc_question;

typedef struct vc_round {
    vc_analyst *analyst;
    vc_question question;
    vc_job model;
    int32_t *trial_starts;

    int64_t group_count;
    struct vc_group *groups;
    struct vc_member *members; /* [candidate] */

    vc_call choosing; /* the analyst's call, but for its warnings */
    vc_chooser chooser;
    vc_lagged_points points, whole_points; /* see vc_chooser.whole */
} vc_round;

/* Chooses the schemes. A round must not be moved. Close it, even after a failure. */
bool vc_open_round(vc_round *round, vc_analyst *analyst, const vc_question *question,
                   vc_progress progress);

void vc_close_round(vc_round *round);

/* How many orders of all candidates make a job of so many points; at least one. */
int64_t vc_orders_within(const vc_round *round, int64_t points);

/* Order 0 is the original, and order i the surrogate i - 1. `estimates` is [order][candidate]. */
bool vc_estimate_orders(vc_round *round, int64_t first, int64_t count, double *estimates,
                        vc_progress progress);

/* Of the first candidate's original. */
bool vc_estimate_locally(vc_round *round, vc_results results, vc_progress progress);

/* The first candidate's original. `is_discrete` gets a mark for each column, or NULL if none is. */
vc_versions vc_original_of_round(const vc_round *round, const bool **is_discrete);

const vc_scheme *vc_scheme_of(const vc_round *round, int64_t candidate);

/* A bit for each vicinal_scheme. */
int64_t vc_schemes_of(const vc_round *round);

/* See vc_count_orders. */
int64_t vc_orders_of(const vc_round *round, int64_t candidate);

/* Passes on what the choice of a candidate's scheme warned of. Among thousands of candidates some
 * always look doubtful, so this is for those that turn out significant. That a scheme has too few
 * surrogates is passed on in any case. */
void vc_warn_of_candidate(vc_round *round, int64_t candidate, vc_progress progress);

#endif
