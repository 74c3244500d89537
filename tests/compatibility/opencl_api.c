/* Compiles only if the library's own declarations of OpenCL are those of Khronos's headers. A
 * typedef may be repeated only with the same type, so including both checks the types. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "device/opencl_api.h"

#define SAME_VALUE(name, value) _Static_assert((name) == (value), #name);
VC_OPENCL_ERRORS(SAME_VALUE)
VC_OPENCL_CONSTANTS(SAME_VALUE)
SAME_VALUE(CL_DEVICE_TYPE_ALL, VC_ALL_DEVICE_TYPES)
SAME_VALUE(sizeof(cl_buffer_region), sizeof(vc_buffer_region))
SAME_VALUE(offsetof(cl_buffer_region, size), offsetof(vc_buffer_region, size))

#define DECLARE_AGAIN(result, name, ...) result name(__VA_ARGS__);
// NOLINTNEXTLINE(readability-redundant-declaration,readability-inconsistent-*)
VC_OPENCL_FUNCTIONS(DECLARE_AGAIN)
