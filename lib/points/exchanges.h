/* Points that lie in trials, and many arrangements of those trials on two sides, a and b. Each side
 * of each arrangement is a set of points of its own. */
#ifndef VC_POINTS_EXCHANGES_H
#define VC_POINTS_EXCHANGES_H

#include <stdbool.h>
#include <stdint.h>

enum { VC_SIDES = 2 };

typedef struct vc_exchanges {
    int64_t trials;
    int32_t *rows;         /* of the round that take part, ascending */
    int32_t *trial_starts; /* among those rows; it ends with their number */
    int64_t arrangements;
    const bool *is_in_b; /* [arrangement][trial] */
    int64_t k;
} vc_exchanges;

int64_t vc_points_on_side(const vc_exchanges *exchanges, int64_t arrangement, int side);

/* The least of those in any arrangement. */
int64_t vc_fewest_on_a_side(const vc_exchanges *exchanges);

#endif
