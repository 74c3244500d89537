#include "points/table.h"

#include "base/memory.h"

int32_t *vc_map_of_version(const vc_table *table, int64_t version, vc_error *error) {
    int64_t order = version / table->candidates;
    vc_shuffle shuffle = table->shuffle;
    shuffle.key += (uint64_t)(version % vc_maps_in_an_order(table));
    int32_t rows = table->shuffle.rows;
    int32_t *map =
        vc_allocate(rows, (1 + vc_shuffle_scratch(table->shuffle)) * (int64_t)sizeof *map, error);
    if (map && order == 0)
        vc_map_rows(map, 0, 0, rows);
    else if (map)
        vc_draw_map(shuffle, table->first_surrogate + order - 1, table->trial_starts,
                    table->indices, map + rows, map);
    for (int64_t row = 0; map && row < table->part_rows; row++)
        map[row] = map[table->part[row]];
    return map;
}

int32_t *vc_list_trial_starts(const vc_spans *trials, vc_error *error) {
    int32_t *starts = vc_allocate(trials->count + 1, sizeof *starts, error);
    for (int64_t i = 0; starts && i <= trials->count; i++)
        starts[i] = (int32_t)vc_span_start(trials, i);
    return starts;
}

int32_t *vc_list_times(const vc_spans *trials, int64_t skipped_rows, vc_error *error) {
    if (trials->count == 1 || skipped_rows == 0)
        return NULL;
    int32_t *times = vc_allocate(trials->rows, sizeof *times, error);
    for (int64_t trial = 0, row = 0; times && trial < trials->count; trial++)
        for (; row < vc_span_start(trials, trial + 1); row++)
            times[row] = (int32_t)(row + trial * skipped_rows);
    return times;
}
