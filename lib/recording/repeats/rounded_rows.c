/* Rounding puts the rows into cells. If the density is smooth, a row shares its cell with as many
 * rows as the cells one step along the finest column hold. Drawing with replacement adds one more.
 */
#include "recording/repeats/checks.h"

#include "base/size.h"
#include "recording/coding.h"
#include "shared/random.h"

enum {
    FIRST_ROOTS_SAMPLED =
        10, /* the first sample has so many times the root of the number of rows */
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
    double rows;
    double found[1 + REACH]; /* the other rows in their cells, and in the cells at each distance */
} value_sums;

typedef struct cell {
    uint64_t key;
    int64_t rows;
} cell;

typedef struct cell_counts {
    cell *cells; /* a hash table */
    int slot_bits;
} cell_counts;

/* Returns an empty cell if there is none of that place. */
static cell *cell_at(cell_counts counts, uint64_t other_columns, double value_number) {
    const uint64_t key = vc_hash_value(other_columns, value_number);
    uint64_t slot = key >> (64 - counts.slot_bits);
    while (counts.cells[slot].rows && counts.cells[slot].key != key)
        slot = (slot + 1) & ((UINT64_C(1) << counts.slot_bits) - 1);
    counts.cells[slot].key = key;
    return &counts.cells[slot];
}

/* Hashes all columns but the finest, each in bins of its width if there are any widths. */
static void hash_other_columns(uint64_t *hash, const vc_chunk_table *data, int64_t row,
                               int64_t finest, const double *widths) {
    for (int64_t i = 0, column = 0; i < data->series->points.count; i++)
        for (int64_t j = 0; j < data->arrays[i].columns; j++, column++) {
            const double value = vc_value_at(&data->arrays[i], row, j);
            if (column != finest)
                *hash = vc_hash_value(
                    *hash, widths && widths[column] > 0 ? floor(value / widths[column]) : value);
        }
}

/* One popular value, such as 0, must not decide, so each has a bounded weight and a bounded say. */
static cell_excess average_values(const value_sums *sums, int64_t values, double scale) {
    const double most_weight = 4;
    const double bound = 3 * scale;
    cell_excess mean = {0};
    double weights = 0;
    double squared_weights = 0;
    double squares = 0;
    for (const value_sums *value = sums; value < sums + values; value++) {
        const double others = value->rows - 1;
        const double weight = fmin(others, most_weight);
        double per_row[1 + REACH] = {scale * value->found[0] / value->rows};
        for (int step = 1; step <= REACH; step++)
            per_row[step] = scale * value->found[step] / value->rows * others /
                            fmax(value[-step].rows + value[step].rows, 1);
        const double excess = fmax(fmin(per_row[0] - per_row[1], bound), -bound);
        weights += weight;
        squared_weights += weight * weight;
        squares += weight * excess * excess;
        mean.companions += weight * per_row[0];
        mean.excess += weight * excess;
        mean.decline += weight * fmax(fmin(per_row[1] - per_row[2], bound), -bound);
        mean.sharing += weight * value->found[0] / value->rows / fmax(others, 1);
    }
    weights = fmax(weights, 1);
    const double excess = mean.excess / weights;
    return (cell_excess){mean.companions / weights, excess,
                         sqrt(fmax(squares / weights - excess * excess, 0) * squared_weights) /
                             weights,
                         fmax(mean.decline / weights, 0), mean.sharing / weights};
}

/* Each sampled row lies somewhere in its own stretch of the chunk. Gives zeros for too few values.
 */
static cell_excess measure_excess(const vc_chunk_table *data, int64_t finest, int64_t sampled,
                                  const double *widths) {
    vc_error *error = data->call->error;
    const vicinal_array column = vc_table_column(data, finest);
    cell_counts counts = {.slot_bits = vc_slot_bits_for(sampled)};
    counts.cells = vc_allocate(INT64_C(1) << counts.slot_bits, sizeof(cell), error);
    double *numbers = vc_allocate_unset(sampled, sizeof *numbers, error);
    uint64_t *hashes = vc_allocate(sampled, sizeof *hashes, error);
    int64_t count = 0;
    for (int64_t i = 0; i < sampled && vc_ok(error); i++) {
        const int64_t first = i * data->rows / sampled;
        const int64_t room = (i + 1) * data->rows / sampled - first;
        const int64_t row = first + (int64_t)(vc_random(1, (uint64_t)i) % (uint64_t)room);
        numbers[count] = vc_value_at(&column, row, 0);
        if (isfinite(numbers[count]))
            hash_other_columns(&hashes[count++], data, row, finest, widths);
    }
    const int64_t values = count > 0 ? vc_number_values(numbers, count, error) : 0;
    int64_t other_values = 0; /* Each has a cell that is out of every row's reach. */
    for (int64_t i = 0; i < count; i++) {
        cell_at(counts, hashes[i], numbers[i])->rows++;
        other_values +=
            other_values < FEWEST_VALUES && cell_at(counts, hashes[i], -1 - REACH)->rows++ == 0;
    }
    value_sums *sums = values >= FEWEST_VALUES && (widths || other_values == FEWEST_VALUES)
                           ? vc_allocate(REACH + values + REACH, sizeof *sums, error)
                           : NULL;
    for (int64_t i = 0; sums && i < count; i++) {
        value_sums *value = &sums[REACH + (int64_t)numbers[i]];
        value->rows++;
        for (int step = -REACH; step <= REACH; step++)
            value->found[abs(step)] +=
                (double)(cell_at(counts, hashes[i], numbers[i] + step)->rows - (step == 0));
    }
    const cell_excess found =
        sums ? average_values(sums + REACH, values, (double)data->rows / (double)sampled)
             : (cell_excess){0};
    free(sums);
    free(hashes);
    free(numbers);
    free(counts.cells);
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
bool vc_has_rounded_copies(const vc_chunk_table *data, int64_t finest, const double *tolerances) {
    const double harmless_companions = 20; /* among so many, one more biases an estimate little */
    const double doubtful_excess = 0.7;
    const double most_sharing = 0.3;
    cell_excess found;
    for (int64_t sampled = (int64_t)(FIRST_ROOTS_SAMPLED * sqrt((double)data->rows));;
         sampled *= SAMPLE_GROWTH) {
        found = measure_excess(data, finest, vc_min(sampled, data->rows), NULL);
        if (found.excess + 2 * found.error < doubtful_excess ||
            found.companions > harmless_companions)
            return false;
        if (sampled >= data->rows)
            break;
    }
    return found.sharing < most_sharing && is_from_copies(found, 0.4, 4) &&
           is_from_copies(measure_excess(data, finest, data->rows, tolerances), 0.3, 2);
}
