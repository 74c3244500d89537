/* An OpenCL driver with one platform, which answers every request for devices with the error
 * number in BROKEN_DRIVER_ERROR. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>

#include <stdlib.h>
#include <string.h>

static cl_int get_platform_info(cl_platform_id id, cl_platform_info question, size_t room,
                                void *answer, size_t *size) {
    (void)id;
    const char *text = question == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                       : question == CL_PLATFORM_VERSION  ? "OpenCL 1.2 broken"
                                                          : "Broken";
    if (size)
        *size = strlen(text) + 1;
    if (answer && room <= strlen(text))
        return CL_INVALID_VALUE;
    if (answer)
        memcpy(answer, text, strlen(text) + 1);
    return CL_SUCCESS;
}

static cl_int get_device_ids(cl_platform_id id, cl_device_type type, cl_uint room,
                             cl_device_id *devices, cl_uint *count) {
    (void)id, (void)type, (void)room, (void)devices;
    if (count)
        *count = 0;
    const char *error = getenv("BROKEN_DRIVER_ERROR");
    return error ? (cl_int)strtol(error, NULL, 10) : CL_DEVICE_NOT_FOUND;
}

static cl_int get_platform_ids(cl_uint room, cl_platform_id *ids, cl_uint *count) {
    static const cl_icd_dispatch dispatch = {.clGetPlatformInfo = get_platform_info,
                                             .clGetDeviceIDs = get_device_ids};
    static const cl_icd_dispatch *platform = &dispatch;
    if (ids && room > 0)
        ids[0] = (cl_platform_id)&platform;
    if (count)
        *count = 1;
    return CL_SUCCESS;
}

void *clGetExtensionFunctionAddress(const char *name) {
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        return __extension__(void *) get_platform_ids;
    return strcmp(name, "clGetPlatformInfo") == 0 ? __extension__(void *) get_platform_info : NULL;
}
