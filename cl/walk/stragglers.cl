/* A straggler is a point in a chunk where its moving variable is far from all others. Its radius is
 * wide, and in the walk all chunks would wait for it. Here stragglers are put side by side, and
 * scan their chunk.
 *
 * A team has ABREAST work-items with different stragglers, and as many such ranks as fit; each rank
 * scans a share of the rows.
 *
 * Settings: ABREAST. */

enum { SCAN_STRIDE = COLUMNS <= 32 ? 4 : 1 };

#define ABREAST_HERE min((int)get_local_size(0), ABREAST)
#define RANK ((int)get_local_id(0) / ABREAST_HERE)
#define RANKS ((int)get_local_size(0) / ABREAST_HERE)

/* Runs `step` on each `row` of this rank, with the `distance` that `measure` gives. */
#define SCAN(s, rows, measure, step)                                                               \
    {                                                                                              \
        const int whole_strides = (rows) / SCAN_STRIDE * SCAN_STRIDE;                              \
        for (int i = RANK * SCAN_STRIDE; i < whole_strides; i += RANKS * SCAN_STRIDE) {            \
            distances measured[SCAN_STRIDE];                                                       \
            UNROLL for (int j = 0; j < SCAN_STRIDE; j++) measured[j] = measure(s, i + j);          \
            UNROLL for (int j = 0; j < SCAN_STRIDE; j++) {                                         \
                int row = i + j;                                                                   \
                distances distance = measured[j];                                                  \
                step;                                                                              \
            }                                                                                      \
        }                                                                                          \
        for (int row = whole_strides + RANK; row < (rows); row += RANKS) {                         \
            distances distance = measure(s, row);                                                  \
            step;                                                                                  \
        }                                                                                          \
    }

/* Ranks merge their findings in pairs, fours and so on, until each has those of all. */
#define FOR_EACH_PARTNER(gap)                                                                      \
    for (int gap = ABREAST_HERE; TEAM > 1 && gap < get_local_size(0); gap *= 2)

typedef struct {
    reals distance;
    ints number;
} finding;

INLINE finding swap_with(int gap, local finding *table, reals distance, ints number) {
    table[get_local_id(0)].distance = distance;
    table[get_local_id(0)].number = number;
    gather_team();
    finding partners = table[get_local_id(0) ^ gap];
    gather_team();
    return partners;
}

INLINE distances moving_distance_to_row(const scanner *s, int row) {
    distances sum = {0};
    for (int c = MOVING_FIRST; c < MOVING_FIRST + MOVING_COLUMNS; c++)
        add_column(&sum, c, s->p.at.at[c] - value_at(s, row, c));
    return sum;
}

/* The walk has left an upper limit of the k-th distance. Few rows are within it in the moving
 * variable. */
INLINE void scan_for_nearest(nearest *best, const scanner *s, int rows, reals limit) {
    clear_nearest(best);
    SCAN(s, rows, moving_distance_to_row, {
        if (any_lane(distance.in[MOVING] <= limit)) {
            keep_if_nearer(best, joint(distances_to_row(s, row)), original_row(s->order, row));
            limit = lesser(limit, kth_distance(best));
        }
    })
}

INLINE void merge_nearest(nearest *best, local finding *table) {
    FOR_EACH_PARTNER(gap) {
        const nearest own = *best;
        _Pragma("unroll 1") for (int i = 0; i < K; i++) {
            finding next = swap_with(gap, table, own.distance[i], ROWS ? own.row[i] : (ints)0);
            keep_if_nearer(best, next.distance, next.number);
        }
    }
}

INLINE distances scan_for_radii(const nearest *best, const scanner *s, int rows,
                                local finding *table) {
    distances radii = {0};
    SCAN(s, rows, distances_to_row,
         widen_if_nearest(&radii, best, distance, original_row(s->order, row)))
    FOR_EACH_VARIABLE(v) { /* PoCL 7 miscompiles these loops the other way round */
        FOR_EACH_PARTNER(gap) {
            radii.in[v] = greater(radii.in[v], swap_with(gap, table, radii.in[v], 0).distance);
        }
    }
    return radii;
}

INLINE counters scan_for_counts(distances radii, int inclusive, const scanner *s, int rows,
                                local finding *table) {
    counters counts = {0};
    FOR_EACH_VARIABLE(v) {
        counts.reach.in[v] = reaches_of(radii.in[v], inclusive);
    }
    SCAN(s, rows, distances_to_row, count_if_within(&counts, distance, 1))
    FOR_EACH_PARTNER(gap) {
        FOR_EACH_SPACE(space) {
            counts.in[space] += swap_with(gap, table, 0, counts.in[space]).number;
        }
    }
    return counts;
}

INLINE void finish_stragglers(const scanner *s, const chunk_set *chunks, const results *out,
                              local finding *table) {
    nearest best;
    scan_for_nearest(&best, s, chunks->rows, load_reals(&s->p, out->kth_distances, 1, 0));
    merge_nearest(&best, table);
    distances radii;
    FOR_EACH_VARIABLE(v) {
        radii.in[v] = kth_distance(&best);
    }
    if (PER_VARIABLE)
        radii = scan_for_radii(&best, s, chunks->rows, table);
    counters counts = scan_for_counts(radii, out->inclusive, s, chunks->rows, table);

    gather_team(); /* all have read their limits */
    store_reals(&s->p, kth_distance(&best), out->kth_distances, 1, 0);
    if (PER_VARIABLE)
        store_radii(&s->p, &radii, out);
    store_counts(&s->p, &counts, out->all_counts, chunks->count * chunks->rows);
    gather_team();
}

/* A task is one of a chunk's teams, which take turns at its stragglers. */
kernel void scan_stragglers(int first, int end, CHUNK_PARAMETERS, RESULT_PARAMETERS,
                            int teams_each) {
    local finding findings[TEAM];
    if (first >= end)
        return;
    const chunk_set chunks = {CHUNK_ARGUMENTS};
    const results out = {RESULT_ARGUMENTS};
    const task t = task_at(first + (int)get_group_id(0), teams_each, 0, rows);
    const int count = straggler_counts[t.chunk];
    const int at_once = ABREAST_HERE * LANES;
    for (int next = t.index * at_once; next < count; next += teams_each * at_once) {
        int place = next + (int)get_local_id(0) % ABREAST_HERE * LANES;
        int_lanes own;
        FOR_EACH_LANE(lane) {
            own.lane[lane] = stragglers[t.rows.start + min(place + lane, count - 1)];
        }
        scanner s;
        start_scanner(&s, &chunks, t.chunk, &own, RANK == 0 ? min(count - place, LANES) : 0);
        finish_stragglers(&s, &chunks, &out, findings);
    }
}
