/* The card's platform and device, listed after the real ones, and contexts. */
#include "objects.h"

#include <string.h>

enum { MAX_PLATFORMS = 16, MAX_MACHINES = 4, MAX_CARDS = 8 };

static char card_handles[1 + MAX_CARDS];
#define CARD_PLATFORM ((cl_platform_id)&card_handles[0])
#define CARD_DEVICE(index) ((cl_device_id)&card_handles[1 + (index)])

/* NULL for a real device. */
static const card *card_of(cl_device_id device) {
    for (int i = 0; i <= layer.set.more_cards; i++)
        if (device == CARD_DEVICE(i))
            return layer.set.card + i;
    return NULL;
}

#define ANSWER(type, value) answer(&(type){(type)(value)}, sizeof(type), room, place, size)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, room, place, size)

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
    TAKE_TURN;
    cl_int code = count_call("clGetPlatformIDs");
    if (code)
        return code;
    cl_platform_id all[MAX_PLATFORMS + 1];
    cl_uint found = 0;
    if (!layer.set.hides_real_devices)
        driver->clGetPlatformIDs(MAX_PLATFORMS, all, &found);
    if (layer.set.card)
        all[found++] = CARD_PLATFORM;
    for (cl_uint i = 0; i < found && i < room; i++)
        platforms[i] = all[i];
    if (count)
        *count = found;
    return CL_SUCCESS;
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info question, size_t room,
                                void *place, size_t *size) {
    TAKE_TURN;
    cl_int code = count_call("clGetPlatformInfo");
    if (code)
        return code;
    if (platform != CARD_PLATFORM)
        return driver->clGetPlatformInfo(platform, question, room, place, size);
    return question == CL_PLATFORM_NAME ? ANSWER_TEXT(layer.set.card->platform) : CL_INVALID_VALUE;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count) {
    TAKE_TURN;
    cl_int code = count_call("clGetDeviceIDs");
    if (code)
        return code;
    if (platform != CARD_PLATFORM)
        return driver->clGetDeviceIDs(platform, type, room, devices, count);
    const cl_uint found = 1 + (cl_uint)layer.set.more_cards;
    for (cl_uint i = 0; i < found && i < room; i++)
        devices[i] = CARD_DEVICE(i);
    if (count)
        *count = found;
    return CL_SUCCESS;
}

static cl_device_id first_real_device(void) {
    cl_platform_id platform;
    cl_device_id device;
    if (driver->clGetPlatformIDs(1, &platform, NULL) ||
        driver->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        give_up("there is no real device to do the card's work");
    return device;
}

static cl_int describe_card(const card *of, cl_device_info question, size_t room, void *place,
                            size_t *size) {
    const cl_device_fp_config basics = CL_FP_ROUND_TO_NEAREST | CL_FP_INF_NAN | CL_FP_FMA;
    const size_t group = (size_t)of->work_group;
    switch (question) {
    case CL_DEVICE_NAME:
        return ANSWER_TEXT(of->name);
    case CL_DEVICE_VENDOR:
        return ANSWER_TEXT(of->vendor);
    case CL_DEVICE_VERSION:
        return ANSWER_TEXT("OpenCL 1.2 emulated");
    case CL_DRIVER_VERSION:
        return ANSWER_TEXT("emulated");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, of->cpu_lanes ? CL_DEVICE_TYPE_CPU : CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_COMPILER_AVAILABLE:
        return ANSWER(cl_bool, CL_TRUE);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, of->is_integrated || of->cpu_lanes);
    case CL_DEVICE_ADDRESS_BITS:
        return ANSWER(cl_uint, of->has_32_bit_addresses ? 32 : 64);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
        return ANSWER(cl_uint, of->alignment_bits);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, of->memory);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, of->largest_allocation);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, of->local_memory);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, group);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return answer((size_t[]){group, group, group}, 3 * sizeof group, room, place, size);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, of->compute_units);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        if (of->cpu_lanes == REAL_LANES)
            return driver->clGetDeviceInfo(first_real_device(), question, room, place, size);
        return ANSWER(cl_uint, of->cpu_lanes ? of->cpu_lanes : 1);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config,
                      basics | (of->has_inexact_sqrt ? 0 : CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT));
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, has_float64(of) ? basics | CL_FP_DENORM : 0);
    case CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV:
        return of->compute_capability ? ANSWER(cl_uint, of->compute_capability / 10)
                                      : CL_INVALID_VALUE;
    case CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV:
        return of->compute_capability ? ANSWER(cl_uint, of->compute_capability % 10)
                                      : CL_INVALID_VALUE;
    case CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV:
        return of->compute_capability ? ANSWER(cl_bool, !of->has_no_watchdog) : CL_INVALID_VALUE;
    case CL_DEVICE_BOARD_NAME_AMD:
        return of->board_name ? ANSWER_TEXT(of->board_name) : CL_INVALID_VALUE;
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int get_device_info(cl_device_id device, cl_device_info question, size_t room,
                              void *place, size_t *size) {
    TAKE_TURN;
    cl_int code = count_call("clGetDeviceInfo");
    if (code)
        return code;
    return card_of(device) ? describe_card(card_of(device), question, room, place, size)
                           : driver->clGetDeviceInfo(device, question, room, place, size);
}

static machine *machine_of(cl_device_id device) {
    static machine machines[MAX_MACHINES];
    machine *found = machines;
    while (found->device && found->device != device)
        if (++found == machines + MAX_MACHINES)
            give_up("too many real devices");
    if (!found->device) {
        found->device = device;
        found->context = driver->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
        found->queue = driver->clCreateCommandQueue(found->context, device, 0, NULL);
    }
    if (!found->queue)
        give_up("the real device cannot be opened");
    return found;
}

static cl_context create_context(UNUSED const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 UNUSED void (*notify)(const char *, const void *, size_t, void *),
                                 UNUSED void *data, cl_int *result) {
    TAKE_TURN;
    cl_int code = count_call("clCreateContext");
    if (count != 1)
        code = break_rule(CL_INVALID_VALUE, "a context of %u devices", count);
    if (fails_with(code, result))
        return NULL;
    object *made = new_object(CONTEXT, NULL, NULL);
    made->card = card_of(devices[0]);
    made->machine = machine_of(made->card ? first_real_device() : devices[0]);
    return (cl_context)made;
}

static cl_int retain_context(cl_context context) {
    TAKE_TURN;
    return retain_object(object_of(context, CONTEXT), "clRetainContext");
}

static cl_int release_context(cl_context context) {
    TAKE_TURN;
    release_object(object_of(context, CONTEXT));
    return count_call("clReleaseContext");
}

void intercept_devices(cl_icd_dispatch *table) {
    table->clGetPlatformIDs = get_platforms;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceIDs = get_devices;
    table->clGetDeviceInfo = get_device_info;
    table->clCreateContext = create_context;
    table->clRetainContext = retain_context;
    table->clReleaseContext = release_context;
}
