#include "objects.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

object *live_objects;

static pthread_mutex_t turns = PTHREAD_MUTEX_INITIALIZER;

int begin_turn(void) {
    return pthread_mutex_lock(&turns);
}

void end_turn(UNUSED const int *turn) {
    pthread_mutex_unlock(&turns);
}

void give_up(const char *why) {
    fprintf(stderr, "layer: %s\n", why);
    abort();
}

void *new_object(kind of, void *real, const object *sibling) {
    object *made = malloc(sizeof *made);
    if (!made)
        give_up("out of memory");
    *made = (object){.next = live_objects, .kind = of, .references = 1, .real = real};
    if (sibling) {
        made->card = sibling->card;
        made->machine = sibling->machine;
    }
    return live_objects = made;
}

cl_int retain_object(object *wanted, const char *call) {
    const cl_int code = count_call(call);
    wanted->references += code == CL_SUCCESS;
    return code;
}

void release_object(object *unwanted) {
    if (--unwanted->references > 0)
        return;
    object **link = &live_objects;
    while (*link != unwanted)
        link = &(*link)->next;
    *link = unwanted->next;
    free(unwanted->source);
    free(unwanted);
}

object *find_object(const void *handle, kind of) {
    object *found = live_objects;
    while (found && found != handle)
        found = found->next;
    return found && found->kind == of ? found : NULL;
}

object *object_of(const void *handle, kind of) {
    object *found = find_object(handle, of);
    if (!found)
        give_up("a handle is NULL, released or of the wrong kind");
    return found;
}

int64_t layer_live_objects(void) {
    int64_t count = 0;
    for (const object *each = live_objects; each; each = each->next)
        count++;
    return count;
}

cl_int break_rule(cl_int code, const char *format, ...) {
    if (layer.broken_rule[0])
        return code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(layer.broken_rule, sizeof layer.broken_rule, format, arguments);
    va_end(arguments);
    return code;
}

cl_int count_call(const char *name) {
    int64_t call = ++layer.seen.calls;
    int64_t failing = layer.set.failing_call;
    if (call == failing)
        layer.seen.failed_call = name;
    bool fails = call == failing || (layer.set.keeps_failing && call > failing);
    return fails ? layer.set.failure : CL_SUCCESS;
}

bool fails_with(cl_int code, cl_int *result) {
    if (result)
        *result = code;
    return code != CL_SUCCESS;
}

cl_int answer(const void *value, size_t bytes, size_t room, void *place, size_t *size) {
    if (place && room < bytes)
        return CL_INVALID_VALUE;
    if (place)
        memcpy(place, value, bytes);
    if (size)
        *size = bytes;
    return CL_SUCCESS;
}
