/* Checks and prepares the recordings of a study, and takes out of them what would pass for a link.
 */
#ifndef VC_CALL_STUDIES_PREPARATION_H
#define VC_CALL_STUDIES_PREPARATION_H

#include "call/studies/recordings.h"

/* One recording as the caller gave it. */
typedef struct vc_study_input {
    char label[96]; /* by which messages call it; empty if the study has no other */
    vicinal_array array;
    vicinal_options options; /* the call's, with the recording's trials */
    vc_channel_names channels;
    const vicinal_value *times;
} vc_study_input;

/* The study knows its units, and the inputs have the same channels in the same order. */
bool vc_prepare_recordings(vc_study *study, const vc_study_input *inputs, int64_t count,
                           vc_tree *scratch, vc_call *call);

/* Puts the label before a message, which speaks of "the recording". */
void vc_say_where(char *message, size_t capacity, const char *label);

/* Makes room for an array whose columns lie one after the other. */
static inline vicinal_array vc_new_columns(vc_tree *scratch, int64_t rows, int64_t columns) {
    vicinal_array array =
        vc_dense_array(vc_tree_allocate(scratch, vc_multiply(rows, columns), sizeof(double)),
                       VICINAL_FLOAT64, rows, columns);
    array.row_stride = sizeof(double);
    array.column_stride = rows * (int64_t)sizeof(double);
    return array;
}

static inline double *vc_column_in(const vicinal_array *array, int64_t column) {
    return (double *)vc_column_of(array, column).data;
}

#endif
