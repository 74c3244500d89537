/* Every handle that the program gets is one of the layer's objects. */
#ifndef TESTS_LAYER_OBJECTS_H
#define TESTS_LAYER_OBJECTS_H

#include "layer.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#define UNUSED __attribute__((unused))

typedef enum kind { CONTEXT, QUEUE, BUFFER, PROGRAM, KERNEL, EVENT } kind;

enum { MAX_ARGUMENTS = 48 };

typedef struct object {
    struct object *next;
    kind kind;
    int references;
    void *real;
    const card *card;        /* NULL on a real device */
    struct machine *machine; /* the real device that does the work */
    struct object *parent;   /* a sub-buffer's buffer, an event's queue */

    size_t origin, bytes; /* of a buffer */
    bool is_on_host;
    int64_t command;                         /* an event's number, or a queue's latest */
    cl_int failure;                          /* of an event */
    char *source;                            /* of a program */
    char name[64];                           /* of a kernel */
    struct object *arguments[MAX_ARGUMENTS]; /* those that are buffers */
} object;

/* All contexts of a real device share one real context, and so their compiled programs. */
typedef struct machine {
    cl_device_id device;
    cl_context context;
    cl_command_queue queue; /* the layer's own */
} machine;

extern const cl_icd_dispatch *driver;
extern object *live_objects;

/* It belongs to the device that `sibling` does, which may be NULL. */
void *new_object(kind of, void *real, const object *sibling);
cl_int retain_object(object *wanted, const char *call);
void release_object(object *unwanted);

/* Each call of the program's begins with this, and then has the layer to itself until it returns.
 */
#define TAKE_TURN __attribute__((cleanup(end_turn), unused)) const int turn = begin_turn()
int begin_turn(void);
void end_turn(const int *turn);

/* NULL if the handle is no live object of that kind. `object_of` ends the process instead. */
object *find_object(const void *handle, kind of);
object *object_of(const void *handle, kind of);

/* Records a fault of the program's, and returns `code`. */
__attribute__((format(printf, 2, 3))) cl_int break_rule(cl_int code, const char *format, ...);
_Noreturn void give_up(const char *why);

/* Counts a call, and returns the failure that it is to have. */
cl_int count_call(const char *name);

/* For the functions that return an object: passes `code` on, and is true if it is a failure. */
bool fails_with(cl_int code, cl_int *result);

cl_int answer(const void *value, size_t bytes, size_t room, void *place, size_t *size);

/* Whether the card's buffers are more than it has free. */
bool is_short_of_memory(const card *of);

/* The real buffer for a transfer or a kernel. */
cl_mem buffer_in_use(const object *buffer);

/* Gives the program the event of a queue's command, if it wants it. Returns `code`. */
cl_int finish_enqueue(cl_int code, object *queue, cl_event real, cl_event *event);

/* Counts a command. True if it is to fail unseen, and its event is then made. */
bool drops_command(object *queue, cl_uint waits, const cl_event *awaited, cl_event *event);

/* Waits on the host for what a command is to wait for. */
void await_events(cl_uint count, const cl_event *events);

void intercept_devices(cl_icd_dispatch *table);
void intercept_buffers(cl_icd_dispatch *table);
void intercept_queues(cl_icd_dispatch *table);
void intercept_programs(cl_icd_dispatch *table);
void intercept_kernels(cl_icd_dispatch *table);

#endif
