/* OpenCL without the library, to break on purpose the rules that the checks are there for. */
#ifndef TESTS_PLAIN_OPENCL_H
#define TESTS_PLAIN_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct plain_device {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} plain_device;

/* The layer's card. */
plain_device open_card(void);
void close_card(const plain_device *device);

cl_mem new_buffer(const plain_device *device, size_t bytes, cl_int *code);
cl_mem new_sub_buffer(cl_mem parent, size_t origin, size_t bytes, cl_int *code);

/* Builds `source` and runs its kernel `run`, whose one argument is `buffer`. */
cl_int run_kernel(const plain_device *device, const char *source, cl_mem buffer, size_t items,
                  size_t group);

#endif
