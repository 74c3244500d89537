/* A study tests the same links in many windows, arrangements of trials, or recordings. This is its
 * plan, and what it finds. docs/reference/studies.md describes the methods. */
#ifndef VC_ANALYSIS_STUDIES_STUDY_H
#define VC_ANALYSIS_STUDIES_STUDY_H

#include "analysis/record.h"
#include "analysis/step.h"
#include "analysis/studies/arrangements.h"
#include "analysis/studies/request.h"

typedef struct vc_link {
    int64_t source, target; /* both are the channel whose storage is asked for */
    /* A network's link brings its X and Z. For any other they follow from the options. */
    vc_columns selected, given;
    int64_t history; /* how many of the target's past values an estimate has */
    int64_t present; /* the channel that is Y: the target, or an added one of its innovations */
} vc_link;

/* Links into one target that have the same rows and the same Z, so that one round serves them. */
typedef struct vc_bundle {
    int64_t first, count; /* among the study's `sorted_links` */
    int64_t stretch; /* of two groups: the fewest points that a recording has for these links */
} vc_bundle;

/* The work of one outcome: all links into one target, in one recording. Each step is a bundle. */
typedef struct vc_task {
    int64_t recording;
    int64_t first_bundle, bundle_count;
    int64_t first, count; /* among the study's `sorted_links` */
} vc_task;

typedef struct vc_study {
    vc_kind kind;
    vc_study_request request; /* with its defaults */

    /* Prepared, and with the same channels in the same order. Two conditions are one recording, in
     * which the trials of b follow those of a. */
    int64_t recording_count;
    vc_recording *recordings;
    /* The units that a contrast exchanges are trials or recordings. */
    int64_t units_in_a, units_in_b;
    /* Whether a contrast must allow for a long memory. A point of a slow signal has its nearest
     * neighbours just before and after it, and whole cycles away. Each side then has a bias of its
     * own, and the sides would differ wherever their spectra do. */
    bool has_long_memory;
    bool *is_dead_in_a_condition; /* [channel], or NULL; it lies in the call's scratch */

    int64_t link_count;
    vc_link *links;
    vc_columns confounds;
    bool has_past;      /* of the target, in every Z */
    bool is_undirected; /* as a mutual information at delay 0 is */
    int64_t delays;     /* how many candidates for X each link has */
    int64_t skipped;    /* the longest lag of any link, but for the histories that were chosen */
    int64_t windows;    /* 1 in a contrast */
    vc_arrangements arrangements;

    int64_t *sorted_links; /* by target, and then by bundle */
    vc_bundle *bundles;
    int64_t task_count;
    vc_task *tasks;
} vc_study;

/* The recordings stay their owner's. */
void vc_free_study(vc_study *study);

/* What is known of one link in one window. A checkpoint stores the members in this order. */
typedef struct vc_cell {
    double estimate;   /* of a contrast's a */
    double estimate_b; /* in a contrast alone */
    double delay;      /* of the largest estimate, in a time course alone */
    double difference; /* in a contrast alone */
    /* These describe the estimates or the differences of all arrangements. */
    double null_mean, null_low, null_high;
    /* This is what the correction compares with each arrangement's largest: the distance from the
     * null mean in deviations, or the mass of the window's cluster. */
    double score;
    double p_value; /* without a correction; NaN if the link is untested */
} vc_cell;

/* The first samples of each trial, which the link's lags take. */
static inline int64_t vc_skipped_by(const vc_study *study, const vc_link *link) {
    return vc_max(study->skipped, link->history);
}

static inline int64_t vc_window_start(const vc_study *study, int64_t window) {
    return study->skipped + window * study->request.hop;
}

static inline bool vc_is_contrast(const vc_study *study) {
    return study->kind == VC_CONDITIONS || study->kind == VC_GROUPS;
}

static inline bool vc_is_of_recordings(const vc_study *study) {
    return study->kind == VC_GROUPS || study->kind == VC_GROUP_LINKS;
}

#endif
