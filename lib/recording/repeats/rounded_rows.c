/* Rounding puts the rows into cells. If the density is smooth, a row shares its cell with as many
 * rows as the cells one step along the finest column hold. Drawing with replacement adds one more.
 */
#include "recording/repeats/checks.h"

#include "base/size.h"
#include "recording/coding.h"

enum {
    ROOTS_SAMPLED = 10, /* the first sample has so many times the root of the number of rows */
    SAMPLE_GROWTH = 3,
    FEWEST_VALUES = 16, /* of the finest column, and of the others together; fewer are classes */
    REACH = 2           /* the farthest cells that are compared are so many steps away */
};

/* Each figure is a mean over the finest column's values, scaled from a sample to the whole chunk.
 */
typedef struct cell_excess {
    double companions; /* the other rows in a row's cell */
    double excess;     /* of those, beyond the rows in a cell one step away */
    double error;      /* the standard error of the excess */
    double decline;    /* from one step away to two, which the excess owes to the density's shape */
    double sharing;    /* the chance that two rows of one value share their cell */
} cell_excess;

/* The sums over the rows that have one value in the finest column. */
typedef struct value_sums {
    int64_t rows;
    int64_t pairs[1 + REACH]; /* with a row in the same cell, and in a cell so many steps below */
} value_sums;

/* Numbers the values of the sample in their order, in the place of its `originals`, and returns how
 * many there are. Rows in which the value is missing get -1. Only the first of equal values is
 * sorted. */
static int64_t number_values(vc_tie_sample taken, const vc_chunk_table *data, int64_t finest) {
    const vicinal_array column = vc_table_column(data, finest);
    const int64_t distinct = taken.count - vc_count_ties(taken, data, finest, 1);
    double *numbers = vc_allocate_unset(distinct, sizeof *numbers, data->call->error);
    int32_t *places = taken.originals;
    int32_t count = 0;
    for (int32_t entry = 0; numbers && entry < taken.count; entry++) {
        if (places[entry] != entry) {
            places[entry] = places[places[entry]];
            continue;
        }
        numbers[count] = vc_value_at(&column, taken.rows[entry], 0);
        places[entry] = isfinite(numbers[count]) ? count++ : -1;
    }
    const int64_t values =
        count >= FEWEST_VALUES ? vc_number_values(numbers, count, data->call->error) : 0;
    for (int32_t entry = 0; values > 0 && entry < taken.count; entry++)
        places[entry] = places[entry] < 0 ? -1 : (int32_t)numbers[places[entry]];
    free(numbers);
    return values;
}

static bool has_enough_hashes(vc_tie_sample taken) {
    enum { BITS = 11 }; /* so many that a few hashes seldom agree in them */
    bool is_seen[1 << BITS] = {false};
    int count = 0;
    for (int64_t entry = 0; entry < taken.count && count < FEWEST_VALUES; entry++) {
        count += !is_seen[taken.hashes[entry] >> (64 - BITS)];
        is_seen[taken.hashes[entry] >> (64 - BITS)] = true;
    }
    return count == FEWEST_VALUES;
}

/* A slot of a hash table, in which the cells along the finest column lie side by side. */
typedef struct cell {
    uint32_t other_columns; /* a part of their hash */
    uint32_t rows;
} cell;

static uint32_t rows_in(cell found, uint32_t other_columns) {
    return found.rows * (found.other_columns == other_columns);
}

/* Pairs each row with the earlier ones. A cell displaces any other from its slot, which loses one
 * pair in thirty of each kind, and is several times as fast as looking for a free slot. */
static void count_pairs(value_sums *sums, vc_tie_sample taken, vc_error *error) {
    const uint64_t mask = (UINT64_C(1) << taken.slot_bits) - 1;
    cell *cells = vc_allocate((int64_t)mask + 1, sizeof *cells, error);
    for (int64_t entry = 0; cells && entry < taken.count; entry++) {
        const int32_t number = taken.originals[entry];
        if (number < 0)
            continue;
        const uint32_t others = (uint32_t)(taken.hashes[entry] >> 16);
        const uint64_t slot = (taken.hashes[entry] >> (64 - taken.slot_bits)) + (uint64_t)number;
        const uint32_t companions = rows_in(cells[slot & mask], others);
        sums[number].rows++;
        sums[number].pairs[0] += companions;
        for (int step = 1; step <= REACH; step++) {
            sums[number].pairs[step] += rows_in(cells[(slot - (uint64_t)step) & mask], others);
            sums[number + step].pairs[step] +=
                rows_in(cells[(slot + (uint64_t)step) & mask], others);
        }
        cells[slot & mask] = (cell){others, companions + 1};
    }
    free(cells);
}

static double within(double value, double bound) {
    return value > bound ? bound : value < -bound ? -bound : value;
}

/* One popular value, such as 0, must not decide, so each has a bounded weight and a bounded say. */
static cell_excess average_values(const value_sums *sums, int64_t values, double scale) {
    enum { MOST_WEIGHT = 4 };
    const double bound = 3 * scale;
    cell_excess mean = {0};
    double weights = 0;
    double squared_weights = 0;
    double squares = 0;
    for (const value_sums *value = sums; value < sums + values; value++) {
        const int64_t others = value->rows - 1;
        const double weight = (double)vc_min(others, MOST_WEIGHT);
        const double per_pair = scale / (double)value->rows;
        /* The rows that a row finds at each distance, as if each value there had as many as its
         * own. */
        double found[1 + REACH] = {per_pair * 2 * (double)value->pairs[0]};
        for (int step = 1; step <= REACH; step++)
            found[step] = per_pair * (double)others *
                          (double)(value->pairs[step] + value[step].pairs[step]) /
                          (double)vc_max(value[-step].rows + value[step].rows, 1);
        const double excess = within(found[0] - found[1], bound);
        weights += weight;
        squared_weights += weight * weight;
        squares += weight * excess * excess;
        mean.companions += weight * found[0];
        mean.excess += weight * excess;
        mean.decline += weight * within(found[1] - found[2], bound);
        mean.sharing += weight * found[0] / (scale * (double)vc_max(others, 1));
    }
    weights = fmax(weights, 1);
    const double excess = mean.excess / weights;
    return (cell_excess){mean.companions / weights, excess,
                         sqrt(fmax(squares / weights - excess * excess, 0) * squared_weights) /
                             weights,
                         fmax(mean.decline / weights, 0), mean.sharing / weights};
}

/* With `widths`, the cells are so wide in all columns but the finest. Gives zeros for too few
 * values. */
static cell_excess measure_excess(const vc_chunk_table *data, int64_t finest, int64_t sampled,
                                  const double *widths) {
    vc_error *error = data->call->error;
    cell_excess found = {0};
    vc_tie_sample taken;
    if (!vc_make_tie_sample(&taken, sampled, error))
        return found;
    vc_spread_sample(taken, data->rows, 1);
    const int64_t values = number_values(taken, data, finest);
    memset(taken.hashes, 0, (size_t)sampled * sizeof *taken.hashes);
    for (int64_t column = 0; column < data->columns && values > 0; column++)
        if (column != finest)
            vc_hash_column(taken, data, column, widths ? widths[column] : 0);
    value_sums *sums = values > 0 && (widths || has_enough_hashes(taken))
                           ? vc_allocate(REACH + values + REACH, sizeof *sums, error)
                           : NULL;
    if (sums) {
        count_pairs(sums + REACH, taken, error);
        found = average_values(sums + REACH, values, (double)data->rows / (double)sampled);
    }
    free(sums);
    free(taken.hashes);
    return found;
}

/* The excess says nothing where the density is not smooth, or where one column nearly fixes the
 * rest. */
static bool is_from_copies(cell_excess found, double least, double least_errors) {
    const double most_decline = 0.3;
    return found.decline < most_decline &&
           found.excess - found.decline > fmax(least, least_errors * found.error);
}

/* Ordinary data shows in a sample, which grows until it leaves no doubt. A ridge of the density,
 * such as rows in which two columns are equal, also makes an excess, but none in wider cells. */
vc_evidence vc_find_rounded_copies(const vc_chunk_table *data, vc_tie_sample taken,
                                   int64_t finest) {
    const double harmless_companions = 20; /* among so many, one more biases an estimate little */
    const double doubtful_excess = 0.7;
    const double most_sharing = 0.3;
    const double least_errors = 4;
    cell_excess found;
    for (int64_t sampled = (int64_t)(ROOTS_SAMPLED * sqrt((double)data->rows));;
         sampled *= SAMPLE_GROWTH) {
        sampled = 2 * sampled > data->rows ? data->rows : sampled;
        found = measure_excess(data, finest, sampled, NULL);
        if (found.excess + 2 * found.error < doubtful_excess ||
            found.companions > harmless_companions)
            return (vc_evidence){0};
        if (sampled == data->rows)
            break;
    }
    if (found.sharing >= most_sharing || !is_from_copies(found, 0.4, least_errors))
        return (vc_evidence){0};
    double *widths = vc_find_tolerances(taken, data, finest);
    const bool is_in_wide_cells =
        is_from_copies(measure_excess(data, finest, data->rows, widths), 0.3, 2);
    free(widths);
    return (vc_evidence){is_in_wide_cells ? (found.excess - found.decline) / found.error : 0,
                         least_errors};
}
