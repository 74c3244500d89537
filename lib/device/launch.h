/* Runs a kernel over a range of tasks, in launches short enough for a display's watchdog and for
 * cancelling. Every kernel's first two parameters are `int first, int end`: its launch's tasks. */
#ifndef VC_DEVICE_LAUNCH_H
#define VC_DEVICE_LAUNCH_H

#include "device/stream.h"

typedef struct vc_launch {
    const vc_program *program;
    const char *kernel; /* static */
    vc_phase phase;
    int64_t tasks;
    int64_t work_group;     /* a power of two; halved until the kernel allows it */
    bool group_per_task;    /* otherwise a task is a work-item */
    double seconds;         /* expected, for all tasks */
    double longest_seconds; /* on the worst data, if that can be more */
} vc_launch;

typedef struct vc_argument {
    const void *value; /* NULL for a region */
    size_t size;
    int region;
} vc_argument;

/* The kernel gets NULL for this, and for a region that is absent. */
enum { VC_NO_REGION = -1 };

#define VC_REGION(index) ((vc_argument){.region = (index)})
#define VC_INT(number) ((vc_argument){&(cl_int){(cl_int)(number)}, sizeof(cl_int), 0})
#define VC_VALUE(variable) ((vc_argument){&(variable), sizeof(variable), 0})

/* The expected seconds of work that one launch may have before any has been timed. */
double vc_untimed_seconds(const vc_limits *limits);

/* Waits for the stream, and lets the caller of the library see its progress and cancel. */
void vc_pause_for_progress(vc_stream *stream);

void vc_launch_kernel(vc_stream *stream, const vc_launch *launch, const vc_argument *arguments,
                      size_t count);

#define VC_LAUNCH(stream, launch, ...)                                                             \
    vc_launch_kernel(stream, launch, (vc_argument[]){__VA_ARGS__},                                 \
                     sizeof((vc_argument[]){__VA_ARGS__}) / sizeof(vc_argument))

#endif
