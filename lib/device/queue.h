/* An in-order command queue that notices every failure.
 *
 * A driver may report a failed command in its event alone, while clFinish and blocking reads
 * succeed; AMD's does. So every command gets an event, and no result is trusted before those are
 * checked. Each command also waits for the event before it, which lets a driver cancel the commands
 * that would work on what a failed one left behind. */
#ifndef VC_DEVICE_QUEUE_H
#define VC_DEVICE_QUEUE_H

#include "device/catalogue.h"
#include "device/turn.h"

typedef enum vc_phase {
    VC_PHASE_UPLOAD,
    VC_PHASE_PREPARE,
    VC_PHASE_BUILD,
    VC_PHASE_KNN,
    VC_PHASE_COUNT,
    VC_PHASE_SUM,
    VC_PHASE_DOWNLOAD,
    VC_UNTIMED,
    VC_PHASES
} vc_phase;

/* What a device's queues did for one call. */
typedef struct vc_activity {
    bool profile;
    int64_t launches;
    double compile_seconds;
    double seconds[VC_PHASES];
    /* Drivers say CL_OUT_OF_RESOURCES both for a shortage of memory and for a kernel's fault. This
     * is the kernel that it may have been, or NULL if none was at work. */
    const char *suspect_kernel;
} vc_activity;

typedef struct vc_command {
    vc_phase phase;
    const char *action; /* completes "the device failed to ..." */
    const char *kernel; /* NULL for a transfer */
} vc_command;

enum { VC_MOST_PENDING = 256 };

typedef struct vc_queue {
    cl_command_queue handle;
    bool profiles;
    const char *device_name;
    vc_error *error;
    vc_activity *activity;
    vc_turn *turn; /* begins with a command, and ends with a flush or a wait for kernels */

    int64_t enqueued; /* commands so far; the last `pending` of them are not checked yet */
    int pending;
    cl_event events[VC_MOST_PENDING];
    vc_command commands[VC_MOST_PENDING];
} vc_queue;

/* Readies the queue for one call, and creates it if need be. */
bool vc_open_queue(vc_queue *queue, cl_context context, const vc_description *device,
                   vc_activity *activity, vc_error *error);

/* The queue must be finished. */
void vc_release_queue(vc_queue *queue);

/* Every command is enqueued in this form, which does nothing once the call has failed:
 *
 *     if (vc_begin_command(queue, command))
 *         vc_end_command(queue, clEnqueue...(queue->handle, ..., VC_EVENTS(queue)));
 */
bool vc_begin_command(vc_queue *queue, vc_command command);
bool vc_end_command(vc_queue *queue, cl_int code);

#define VC_EVENTS(queue)                                                                           \
    (queue)->pending > 0, (queue)->pending > 0 ? &(queue)->events[(queue)->pending - 1] : NULL,    \
        &(queue)->events[(queue)->pending]

/* For a call to the driver that is no command. True for CL_SUCCESS. */
bool vc_check_queue(vc_queue *queue, cl_int code, const char *action);

/* Has the device begin on the commands while the host goes on. */
void vc_flush_queue(vc_queue *queue);

/* Waits for the command that made `enqueued` reach `number`. */
void vc_await_command(vc_queue *queue, int64_t number);

/* Waits for all commands and checks them. It waits after a failure too, since they may still be
 * using the caller's memory. The thread may then have its turn. */
bool vc_finish_queue(vc_queue *queue);

#endif
