/* A straggler's exact radius and counts, in a walk that refines. One scan counts the points that
 * are surely within the radius, and notes the few that are in the band. The radius is the exact
 * distance of one of those, which quickselect finds. */

/* After the walk's counts: those in all columns, the distances in the band, and the next pivots. */
enum { NEARER = VC_WALK_COUNTS, AS_FAR, IN_BAND, LOWER_PIVOT, HIGHER_PIVOT, TOTALS };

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

INLINE void count_point(totals *sum, bool in_lead, bool in_moving, bool in_other, int weight) {
    add_where(&sum->of[VC_IN_LEAD], in_lead, weight);
    add_where(&sum->of[VC_WITH_MOVING], in_lead & in_moving, weight);
    add_where(&sum->of[VC_WITH_OTHER], in_lead & in_other, weight);
}

INLINE void count_within_inner(totals *sum, triple to, band b, int weight) {
    const bool in_lead = to.lead <= b.inner;
    const bool in_moving = to.moving <= b.inner;
    const bool in_other = to.other <= b.inner;
    count_point(sum, in_lead, in_moving, in_other, weight);
    add_where(&sum->of[NEARER], in_lead & in_moving & in_other, weight);
}

/* The slot that sample_at puts in place i. */
INLINE int slot_at(const scan *s, uint step, int i) {
    return s->near[candidate_at(step, i) / LEAF] * LEAF + candidate_at(step, i) % LEAF;
}

INLINE triple measure_slot(const scan *s, int slot) {
    const triple to = {distance_between(s->points->shape, version_of(s->points, s->version),
                                        MOVING_COLUMNS, s->own, slot),
                       lead_between(s->points, s->own, slot),
                       other_between(s->points, s->own, slot)};
    return to;
}

/* A quick test that misses no distance in the band. */
INLINE real offset_from(real middle, triple to) {
    return fmin(fabs(to.lead - middle), fmin(fabs(to.moving - middle), fabs(to.other - middle)));
}

/* Counts within the band's inner edge. Gives each step a byte of `unsettled`, with a bit for each
 * of its slots that has a distance in the band or next to it. */
INLINE totals count_measured(const scan *s, candidates leaves, real kth, band b,
                             global uchar *unsettled) {
    totals sum = {0};
    FOR_TEAM(step, steps_for(leaves)) {
        const separate_samples taken = measure_separately(s, leaves, step);
        const sample moving = measure_moving(s, leaves, step);
        real offset = INFINITY;
        FOR_EACH_MEASURED(i) {
            count_within_inner(&sum, distances_of(&taken, &moving, i), b, 1);
            offset = fmin(offset, offset_from(kth, distances_of(&taken, &moving, i)));
        }
        uint bits = 0;
        if (offset <= b.outer - b.inner)
            FOR_EACH_MEASURED(i) {
                const triple to = distances_of(&taken, &moving, i);
                bits |= (uint)((to.lead <= b.outer) & (offset_from(kth, to) <= b.outer - b.inner))
                        << i;
            }
        unsettled[step] = bits;
        for (; bits; bits &= bits - 1) {
            const int slot = slot_at(s, step, lowest_bit(bits));
            const triple to = measure_slot(s, slot);
            sum.of[IN_BAND] +=
                is_in_band(b, to.lead) + is_in_band(b, to.moving) + is_in_band(b, to.other);
            if (is_in_band(b, fmax(to.lead, fmax(to.moving, to.other))))
                sum.of[HIGHER_PIVOT] = max(sum.of[HIGHER_PIVOT], lot_of(slot));
        }
    }
    return sum;
}

/* The radius lies between `low` and `high`, and `pivot` is tried for it. */
typedef struct {
    exact low, pivot, high;
} selection;

/* What must be added to count_measured's totals if the pivot is the radius. */
INLINE totals count_unsettled(const scan *s, candidates leaves, band b, selection tried,
                              int inclusive, global const uchar *unsettled) {
    const exact reach = reach_of(tried.pivot, inclusive);
    totals sum = {0};
    FOR_TEAM(step, steps_for(leaves)) {
        for (uint bits = unsettled[step]; bits; bits &= bits - 1) {
            const int slot = slot_at(s, step, lowest_bit(bits));
            count_within_inner(&sum, measure_slot(s, slot), b, -1);
            const exact_distances to = measure_exactly(s->points, s->version, s->own, slot);
            count_point(&sum, to.lead <= reach, to.moving <= reach, to.other <= reach, 1);
            sum.of[NEARER] += to.joint < tried.pivot;
            sum.of[AS_FAR] += to.joint == tried.pivot;
            if (tried.low < to.joint && to.joint < tried.pivot)
                sum.of[LOWER_PIVOT] = max(sum.of[LOWER_PIVOT], lot_of(slot));
            if (tried.pivot < to.joint && to.joint < tried.high)
                sum.of[HIGHER_PIVOT] = max(sum.of[HIGHER_PIVOT], lot_of(slot));
        }
    }
    return sum;
}

/* `kth` is the k-th measured distance. */
INLINE findings settle(const scan *s, const results *out, real kth, real shared_size,
                       local int *shared_totals) {
    const vc_walk_shape shape = s->points->shape;
    const int inclusive = out->wanted.inclusive;
    const band b =
        band_around(kth, fmax(shared_size, size_in(shape, version_of(s->points, s->version),
                                                   MOVING_COLUMNS, s->own)));
    global uchar *unsettled = (global uchar *)(s->near + shape.leaves);
    const candidates leaves = near_leaves(s, shape.lead.columns, b.outer);
    const totals coarse =
        collect_totals(count_measured(s, leaves, kth, b, unsettled), shared_totals);
    const int itself = !s->points->windows;
    const int rank = out->k + itself - coarse.of[NEARER];

    /* If one distance alone is in the band, it is the radius, and a strict count is done. */
    const bool is_done = coarse.of[IN_BAND] == 1 && !inclusive && !out->kth_distances;
    selection tried = {-1, float64_widened(kth), EXACT_INFINITY};
    totals added = {0};
    for (int lot = is_done ? 0 : coarse.of[HIGHER_PIVOT]; lot;) {
        tried.pivot = measure_exactly(s->points, s->version, s->own, slot_of_lot(lot)).joint;
        added = collect_totals(count_unsettled(s, leaves, b, tried, inclusive, unsettled),
                               shared_totals);
        const bool is_too_far = added.of[NEARER] >= rank;
        const bool is_too_near = added.of[NEARER] + added.of[AS_FAR] < rank;
        tried.high = is_too_far ? tried.pivot : tried.high;
        tried.low = is_too_near ? tried.pivot : tried.low;
        lot = is_too_far ? added.of[LOWER_PIVOT] : is_too_near ? added.of[HIGHER_PIVOT] : 0;
    }

    findings found = {tried.pivot};
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) found.counts[i] =
        coarse.of[i] + added.of[i] - (itself && reach_of(tried.pivot, inclusive) >= 0);
    return found;
}

#endif
