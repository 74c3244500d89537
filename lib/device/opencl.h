/* OpenCL 1.2, and its error codes as our failures. */
#ifndef VC_DEVICE_OPENCL_H
#define VC_DEVICE_OPENCL_H

#include "base/error.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

const char *vc_opencl_error_name(cl_int code);

/* True for CL_SUCCESS. Otherwise records that `device` failed to do `action`. */
bool vc_check_opencl(cl_int code, const char *device, const char *action, vc_error *error);

/* Drivers hang in a process that was forked after OpenCL had been used. Call this before using it.
 */
bool vc_claim_opencl(vc_error *error);

bool vc_was_forked(void);

#endif
