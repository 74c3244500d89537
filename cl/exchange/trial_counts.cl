/* For each query, each entry of its list and each trial: how many of that trial's points lie within
 * the entry's distance, in each space of the measure. docs/internals/exchanges.md has the idea.
 *
 * Settings: HAS_Z; ENTRY_VECTORS, which is how many vectors of entries a work-item counts for; and
 * X_COLUMNS, Y_COLUMNS and Z_COLUMNS, without which the program serves every width. */

#ifndef X_COLUMNS
#define X_COLUMNS shape.x_columns
#define Y_COLUMNS shape.y_columns
#define Z_COLUMNS shape.z_columns
#endif

#define COLUMNS (X_COLUMNS + Y_COLUMNS + Z_COLUMNS)
#define ITEM_ENTRIES (LANES * ENTRY_VECTORS)

/* The counts of LANES trials lie side by side, since they are added up as a vector. */
INLINE size_t place_of_counts(vc_exchange_shape shape, int query, int trial, int entry) {
    size_t block = (size_t)query * (shape.trial_pitch / LANES) + trial / LANES;
    return (block * shape.entry_pitch + entry) * LANES + trial % LANES;
}

INLINE real distance_in(global const real *point, global const real *query, int first, int end,
                        real at_least) {
    for (int c = first; c < end; c++) {
        real gap = fabs(point[c] - query[c]);
        at_least = gap > at_least ? gap : at_least;
    }
    return at_least;
}

/* The first of a trial's slots that is not too far below the query in the column that they are
 * sorted by. It subtracts as a distance does, so that the two round alike. */
INLINE int first_within(vc_exchange_shape shape, global const real *column, span slots, real centre,
                        real reach) {
    int first = slots.start;
    for (int left = slots.length; left > 1; left -= left / 2)
        first += centre - column[(size_t)(first + left / 2 - 1) * COLUMNS] >= reach ? left / 2 : 0;
    return first;
}

/* Counts in the lead, which is the columns [first, end), and with Z in its two joint spaces. */
INLINE void count_slots(ulong *packed, vc_exchange_shape shape, const real_lanes *radii,
                        global const real *restrict query, vc_window window,
                        global const real *restrict points, global const int *rows, span slots,
                        int first, int end, int shift) {
    const real reach = radii[ENTRY_VECTORS - 1].lane[LANES - 1];
    count_lanes in_lead[ENTRY_VECTORS], with_x[ENTRY_VECTORS], with_y[ENTRY_VECTORS];
    UNROLL for (int v = 0; v < ENTRY_VECTORS; v++) in_lead[v].all = with_x[v].all = with_y[v].all =
        0;
    for (int slot = first_within(shape, points + first, slots, query[first], reach);
         slot < slots.start + slots.length; slot++) {
        global const real *point = points + (size_t)slot * COLUMNS;
        if (point[first] - query[first] >= reach)
            break;
        if ((uint)(rows[slot] - window.first) <= (uint)(window.last - window.first))
            continue;
        const real lead = distance_in(point, query, first, end, 0);
        const real x = distance_in(point, query, 0, X_COLUMNS, lead);
        const real y = distance_in(point, query, X_COLUMNS, X_COLUMNS + Y_COLUMNS, lead);
        UNROLL for (int v = 0; v < ENTRY_VECTORS; v++) {
            count_where(&in_lead[v].all, (reals)lead < radii[v].all, 1);
            if (HAS_Z) {
                count_where(&with_x[v].all, (reals)x < radii[v].all, 1);
                count_where(&with_y[v].all, (reals)y < radii[v].all, 1);
            }
        }
    }
    UNROLL for (int v = 0; v < ENTRY_VECTORS; v++) {
        UNROLL FOR_EACH_LANE(lane) packed[v * LANES + lane] =
            (ulong)in_lead[v].lane[lane] << shift | (ulong)with_y[v].lane[lane] << VC_COUNT_BITS |
            (ulong)with_x[v].lane[lane];
    }
}

/* A task is ITEM_ENTRIES entries of one query in LANES trials. `points` are sorted within each
 * trial by the first column of the variable `lead`, and `rows` has the row of each. That variable
 * is Z. Without one, a launch for X goes first, and one for Y adds its counts. */
kernel void count_by_trial(int first, int end, vc_exchange_shape shape, int first_query, int lead,
                           global const real *points, global const int *rows,
                           global const int *trial_starts, global const real *query_points,
                           global const vc_exchange_query *queries, global const real *distances,
                           global ulong *counts) {
    const uint items = shape.entry_pitch / ITEM_ENTRIES;
    task t;
    if (!take_task(&t, first, end, shape.trial_pitch / LANES * items, 0, 0))
        return;
    const int first_trial = t.index / items * LANES;
    const int first_entry = t.index % items * ITEM_ENTRIES;
    const size_t query = first_query + t.chunk;
    real_lanes radii[ENTRY_VECTORS];
    UNROLL for (int i = 0; i < ITEM_ENTRIES; i++) radii[i / LANES].lane[i % LANES] =
        distances[query * shape.entries + min(first_entry + i, shape.entries - 1)];
    global const real *centre = query_points + query * COLUMNS;
    const vc_window window = queries[query].window;
    counts += place_of_counts(shape, t.chunk, first_trial, first_entry);

    NO_UNROLL for (int trial = first_trial; trial < first_trial + LANES; trial++, counts++) {
        span slots = {0, 0};
        if (trial < shape.trials)
            slots = chunk_span(trial_starts, 0, trial);
        ulong packed[ITEM_ENTRIES];
        if (HAS_Z)
            count_slots(packed, shape, radii, centre, window, points, rows, slots,
                        COLUMNS - Z_COLUMNS, COLUMNS, 2 * VC_COUNT_BITS);
        else if (lead == 0)
            count_slots(packed, shape, radii, centre, window, points, rows, slots, 0, X_COLUMNS, 0);
        else
            count_slots(packed, shape, radii, centre, window, points, rows, slots, X_COLUMNS,
                        COLUMNS, VC_COUNT_BITS);
        UNROLL for (int i = 0; i < ITEM_ENTRIES; i++) counts[i * LANES] =
            !HAS_Z && lead > 0 ? counts[i * LANES] | packed[i] : packed[i];
    }
}
