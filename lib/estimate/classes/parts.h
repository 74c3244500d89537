/* Some rows of a table's versions, as versions of their own. */
#ifndef VC_ESTIMATE_CLASSES_PARTS_H
#define VC_ESTIMATE_CLASSES_PARTS_H

#include "estimate/versions.h"

/* It points into itself, so it must not be moved. */
typedef struct vc_part {
    vc_versions versions;
    vc_table table;
    vc_job model;
    vc_column *columns;
    vc_window *windows;
    int32_t *rows; /* among those of the table's shuffle */
} vc_part;

/* `rows` are ascending, and `all` may be a part itself. The part has the first `variables` of X, Y
 * and Z. The model of `all` is one chunk with its trials. Release the part, even after a failure.
 */
bool vc_take_part(vc_part *part, vc_call *call, vc_versions all, const int32_t *rows, int64_t count,
                  int variables);

void vc_free_part(vc_part *part);

#endif
