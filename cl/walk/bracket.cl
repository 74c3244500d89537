/* A chain costs two instructions for each place and entry, which is too much for a large k. So
 * counts at trial distances first bracket the k-th distance, until a short chain reaches it from
 * the bracket's lower end. The trials decide how many counts that takes, and never the result.
 *
 * Settings: BRACKETS if k is more than the chain holds. */

#if LANES == 1
#define convert_reals (real)
#else
#define convert_reals JOIN(convert_, JOIN(REAL, LANES))
#endif

/* What a count at a trial distance finds. No point lies strictly between `farthest`, which is at
 * most the trial, and `next`, which is beyond it. */
typedef struct {
    ints count;
    reals farthest, next;
} census;

typedef struct {
    reals passed;    /* the largest trial that held fewer than k points; -1 if there is none yet */
    ints below;      /* the points that it held */
    reals low, high; /* the k-th distance is one of these or between them */
    ints within;     /* the points within `high`, once that is finite */
    reals distance[2], size[2]; /* the latest two trials, and the size_of their counts */
    int trials;
} bracket;

INLINE bracket widest_bracket(void) {
    const bracket all = {-1, 0, 0, INFINITY, INT_MAX, {0, 0}, {0, 0}, 0};
    return all;
}

/* A root of a count, which grows about in proportion to the distance. */
INLINE reals size_of(reals count, vc_walk_shape shape) {
    const reals root = sqrt(count);
    return shape.moving.columns + shared_columns(shape) > 3 ? sqrt(root) : root;
}

/* Lanes with a negative trial stay as they are. */
INLINE void narrow(bracket *b, reals trial, census found, int k, vc_walk_shape shape) {
    const flags is_short = (trial >= 0) & (found.count < k);
    const flags is_enough = (trial >= 0) & (found.count >= k);
    b->passed = is_short ? trial : b->passed;
    b->below = is_short ? found.count : b->below;
    b->low = is_short ? found.next : b->low;
    b->high = is_enough ? found.farthest : b->high;
    b->within = is_enough ? found.count : b->within;
    b->distance[0] = b->distance[1];
    b->size[0] = b->size[1];
    b->distance[1] = is_short ? found.next : found.farthest;
    b->size[1] = size_of(convert_reals(found.count) + (is_short ? (reals)1 : (reals)0), shape);
    b->trials++;
}

/* The secant through the latest two trials. Where that leaves the bracket, the bracket is halved or
 * doubled. After some trials every other one halves the bracket's bits, which ends any search. */
INLINE reals next_trial(const bracket *b, ints wanted, vc_walk_shape shape) {
    enum { FREE_TRIALS = 8 };
    const reals halved_bits =
        as_reals(as_wholes(b->low) + ((as_wholes(b->high) - as_wholes(b->low)) >> 1));
    if (b->trials >= FREE_TRIALS && b->trials % 2)
        return halved_bits;
    const reals rise = b->size[1] - b->size[0];
    const reals slope = (b->distance[1] - b->distance[0]) / (rise != 0 ? rise : (reals)1);
    const reals secant =
        b->distance[1] + (size_of(convert_reals(wanted), shape) - b->size[1]) * slope;
    const reals halved = b->high < INFINITY ? b->low + (b->high - b->low) / 2 : 2 * b->low;
    const reals trial = (rise != 0) & (secant >= b->low) & (secant < b->high) ? secant : halved;
    return trial < b->high ? trial : halved_bits;
}

INLINE flags is_out_of_chains_reach(const bracket *b, int k) {
    return (k - b->below > K) & (b->low < b->high);
}

/* How many of the points beyond `passed` a chain must hold to reach the k-th distance. */
INLINE ints places_needed(const bracket *b, int k) {
    return b->low < b->high ? k - b->below : (ints)1;
}

/* clear_nearest with a number of places for each lane. */
INLINE void clear_places(nearest *best, ints places) {
    FOR_EACH_PLACE(i) {
        best->distance[i] = (ints)i < K - places ? (reals)-1 : (reals)INFINITY;
        best->row[i] = INT_MAX;
    }
}

/* Puts the points that a bracket has passed infinitely far. */
INLINE reals unless_passed(reals distance, reals passed) {
    return BRACKETS ? (distance <= passed ? (reals)INFINITY : distance) : distance;
}
