/* A straggler's exact radius and counts, in a walk that refines. One scan counts the points that
 * are clear of the band, and notes the few others. The radius is the exact distance of one of
 * those, which quickselect finds. */

/* After the walk's counts: those in all columns, and the next pivot on either side. */
enum { NEARER = VC_WALK_COUNTS, NO_FARTHER, LOWER_PIVOT, HIGHER_PIVOT, TOTALS };

#if REFINES

typedef struct {
    int of[TOTALS];
} totals;

/* The slot with the highest lot becomes the pivot. Lots are positive, and in no order that the data
 * is likely to share; the two factors undo each other. */
INLINE int lot_of(int slot) {
    return (uint)(slot + 1) * 2654435769U & INT_MAX;
}

INLINE int slot_of_lot(int lot) {
    return (int)((uint)lot * 340573321U & INT_MAX) - 1;
}

/* Gives every member the team's totals, and clears `shared` for its next use. */
INLINE totals collect_totals(totals own, local int *shared) {
    if (TEAM == 1)
        return own;
    UNROLL for (int i = 0; i < TOTALS; i++) {
        if (own.of[i] && i < LOWER_PIVOT)
            atomic_add(shared + i, own.of[i]);
        else if (own.of[i])
            atomic_max(shared + i, own.of[i]);
    }
    team_barrier();
    UNROLL for (int i = 0; i < TOTALS; i++) own.of[i] = shared[i];
    team_barrier();
    FOR_TEAM(i, TOTALS) shared[i] = 0;
    team_barrier();
    return own;
}

INLINE void count_point(totals *sum, bool in_lead, bool in_moving, bool in_other) {
    sum->of[VC_IN_LEAD] += in_lead;
    sum->of[VC_WITH_MOVING] += in_lead & in_moving;
    sum->of[VC_WITH_OTHER] += in_lead & in_other;
}

/* Gives each step a byte of `unsettled`, with a bit for each of its slots. */
INLINE totals count_clear_points(const scan *s, int leaves, band b, global uchar *unsettled) {
    totals sum = {0};
    FOR_TEAM(step, steps_for(leaves)) {
        const separate_samples taken = measure_separately(s, leaves, step);
        uint bits = 0;
        FOR_EACH_MEASURED(i) {
            const triple to = distances_of(&taken, s, i);
            const real joint = fmax(to.lead, fmax(to.moving, to.other));
            const bool is_unsettled =
                (to.lead <= b.outer) &
                ((to.lead > b.inner) | is_in_band(b, to.moving) | is_in_band(b, to.other));
            count_point(&sum, !is_unsettled & (to.lead <= b.inner), to.moving <= b.inner,
                        to.other <= b.inner);
            sum.of[NEARER] += joint <= b.inner;
            bits |= (uint)is_unsettled << i;
            if (is_in_band(b, joint))
                sum.of[HIGHER_PIVOT] = max(sum.of[HIGHER_PIVOT], lot_of(taken.lead.slots[i]));
        }
        unsettled[step] = bits;
    }
    return sum;
}

/* The radius lies between `low` and `high`, and `pivot` is tried for it. */
typedef struct {
    exact low, pivot, high;
} selection;

INLINE totals count_unsettled_points(const scan *s, int version, int leaves, selection tried,
                                     int inclusive, global const uchar *unsettled) {
    const exact reach = reach_of(tried.pivot, inclusive);
    totals sum = {0};
    FOR_TEAM(step, steps_for(leaves)) {
        for (uint bits = unsettled[step]; bits; bits &= bits - 1) {
            const int slot = s->near[step / LEAF * AT_ONCE + lowest_bit(bits)] * LEAF + step % LEAF;
            const exact_distances to = measure_exactly(s->points, version, s->own, slot);
            count_point(&sum, to.lead <= reach, to.moving <= reach, to.other <= reach);
            sum.of[NEARER] += to.joint < tried.pivot;
            sum.of[NO_FARTHER] += to.joint <= tried.pivot;
            if (tried.low < to.joint && to.joint < tried.pivot)
                sum.of[LOWER_PIVOT] = max(sum.of[LOWER_PIVOT], lot_of(slot));
            if (tried.pivot < to.joint && to.joint < tried.high)
                sum.of[HIGHER_PIVOT] = max(sum.of[HIGHER_PIVOT], lot_of(slot));
        }
    }
    return sum;
}

/* `kth` is the k-th measured distance. */
INLINE findings settle(const scan *s, const results *out, int version, real kth, real shared_size,
                       local int *shared_totals) {
    const vc_walk_shape shape = s->points->shape;
    const band b =
        band_around(kth, fmax(shared_size, size_in(shape, s->moving, MOVING_COLUMNS, s->own)));
    global uchar *unsettled = (global uchar *)(s->near + shape.leaves);
    const int leaves = find_near_leaves(s, shape.lead.columns, b.outer);
    const totals clear = collect_totals(count_clear_points(s, leaves, b, unsettled), shared_totals);
    const int rank = out->k - clear.of[NEARER];

    selection tried = {-1, 0, EXACT_INFINITY};
    totals settled;
    int lot = clear.of[HIGHER_PIVOT];
    do {
        tried.pivot = measure_exactly(s->points, version, s->own, max(slot_of_lot(lot), 0)).joint;
        settled = collect_totals(
            count_unsettled_points(s, version, leaves, tried, out->wanted.inclusive, unsettled),
            shared_totals);
        const bool is_too_far = settled.of[NEARER] >= rank;
        const bool is_too_near = settled.of[NO_FARTHER] < rank;
        tried.high = is_too_far ? tried.pivot : tried.high;
        tried.low = is_too_near ? tried.pivot : tried.low;
        lot = is_too_far ? settled.of[LOWER_PIVOT] : is_too_near ? settled.of[HIGHER_PIVOT] : 0;
    } while (lot);

    findings found = {tried.pivot};
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) found.counts[i] = clear.of[i] + settled.of[i];
    return found;
}

#endif
