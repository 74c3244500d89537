/* Where the slots are sorted by a lead of one column, a point's neighbours in it are a range of
 * slots around its own. Counting then needs no list: it goes outwards, a block of slots at a time.
 */

enum { BLOCK = 16 };

INLINE flags is_in_range(global const real *lead, int own, int slot, reals reach) {
    return fabs(lead[own] - lead[slot]) <= reach;
}

/* `direction` is 1 or -1. */
INLINE void count_outwards(findings *found, const walker *w, const point_set *points, int own,
                           int direction, triple reach) {
    global const real *lead = points->shared;
    int slot = own + direction;
    int left = direction > 0 ? points->shape.rows - slot : own;
    /* The lanes whose ranges hold all slots before `slot`. */
    flags goes_on = reach.lead >= 0;
    while (left > 0 && any_lane(goes_on)) {
        /* Up to the block in which some lane's range ends, the lead need not be compared. */
        const reals moving_reach = goes_on ? reach.moving : (reals)-1;
        const reals lead_reach = goes_on ? reach.lead : (reals)INFINITY;
        const int before = left;
        for (; left >= BLOCK &&
               !any_lane(!is_in_range(lead, own, slot + direction * (BLOCK - 1), lead_reach));
             left -= BLOCK, slot += direction * BLOCK) {
            const int lowest = direction > 0 ? slot : slot - (BLOCK - 1);
            const walker block = {w->slab + (size_t)lowest * MOVING_COLUMNS * SLAB, w->own};
            UNROLL for (int i = 0; i < BLOCK; i++) {
                count_where(&found->counts[VC_WITH_MOVING],
                            moving_distance(&block, i) <= moving_reach, 1);
            }
        }
        count_where(&found->counts[VC_IN_LEAD], goes_on, before - left);

        const int count = min(left, (int)BLOCK);
        _Pragma("unroll 4") for (int i = 0; i < count; i++, slot += direction) {
            goes_on = is_in_range(lead, own, slot, reach.lead);
            count_where(&found->counts[VC_IN_LEAD], goes_on, 1);
            count_where(&found->counts[VC_WITH_MOVING],
                        goes_on & (moving_distance(w, slot) <= reach.moving), 1);
        }
        left -= count;
    }
}

INLINE void count_in_ranges(findings *found, const walker *w, const point_set *points, int own,
                            triple reach) {
    NO_UNROLL for (int direction = -1; direction <= 1; direction += 2)
        count_outwards(found, w, points, own, direction, reach);
}
