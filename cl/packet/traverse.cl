/* Leads a packet through its chunk's points. What is made of them is up to the collector, which the
 * file after this one defines. The tree is described in tree/boxes.cl.
 *
 * Settings: LEAF, which is 0 for the tiled scan: no tree, and every point is met; SIFTS to
 * take the way of sieve/traverse.cl. */

#define POINT_PARAMETERS                                                                           \
    global const point *points, global const exact_point *exact_points, global const int *starts,  \
        int longest, global const ulong *order, global const box *boxes,                           \
        global const int *lowest_rows, global const transposed_leaf *transposed, int width,        \
        global const void *levels, global const void *sieves
#define POINT_ARGUMENTS                                                                            \
    points, exact_points, starts, longest, order, boxes, lowest_rows, transposed, width, levels,   \
        sieves

/* One chunk's. */
typedef struct {
    global const point *points;
    global const exact_point *exact_points;
    global const ulong *order;
    span rows;
    global const box *boxes;
    global const int *lowest_rows;
    global const transposed_leaf *transposed;
    int width;
    global const void *levels, *sieves; /* of all chunks */
    int longest;
} tree;

INLINE tree tree_of(int chunk, POINT_PARAMETERS) {
    span rows = chunk_span(starts, longest, chunk);
    size_t first_node = (size_t)chunk * 2 * width;
    tree t = {points + rows.start,
              exact_points + rows.start,
              order,
              rows,
              boxes + first_node,
              lowest_rows + first_node,
              transposed + first_node / 2,
              width,
              levels,
              sieves,
              longest};
    return t;
}

INLINE int row_in(const tree *t, int slot) {
    return LEAF ? (int)(uint)t->order[t->rows.start + slot] : slot;
}

INLINE exact_distances exact_distances_at(const packet *p, const tree *t, int slot) {
    return exact_distances_to(p, REFINES ? t->exact_points + slot
                                         : (global const exact_point *)t->points + slot);
}

typedef struct collector collector;

/* Whether the packet must look inside a node that holds `size` points. */
INLINE bool enters(collector *found, const packet *p, const tree *t, int node, int size);

/* The points in slots [slot, slot + count), where count is a constant: STRIDE, or 1. A
 * filter returns a bit for each that it leaves unsettled. */
INLINE uint meet(collector *found, const packet *p, const tree *t, int slot, int count);

INLINE void settle(collector *found, const packet *p, const tree *t, int slot);

/* Has each query that `enters` has just let in meet a full leaf alone, unless that is no gain. */
INLINE bool meets_transposed(collector *found, const packet *p, const tree *t, int leaf);

INLINE void settle_each(collector *found, const packet *p, const tree *t, int first, uint bits) {
    NO_UNROLL for (; FILTERS && bits; bits &= bits - 1)
        settle(found, p, t, first + lowest_bit(bits));
}

/* A filter's way of meets_transposed: each query of a warp that has touched the leaf meets it
 * alone, and settles the points up to its bound. Settling may lower that. */
INLINE bool filters_alone(collector *found, const packet *p, const tree *t, int leaf, flags touched,
                          const reals *bound) {
#if MOST_ALONE
    const uint queries = partner_bits(touched);
    if (popcount(queries) > MOST_ALONE)
        return false;
    NO_UNROLL for (int i = 0; i < LEAF; i += PARTNERS) {
        const position held = held_point(t->points, leaf * LEAF + i);
        uint near = 0;
        FOR_EACH_PARTNER(partner, queries) {
            hand_bits_to(partner, &near,
                         distances_from_partner(p, partner, &held).in[0] <=
                             from_partner(*bound, partner));
        }
        settle_each(found, p, t, leaf * LEAF + i, near);
    }
#endif
    return MOST_ALONE > 0;
}

/* The work-items of a GPU wait for one another. So they settle after 32 points, when many have some
 * to settle, each its own. */
INLINE void meet_all(collector *found, const packet *p, const tree *t, int slot, int end) {
    do {
        const int first = slot;
        const int stop = FILTERS ? min(slot + 32, end) : end;
        uint unsettled = 0;
        NO_UNROLL for (; slot + STRIDE <= stop; slot += STRIDE) {
            unsettled |= meet(found, p, t, slot, STRIDE) << (slot - first);
        }
        NO_UNROLL for (; STRIDE > 1 && slot < stop; slot++) {
            unsettled |= meet(found, p, t, slot, 1) << (slot - first);
        }
        settle_each(found, p, t, first, unsettled);
    } while (FILTERS && slot < end);
}

#if LEAF

/* Visits the leaves in the order home ^ 0, home ^ 1, home ^ 2 ...: its own first, then its sibling,
 * then ever larger subtrees around them. The step number is all the state, so there is no stack.
 * The first node looked at is the one of `height` that holds `home`. */
INLINE void traverse_from(collector *found, const packet *p, const tree *t, int home, int height) {
    for (int step = 0; step < t->width;) {
        int index = (home ^ step) >> height;
        int slot = (index << height) * LEAF;
        int size = min(t->rows.length - slot, LEAF << height);
        if (size > 0 && enters(found, p, t, (t->width >> height) + index, size)) {
            if (height > 0) {
                height--;
                continue;
            }
            if (!(LEAF_VECTORS || MOST_ALONE) || size < LEAF ||
                !meets_transposed(found, p, t, index))
                meet_all(found, p, t, slot, slot + size);
        }
        step += 1 << height;
        height = lowest_bit(step);
    }
}

/* A leaf near a packet of queries that are not among the points. */
INLINE int leaf_near(const packet *p, const tree *t) {
    int leaf = 0;
    for (int height = 30 - clz(t->width); height >= 0; height--) {
        global const box *pair = t->boxes + (t->width >> height) + (leaf >> height);
        if ((leaf + (1 << height)) * LEAF < t->rows.length &&
            any_in_packet(least_distances_to(&p->at, pair + 1).in[0] <
                          least_distances_to(&p->at, pair).in[0]))
            leaf += 1 << height;
    }
    return leaf;
}

/* The slot of a point near the packet, or -1 if none is known. */
INLINE int home_slot(const packet *p, const tree *t, int among_points) {
    return among_points ? p->slot : leaf_near(p, t) * LEAF;
}

/* A chunk's last leaves may be too few to bound a radius, and have a huge subtree as their sibling.
 * Taken from the far end of the tree, that is entered on their side. */
INLINE int moved_to_end(int leaf, const tree *t) {
    int last = (t->rows.length - 1) / LEAF;
    return leaf | ((t->width - 1) & -(1 << (32 - clz(leaf ^ last))));
}

/* For a collector whose radius shrinks as it goes. `home` is what home_slot gave. */
INLINE void traverse_outwards(collector *found, const packet *p, const tree *t, int home) {
    traverse_from(found, p, t, moved_to_end(home / LEAF, t), 0);
}

INLINE void traverse(collector *found, const packet *p, const tree *t) {
    traverse_from(found, p, t, 0, 31 - clz(t->width));
}

#else

#define home_slot(p, t, among_points) ((among_points) ? (p)->slot : -1)

#endif

#if !LEAF && !SIFTS

INLINE void traverse(collector *found, const packet *p, const tree *t) {
    meet_all(found, p, t, 0, t->rows.length);
}

INLINE void traverse_outwards(collector *found, const packet *p, const tree *t, int home) {
    traverse(found, p, t);
}

#endif
