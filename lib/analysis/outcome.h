/* What has been found for one target, and how far its analysis has come. */
#ifndef VC_ANALYSIS_OUTCOME_H
#define VC_ANALYSIS_OUTCOME_H

#include "base/warning.h"
#include "recording/columns.h"

#include <math.h>

typedef struct vc_findings {
    int64_t count, capacity;
    vicinal_finding *items;
} vc_findings;

/* The step that comes next. Checkpoints store these numbers. */
typedef enum vc_stage {
    VC_NOT_BEGUN = 0,
    VC_FINISHED = 1,
    VC_SCANNING = 2,
    VC_INCLUDING_PAST = 3,
    VC_INCLUDING_SOURCES = 4,
    VC_PRUNING = 5,
    VC_OMNIBUS = 6,
    VC_FINE_OMNIBUS = 7,
    VC_SEQUENTIAL_TEST = 8,
    VC_TESTING_PAIRS = 9,
    VC_STAGES
} vc_stage;

/* What one source tells of the target, at its best lag. */
typedef struct vc_pair {
    int64_t lag;
    double strength;
    double p_value;    /* allows for the choice of the lag; NaN if it is withheld */
    int64_t statistic; /* a vicinal_statistic, below VC_STATISTICS */
} vc_pair;

enum { VC_STATISTICS = VICINAL_STATISTIC_INTERACTION + 1 };

#define VC_NO_PAIR ((vc_pair){-1, NAN, NAN, VICINAL_STATISTIC_NONE})

/* A warning about a target. */
typedef struct vc_remark {
    uint32_t flag;
    char message[VC_WARNING_BYTES];
} vc_remark;

typedef struct vc_outcome {
    int64_t target;
    int64_t steps;  /* that are done; it also numbers the next step's surrogates */
    int64_t stage;  /* a vc_stage */
    int64_t source; /* the channel that the stage has come to, where it takes them in turn */

    vc_findings past, sources, links; /* these and the next four as in vicinal_target */
    double estimate, p_value, fine_p_value;
    int64_t schemes;
    int64_t fine_orders; /* the distinct surrogates behind the fine p-value; 0 if they are many */

    int64_t pair_count; /* the channels beyond it are no sources */
    vc_pair *pairs;     /* [source] */

    /* What a study has found so far, or the null limit of each source of a scan. The analysis fixes
     * their number before the first step. */
    int64_t value_count;
    double *values;

    int64_t remark_count;
    vc_remark *remarks; /* at most one of each flag */

    bool is_significant; /* the correction's verdict, which is never stored */
} vc_outcome;

vc_outcome vc_new_outcome(int64_t target);

void vc_free_outcome(vc_outcome *outcome);

/* A selected column that has not been tested. */
static inline vicinal_finding vc_untested(vicinal_lagged column) {
    return (vicinal_finding){column.channel, column.lag, NAN, NAN};
}

static inline vicinal_lagged vc_column_of_finding(vicinal_finding finding) {
    return (vicinal_lagged){finding.channel, finding.lag};
}

/* Release the items of the result with free. */
vc_columns vc_columns_of_findings(const vc_findings *findings, vc_error *error);

bool vc_add_finding(vc_findings *findings, vicinal_finding finding, vc_error *error);

/* Returns the column's place among the findings, or -1. */
int64_t vc_place_among(const vc_findings *findings, vicinal_lagged column);

/* The others keep their order. */
void vc_remove_finding(vc_findings *findings, vicinal_lagged column);

bool vc_set_pair(vc_outcome *outcome, int64_t source, vc_pair pair, vc_error *error);

/* VC_NO_PAIR unless it has been set. */
vc_pair vc_pair_of(const vc_outcome *outcome, int64_t source);

static inline vc_pair vc_pair_of_link(vicinal_finding link) {
    return (vc_pair){link.lag, link.estimate, link.p_value, VICINAL_STATISTIC_KRASKOV};
}

/* Does nothing if the outcome has a remark with that flag. */
bool vc_add_remark(vc_outcome *outcome, uint32_t flag, const char *message, vc_error *error);

#endif
