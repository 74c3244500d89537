/* The square of a tiny difference underflows, so Euclidean distances between points that nearly
 * coincide come out as 0 or with few digits. */
#ifndef VC_CALL_UNDERFLOW_H
#define VC_CALL_UNDERFLOW_H

#include "search/search.h"

/* For a finished Euclidean search that met values below vc_least_coordinate. Fails, and names the
 * query, if a result rests on such a distance. */
bool vc_check_underflow(vc_call *call, const vc_job *job);

#endif
