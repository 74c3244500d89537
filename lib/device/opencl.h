/* OpenCL 1.2, whose loader is opened at run time, and its error codes as our failures. */
#ifndef VC_DEVICE_OPENCL_H
#define VC_DEVICE_OPENCL_H

#include "base/error.h"
#include "device/opencl_api.h"

#define VC_ENUMERATOR(name, value) name = (value),
enum { VC_OPENCL_ERRORS(VC_ENUMERATOR) VC_OPENCL_CONSTANTS(VC_ENUMERATOR) };

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define VC_POINTER_TO(result, name, ...) result (*name)(__VA_ARGS__);
typedef struct vc_opencl_functions {
    VC_OPENCL_FUNCTIONS(VC_POINTER_TO)
} vc_opencl_functions;

/* The loader's functions. They are there once vc_load_opencl has succeeded, and never change. */
extern vc_opencl_functions vc_cl;

/* If it fails, it appends a line with the cause and the remedy to `notes`, and can be tried again.
 * Only one thread at a time may call it. */
bool vc_load_opencl(char *notes, size_t capacity);

const char *vc_opencl_error_name(cl_int code);

/* True for CL_SUCCESS. Otherwise records that `device` failed to do `action`. */
bool vc_check_opencl(cl_int code, const char *device, const char *action, vc_error *error);

/* Drivers hang in a process that was forked after OpenCL had been used. Call this before using it.
 */
bool vc_claim_opencl(vc_error *error);

bool vc_was_forked(void);

#endif
