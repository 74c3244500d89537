/* The programs that a device has compiled, and their kernels. */
#ifndef VC_DEVICE_PROGRAMS_H
#define VC_DEVICE_PROGRAMS_H

#include "device/catalogue.h"

typedef struct vc_program {
    const char *const *sources; /* static and NULL-terminated; its address identifies it */
    char defines[2048];         /* source text that goes first */
} vc_program;

typedef struct vc_kernel {
    const char *name; /* static */
    cl_kernel handle;
    int64_t work_group;       /* its own limit */
    int64_t generated_groups; /* the sum of the work-group sizes that PoCL has made code for */
} vc_kernel;

typedef struct vc_programs {
    struct vc_compiled *newest; /* in order of last use */
    /* If set, programs are built there during the thread's turn, so that each is compiled once.
     * Every thread makes its own kernels of them, since a kernel holds its arguments. */
    struct vc_programs *lender;
} vc_programs;

/* Compiles the program if need be, and adds the time that took to `compile_seconds`. The kernel is
 * valid until the next call. */
vc_kernel *vc_find_kernel(vc_programs *programs, cl_context context, const vc_description *device,
                          const vc_program *program, const char *name, double *compile_seconds,
                          vc_error *error);

void vc_release_programs(vc_programs *programs);

#endif
