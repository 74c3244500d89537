#include "recording/repeats/sample.h"

#include "base/size.h"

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

int vc_slot_bits_for(int64_t count) {
    return (int)vc_log2_up(4 * count);
}

bool vc_make_tie_sample(vc_tie_sample *taken, int64_t count, vc_error *error) {
    *taken = (vc_tie_sample){count, .slot_bits = vc_slot_bits_for(count)};
    taken->hashes =
        vc_allocate_unset(4 * count + (INT64_C(1) << taken->slot_bits), sizeof(int32_t), error);
    if (!taken->hashes)
        return false;
    taken->rows = (int32_t *)(taken->hashes + count);
    taken->originals = taken->rows + count;
    taken->slots = taken->originals + count;
    return true;
}

static void hash_columns(vc_tie_sample taken, const vc_chunk_table *data, int64_t first,
                         int64_t count) {
    memset(taken.hashes, 0, (size_t)taken.count * sizeof *taken.hashes);
    for (int64_t i = first; i < first + count; i++) {
        const vicinal_array column = vc_table_column(data, i);
        for (int64_t entry = 0; entry < taken.count; entry++)
            taken.hashes[entry] =
                vc_hash_value(taken.hashes[entry], vc_value_at(&column, taken.rows[entry], 0));
    }
}

int64_t vc_count_ties(vc_tie_sample taken, const vc_chunk_table *data, int64_t first,
                      int64_t count) {
    const uint64_t mask = (UINT64_C(1) << taken.slot_bits) - 1;
    int64_t ties = 0;
    hash_columns(taken, data, first, count);
    memset(taken.slots, 0, (size_t)(mask + 1) * sizeof *taken.slots);
    for (int32_t entry = 0; entry < taken.count; entry++) {
        uint64_t slot = taken.hashes[entry] >> (64 - taken.slot_bits);
        while (taken.slots[slot] && taken.hashes[taken.slots[slot] - 1] != taken.hashes[entry])
            slot = (slot + 1) & mask;
        ties += taken.slots[slot] != 0;
        taken.originals[entry] = taken.slots[slot] ? taken.slots[slot] - 1 : entry;
        taken.slots[slot] = entry + 1;
    }
    return ties;
}

void vc_find_tolerances(double *tolerances, vc_tie_sample taken, const vc_chunk_table *data) {
    const int64_t pairs = taken.count / 2;
    for (int64_t i = 0; i < data->columns; i++) {
        const vicinal_array column = vc_table_column(data, i);
        for (int64_t pair = 0; pair < pairs && !vc_is_discrete_column(data, i); pair++) {
            const double distance = fabs(vc_value_at(&column, taken.rows[pair], 0) -
                                         vc_value_at(&column, taken.rows[pairs + pair], 0));
            tolerances[i] += isfinite(distance) ? distance / (double)(4 * pairs) : 0;
        }
    }
}
