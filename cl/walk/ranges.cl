/* Where the slots are sorted by a lead of one column, a point's neighbours in it are a range of
 * slots around its own. Counting then needs no list: it goes outwards, a block of slots at a time.
 */

enum { BLOCK = 16 };

/* `direction` is 1 or -1. */
INLINE void count_outwards(counter *c, const walker *w, const point_set *points, int own,
                           int direction) {
    global const real *lead = points->shared;
    int slot = own + direction;
    int left = direction > 0 ? points->shape.rows - slot : own;
    /* The lanes whose ranges hold all slots before `slot`. */
    flags goes_on = c->reach.lead >= 0;
    while (left > 0 && any_lane(goes_on)) {
        /* Up to the block in which some lane's range may end, the lead need not be compared. */
        const reals moving_reach = goes_on ? c->reach.moving : (reals)-1;
        const reals lead_reach = goes_on ? (REFINES ? c->inner : c->reach.lead) : (reals)INFINITY;
        const int before = left;
        for (; left >= BLOCK &&
               !any_lane(fabs(lead[own] - lead[slot + direction * (BLOCK - 1)]) > lead_reach);
             left -= BLOCK, slot += direction * BLOCK) {
            const int lowest = direction > 0 ? slot : slot - (BLOCK - 1);
            const walker block = {w->slab + (size_t)lowest * MOVING_COLUMNS * SLAB, w->own};
            UNROLL for (int i = 0; i < BLOCK; i++) {
                const reals moving = moving_distance(&block, i);
                count_where(&c->within[VC_WITH_MOVING], moving <= moving_reach, 1);
                if (REFINES) /* with one lane, which goes on */
                    count_where(&c->within_inner[VC_WITH_MOVING], moving <= c->inner, 1);
            }
        }
        count_where(&c->within[VC_IN_LEAD], goes_on, before - left);
        if (REFINES)
            count_where(&c->within_inner[VC_IN_LEAD], goes_on, before - left);

        const int count = min(left, (int)BLOCK);
        _Pragma("unroll 4") for (int i = 0; i < count; i++, slot += direction) goes_on =
            count_along(c, fabs(lead[own] - lead[slot]), moving_distance(w, slot));
        left -= count;
    }
}

INLINE void count_in_ranges(counter *c, const walker *w, const point_set *points, int own) {
    NO_UNROLL for (int direction = -1; direction <= 1; direction += 2)
        count_outwards(c, w, points, own, direction);
}
