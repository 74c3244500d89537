#include "result/value.h"

#include "base/memory.h"
#include "base/size.h"

#include <math.h>
#include <string.h>

/* ---- Making and finding ---- */

vicinal_value vicinal_boolean(const char *name, int value) {
    return (vicinal_value){name, VICINAL_KIND_BOOLEAN, .integer = value != 0};
}

vicinal_value vicinal_integer(const char *name, int64_t value) {
    return (vicinal_value){name, VICINAL_KIND_INTEGER, .integer = value};
}

vicinal_value vicinal_number(const char *name, double value) {
    return (vicinal_value){name, VICINAL_KIND_NUMBER, .number = value};
}

vicinal_value vicinal_text(const char *name, const char *text) {
    return (vicinal_value){name, text ? VICINAL_KIND_TEXT : VICINAL_KIND_NULL, .text = text};
}

vicinal_value vicinal_data(const char *name, const vicinal_array *array) {
    return (vicinal_value){name, array ? VICINAL_KIND_DATA : VICINAL_KIND_NULL, .data = array};
}

vicinal_value vicinal_values(const char *name, vicinal_kind kind, const void *elements,
                             int64_t count) {
    return (vicinal_value){name, kind, .axes = 1, .shape = {count}, .data = elements};
}

const vicinal_value *vicinal_find(const vicinal_value *record, const char *name) {
    if (!record || !name || record->kind != VICINAL_KIND_RECORD || !record->data)
        return NULL;
    const vicinal_value *members = vc_members(record);
    for (int64_t i = 0; i < record->shape[0]; i++)
        if (members[i].name && strcmp(members[i].name, name) == 0)
            return &members[i];
    return NULL;
}

/* ---- Reading ---- */

static int64_t count_elements(int64_t axes, const int64_t *shape) {
    int64_t count = 1;
    for (int64_t axis = 0; axis < axes; axis++)
        count = shape[axis] < 0 ? VC_TOO_LARGE : vc_multiply(count, shape[axis]);
    return count;
}

bool vc_is_well_formed(const vicinal_value *value) {
    if (value->kind > VICINAL_KIND_DATA || value->axes < 0 || value->axes > VICINAL_MAX_AXES)
        return false;
    if (value->kind == VICINAL_KIND_NULL || value->kind == VICINAL_KIND_DATA)
        return value->axes == 0 && (value->kind == VICINAL_KIND_NULL || value->data);
    if (value->kind >= VICINAL_KIND_BYTES && value->axes != 1)
        return false;
    if (value->axes == 0)
        return value->kind != VICINAL_KIND_TEXT || value->text;
    for (int64_t axis = 0; axis < value->axes; axis++)
        if (value->shape[axis] < 0)
            return false;
    const int64_t count = count_elements(value->axes, value->shape);
    return count < VC_TOO_LARGE && (count == 0 || value->data);
}

static bool is_single(const vicinal_value *value) {
    return value->axes == 0 || value->kind == VICINAL_KIND_RECORD ||
           value->kind == VICINAL_KIND_BYTES;
}

int64_t vc_length(const vicinal_value *value) {
    return is_single(value) ? value->kind != VICINAL_KIND_NULL
                            : count_elements(value->axes, value->shape);
}

vicinal_value vc_element(const vicinal_value *value, int64_t index) {
    if (is_single(value))
        return *value;
    switch (value->kind) {
    case VICINAL_KIND_BOOLEAN:
        return vicinal_boolean(NULL, ((const uint8_t *)value->data)[index]);
    case VICINAL_KIND_NUMBER:
        return vicinal_number(NULL, ((const double *)value->data)[index]);
    case VICINAL_KIND_TEXT:
        return vicinal_text(NULL, ((const char *const *)value->data)[index]);
    case VICINAL_KIND_LIST:
        return vc_members(value)[index];
    default:
        return (vicinal_value){NULL, value->kind, .integer = ((const int64_t *)value->data)[index]};
    }
}

bool vc_as_integer(const vicinal_value *value, bool takes_numbers, int64_t *integer) {
    const bool is_whole = takes_numbers && value->kind == VICINAL_KIND_NUMBER &&
                          fabs(value->number) < 0x1p63 && value->number == floor(value->number);
    *integer = is_whole ? (int64_t)value->number : value->integer;
    return value->axes == 0 && (is_whole || value->kind == VICINAL_KIND_INTEGER);
}

bool vc_as_number(const vicinal_value *value, double *number) {
    const bool is_integer = value->kind == VICINAL_KIND_INTEGER;
    *number = is_integer ? (double)value->integer : value->number;
    return value->axes == 0 && (is_integer || value->kind == VICINAL_KIND_NUMBER);
}

int64_t vc_element_bytes(vicinal_kind kind) {
    switch (kind) {
    case VICINAL_KIND_BOOLEAN:
    case VICINAL_KIND_BYTES:
        return 1;
    case VICINAL_KIND_TEXT:
        return sizeof(const char *);
    case VICINAL_KIND_LIST:
    case VICINAL_KIND_RECORD:
        return sizeof(vicinal_value);
    default:
        return sizeof(int64_t);
    }
}

/* ---- Trees ---- */

typedef struct vc_block {
    struct vc_block *next;
    void *adopted; /* is freed with the block */
    max_align_t content[];
} vc_block;

vc_tree *vc_new_tree(vc_error *error) {
    vc_tree *tree = vc_allocate(1, sizeof *tree, error);
    if (tree)
        tree->error = error;
    return tree;
}

void vc_free_tree(vc_tree *tree) {
    while (tree && tree->blocks) {
        vc_block *block = tree->blocks;
        tree->blocks = block->next;
        free(block->adopted);
        free(block);
    }
    free(tree);
}

void vicinal_free(vicinal_value *result) {
    vc_free_tree((vc_tree *)result);
}

void *vc_tree_allocate(vc_tree *tree, int64_t count, int64_t element_bytes) {
    const int64_t bytes = vc_add(sizeof(vc_block), vc_multiply(count, element_bytes));
    vc_block *block = vc_ok(tree->error) ? vc_allocate(bytes, 1, tree->error) : NULL;
    if (!block)
        return NULL;
    block->next = tree->blocks;
    tree->blocks = block;
    return block->content;
}

void *vc_tree_adopt(vc_tree *tree, void *memory) {
    if (vc_tree_allocate(tree, 0, 1))
        return tree->blocks->adopted = memory;
    free(memory);
    return NULL;
}

void *vc_tree_copy(vc_tree *tree, const void *elements, int64_t count, int64_t element_bytes) {
    void *copy = vc_tree_allocate(tree, count, element_bytes);
    return copy && count > 0 ? memcpy(copy, elements, (size_t)(count * element_bytes)) : copy;
}

const char *vc_tree_text(vc_tree *tree, const char *text) {
    return vc_tree_copy(tree, text, (int64_t)strlen(text) + 1, 1);
}

vicinal_value vc_new_array(vc_tree *tree, const char *name, vicinal_kind kind, int64_t axes,
                           const int64_t *shape) {
    vicinal_value array = {name, kind, .axes = axes};
    array.data = vc_tree_allocate(tree, count_elements(axes, shape), vc_element_bytes(kind));
    if (array.data)
        memcpy(array.shape, shape, (size_t)axes * sizeof *shape);
    return array;
}

void vc_set_element(const vicinal_value *array, int64_t index, const vicinal_value *element) {
    void *elements = vc_elements(array);
    if (!elements)
        return;
    switch (array->kind) {
    case VICINAL_KIND_BOOLEAN:
        ((uint8_t *)elements)[index] = element->integer != 0;
        break;
    case VICINAL_KIND_NUMBER:
        ((double *)elements)[index] = element->number;
        break;
    case VICINAL_KIND_TEXT:
        ((const char **)elements)[index] = element->text;
        break;
    case VICINAL_KIND_LIST:
    case VICINAL_KIND_RECORD:
        ((vicinal_value *)elements)[index] = *element;
        break;
    default:
        ((int64_t *)elements)[index] = element->integer;
    }
}

/* Inlined with a constant size, each memcpy is one move. */
static inline void copy_elements(char *to, int64_t to_step, const char *from, int64_t from_step,
                                 int64_t count, int64_t bytes) {
    for (int64_t i = 0; i < count; i++)
        memcpy(to + i * to_step * bytes, from + i * from_step * bytes, (size_t)bytes);
}

void vc_reorder(vc_tree *tree, vicinal_value *array, bool to_column_major) {
    if (array->axes < 2)
        return;
    const vicinal_value copy = vc_new_array(tree, NULL, array->kind, array->axes, array->shape);
    const int64_t bytes = vc_element_bytes(array->kind);
    const int64_t width = array->shape[array->axes - 1];
    const int64_t lines = vc_length(&copy) ? vc_length(&copy) / width : 0; /* along the last axis */
    const int64_t to_step = to_column_major ? lines : 1;
    const int64_t from_step = to_column_major ? 1 : lines;
    for (int64_t line = 0; line < lines; line++) {
        int64_t by_columns = array->axes == 2 ? line : 0;
        for (int64_t axis = array->axes - 2, rest = line; array->axes > 2 && axis >= 0; axis--) {
            by_columns = by_columns * array->shape[axis] + rest % array->shape[axis];
            rest /= array->shape[axis];
        }
        char *to =
            (char *)vc_elements(&copy) + (to_column_major ? by_columns : line * width) * bytes;
        const char *from =
            (const char *)array->data + (to_column_major ? line * width : by_columns) * bytes;
        if (bytes == sizeof(double))
            copy_elements(to, to_step, from, from_step, width, sizeof(double));
        else
            copy_elements(to, to_step, from, from_step, width, bytes);
    }
    array->data = copy.data;
}

void vc_push(vc_builder *builder, vicinal_value member) {
    if (builder->count == builder->capacity) {
        const int64_t capacity = vc_max(2 * builder->capacity, 32);
        vicinal_value *grown = vc_grow(builder->members, builder->count, capacity, sizeof member,
                                       builder->tree->error);
        if (!grown)
            return;
        builder->members = grown;
        builder->capacity = capacity;
    }
    builder->members[builder->count++] = member;
}

vicinal_value vc_finish(vc_builder *builder, const char *name, vicinal_kind kind) {
    const vicinal_value whole = vc_new_vector(builder->tree, name, kind, builder->count);
    for (int64_t i = 0; i < builder->count; i++)
        vc_set_element(&whole, i, &builder->members[i]);
    free(builder->members);
    return whole;
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as a result does. */
static void adapt(vc_tree *tree, vicinal_value *value, uint32_t host_flags) {
    const bool has_members = value->kind == VICINAL_KIND_LIST || value->kind == VICINAL_KIND_RECORD;
    for (int64_t i = 0; has_members && i < value->shape[0]; i++)
        adapt(tree, (vicinal_value *)vc_elements(value) + i, host_flags);
    if (value->flags & VICINAL_PLACES) {
        int64_t *places = value->axes ? vc_elements(value) : &value->integer;
        for (int64_t i = vc_length(value) - 1; i >= 0; i--)
            places[i] += vc_index_base(host_flags);
    }
    if (host_flags & VICINAL_COLUMN_MAJOR)
        vc_reorder(tree, value, true);
}

vicinal_value *vc_hand_over(vc_builder *members, uint32_t host_flags) {
    vc_tree *tree = members->tree;
    if (!tree)
        return NULL;
    tree->root = vc_finish(members, NULL, VICINAL_KIND_RECORD);
    if (vc_ok(tree->error) && (host_flags & (VICINAL_COUNT_FROM_ONE | VICINAL_COLUMN_MAJOR)))
        adapt(tree, &tree->root, host_flags);
    if (vc_ok(tree->error))
        return &tree->root;
    vc_free_tree(tree);
    return NULL;
}
