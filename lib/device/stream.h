/* An open device, and the in-order queues of work on it.
 *
 * Once a call has failed, every function of a stream does nothing. So a sequence of transfers and
 * launches needs no checks of its own: vc_finish_stream tells how it went. */
#ifndef VC_DEVICE_STREAM_H
#define VC_DEVICE_STREAM_H

#include "base/crew.h"
#include "base/memory.h"
#include "base/progress.h"
#include "device/arena.h"
#include "device/programs.h"

typedef enum vc_phase {
    VC_PHASE_UPLOAD,
    VC_PHASE_PREPARE,
    VC_PHASE_BUILD,
    VC_PHASE_KNN,
    VC_PHASE_COUNT,
    VC_PHASE_SUM,
    VC_PHASE_DOWNLOAD,
    VC_PHASE_TOTAL
} vc_phase;

/* What the streams did for one call. */
typedef struct vc_activity {
    bool profile;
    int64_t launches;
    double compile_seconds;
    double seconds[VC_PHASE_TOTAL];
} vc_activity;

enum { VC_STREAMS = 2, VC_MAX_EVENTS = 256 };

typedef struct vc_stream {
    struct vc_device *device;
    cl_command_queue queue;
    bool queue_profiles;
    vc_arena arena;
    vc_scratch staging; /* host memory that pending uploads may read */

    int copiers;
    int64_t block_bytes;
    vc_error *error;
    vc_activity *activity;
    vc_progress progress;
    double expected_seconds, enqueued_seconds, awaited_seconds; /* by the planner's estimates */

    int event_count;
    cl_event events[VC_MAX_EVENTS];
    vc_phase event_phases[VC_MAX_EVENTS];
} vc_stream;

enum { VC_DOCK_BLOCKS = 4 };

/* Pinned host memory, for transfer.c. */
typedef struct vc_dock {
    cl_mem buffer;
    char *memory;
    cl_event in_flight[VC_DOCK_BLOCKS];
    int last_block;
    vc_crew crew; /* which fills and empties it */
} vc_dock;

/* Zero but for its description, a device is closed. Starting a stream opens it. */
typedef struct vc_device {
    const vc_description *description;
    cl_context context;
    vc_programs programs;
    vc_dock dock;
    vc_stream streams[VC_STREAMS]; /* one transfers while the other computes */
} vc_device;

void vc_close_device(vc_device *device);

/* Frees kept memory, so that only the first `streams` hold any, and at most `bytes` each. */
void vc_limit_device_memory(vc_device *device, int streams, int64_t bytes);

int64_t vc_device_bytes(const vc_device *device);

typedef struct vc_work {
    const vc_region *regions; /* VC_MAX_REGIONS of them */
    int copiers;              /* threads that fill pinned memory; 0 to use none */
    int64_t block_bytes;      /* that they fill at a time */
    double expected_seconds;
    vc_progress progress;
    vc_activity *activity;
    vc_error *error;
} vc_work;

/* The stream must be finished, even if starting it failed. */
vc_stream *vc_start_stream(vc_device *device, int index, const vc_work *work);

/* Waits for the work, also after a failure: it may still be using the caller's memory. */
bool vc_finish_stream(vc_stream *stream);

/* Has the device begin on the work while the host goes on. */
void vc_flush_stream(vc_stream *stream);

/* For launch.c and transfer.c */
bool vc_check_stream(vc_stream *stream, cl_int code, const char *action);
cl_event *vc_next_event(vc_stream *stream, vc_phase phase);

#endif
