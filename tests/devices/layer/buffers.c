/* Buffers and sub-buffers: the card's limits on them, and the garbage that they begin with. */
#include "objects.h"

#include <stdlib.h>

static int64_t allocated_bytes(const card *of) {
    int64_t bytes = 0;
    for (const object *each = live_objects; each; each = each->next)
        if (each->kind == BUFFER && each->card == of && !each->parent && !each->is_on_host)
            bytes += (int64_t)each->bytes;
    return bytes;
}

bool is_short_of_memory(const card *of) {
    bool is_short = of && layer.set.free_bytes && allocated_bytes(of) > layer.set.free_bytes;
    layer.seen.shortages += is_short;
    return is_short;
}

static void fill_with_garbage(const object *buffer) {
    static uint64_t state;
    if (!buffer->card || buffer->is_on_host || layer.set.has_exact_buffers ||
        layer.set.skips_kernels)
        return;
    size_t words = buffer->bytes / sizeof state + 1;
    uint64_t *garbage = malloc(words * sizeof state);
    if (!garbage)
        give_up("out of memory");
    for (size_t i = 0; i < words; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        garbage[i] = layer.set.has_plain_garbage ? layer.set.garbage * (UINT64_MAX / 0xff) : state;
    }
    if (driver->clEnqueueWriteBuffer(buffer->machine->queue, buffer->real, CL_TRUE, 0,
                                     buffer->bytes, garbage, 0, NULL, NULL))
        give_up("cannot write garbage");
    free(garbage);
}

static cl_int check_buffer(const card *of, cl_mem_flags flags, size_t bytes) {
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR))
        give_up("buffers made of the program's memory are not emulated yet");
    if (bytes == 0 || (of && (int64_t)bytes > of->largest_allocation))
        return break_rule(CL_INVALID_BUFFER_SIZE, "an allocation of %zu bytes", bytes);
    if (of && !(flags & CL_MEM_ALLOC_HOST_PTR) && allocated_bytes(of) + (int64_t)bytes > of->memory)
        return break_rule(CL_MEM_OBJECT_ALLOCATION_FAILURE, "more allocations than memory");
    return CL_SUCCESS;
}

static cl_mem create_buffer(cl_context handle, cl_mem_flags flags, size_t bytes, UNUSED void *data,
                            cl_int *result) {
    TAKE_TURN;
    const object *context = object_of(handle, CONTEXT);
    if (fails_with(count_call("clCreateBuffer"), result) ||
        fails_with(check_buffer(context->card, flags, bytes), result))
        return NULL;
    cl_mem real = driver->clCreateBuffer(context->machine->context, flags, bytes, NULL, result);
    if (!real)
        return NULL;
    object *made = new_object(BUFFER, real, context);
    made->bytes = bytes;
    made->is_on_host = (flags & CL_MEM_ALLOC_HOST_PTR) != 0;
    fill_with_garbage(made);
    return (cl_mem)made;
}

static cl_int check_region(const object *parent, const cl_buffer_region *region) {
    if (parent->parent)
        return break_rule(CL_INVALID_MEM_OBJECT, "a sub-buffer of a sub-buffer");
    if (region->size == 0 || region->origin + region->size > parent->bytes)
        return break_rule(CL_INVALID_VALUE, "a sub-buffer that is empty or outside its buffer");
    if (parent->card && (int64_t)region->origin % (parent->card->alignment_bits / 8) != 0)
        return break_rule(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a misaligned sub-buffer at %zu",
                          region->origin);
    for (const object *each = live_objects; each; each = each->next)
        if (each->parent == parent && each->origin < region->origin + region->size &&
            region->origin < each->origin + each->bytes)
            return break_rule(CL_INVALID_VALUE, "sub-buffers that overlap at %zu", region->origin);
    return CL_SUCCESS;
}

static cl_mem exact_buffer(const object *sibling, size_t bytes, cl_int *result) {
    return driver->clCreateBuffer(sibling->machine->context, CL_MEM_READ_WRITE, bytes, NULL,
                                  result);
}

static cl_mem create_sub_buffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *info, cl_int *result) {
    TAKE_TURN;
    object *parent = object_of(handle, BUFFER);
    const cl_buffer_region *region = info;
    if (fails_with(count_call("clCreateSubBuffer"), result) ||
        fails_with(check_region(parent, region), result))
        return NULL;
    cl_mem real = layer.set.has_exact_buffers
                      ? exact_buffer(parent, region->size, result)
                      : driver->clCreateSubBuffer(parent->real, flags, type, info, result);
    if (!real)
        return NULL;
    object *made = new_object(BUFFER, real, parent);
    made->parent = parent;
    made->origin = region->origin;
    made->bytes = region->size;
    fill_with_garbage(made);
    return (cl_mem)made;
}

static int sub_buffers_before(const object *buffer) {
    int count = 0;
    for (const object *other = live_objects; other; other = other->next)
        count += other->parent == buffer->parent && other->origin < buffer->origin;
    return count;
}

void layer_spoil_memory(void) {
    for (object *each = live_objects; each; each = each->next) {
        if (each->kind != BUFFER || sub_buffers_before(each) < 2)
            continue;
        if (layer.set.has_exact_buffers)
            each->real = exact_buffer(each, each->bytes, NULL);
        fill_with_garbage(each);
    }
}

static bool has_sub_buffers(const object *buffer) {
    for (const object *each = live_objects; each; each = each->next)
        if (each->parent == buffer)
            return true;
    return false;
}

cl_mem buffer_in_use(const object *buffer) {
    if (!buffer->parent && has_sub_buffers(buffer))
        break_rule(CL_SUCCESS, "a buffer is used beside its sub-buffers");
    return buffer->real;
}

static cl_int release_buffer(cl_mem handle) {
    TAKE_TURN;
    object *buffer = object_of(handle, BUFFER);
    if (has_sub_buffers(buffer))
        break_rule(CL_SUCCESS, "a buffer is released before its sub-buffers");
    /* Oclgrind would pass a buffer's record of what is initialised on to the next one. */
    if (!layer.set.has_exact_buffers)
        driver->clReleaseMemObject(buffer->real);
    release_object(buffer);
    return count_call("clReleaseMemObject");
}

void intercept_buffers(cl_icd_dispatch *table) {
    table->clCreateBuffer = create_buffer;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clReleaseMemObject = release_buffer;
}
