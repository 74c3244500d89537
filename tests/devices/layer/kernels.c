/* Kernels, and their launches within the card's limits. */
#include "objects.h"

#include <stdio.h>
#include <string.h>

static cl_kernel create_kernel(cl_program handle, const char *name, cl_int *result) {
    TAKE_TURN;
    const object *program = object_of(handle, PROGRAM);
    if (fails_with(count_call("clCreateKernel"), result))
        return NULL;
    cl_kernel real = program->real ? driver->clCreateKernel(program->real, name, result) : NULL;
    if (!real && !layer.set.skips_kernels)
        return NULL;
    object *made = new_object(KERNEL, real, program);
    snprintf(made->name, sizeof made->name, "%s", name);
    return (cl_kernel)made;
}

static cl_int release_kernel(cl_kernel handle) {
    TAKE_TURN;
    object *kernel = object_of(handle, KERNEL);
    if (kernel->real)
        driver->clReleaseKernel(kernel->real);
    release_object(kernel);
    return count_call("clReleaseKernel");
}

static cl_int get_group_info(cl_kernel handle, UNUSED cl_device_id device,
                             cl_kernel_work_group_info question, size_t room, void *place,
                             size_t *size) {
    TAKE_TURN;
    const object *kernel = object_of(handle, KERNEL);
    cl_int code = count_call("clGetKernelWorkGroupInfo");
    if (code)
        return code;
    if (kernel->card && question == CL_KERNEL_WORK_GROUP_SIZE)
        return answer(&(size_t){(size_t)kernel->card->kernel_work_group}, sizeof(size_t), room,
                      place, size);
    return driver->clGetKernelWorkGroupInfo(kernel->real, kernel->machine->device, question, room,
                                            place, size);
}

/* Buffers are passed on at the launch, by when they must still exist. */
static cl_int set_argument(cl_kernel handle, cl_uint index, size_t bytes, const void *value) {
    TAKE_TURN;
    object *kernel = object_of(handle, KERNEL);
    cl_int code = count_call("clSetKernelArg");
    if (code)
        return code;
    if (index >= MAX_ARGUMENTS)
        give_up("too many arguments");
    void *buffer = NULL;
    if (value && bytes == sizeof buffer)
        memcpy(&buffer, value, bytes);
    kernel->arguments[index] = find_object(buffer, BUFFER);
    if (kernel->arguments[index] || !kernel->real)
        return CL_SUCCESS;
    return driver->clSetKernelArg(kernel->real, index, bytes, value);
}

static cl_int pass_buffers(const object *kernel) {
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < MAX_ARGUMENTS && !code; i++)
        if (kernel->arguments[i]) {
            cl_mem real = buffer_in_use(object_of(kernel->arguments[i], BUFFER));
            code = driver->clSetKernelArg(kernel->real, i, sizeof(cl_mem), &real);
        }
    return code;
}

static cl_int check_launch(const object *kernel, size_t items, size_t group) {
    const card *of = kernel->card;
    cl_ulong local_bytes = 0;
    if (kernel->real)
        driver->clGetKernelWorkGroupInfo(kernel->real, kernel->machine->device,
                                         CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes,
                                         NULL);
    if (items == 0 || (of->has_32_bit_addresses && items > UINT32_MAX))
        return break_rule(CL_INVALID_GLOBAL_WORK_SIZE, "%s has %zu work-items", kernel->name,
                          items);
    if (group == 0 || (int64_t)group > of->kernel_work_group || items % group != 0)
        return break_rule(CL_INVALID_WORK_GROUP_SIZE, "%s has work-groups of %zu", kernel->name,
                          group);
    if ((int64_t)local_bytes > of->local_memory)
        return break_rule(CL_OUT_OF_RESOURCES, "%s has too much local memory", kernel->name);
    return is_short_of_memory(of) ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_SUCCESS;
}

static void record_launch(const object *kernel, int64_t items) {
    kernel_record *record = layer.seen.kernels;
    while (record->name[0] && strcmp(record->name, kernel->name) != 0)
        if (++record == layer.seen.kernels + MAX_KERNEL_RECORDS - 1)
            give_up("too many kernels");
    memcpy(record->name, kernel->name, sizeof record->name);
    record->launches++;
    record->work_items += items;
    if (items > record->most_work_items)
        record->most_work_items = items;
    layer.seen.launches++;
}

static cl_int launch(cl_command_queue queue_handle, cl_kernel handle, cl_uint dimensions,
                     const size_t *offset, const size_t *items, const size_t *group, cl_uint waits,
                     const cl_event *awaited, cl_event *event) {
    TAKE_TURN;
    object *queue = object_of(queue_handle, QUEUE);
    const object *kernel = object_of(handle, KERNEL);
    if (dimensions != 1 || !group)
        give_up("only launches of one dimension and a given work-group are emulated yet");
    cl_int code = count_call("clEnqueueNDRangeKernel");
    if (!code && kernel->card)
        code = check_launch(kernel, *items, *group);
    if (!code && layer.set.fails_every_launch)
        code = layer.set.failure;
    if (code || drops_command(queue, waits, awaited, event))
        return code;
    if (kernel->card)
        record_launch(kernel, (int64_t)*items);

    await_events(waits, awaited);
    cl_event real = NULL;
    code = kernel->real ? pass_buffers(kernel)
                        : driver->clEnqueueMarkerWithWaitList(queue->real, 0, NULL, &real);
    if (kernel->real && !code)
        code = driver->clEnqueueNDRangeKernel(queue->real, kernel->real, 1, offset, items, group, 0,
                                              NULL, &real);
    return finish_enqueue(code, queue, real, event);
}

void intercept_kernels(cl_icd_dispatch *table) {
    table->clCreateKernel = create_kernel;
    table->clReleaseKernel = release_kernel;
    table->clGetKernelWorkGroupInfo = get_group_info;
    table->clSetKernelArg = set_argument;
    table->clEnqueueNDRangeKernel = launch;
}
