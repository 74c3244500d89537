#include "time/counters.h"

#include "base/memory.h"

#include <stdlib.h>

vicinal_column_role role_of_column(const struct table *table, size_t place) {
    const size_t column = table->selection.columns[place];
    const char *name = column_name(&table->columns, column);
    vicinal_array values = vicinal_doubles((const double *)table->values + place, table->rows,
                                           (int64_t)table->selection.count);
    values.columns = 1;
    return table->is_discrete[column] ? VICINAL_COLUMN_CHANNEL
                                      : vicinal_role_of_column(name, &values);
}

void leave_out_counters(struct table *table, const char *file_name) {
    struct selection *chosen = &table->selection;
    size_t *places = allocate(chosen->count, sizeof *places);
    size_t kept = 0;
    for (size_t place = 0; place < chosen->count; place++)
        if (role_of_column(table, place) == VICINAL_COLUMN_CHANNEL ||
            (kept == 0 && place + 1 == chosen->count))
            places[kept++] = place;
        else
            say_note("%s: column %zu only counts or groups the rows, and is left out; --columns 0- "
                     "keeps it",
                     file_name, chosen->columns[place]);
    double *values = table->values;
    for (size_t row = 0; kept < chosen->count && row < (size_t)table->rows; row++)
        for (size_t i = 0; i < kept; i++)
            values[row * kept + i] = values[row * chosen->count + places[i]];
    for (size_t i = 0; i < kept; i++)
        chosen->columns[i] = chosen->columns[places[i]];
    chosen->count = chosen->starts[1] = kept;
    free(places);
}
