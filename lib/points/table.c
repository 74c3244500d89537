#include "points/table.h"

#include "base/memory.h"

int32_t *vc_map_of_version(const vc_table *table, int64_t version, vc_error *error) {
    int64_t order = version / table->candidates;
    int32_t rows = table->shuffle.rows;
    int32_t *map =
        vc_allocate(rows, (1 + vc_shuffle_scratch(table->shuffle)) * (int64_t)sizeof *map, error);
    if (map && order == 0)
        vc_map_rows(map, 0, 0, rows);
    else if (map)
        vc_draw_map(table->shuffle, table->first_surrogate + order - 1, table->trial_starts,
                    table->indices, map + rows, map);
    return map;
}
