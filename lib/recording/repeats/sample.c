#include "recording/repeats/sample.h"

#include "base/size.h"
#include "shared/random.h"

vicinal_array vc_table_column(const vc_chunk_table *data, int64_t column) {
    const vc_variables *points = &data->series->points;
    const int array = vc_variable_of_column(points, &column);
    const vicinal_array of_all_chunks = vc_column_of(&points->arrays[array], column);
    return vc_chunk_of(&of_all_chunks, &points->chunks, data->chunk);
}

bool vc_is_discrete_column(const vc_chunk_table *data, int64_t column) {
    const vicinal_options *options = &data->call->options;
    for (int64_t i = 0; i < options->discrete_count; i++)
        if (options->discrete[i] == column)
            return true;
    return false;
}

bool vc_rows_differ(const vc_chunk_table *data, int64_t row, int64_t other_row,
                    const double *tolerances) {
    for (int64_t i = 0, column = 0; i < data->series->points.count; i++)
        for (int64_t j = 0; j < data->arrays[i].columns; j++, column++) {
            const double value = vc_value_at(&data->arrays[i], row, j);
            const double other = vc_value_at(&data->arrays[i], other_row, j);
            if (!(fabs(value - other) <= (tolerances ? tolerances[column] : 0)) &&
                !(isnan(value) && isnan(other)))
                return true;
        }
    return false;
}

void vc_resize_sample(vc_tie_sample *taken, int64_t count) {
    taken->count = count;
    taken->slot_bits = (int)vc_log2_up(8 * count);
}

bool vc_make_tie_sample(vc_tie_sample *taken, int64_t count, vc_error *error) {
    vc_resize_sample(taken, count);
    taken->hashes =
        vc_allocate_unset(4 * count + (INT64_C(1) << taken->slot_bits), sizeof(int32_t), error);
    if (!taken->hashes)
        return false;
    taken->rows = (int32_t *)(taken->hashes + count);
    taken->originals = taken->rows + count;
    taken->slots = taken->originals + count;
    return true;
}

void vc_spread_sample(vc_tie_sample taken, int64_t rows, int64_t run_length) {
    const int64_t runs = taken.count / run_length;
    const int64_t stretch = (rows << 16) / runs; /* in fixed point, which spares divisions */
    const uint64_t room = (uint64_t)((stretch >> 16) - run_length + 1);
    for (int64_t run = 0; run < runs; run++) {
        const uint64_t offset = room > 1 ? (vc_random(0, (uint64_t)run) >> 32) * room >> 32 : 0;
        taken.rows[run * run_length] = (int32_t)((run * stretch >> 16) + (int64_t)offset);
    }
    for (int64_t place = 1; place < run_length; place++)
        for (int64_t entry = place; entry < taken.count; entry += run_length)
            taken.rows[entry] = taken.rows[entry - 1] + 1;
}

static uint64_t hash_value(uint64_t hash, double value) {
    const double unsigned_zero = value + 0.0;
    uint64_t bits;
    memcpy(&bits, &unsigned_zero, sizeof bits);
    bits += hash;
    return (bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
}

void vc_hash_column(vc_tie_sample taken, const vc_chunk_table *data, int64_t column, double width) {
    const vicinal_array values = vc_table_column(data, column);
    for (int64_t entry = 0; entry < taken.count; entry++) {
        const double value = vc_value_at(&values, taken.rows[entry], 0);
        taken.hashes[entry] =
            hash_value(taken.hashes[entry], width > 0 ? floor(value / width) : value);
    }
}

int64_t vc_count_ties(vc_tie_sample taken, const vc_chunk_table *data, int64_t first,
                      int64_t count) {
    const uint64_t mask = (UINT64_C(1) << taken.slot_bits) - 1;
    memset(taken.hashes, 0, (size_t)taken.count * sizeof *taken.hashes);
    memset(taken.slots, 0, (size_t)(mask + 1) * sizeof *taken.slots);
    for (int64_t column = first; column < first + count; column++)
        vc_hash_column(taken, data, column, 0);
    int64_t ties = 0;
    for (int32_t entry = 0; entry < taken.count; entry++) {
        uint64_t slot = taken.hashes[entry] >> (64 - taken.slot_bits);
        int32_t original;
        /* An empty slot passes for the entry itself. No branch then depends on whether it ties,
         * which a processor could not predict. */
        for (;; slot = (slot + 1) & mask) {
            original = taken.slots[slot] - 1 + (taken.slots[slot] == 0) * (entry + 1);
            if (taken.hashes[original] == taken.hashes[entry])
                break;
        }
        ties += original != entry;
        taken.originals[entry] = original;
        taken.slots[slot] = entry + 1;
    }
    return ties;
}

double *vc_find_tolerances(vc_tie_sample taken, const vc_chunk_table *data, int64_t finest) {
    double *tolerances = vc_allocate(data->columns, sizeof *tolerances, data->call->error);
    if (!tolerances)
        return NULL;
    const int64_t pairs = taken.count / 2;
    for (int64_t i = 0; i < data->columns; i++) {
        const vicinal_array column = vc_table_column(data, i);
        for (int64_t pair = 0; pair < pairs && !vc_is_discrete_column(data, i); pair++) {
            const double distance = fabs(vc_value_at(&column, taken.rows[pair], 0) -
                                         vc_value_at(&column, taken.rows[pairs + pair], 0));
            tolerances[i] += isfinite(distance) ? distance / (double)(4 * pairs) : 0;
        }
    }
    tolerances[finest] = INFINITY;
    return tolerances;
}
