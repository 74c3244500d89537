/* The outcomes of an analysis's targets, and their stored form: the state that a checkpoint holds
 * and that processes send each other. docs/reference/formats.md defines it. */
#ifndef VC_ANALYSIS_RECORD_H
#define VC_ANALYSIS_RECORD_H

#include "analysis/outcome.h"
#include "analysis/words.h"

/* Every state begins with this word. */
#define VC_STATE_MAGIC "Vicinal\n"

/* The first setting. Checkpoints store these numbers. */
typedef enum vc_kind {
    VC_IDTXL_NETWORK = 1,
    VC_SCAN = 2,
    VC_FITTED_NETWORK = 3,
    VC_TIME_COURSE = 4,
    VC_CONDITIONS = 5,
    VC_GROUPS = 6,
    VC_GROUP_LINKS = 7
} vc_kind;

/* The kind follows the magic, the version and the number of settings. */
enum { VC_KIND_END = 4 * VC_WORD_BYTES };

/* One of the things that the results depend on. Their order is part of the format. */
typedef struct vc_setting {
    const char *name; /* completes "was made with ..." */
    uint64_t value;
    uint64_t value_if_absent; /* in a state that was written before the setting existed */
} vc_setting;

enum { VC_MOST_SETTINGS = 48 };

typedef struct vc_record {
    int setting_count;
    vc_setting settings[VC_MOST_SETTINGS];
    int64_t channels, longest_lag; /* which bound the findings */

    int64_t count;
    vc_outcome *outcomes;
    /* Each outcome as it was after its last whole step. A worker may be changing the outcome itself
     * while the state is made. */
    vc_bytes *snapshots;
    vc_bytes state;
} vc_record;

/* With outcomes that are not begun. `targets` may be NULL for all channels. */
bool vc_start_record(vc_record *record, const int64_t *targets, int64_t count, vc_error *error);

/* Leaves it empty. */
void vc_free_record(vc_record *record);

static inline void vc_add_setting(vc_record *record, vc_setting setting) {
    record->settings[record->setting_count++] = setting;
}

/* Keeps the older snapshot if it fails. */
bool vc_take_snapshot(vc_record *record, int64_t index, vc_error *error);

/* Makes record->state out of the snapshots. */
bool vc_make_state(vc_record *record, vc_error *error);

/* The vc_kind that a state claims to have, or 0. It is not checked until the state is joined. */
uint64_t vc_kind_of_state(vicinal_state state);

/* Takes over the outcomes that have come further in `state`. It is refused, as `name`, unless it is
 * whole and has the record's settings. */
bool vc_join_state(vc_record *record, vicinal_state state, const char *name, vc_error *error);

#endif
