/* Searches an index on the host, where that is sooner done than on a device. */
#ifndef VC_SEARCH_INDEX_HOST_SEARCH_H
#define VC_SEARCH_INDEX_HOST_SEARCH_H

#include "search/search.h"

/* False if it leaves the job to the device. After true, the call may have failed. */
bool vc_search_on_host(vc_call *call, const vc_job *job, vc_progress progress);

/* Before work that would take one thread so long: chooses the call's device, whose threads then
 * share it. NULL if the work does not repay looking for devices, if there is none or a fork has put
 * them out of reach, or if the call has failed. */
vc_device *vc_enlist_threads(vc_call *call, vicinal_type precision, double seconds);

/* Has the report name the host as the device. */
void vc_report_host(vc_call *call, vicinal_type precision);

#endif
