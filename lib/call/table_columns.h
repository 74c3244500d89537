/* A labelled array with the member "is_table" is a whole table, whose columns that only date,
 * count or group the rows are no channels, and give it times and trials instead. Its member "dates"
 * names those that the host knows to be dates. */
#ifndef VC_CALL_TABLE_COLUMNS_H
#define VC_CALL_TABLE_COLUMNS_H

#include "call/commands.h"

/* Returns the same arguments without such columns, and with the options' places changed to fit.
 * Both are a record. The new one is in the call's scratch. Sets the call's `left_out_columns`. */
vicinal_value vc_leave_out_counters(vc_named_call *call, const vicinal_value *arguments);

#endif
