#include "device/programs.h"

#include "base/memory.h"
#include "base/size.h"
#include "system/clock.h"
#include "system/signals.h"

#include <string.h>

enum {
    MAX_KERNELS = 16,
    MAX_SOURCES = 32,
    MAX_PROGRAMS = 128 /* keeps memory flat in a process that meets ever new shapes */
};

typedef struct vc_compiled {
    struct vc_compiled *older;
    vc_program program;
    cl_program handle;
    int kernel_count;
    vc_kernel kernels[MAX_KERNELS];
} vc_compiled;

static void release_from(vc_compiled **link) {
    while (*link) {
        vc_compiled *compiled = *link;
        *link = compiled->older;
        for (int i = 0; i < compiled->kernel_count; i++)
            vc_cl.clReleaseKernel(compiled->kernels[i].handle);
        if (compiled->handle)
            vc_cl.clReleaseProgram(compiled->handle);
        free(compiled);
    }
}

void vc_release_programs(vc_programs *programs) {
    release_from(&programs->newest);
}

static bool report_build_log(const vc_compiled *compiled, const vc_description *device,
                             vc_error *error) {
    size_t size = 0;
    vc_cl.clGetProgramBuildInfo(compiled->handle, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        vc_cl.clGetProgramBuildInfo(compiled->handle, device->id, CL_PROGRAM_BUILD_LOG, size, log,
                                    NULL);
    vc_record_error(error, VICINAL_BUILD_FAILED,
                    "%s (driver %s) failed to build a kernel; choose another device, and report "
                    "this. The driver's log:\n%s\nThe kernel's settings:\n%s",
                    device->name, device->driver, log ? log : "", compiled->program.defines);
    free(log);
    return false;
}

static bool build(vc_compiled *compiled, cl_context context, const vc_description *device,
                  vc_error *error) {
    const vc_program *program = &compiled->program;
    const char *sources[MAX_SOURCES] = {program->defines};
    cl_uint count = 1;
    for (; count < MAX_SOURCES && program->sources[count - 1]; count++)
        sources[count] = program->sources[count - 1];
    cl_int code;
    compiled->handle = vc_cl.clCreateProgramWithSource(context, count, sources, NULL, &code);
    if (!vc_check_opencl(code, device->name, "create a program", error))
        return false;
    /* Some drivers print their warnings. */
    const char *options = device->limits.has_exact_sqrt
                              ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                              : "-cl-std=CL1.2 -w";
    vc_signal_guard guard;
    vc_save_signals(&guard);
    code = vc_cl.clBuildProgram(compiled->handle, 1, &device->id, options, NULL, NULL);
    vc_restore_signals(&guard);
    char fault[VC_CACHE_FAULT_BYTES];
    if (code == CL_BUILD_PROGRAM_FAILURE && device->cache_folder[0] &&
        vc_pocl_cache_is_unusable(fault))
        return VC_FAIL(error, VICINAL_BUILD_FAILED, "%s", fault);
    if (code == CL_BUILD_PROGRAM_FAILURE)
        return report_build_log(compiled, device, error);
    return vc_check_opencl(code, device->name, "build a program", error);
}

/* Unlinks the program if it is there. Otherwise makes room for one more. */
static vc_compiled *take(vc_programs *programs, const vc_program *program) {
    vc_compiled **link = &programs->newest;
    for (int kept = 1; *link; link = &(*link)->older, kept++) {
        vc_compiled *compiled = *link;
        if (compiled->program.sources == program->sources &&
            strcmp(compiled->program.defines, program->defines) == 0) {
            *link = compiled->older;
            return compiled;
        }
        if (kept == MAX_PROGRAMS)
            break;
    }
    release_from(link);
    return NULL;
}

static vc_kernel *kernel_of(vc_compiled *compiled, const vc_description *device, const char *name,
                            vc_error *error) {
    for (int i = 0; i < compiled->kernel_count; i++)
        if (strcmp(compiled->kernels[i].name, name) == 0)
            return &compiled->kernels[i];

    cl_int code = CL_INVALID_KERNEL_NAME;
    cl_kernel handle = NULL;
    if (compiled->kernel_count < MAX_KERNELS)
        handle = vc_cl.clCreateKernel(compiled->handle, name, &code);
    if (!vc_check_opencl(code, device->name, "create a kernel", error))
        return NULL;
    size_t limit = 0;
    code = vc_cl.clGetKernelWorkGroupInfo(handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                          sizeof limit, &limit, NULL);
    if (!vc_check_opencl(code, device->name, "give a kernel's work-group limit", error)) {
        vc_cl.clReleaseKernel(handle);
        return NULL;
    }
    vc_kernel *kernel = &compiled->kernels[compiled->kernel_count++];
    *kernel = (vc_kernel){name, handle, vc_min((int64_t)limit, device->limits.work_group), 0};
    return kernel;
}

/* A program that a search has asked for. */
typedef struct request {
    cl_context context;
    const vc_description *device;
    const vc_program *program;
    double *compile_seconds;
    vc_error *error;
} request;

static bool compile(vc_compiled *compiled, const request *asked) {
    const double start = vc_seconds();
    const bool built = build(compiled, asked->context, asked->device, asked->error);
    *asked->compile_seconds += vc_seconds() - start;
    return built;
}

static vc_compiled *find_program(vc_programs *programs, const request *asked);

// NOLINTNEXTLINE(misc-no-recursion): a lender has no lender
static bool borrow(vc_compiled *compiled, const vc_programs *programs, const request *asked) {
    const vc_compiled *lent = find_program(programs->lender, asked);
    if (lent && vc_check_opencl(vc_cl.clRetainProgram(lent->handle), asked->device->name,
                                "share a program", asked->error))
        compiled->handle = lent->handle;
    return compiled->handle != NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
static vc_compiled *find_program(vc_programs *programs, const request *asked) {
    vc_compiled *compiled = take(programs, asked->program);
    if (!compiled) {
        compiled = vc_allocate(1, sizeof *compiled, asked->error);
        if (!compiled)
            return NULL;
        compiled->program = *asked->program;
        if (!(programs->lender ? borrow(compiled, programs, asked) : compile(compiled, asked))) {
            release_from(&compiled);
            return NULL;
        }
    }
    compiled->older = programs->newest;
    programs->newest = compiled;
    return compiled;
}

vc_kernel *vc_find_kernel(vc_programs *programs, cl_context context, const vc_description *device,
                          const vc_program *program, const char *name, double *compile_seconds,
                          vc_error *error) {
    double seconds = 0;
    vc_compiled *compiled =
        find_program(programs, &(request){context, device, program, &seconds, error});
    *compile_seconds += seconds;
    return compiled ? kernel_of(compiled, device, name, error) : NULL;
}
