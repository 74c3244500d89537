#include "estimate/classes/parts.h"

#include "estimate/classes/classes.h"

bool vc_take_part(vc_part *part, vc_call *call, vc_versions all, const int32_t *rows, int64_t count,
                  int variables) {
    const int columns = vc_columns_in(&all.model->points, (1U << variables) - 1);
    *part = (vc_part){{variables > VC_Z ? all.measure : &vc_mutual_information, &part->table,
                       &part->model, all.first, all.count},
                      *all.table,
                      *all.model,
                      vc_allocate(all.table->candidates * columns, sizeof(vc_column), call->error),
                      vc_windows_among(all.model, rows, count, call->error),
                      vc_allocate(count, sizeof(int32_t), call->error)};
    if (!vc_ok(call->error))
        return false;
    for (int64_t row = 0; row < count; row++)
        part->rows[row] = all.table->part ? all.table->part[rows[row]] : rows[row];
    for (int64_t i = 0; i < all.table->candidates; i++)
        memcpy(part->columns + i * columns, all.table->columns + i * all.model->points.columns,
               (size_t)columns * sizeof *part->columns);
    part->table.tag = vc_new_tag(call->engine);
    part->table.shared_tag = 0;
    part->table.columns = part->columns;
    part->table.part = part->rows;
    part->table.part_rows = count;
    part->model.points.count = variables;
    part->model.points.columns = columns;
    part->model.points.chunks = part->model.trials = vc_equal_spans(1, count);
    part->model.own_windows = part->windows;
    return true;
}

void vc_free_part(vc_part *part) {
    free(part->rows);
    free(part->windows);
    free(part->columns);
}
