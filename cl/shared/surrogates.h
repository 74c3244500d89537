/* A surrogate is a row map: for each row, the row of X that it takes. This file defines the map of
 * each scheme, one draw after another. table/maps.cl draws some of them in parallel. */
#ifndef VC_SHARED_SURROGATES_H
#define VC_SHARED_SURROGATES_H

#ifndef __OPENCL_VERSION__
#include "shared/random.h"
#endif

typedef enum vc_shuffle_kind {
    VC_SHUFFLE_SAMPLES,
    VC_SHUFFLE_TRIALS, /* which are equally long */
    VC_SHUFFLE_BLOCKS, /* of `size` rows, within each trial */
    VC_SHUFFLE_SHIFT,  /* of each trial, by at least `size` rows */
    VC_SHUFFLE_LOCAL,  /* among a row and its `size` - 1 neighbours */
    VC_SHUFFLE_UNEQUAL_TRIALS,
    VC_SHUFFLE_MIRRORED_TRIALS, /* unequal ones, each of which runs backwards from its end */
    VC_SHUFFLE_GAPPED_TRIALS,   /* which have `size` times together, some of them without a row */
    VC_SHUFFLE_MATCHED_SHIFT,   /* round a circle that may be shorter than the trial */
    VC_SHUFFLE_ALIGNED_TRIALS   /* which have `size` times each, some perhaps without a row */
} vc_shuffle_kind;

/* A scheme as it applies to one chunk. */
typedef struct vc_shuffle {
    uint64_t key; /* of the seed's sequence of surrogates */
    int32_t kind, size;
    int32_t rows, trials;
    /* If not 0, the number of distinct orders, the original's included. From the second round of
     * that many on, each round ends with the original order. So the original has its due share,
     * and no p-value is far below 1 / orders. */
    int32_t orders;
    int32_t moves_residuals; /* see vc_add_residuals */
} vc_shuffle;

/* The maps of a batch. Each surrogate has `maps_per_surrogate`, whose keys count up from the
 * shuffle's. The batch begins with number `skipped` of the first surrogate. */
typedef struct vc_map_range {
    int64_t first_surrogate;
    int64_t original; /* the number that stands for no surrogate, whose map changes nothing */
    int32_t maps_per_surrogate, skipped;
} vc_map_range;

/* The random numbers of one surrogate, and how many of them have been used. */
typedef struct vc_draws {
    uint64_t key, position;
} vc_draws;

static inline vc_draws vc_draws_of(vc_shuffle shuffle, int64_t surrogate) {
    vc_draws draws = {vc_random(shuffle.key, (uint64_t)surrogate), 0};
    return draws;
}

/* floor(count * u) for a uniform u of 64 bits. */
static inline int32_t vc_draw_below(vc_draws *draws, int32_t count) {
    uint64_t bits = vc_random(draws->key, draws->position++);
    uint64_t carry = (bits & 0xffffffffUL) * (uint64_t)count >> 32;
    return (int32_t)(((bits >> 32) * (uint64_t)count + carry) >> 32);
}

/* A random order of the rows, in which each finds its place without knowing those of the
 * others, so a GPU gives each a work-item. This is a Feistel network (Black and Rogaway 2002): a
 * number has a low and a high part, and each is moved in turn by a hash of the other. The parts
 * can make a few numbers more than there are rows, and such a result goes through it again. */
typedef struct vc_row_order {
    uint64_t key;
    uint32_t rows, low_bits, highs, rounds;
} vc_row_order;

/* A surrogate's first random number is the key of its order. */
static inline vc_row_order vc_draw_row_order(vc_shuffle shuffle, vc_draws draws) {
    vc_row_order order = {vc_random(draws.key, 0), (uint32_t)shuffle.rows, 1, 0, 0};
    VC_ROLLED while ((uint64_t)4 << 2 * order.low_bits <= order.rows) order.low_bits++;
    order.highs = ((order.rows - 1) >> order.low_bits) + 1;
    /* Two rows keep their distance through a round with a chance of 2^-low_bits. So many rounds
     * make that under 1% likelier than it is in a truly random order. */
    order.rounds = order.low_bits < 3 ? 24 : 3 + 8 / order.low_bits;
    return order;
}

/* Each half of a row's number is moved by a hash of the other. */
static inline void vc_mix_halves(vc_row_order order, uint32_t round, uint32_t *low,
                                 uint32_t *high) {
    const uint32_t low_mask = (1U << order.low_bits) - 1;
    *low = (*low + (uint32_t)vc_random(order.key, round << 18 | *high)) & low_mask;
    const uint64_t hash = vc_random(order.key, round << 18 | 1U << 17 | *low);
    *high += (uint32_t)((hash >> 32) * order.highs >> 32);
    *high -= *high >= order.highs ? order.highs : 0;
}

static inline int32_t vc_shuffled_row(vc_row_order order, int32_t row) {
    uint32_t low = (uint32_t)row & ((1U << order.low_bits) - 1);
    uint32_t high = (uint32_t)row >> order.low_bits;
    VC_ROLLED do {
        VC_ROLLED for (uint32_t round = 0; round < order.rounds; round++)
            vc_mix_halves(order, round, &low, &high);
    }
    while ((high << order.low_bits | low) >= order.rows)
        ;
    return (int32_t)(high << order.low_bits | low);
}

/* Each hash of a row waits for the one before, so several rows go through the rounds together. The
 * few that come out beyond the last row go on alone. A GPU's work-item has no registers to spare.
 */
static inline void vc_shuffle_rows(vc_shuffle shuffle, vc_draws draws, VC_GLOBAL int32_t *map) {
#if defined(IN_TEAMS) && IN_TEAMS
    enum { ROWS_TOGETHER = 1 };
#else
    enum { ROWS_TOGETHER = 16 };
#endif
    const vc_row_order order = vc_draw_row_order(shuffle, draws);
    VC_ROLLED for (uint32_t first = 0; first < order.rows; first += ROWS_TOGETHER) {
        uint32_t low[ROWS_TOGETHER];
        uint32_t high[ROWS_TOGETHER];
        VC_ROLLED for (uint32_t i = 0; i < ROWS_TOGETHER; i++) {
            low[i] = (first + i) & ((1U << order.low_bits) - 1);
            high[i] = (first + i) >> order.low_bits;
        }
        VC_ROLLED for (uint32_t round = 0; round < order.rounds; round++) {
            VC_ROLLED for (uint32_t i = 0; i < ROWS_TOGETHER; i++)
                vc_mix_halves(order, round, low + i, high + i);
        }
        VC_ROLLED for (uint32_t i = 0; i < ROWS_TOGETHER && first + i < order.rows; i++) {
            const uint32_t row = high[i] << order.low_bits | low[i];
            map[first + i] = row < order.rows ? (int32_t)row : vc_shuffled_row(order, (int32_t)row);
        }
    }
}

/* A step of Fisher and Yates's shuffle: the number takes a place up to its own, and the one that
 * was there moves to the end. */
static inline void vc_insert_number(VC_GLOBAL int32_t *order, int32_t number, int32_t place) {
    order[number] = number;
    order[number] = order[place];
    order[place] = number;
}

/* Trials and blocks are few, and are drawn one after the other. */
static inline void vc_draw_order(vc_draws *draws, VC_GLOBAL int32_t *order, int32_t count) {
    VC_ROLLED for (int32_t i = 0; i < count; i++)
        vc_insert_number(order, i, vc_draw_below(draws, i + 1));
}

/* Maps the rows from `to` on to those in [from, end). Returns the next row to map. */
static inline int32_t vc_map_rows(VC_GLOBAL int32_t *map, int32_t to, int32_t from, int32_t end) {
    VC_ROLLED for (int32_t i = 0; i < end - from; i++) map[to + i] = from + i;
    return to + (end - from);
}

/* Shuffles the blocks that the rows in [first, end) divide into. The last may be shorter. */
static inline void vc_shuffle_blocks(vc_draws *draws, VC_GLOBAL int32_t *map, int32_t first,
                                     int32_t end, int32_t size, VC_GLOBAL int32_t *order) {
    int32_t blocks = (end - first - 1) / size + 1;
    vc_draw_order(draws, order, blocks);
    VC_ROLLED for (int32_t i = 0, to = first; i < blocks; i++) {
        int32_t from = first + order[i] * size;
        to = vc_map_rows(map, to, from, end - from < size ? end : from + size);
    }
}

/* Maps the rows in [first, end) to those in [from, last], forth and back as often as it takes. */
static inline void vc_mirror_rows(VC_GLOBAL int32_t *map, int32_t first, int32_t end, int32_t from,
                                  int32_t last) {
    VC_ROLLED for (int32_t to = first, row = from, step = 1; to < end; to++) {
        map[to] = row;
        if (row + step < from || row + step > last)
            step = -step;
        else
            row += step;
    }
}

/* Trials are shuffled within groups of like length. Where a trial that was drawn ends too early,
 * the rows go on with the trial that it drew itself. So every row keeps its time, and is taken
 * once. But a drift would jump there, so `mirrors` keeps to the trial that was drawn. */
static inline void vc_shuffle_unequal_trials(vc_draws *draws, VC_GLOBAL int32_t *map,
                                             VC_GLOBAL const int32_t *starts,
                                             VC_GLOBAL const int32_t *by_length, int32_t trials,
                                             bool mirrors, VC_GLOBAL int32_t *order) {
    const int32_t fewest_in_group = 4;
    VC_ROLLED for (int32_t groups = trials < fewest_in_group ? 1 : trials / fewest_in_group;
                   groups > 0; groups--) {
        int32_t count = trials / groups;
        vc_draw_order(draws, order, count);
        VC_ROLLED for (int32_t i = 0; i < count; i++) {
            int32_t first = starts[by_length[i]];
            int32_t end = starts[by_length[i] + 1];
            if (mirrors) {
                vc_mirror_rows(map, first, end, starts[by_length[order[i]]],
                               starts[by_length[order[i]] + 1] - 1);
                continue;
            }
            VC_ROLLED for (int32_t to = first, drawn = order[i]; to < end; drawn = order[drawn]) {
                int32_t from = starts[by_length[drawn]];
                int32_t rows = starts[by_length[drawn] + 1] - from;
                if (rows > to - first)
                    to = vc_map_rows(map, to, from + (to - first),
                                     from + (rows < end - first ? rows : end - first));
            }
        }
        by_length += count;
        trials -= count;
    }
}

/* `drawn` maps the times, and `rows_at` has the row of each, or -1. A row that has drawn a time
 * without a row takes what that time has drawn. So it stays at its place in a trial. */
static inline void vc_close_gaps(VC_GLOBAL int32_t *map, VC_GLOBAL const int32_t *drawn,
                                 VC_GLOBAL const int32_t *rows_at, int32_t times) {
    VC_ROLLED for (int32_t time = 0; time < times; time++) {
        int32_t from = drawn[time];
        if (rows_at[time] < 0)
            continue;
        VC_ROLLED while (rows_at[from] < 0) from = drawn[from];
        map[rows_at[time]] = rows_at[from];
    }
}

/* The orders of `count` things have the numbers below its factorial, whose digits stand for the
 * draws of vc_draw_order. Number 0 is the original order. */
static inline void vc_list_order(int64_t number, VC_GLOBAL int32_t *order, int32_t count) {
    VC_ROLLED for (int32_t i = 0; i < count; i++) {
        vc_insert_number(order, i, i - (int32_t)(number % (i + 1)));
        number /= i + 1;
    }
}

/* The order of the trials depends on their number alone, and not on their times or gaps. So all
 * windows and links of a time course get the same. Gaps are closed as in vc_close_gaps. */
static inline void vc_move_aligned_trials(vc_shuffle shuffle, VC_GLOBAL const int32_t *order,
                                          VC_GLOBAL const int32_t *rows_at,
                                          VC_GLOBAL int32_t *map) {
    const int32_t size = shuffle.size;
    const bool has_gaps = shuffle.rows < shuffle.trials * size;
    VC_ROLLED for (int32_t trial = 0; trial < shuffle.trials; trial++) {
        if (!has_gaps)
            vc_map_rows(map, trial * size, order[trial] * size, (order[trial] + 1) * size);
        VC_ROLLED for (int32_t time = 0; has_gaps && time < size; time++) {
            int32_t from = order[trial];
            if (rows_at[trial * size + time] < 0)
                continue;
            VC_ROLLED while (rows_at[from * size + time] < 0) from = order[from];
            map[rows_at[trial * size + time]] = rows_at[from * size + time];
        }
    }
}

/* The rows move later, and the place at the start is filled from the end of the circle, which is
 * the first `circle` rows. If the trial has more, as many rows as it has more are taken twice. */
static inline void vc_shift_rows(vc_draws *draws, VC_GLOBAL int32_t *map, int32_t first,
                                 int32_t end, int32_t circle, int32_t least) {
    int32_t wrapped = least + vc_draw_below(draws, circle - 2 * least + 1);
    int32_t to = vc_map_rows(map, first, first + circle - wrapped, first + circle);
    vc_map_rows(map, to, first, end - wrapped);
}

/* The highest ticket wins: a row that is not taken yet before any that is, and then by lot. */
static inline uint64_t vc_ticket(VC_GLOBAL const int32_t *is_taken, int32_t row, uint64_t lot) {
    return (uint64_t)(is_taken[row] ^ 1) << 63 | lot >> 32 << 31 | (uint64_t)row;
}

/* Runge's local permutation (2018): the rows take turns, in random order, to draw from themselves
 * and their neighbours. This is one turn. */
static inline void vc_take_turn(vc_shuffle shuffle, vc_draws draws, int32_t turn, int32_t row,
                                VC_GLOBAL const int32_t *neighbours, VC_GLOBAL int32_t *is_taken,
                                VC_GLOBAL int32_t *map) {
    const uint64_t next_lot = 0xd1342543de82ef95UL; /* a congruential generator's multiplier */
    uint64_t lot = vc_random(draws.key, 1 + (uint64_t)turn);
    uint64_t best = vc_ticket(is_taken, row, lot);
    neighbours += (int64_t)row * (shuffle.size - 1);
    VC_ROLLED for (int32_t i = 0; i < shuffle.size - 1; i++) {
        lot *= next_lot;
        uint64_t other = vc_ticket(is_taken, neighbours[i], lot);
        best = other > best ? other : best;
    }
    int32_t drawn = (int32_t)(best & 0x7fffffff);
    is_taken[drawn] = 1;
    map[row] = drawn;
}

/* Each of these has a number for each row. The last two are in the order of the values of X. */
enum { VC_FITTED_VALUES, VC_RESIDUALS, VC_SORTED_VALUES, VC_SORTED_ROWS, VC_RESIDUAL_LISTS };

/* The map has given each row another's residual. This makes it point to the row whose X is nearest
 * to the sum of that residual and the row's own fitted value. */
static inline void vc_add_residuals(VC_GLOBAL int32_t *map, VC_GLOBAL const int32_t *lists,
                                    int64_t rows) {
    VC_GLOBAL const int32_t *sorted = lists + VC_SORTED_VALUES * rows;
    VC_ROLLED for (int32_t row = 0; row < rows; row++) {
        const int32_t wanted =
            lists[VC_FITTED_VALUES * rows + row] + lists[VC_RESIDUALS * rows + map[row]];
        int32_t rank = 0;
        VC_ROLLED for (int32_t last = (int32_t)rows - 1; rank < last;) {
            const int32_t middle = rank + (last - rank) / 2;
            if (sorted[middle + 1] - wanted < wanted - sorted[middle])
                rank = middle + 1;
            else
                last = middle;
        }
        if (map[row] != row)
            map[row] = lists[VC_SORTED_ROWS * rows + rank];
    }
}

/* The numbers of working memory that vc_draw_map needs for each row. */
static inline int vc_shuffle_scratch(vc_shuffle shuffle) {
    if (shuffle.kind == VC_SHUFFLE_LOCAL)
        return 2;
    if (shuffle.kind == VC_SHUFFLE_GAPPED_TRIALS)
        return shuffle.size / shuffle.rows + 2;
    if (shuffle.kind == VC_SHUFFLE_ALIGNED_TRIALS)
        return (shuffle.trials - 1) / shuffle.rows + 1;
    return shuffle.kind == VC_SHUFFLE_TRIALS || shuffle.kind == VC_SHUFFLE_UNEQUAL_TRIALS ||
           shuffle.kind == VC_SHUFFLE_MIRRORED_TRIALS || shuffle.kind == VC_SHUFFLE_BLOCKS;
}

/* How many indices a kind comes with:
 *   local           [row][size - 1]: each row's neighbours
 *   unequal trials  [trial]: the trials from the shortest to the longest; mirrored ones too
 *   gapped trials   the same, and then [time]: its row, or -1
 *   aligned trials  [trial][time]: its row, or -1; none if every time has a row
 *   matched shift   [trial]: the rows of its circle */
static inline int64_t vc_indices_of_kind(vc_shuffle shuffle) {
    if (shuffle.kind == VC_SHUFFLE_LOCAL)
        return (int64_t)shuffle.rows * (shuffle.size - 1);
    if (shuffle.kind == VC_SHUFFLE_GAPPED_TRIALS)
        return (int64_t)shuffle.trials + shuffle.size;
    if (shuffle.kind == VC_SHUFFLE_ALIGNED_TRIALS)
        return shuffle.rows < shuffle.trials * shuffle.size ? shuffle.trials * shuffle.size : 0;
    return shuffle.kind == VC_SHUFFLE_UNEQUAL_TRIALS ||
                   shuffle.kind == VC_SHUFFLE_MIRRORED_TRIALS ||
                   shuffle.kind == VC_SHUFFLE_MATCHED_SHIFT
               ? shuffle.trials
               : 0;
}

/* The lists of vc_add_residuals follow the kind's indices. */
static inline int64_t vc_shuffle_indices(vc_shuffle shuffle) {
    return vc_indices_of_kind(shuffle) +
           (shuffle.moves_residuals ? (int64_t)VC_RESIDUAL_LISTS * shuffle.rows : 0);
}

/* `trial_starts` ends with the number of rows. */
static inline void vc_draw_map(vc_shuffle shuffle, int64_t surrogate,
                               VC_GLOBAL const int32_t *trial_starts,
                               VC_GLOBAL const int32_t *indices, VC_GLOBAL int32_t *scratch,
                               VC_GLOBAL int32_t *map) {
    vc_draws draws = vc_draws_of(shuffle, surrogate);
    /* The first round holds the original and the surrogates up to orders - 2. */
    if (shuffle.orders > 0 && surrogate >= shuffle.orders &&
        surrogate % shuffle.orders == shuffle.orders - 2) {
        vc_map_rows(map, 0, 0, shuffle.rows);
    } else if (shuffle.kind == VC_SHUFFLE_SAMPLES) {
        vc_shuffle_rows(shuffle, draws, map);
    } else if (shuffle.kind == VC_SHUFFLE_UNEQUAL_TRIALS ||
               shuffle.kind == VC_SHUFFLE_MIRRORED_TRIALS ||
               shuffle.kind == VC_SHUFFLE_GAPPED_TRIALS) {
        VC_GLOBAL int32_t *drawn =
            shuffle.kind == VC_SHUFFLE_GAPPED_TRIALS ? scratch + shuffle.trials : map;
        vc_shuffle_unequal_trials(&draws, drawn, trial_starts, indices, shuffle.trials,
                                  shuffle.kind == VC_SHUFFLE_MIRRORED_TRIALS, scratch);
        if (shuffle.kind == VC_SHUFFLE_GAPPED_TRIALS)
            vc_close_gaps(map, drawn, indices + shuffle.trials, shuffle.size);
    } else if (shuffle.kind == VC_SHUFFLE_ALIGNED_TRIALS) {
        if (shuffle.orders > 0)
            vc_list_order(surrogate + 1, scratch, shuffle.trials);
        else
            vc_draw_order(&draws, scratch, shuffle.trials);
        vc_move_aligned_trials(shuffle, scratch, indices, map);
    } else if (shuffle.kind == VC_SHUFFLE_TRIALS) {
        vc_shuffle_blocks(&draws, map, 0, shuffle.rows, trial_starts[1], scratch);
    } else if (shuffle.kind == VC_SHUFFLE_BLOCKS) {
        VC_ROLLED for (int32_t i = 0; i < shuffle.trials; i++) {
            vc_shuffle_blocks(&draws, map, trial_starts[i], trial_starts[i + 1], shuffle.size,
                              scratch);
        }
    } else if (shuffle.kind == VC_SHUFFLE_SHIFT) {
        VC_ROLLED for (int32_t i = 0; i < shuffle.trials; i++)
            vc_shift_rows(&draws, map, trial_starts[i], trial_starts[i + 1],
                          trial_starts[i + 1] - trial_starts[i], shuffle.size);
    } else if (shuffle.kind == VC_SHUFFLE_MATCHED_SHIFT) {
        VC_ROLLED for (int32_t i = 0; i < shuffle.trials; i++) {
            vc_shift_rows(&draws, map, trial_starts[i], trial_starts[i + 1], indices[i],
                          shuffle.size);
        }
    } else {
        VC_GLOBAL int32_t *is_taken = scratch + shuffle.rows;
        vc_shuffle_rows(shuffle, draws, scratch);
        VC_ROLLED for (int32_t row = 0; row < shuffle.rows; row++) is_taken[row] = 0;
        VC_ROLLED for (int32_t turn = 0; turn < shuffle.rows; turn++)
            vc_take_turn(shuffle, draws, turn, scratch[turn], indices, is_taken, map);
    }
    if (shuffle.moves_residuals)
        vc_add_residuals(map, indices + vc_indices_of_kind(shuffle), shuffle.rows);
}

#endif
