/* Adds up the digamma terms of both sides of each arrangement, out of the queries' lists and their
 * counts by trial. A lane is an arrangement.
 *
 * Settings: ITEM_ARRANGEMENTS, which a work-item takes through a query while its counts are in the
 * cache. */

#if LANES == 1
typedef ulong words;
#define load_words(address) (*(address))
#define load_sides(address) (*(address))
#define mask_where(is_set) (-(ulong)(is_set))
#else
typedef JOIN(ulong, LANES) words;
#define load_words(address) JOIN(vload, LANES)(0, address)
#define load_sides(address) JOIN(convert_, JOIN(WHOLE, LANES))(JOIN(vload, LANES)(0, address))
#define mask_where JOIN(as_ulong, LANES)
#endif

typedef union {
    words all;
    ulong lane[LANES];
} word_lanes;

/* `sides` is [word][arrangement], and points to the first lane's. */
INLINE ints sides_of_trial(global const int *sides, vc_exchange_shape shape, uint trial) {
    ints word = load_sides(sides + (size_t)(trial / VC_TRIALS_IN_A_WORD) * shape.arrangement_pitch);
    return word >> (trial % VC_TRIALS_IN_A_WORD) & 1;
}

/* The entry of the k-th neighbour that lies on the query's side, or else the list's length. */
INLINE ints find_kth(global const int *listed_trials, global const int *sides,
                     vc_exchange_shape shape, ints side) {
    enum { STRIDE = 4 }; /* entries between the checks of whether all lanes are done */
    ints lacking = shape.k;
    ints kth = 0;
    for (int entry = 0; entry < shape.entries && any_lane(lacking > 0); entry += STRIDE) {
        UNROLL for (int i = entry; i < entry + STRIDE; i++) {
            if (i < shape.entries) {
                lacking -= 1 ^ side ^ sides_of_trial(sides, shape, listed_trials[i]);
                kth = lacking > 0 ? kth + 1 : kth;
            }
        }
    }
    return kth;
}

/* `counts` points to those of the first trial at one entry. Every count is loaded and then masked,
 * since a GPU would wait for each load behind a branch. */
INLINE ulong add_up_side(global const ulong *counts, global const int *sides,
                         vc_exchange_shape shape, int side) {
    enum { STEP = LANES > VC_TRIALS_AT_ONCE ? LANES : VC_TRIALS_AT_ONCE };
    word_lanes bits;
    UNROLL FOR_EACH_LANE(lane) bits.lane[lane] = 1UL << lane;
    const size_t stride = (size_t)shape.entry_pitch * LANES;
    word_lanes sum = {0};
    for (int left = shape.trial_pitch; left > 0; left -= VC_TRIALS_IN_A_WORD) {
        const uint on_side = *sides ^ (side - 1);
        UNROLL for (int first = 0; first < VC_TRIALS_IN_A_WORD; first += STEP) {
            if (first >= left)
                break;
            UNROLL for (int i = first; i < first + STEP; i += LANES, counts += stride) sum.all +=
                load_words(counts) & mask_where(((words)on_side & bits.all << i) != 0);
        }
        sides += shape.arrangement_pitch;
    }
    ulong total = 0;
    UNROLL FOR_EACH_LANE(lane) total += sum.lane[lane];
    return total;
}

/* The sums of one arrangement. Those of side a follow from these, which spares a branch. */
typedef struct {
    vc_tally of_both, of_b;
} side_sums;

INLINE void add_point(side_sums *sums, int side, ulong counts, real radius, vc_weights weights,
                      global const long *harmonics) {
    long term = 0;
    UNROLL for (int i = 0; i < 2 + HAS_Z; i++) term +=
        weights.at[i] * harmonics[counts >> i * VC_COUNT_BITS & ((1 << VC_COUNT_BITS) - 1)];
    vc_add_term(&sums->of_both, term);
    vc_add_term(&sums->of_b, term & -(long)side);
    sums->of_both.zero_radii += radius == 0;
    sums->of_b.zero_radii += (radius == 0) & side;
}

INLINE void add_tally(global vc_tally *sum, vc_tally more, int sign) {
    sum->high += sign * more.high;
    sum->low += sign * more.low;
    sum->zero_radii += sign * more.zero_radii;
}

/* A task is ITEM_ARRANGEMENTS arrangements in one run of the slice's queries. It adds to `tallies`,
 * which are [run][arrangement][side]. A query whose list is too short for some arrangement gets a
 * mark in `is_unfinished`, and a longer list in the next pass. */
kernel void tally_sides(int first, int end, vc_exchange_shape shape, int first_query,
                        int query_count, global const vc_exchange_query *queries,
                        global const int *listed_trials, global const real *distances,
                        global const int *all_sides, global const ulong *counts, vc_weights weights,
                        global const long *harmonics, global vc_tally *tallies,
                        global int *is_unfinished) {
    task t;
    if (!take_task(&t, first, end, divide_up(shape.arrangement_pitch, ITEM_ARRANGEMENTS), 0, 0))
        return;
    const int first_arrangement = t.index * ITEM_ARRANGEMENTS;
    const int count = min(shape.arrangement_pitch - first_arrangement, ITEM_ARRANGEMENTS);
    side_sums sums[ITEM_ARRANGEMENTS] = {0};
    for (int in_slice = t.chunk; in_slice < query_count; in_slice += shape.runs) {
        const size_t query = first_query + in_slice;
        for (int i = 0; i < ITEM_ARRANGEMENTS && i < count; i += LANES) {
            global const int *sides = all_sides + first_arrangement + i;
            const int_lanes side = {sides_of_trial(sides, shape, queries[query].trial)};
            const int_lanes kth = {
                find_kth(listed_trials + query * shape.entries, sides, shape, side.all)};
            if (any_lane(kth.all == shape.entries))
                atomic_or(is_unfinished + query, 1);
            NO_UNROLL FOR_EACH_LANE(lane) {
                const int entry = kth.lane[lane];
                if (entry >= shape.earlier_entries && entry < shape.entries)
                    add_point(&sums[i + lane], side.lane[lane],
                              add_up_side(counts + place_of_counts(shape, in_slice, 0, entry),
                                          sides + lane, shape, side.lane[lane]),
                              distances[query * shape.entries + entry], weights, harmonics);
            }
        }
    }
    tallies += 2 * ((size_t)t.chunk * shape.arrangement_pitch + first_arrangement);
    for (int i = 0; i < ITEM_ARRANGEMENTS && i < count; i++) {
        add_tally(tallies + 2 * i, sums[i].of_both, 1);
        add_tally(tallies + 2 * i, sums[i].of_b, -1);
        add_tally(tallies + 2 * i + 1, sums[i].of_b, 1);
    }
}

/* A task is one side of one arrangement. The tally of the first run gets those of all. */
kernel void join_runs(int first, int end, vc_exchange_shape shape, global vc_tally *tallies) {
    const int place = first + (int)get_global_id(0);
    if (place >= end)
        return;
    vc_tally sum = tallies[place];
    for (int run = 1; run < shape.runs; run++) {
        const vc_tally part = tallies[2 * (size_t)run * shape.arrangement_pitch + place];
        sum.high += part.high;
        sum.low += part.low;
        sum.zero_radii += part.zero_radii;
    }
    tallies[place] = sum;
}
