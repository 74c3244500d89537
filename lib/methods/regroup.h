/* A packet meets all that its widest radius reaches, and a warp waits for its widest. So before a
 * count, queries of like radius are put together within stretches. A tree's queries gain more by
 * being near one another, so there only outlying radii are moved. In a warp that splits, a wide
 * radius holds up no other query, and none is. */
#ifndef VC_METHODS_REGROUP_H
#define VC_METHODS_REGROUP_H

#include "methods/packets.h"

/* Returns the region of keys that lists the slots, or VC_NO_REGION where there is nothing to gain.
 */
int vc_regroup_by_radius(vc_active_batch *active, const vc_pass *pass, vc_packets form);

#endif
