/* Reading the values of a host, and building those of a result. */
#ifndef VC_RESULT_VALUE_H
#define VC_RESULT_VALUE_H

#include "base/error.h"

/* How a text holds the null character. */
#define VC_NULL_CHARACTER "\xc0\x80"

/* Whether its kind, shape and pointers can be trusted. This does not look into a list or record. */
bool vc_is_well_formed(const vicinal_value *value);

/* A record and any single value count as a list of one, and a null as an empty list. */
int64_t vc_length(const vicinal_value *value);
vicinal_value vc_element(const vicinal_value *value, int64_t index);

/* Also takes a number without a fraction, if `takes_numbers`. */
bool vc_as_integer(const vicinal_value *value, bool takes_numbers, int64_t *integer);
bool vc_as_number(const vicinal_value *value, double *number);

static inline const vicinal_value *vc_members(const vicinal_value *record) {
    return record->data;
}

/* It takes NULL, which vicinal_find gives for a member that is absent. */
static inline bool vc_is_set(const vicinal_value *value) {
    return value && value->kind != VICINAL_KIND_NULL;
}

/* Returns NULL unless the value, which may be NULL itself, is a single text. */
static inline const char *vc_text_of(const vicinal_value *value) {
    return value && value->kind == VICINAL_KIND_TEXT && value->axes == 0 ? value->text : NULL;
}

static inline vicinal_value vc_null(const char *name) {
    return (vicinal_value){.name = name};
}

/* Marks integers that count from the host's base. */
static inline vicinal_value vc_as_places(vicinal_value value) {
    value.flags |= VICINAL_PLACES;
    return value;
}

int64_t vc_element_bytes(vicinal_kind kind);

/* A result with all its memory. A failed allocation is recorded in `error` and leaves a value
 * empty, so a tree can be built without checks, and is dropped if there was one. */
typedef struct vc_tree {
    vicinal_value root; /* vicinal_free finds the tree by this */
    struct vc_block *blocks;
    vc_error *error;
} vc_tree;

vc_tree *vc_new_tree(vc_error *error);

/* It takes NULL. */
void vc_free_tree(vc_tree *tree);

/* Zeroed. NULL after any failure. */
void *vc_tree_allocate(vc_tree *tree, int64_t count, int64_t element_bytes);

/* Takes over memory from malloc, and returns it. After any failure it frees it and returns NULL. */
void *vc_tree_adopt(vc_tree *tree, void *memory);

void *vc_tree_copy(vc_tree *tree, const void *elements, int64_t count, int64_t element_bytes);
const char *vc_tree_text(vc_tree *tree, const char *text);

/* Zeroed. Its elements may be written through vc_elements. */
vicinal_value vc_new_array(vc_tree *tree, const char *name, vicinal_kind kind, int64_t axes,
                           const int64_t *shape);

static inline vicinal_value vc_new_vector(vc_tree *tree, const char *name, vicinal_kind kind,
                                          int64_t length) {
    return vc_new_array(tree, name, kind, 1, &length);
}

/* Only for a value whose memory is a tree's. */
static inline void *vc_elements(const vicinal_value *array) {
    return (void *)array->data;
}

/* An array of integers or numbers as room for a typed function's result. A null gives no room. */
static inline vicinal_output vc_output_of(const vicinal_value *array) {
    return (vicinal_output){array->kind == VICINAL_KIND_INTEGER ? VICINAL_INT64 : VICINAL_FLOAT64,
                            vc_length(array), vc_elements(array)};
}

/* Stores a single value, which has the array's kind, as an element. */
void vc_set_element(const vicinal_value *array, int64_t index, const vicinal_value *element);

/* Reverses the order in which the axes vary, in a copy, and keeps the shape. */
void vc_reorder(vc_tree *tree, vicinal_value *array, bool to_column_major);

/* Collects the members of a record or a list. It begins as {tree}, and must be finished. */
typedef struct vc_builder {
    vc_tree *tree;
    vicinal_value *members;
    int64_t count, capacity;
} vc_builder;

void vc_push(vc_builder *builder, vicinal_value member);

/* As a record, a list, or an array of the kind that all members have. */
vicinal_value vc_finish(vc_builder *builder, const char *name, vicinal_kind kind);

/* Finishes the members as the root of their tree, in the habits of a host with these flags. After a
 * failure it frees the tree, which may be NULL, and returns NULL. */
vicinal_value *vc_hand_over(vc_builder *members, uint32_t host_flags);

static inline int64_t vc_index_base(uint32_t host_flags) {
    return (host_flags & VICINAL_COUNT_FROM_ONE) != 0;
}

#endif
