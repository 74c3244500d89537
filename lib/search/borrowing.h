/* Lets several threads of one call work on its device at once, each with an engine of its own. */
#ifndef VC_SEARCH_BORROWING_H
#define VC_SEARCH_BORROWING_H

#include "search/search.h"

/* How much work keeps the call's device full; see the tuning's settings of these names. */
typedef struct vc_capacity {
    int64_t workers, job_points, filling_points, most_mended;
} vc_capacity;

bool vc_find_capacity(vc_capacity *capacity, vc_call *call, vicinal_type precision);

/* An engine that shares the compiled programs of the call's device, and takes one of `sharers`
 * parts of its memory. All borrowers have the same lock. The call must run no job until they are
 * returned. */
vc_engine *vc_borrow_engine(vc_call *call, vicinal_type precision, vc_lock *lock, int64_t sharers);

/* The engine keeps its memory and kernels for the next analysis, since a small one would spend half
 * of its time on getting them. A job of the lender's own releases it first, so the lender never
 * works while a borrower is open. Takes NULL too. Record the borrowers' failure in the call first.
 */
void vc_return_engine(vc_call *call, vc_engine *engine);

/* Adds what a borrower's jobs did. */
void vc_merge_report(vicinal_report *whole, const vicinal_report *part);

#endif
