#include "device/opencl.h"

#include <stdatomic.h>
#include <unistd.h>

#define NAME(code)                                                                                 \
    case code:                                                                                     \
        return #code

const char *vc_opencl_error_name(cl_int code) {
    switch (code) {
        NAME(CL_DEVICE_NOT_FOUND);
        NAME(CL_DEVICE_NOT_AVAILABLE);
        NAME(CL_COMPILER_NOT_AVAILABLE);
        NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        NAME(CL_OUT_OF_RESOURCES);
        NAME(CL_OUT_OF_HOST_MEMORY);
        NAME(CL_BUILD_PROGRAM_FAILURE);
        NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
        NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        NAME(CL_INVALID_VALUE);
        NAME(CL_INVALID_PLATFORM);
        NAME(CL_INVALID_DEVICE);
        NAME(CL_INVALID_COMMAND_QUEUE);
        NAME(CL_INVALID_MEM_OBJECT);
        NAME(CL_INVALID_BUILD_OPTIONS);
        NAME(CL_INVALID_KERNEL_ARGS);
        NAME(CL_INVALID_ARG_SIZE);
        NAME(CL_INVALID_WORK_GROUP_SIZE);
        NAME(CL_INVALID_OPERATION);
        NAME(CL_INVALID_BUFFER_SIZE);
    default:
        return "an OpenCL error";
    }
}

bool vc_check_opencl(cl_int code, const char *device, const char *action, vc_error *error) {
    if (code == CL_SUCCESS)
        return true;
    if (code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
        code == CL_OUT_OF_HOST_MEMORY)
        return VC_FAIL(error, VICINAL_OUT_OF_MEMORY,
                       "%s ran out of memory or resources trying to %s (%s); close other programs "
                       "that use it, or choose another device",
                       device, action, vc_opencl_error_name(code));
    return VC_FAIL(error, VICINAL_DEVICE_FAILED,
                   "%s failed to %s (%s, %d); choose another device, and if it happens again "
                   "report it with the output of `vicinal selftest`",
                   device, action, vc_opencl_error_name(code), (int)code);
}

/* A global, since a driver's threads belong to the process, not to a context, so a new
 * context in a forked child would hang just as an inherited one does. */
static atomic_long first_user;

bool vc_was_forked(void) {
    long user = atomic_load(&first_user);
    return user != 0 && user != (long)getpid();
}

bool vc_claim_opencl(vc_error *error) {
    long nobody = 0;
    atomic_compare_exchange_strong(&first_user, &nobody, (long)getpid());
    if (vc_was_forked())
        return VC_FAIL(error, VICINAL_FORKED,
                       "this process was forked from one that had used OpenCL, whose drivers do "
                       "not survive a fork; start workers with exec (in Python, the 'spawn' or "
                       "'forkserver' method), or fork before the first call");
    return true;
}
