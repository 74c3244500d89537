/* An array of a call by name may come as a record of its "data" and of what its container knows,
 * such as "trials" and "names". So a binding converts each container by itself, and need not know
 * how several must agree, or which command has a use for what. */
#ifndef VC_CALL_LABELLED_ARRAYS_H
#define VC_CALL_LABELLED_ARRAYS_H

#include "call/commands.h"

/* Returns the same arguments with the records' labels as options, and with plain arrays unless it
 * is a study. Both are a record. The new one is in the call's scratch. */
vicinal_value vc_unlabel_arrays(const vc_named_call *call, const vicinal_value *arguments);

#endif
