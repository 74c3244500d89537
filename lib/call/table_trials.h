/* The trials of a long table, from the columns that say to which trial or subject a row belongs. */
#ifndef VC_CALL_TABLE_TRIALS_H
#define VC_CALL_TABLE_TRIALS_H

#include "result/value.h"

/* Whether a column that is named as trials or subjects are goes round its labels while the time
 * stands still, as in a table that is sorted by time. */
bool vc_are_interleaved(const vicinal_array *labels, const double *times);

/* Returns the label "trials" for the table. A trial ends where one of the columns in `keys`
 * changes, and where one of the table's own trials does. Records an error if most would have one
 * row. */
vicinal_value vc_divide_table(const vicinal_value *table, const vicinal_array *data,
                              const vc_builder *keys);

#endif
