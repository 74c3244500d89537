/* An open device, and its streams: each a queue with memory of its own.
 *
 * Once a call has failed, every function of a stream does nothing. So a sequence of transfers and
 * launches needs no checks of its own: vc_finish_stream tells how it went. */
#ifndef VC_DEVICE_STREAM_H
#define VC_DEVICE_STREAM_H

#include "base/memory.h"
#include "base/progress.h"
#include "device/arena.h"
#include "device/pinned.h"
#include "device/programs.h"
#include "device/resident.h"

enum { VC_STREAMS = 2 };

typedef struct vc_stream {
    struct vc_device *device;
    vc_queue queue;
    vc_arena arena;
    vc_arena *resident; /* the regions of the index that it is searching; may be NULL */
    vc_scratch staging; /* host memory that pending uploads may read */

    int copiers;
    int64_t block_bytes;
    vc_error *error;
    vc_progress progress;
    double expected_seconds, enqueued_seconds, awaited_seconds; /* by the planner's estimates */
} vc_stream;

/* A device that has only its description is closed. Starting a stream opens it. */
typedef struct vc_device {
    const vc_description *description;
    cl_context context;
    vc_turn turn;
    vc_programs programs;
    vc_pinned pinned;
    vc_stream streams[VC_STREAMS]; /* one transfers while the other computes */
    vc_resident *residents;
} vc_device;

void vc_close_device(vc_device *device);

/* Opens `device` for another thread, with the lender's context and programs but streams of its own.
 * The lender must stay open, and do no work, until `device` is closed. If `device` is open already,
 * it only gets the new lock. */
bool vc_borrow_device(vc_device *device, vc_device *lender, vc_lock *lock, vc_error *error);

/* Frees kept memory, so that only the first `streams` hold any, and at most `bytes` each. */
void vc_limit_device_memory(vc_device *device, int streams, int64_t bytes);

int64_t vc_device_bytes(const vc_device *device);

typedef struct vc_work {
    const vc_region *regions;          /* VC_MAX_REGIONS of them */
    int64_t least_bytes;               /* to allocate, if the stream has too few for the regions */
    vc_copies *copies;                 /* of the index that is searched; may be NULL */
    const vc_region *resident_regions; /* as many, that lie in its copy */
    int copiers;                       /* threads that fill pinned memory; 0 to use none */
    int64_t block_bytes;               /* that they fill at a time */
    double expected_seconds;
    vc_progress progress;
    vc_activity *activity;
    vc_error *error;
} vc_work;

/* The stream must be finished, even if starting it failed. */
vc_stream *vc_start_stream(vc_device *device, int index, const vc_work *work);

/* NULL for a region that is absent. */
static inline cl_mem vc_buffer_of(const vc_stream *stream, int region) {
    cl_mem resident = stream->resident ? stream->resident->buffers[region] : NULL;
    return resident ? resident : stream->arena.buffers[region];
}

/* Notes what a region holds once the work so far is done, so that later work need not make it
 * again. A tag is not 0. */
static inline void vc_label(vc_stream *stream, int region, uint64_t tag) {
    stream->arena.tags[region] = vc_ok(stream->error) ? tag : 0;
}

static inline bool vc_holds(const vc_stream *stream, int region, uint64_t tag) {
    return stream->arena.tags[region] == tag;
}

/* Waits for the work, also after a failure: it may still be using the caller's memory. */
bool vc_finish_stream(vc_stream *stream);

#endif
