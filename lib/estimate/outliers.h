/* A few values far from the rest inflate a column's deviation. Normalising by that deviation
 * squeezes the other values together, and noise in proportion to it drowns them. */
#ifndef VC_ESTIMATE_OUTLIERS_H
#define VC_ESTIMATE_OUTLIERS_H

#include "search/search.h"

/* Takes the scalings of a scaled job's points, as [chunk][column]; those of a shared variable are
 * read in chunk 0 and copied to the other chunks. Warns of a column that outliers squeeze.
 *
 * If the job is not normalised, a column whose noise would drown it gets the mean and deviation of
 * its other values. Returns whether any column did. */
bool vc_allow_for_outliers(vc_call *call, const vc_job *job, vc_scaling *scalings);

/* The same for one column by itself, without a warning. Returns whether it has outliers. */
bool vc_allow_for_outliers_in(const vicinal_array *series, const vc_preparation *preparation,
                              vc_scaling *scaling);

#endif
