/* The part of OpenCL 1.2 that the library uses, so that building it takes no OpenCL SDK.
 * tests/compatibility/opencl_api.c holds every line of this against Khronos's headers. */
#ifndef VC_DEVICE_OPENCL_API_H
#define VC_DEVICE_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

/* The functions would be __stdcall there. */
#if defined(_WIN32) && !defined(_WIN64)
#error "Vicinal does not support 32-bit Windows"
#endif

typedef uint8_t cl_uchar;
typedef int32_t cl_int;
typedef uint32_t cl_uint;
typedef uint64_t cl_ulong;
typedef cl_uint cl_device_info, cl_profiling_info;
typedef intptr_t cl_context_properties;

// NOLINTBEGIN(bugprone-reserved-identifier): the standard's tags
typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;
// NOLINTEND(bugprone-reserved-identifier)

/* OpenCL's cl_buffer_region. */
typedef struct vc_buffer_region {
    size_t origin, size;
} vc_buffer_region;

typedef void (*vc_context_callback)(const char *, const void *, size_t, void *);
typedef void (*vc_build_callback)(cl_program, void *);

/* OpenCL's CL_DEVICE_TYPE_ALL, which an enum cannot hold. */
#define VC_ALL_DEVICE_TYPES 0xFFFFFFFF

#define VC_OPENCL_ERRORS(X)                                                                        \
    X(CL_DEVICE_NOT_FOUND, -1)                                                                     \
    X(CL_DEVICE_NOT_AVAILABLE, -2)                                                                 \
    X(CL_COMPILER_NOT_AVAILABLE, -3)                                                               \
    X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                        \
    X(CL_OUT_OF_RESOURCES, -5)                                                                     \
    X(CL_OUT_OF_HOST_MEMORY, -6)                                                                   \
    X(CL_BUILD_PROGRAM_FAILURE, -11)                                                               \
    X(CL_MISALIGNED_SUB_BUFFER_OFFSET, -13)                                                        \
    X(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, -14)                                           \
    X(CL_INVALID_VALUE, -30)                                                                       \
    X(CL_INVALID_PLATFORM, -32)                                                                    \
    X(CL_INVALID_DEVICE, -33)                                                                      \
    X(CL_INVALID_COMMAND_QUEUE, -36)                                                               \
    X(CL_INVALID_MEM_OBJECT, -38)                                                                  \
    X(CL_INVALID_BUILD_OPTIONS, -43)                                                               \
    X(CL_INVALID_KERNEL_NAME, -46)                                                                 \
    X(CL_INVALID_ARG_SIZE, -51)                                                                    \
    X(CL_INVALID_KERNEL_ARGS, -52)                                                                 \
    X(CL_INVALID_WORK_GROUP_SIZE, -54)                                                             \
    X(CL_INVALID_OPERATION, -59)                                                                   \
    X(CL_INVALID_BUFFER_SIZE, -61)

#define VC_OPENCL_CONSTANTS(X)                                                                     \
    X(CL_COMPLETE, 0)                                                                              \
    X(CL_DEVICE_TYPE_CPU, 2)                                                                       \
    X(CL_DEVICE_TYPE_GPU, 4)                                                                       \
    X(CL_FALSE, 0)                                                                                 \
    X(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128)                                                    \
    X(CL_MAP_READ, 1)                                                                              \
    X(CL_MAP_WRITE, 2)                                                                             \
    X(CL_MEM_ALLOC_HOST_PTR, 16)                                                                   \
    X(CL_MEM_READ_WRITE, 1)                                                                        \
    X(CL_QUEUE_PROFILING_ENABLE, 2)                                                                \
    X(CL_SUCCESS, 0)                                                                               \
    X(CL_TRUE, 1)                                                                                  \
    X(CL_PLATFORM_NAME, 0x0902)                                                                    \
    X(CL_DEVICE_TYPE, 0x1000)                                                                      \
    X(CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                                         \
    X(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                                       \
    X(CL_DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                                       \
    X(CL_DEVICE_ADDRESS_BITS, 0x100D)                                                              \
    X(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                        \
    X(CL_DEVICE_MEM_BASE_ADDR_ALIGN, 0x1019)                                                       \
    X(CL_DEVICE_SINGLE_FP_CONFIG, 0x101B)                                                          \
    X(CL_DEVICE_GLOBAL_MEM_SIZE, 0x101F)                                                           \
    X(CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)                                                            \
    X(CL_DEVICE_AVAILABLE, 0x1027)                                                                 \
    X(CL_DEVICE_COMPILER_AVAILABLE, 0x1028)                                                        \
    X(CL_DEVICE_NAME, 0x102B)                                                                      \
    X(CL_DEVICE_VENDOR, 0x102C)                                                                    \
    X(CL_DRIVER_VERSION, 0x102D)                                                                   \
    X(CL_DEVICE_VERSION, 0x102F)                                                                   \
    X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                          \
    X(CL_DEVICE_HOST_UNIFIED_MEMORY, 0x1035)                                                       \
    X(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, 0x103A)                                                 \
    X(CL_CONTEXT_PLATFORM, 0x1084)                                                                 \
    X(CL_PROGRAM_BUILD_LOG, 0x1183)                                                                \
    X(CL_KERNEL_WORK_GROUP_SIZE, 0x11B0)                                                           \
    X(CL_EVENT_COMMAND_EXECUTION_STATUS, 0x11D3)                                                   \
    X(CL_BUFFER_CREATE_TYPE_REGION, 0x1220)                                                        \
    X(CL_PROFILING_COMMAND_START, 0x1282)                                                          \
    X(CL_PROFILING_COMMAND_END, 0x1283)

/* The last parameters of a query, and of a command. */
#define VC_ANSWER size_t, void *, size_t *
#define VC_WAITS cl_uint, const cl_event *, cl_event *

/* Each row has the result, the name and the parameters. */
#define VC_OPENCL_FUNCTIONS(X)                                                                     \
    X(cl_int, clGetPlatformIDs, cl_uint, cl_platform_id *, cl_uint *)                              \
    X(cl_int, clGetPlatformInfo, cl_platform_id, cl_uint, VC_ANSWER)                               \
    X(cl_int, clGetDeviceIDs, cl_platform_id, cl_ulong, cl_uint, cl_device_id *, cl_uint *)        \
    X(cl_int, clGetDeviceInfo, cl_device_id, cl_uint, VC_ANSWER)                                   \
    X(cl_context, clCreateContext, const cl_context_properties *, cl_uint, const cl_device_id *,   \
      vc_context_callback, void *, cl_int *)                                                       \
    X(cl_int, clRetainContext, cl_context)                                                         \
    X(cl_int, clReleaseContext, cl_context)                                                        \
    X(cl_command_queue, clCreateCommandQueue, cl_context, cl_device_id, cl_ulong, cl_int *)        \
    X(cl_int, clFlush, cl_command_queue)                                                           \
    X(cl_int, clFinish, cl_command_queue)                                                          \
    X(cl_int, clReleaseCommandQueue, cl_command_queue)                                             \
    X(cl_mem, clCreateBuffer, cl_context, cl_ulong, size_t, void *, cl_int *)                      \
    X(cl_mem, clCreateSubBuffer, cl_mem, cl_ulong, cl_uint, const void *, cl_int *)                \
    X(cl_int, clReleaseMemObject, cl_mem)                                                          \
    X(cl_program, clCreateProgramWithSource, cl_context, cl_uint, const char **, const size_t *,   \
      cl_int *)                                                                                    \
    X(cl_int, clBuildProgram, cl_program, cl_uint, const cl_device_id *, const char *,             \
      vc_build_callback, void *)                                                                   \
    X(cl_int, clGetProgramBuildInfo, cl_program, cl_device_id, cl_uint, VC_ANSWER)                 \
    X(cl_int, clRetainProgram, cl_program)                                                         \
    X(cl_int, clReleaseProgram, cl_program)                                                        \
    X(cl_kernel, clCreateKernel, cl_program, const char *, cl_int *)                               \
    X(cl_int, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, cl_uint, VC_ANSWER)               \
    X(cl_int, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)                            \
    X(cl_int, clReleaseKernel, cl_kernel)                                                          \
    X(cl_int, clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, const size_t *,        \
      const size_t *, const size_t *, VC_WAITS)                                                    \
    X(cl_int, clEnqueueReadBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t, void *,      \
      VC_WAITS)                                                                                    \
    X(cl_int, clEnqueueWriteBuffer, cl_command_queue, cl_mem, cl_uint, size_t, size_t,             \
      const void *, VC_WAITS)                                                                      \
    X(cl_int, clEnqueueFillBuffer, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t, \
      VC_WAITS)                                                                                    \
    X(void *, clEnqueueMapBuffer, cl_command_queue, cl_mem, cl_uint, cl_ulong, size_t, size_t,     \
      VC_WAITS, cl_int *)                                                                          \
    X(cl_int, clEnqueueUnmapMemObject, cl_command_queue, cl_mem, void *, VC_WAITS)                 \
    X(cl_int, clWaitForEvents, cl_uint, const cl_event *)                                          \
    X(cl_int, clGetEventInfo, cl_event, cl_uint, VC_ANSWER)                                        \
    X(cl_int, clGetEventProfilingInfo, cl_event, cl_uint, VC_ANSWER)                               \
    X(cl_int, clReleaseEvent, cl_event)

#endif
