/* Reads the recordings that a study is given, and matches their channels by name. */
#ifndef VC_CALL_STUDIES_RECORDINGS_H
#define VC_CALL_STUDIES_RECORDINGS_H

#include "analysis/studies/study.h"
#include "call/commands.h"

typedef struct vc_channel_names {
    const char *const *names; /* NULL if the channels have none */
    int64_t count;
} vc_channel_names;

/* Names that only count the channels from `base` are none. */
vc_channel_names vc_names_unless_numbers(const char *const *names, int64_t count, int64_t base);

/* The place of the channel with that name, or -1. */
int64_t vc_find_name(vc_channel_names channels, const char *name);

/* Gives the study its prepared recordings and the numbers of its units, and `channels` the names of
 * the first recording. The study has its kind. Release the recordings, even after a failure. They
 * point into the reader's scratch. */
bool vc_read_recordings(vc_study *study, vc_channel_names *channels, vc_named_call *named,
                        vc_call *call);

void vc_free_recordings(vc_study *study);

#endif
