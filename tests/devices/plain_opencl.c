#include "plain_opencl.h"

#include "fixture.h"

plain_device open_card(void) {
    enum { MOST = 16 };
    cl_platform_id platforms[MOST];
    cl_uint count;
    plain_device device;
    assert_int_equal(clGetPlatformIDs(MOST, platforms, &count), CL_SUCCESS);
    assert_int_equal(clGetDeviceIDs(platforms[count - 1], CL_DEVICE_TYPE_ALL, 1, &device.id, NULL),
                     CL_SUCCESS);
    device.context = clCreateContext(NULL, 1, &device.id, NULL, NULL, NULL);
    device.queue = clCreateCommandQueue(device.context, device.id, 0, NULL);
    assert_non_null(device.queue);
    return device;
}

void close_card(const plain_device *device) {
    clReleaseCommandQueue(device->queue);
    clReleaseContext(device->context);
}

cl_mem new_buffer(const plain_device *device, size_t bytes, cl_int *code) {
    return clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, code);
}

cl_mem new_sub_buffer(cl_mem parent, size_t origin, size_t bytes, cl_int *code) {
    return clCreateSubBuffer(parent, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION,
                             &(cl_buffer_region){origin, bytes}, code);
}

cl_int run_kernel(const plain_device *device, const char *source, cl_mem buffer, size_t items,
                  size_t group) {
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, NULL);
    cl_int code = clBuildProgram(program, 1, &device->id, "-cl-std=CL1.2 -w", NULL, NULL);
    if (code == CL_SUCCESS) {
        cl_kernel kernel = clCreateKernel(program, "run", NULL);
        assert_int_equal(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), CL_SUCCESS);
        code =
            clEnqueueNDRangeKernel(device->queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL);
        clFinish(device->queue);
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
    return code;
}
