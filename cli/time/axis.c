#include "time/axis.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

/* How the known times follow each other. */
struct steps {
    int64_t count;
    double squares;
};

static struct steps read_in_order(double *times, const struct table *table, enum date_order order) {
    struct steps steps = {0};
    double previous = NAN;
    for (int64_t row = 0; row < table->rows; row++) {
        const struct date *date = &table->times.rows[row].date;
        times[row] = date->seconds[order];
        if (!date->has_day && !isnan(previous)) /* midnight may lie between */
            times[row] += SECONDS_A_DAY * round((previous - times[row]) / SECONDS_A_DAY);
        const double step = times[row] - previous;
        steps.count += !isnan(step);
        steps.squares += isnan(step) ? 0 : step * step;
        previous = isnan(times[row]) ? previous : times[row];
    }
    return steps;
}

double *make_time_axis(const struct table *table) {
    if (!table->times.rows)
        return NULL;
    double *times = allocate((size_t)table->rows, sizeof *times);
    /* Of the orders that can read the most dates, the right one gives the most even steps. */
    enum date_order best_order = YEAR_MONTH_DAY;
    struct steps best = {0};
    for (enum date_order order = 0; order < DATE_ORDERS; order++) {
        const struct steps steps = read_in_order(times, table, order);
        if (steps.count > best.count ||
            (steps.count == best.count && steps.squares < best.squares)) {
            best_order = order;
            best = steps;
        }
    }
    read_in_order(times, table, best_order);
    const vicinal_array values = vicinal_doubles(times, table->rows, 1);
    const size_t column = table->times.column;
    if (table->times.is_certain || table->columns.holds_dates[column] ||
        vicinal_role_of_column(column_name(&table->columns, column), &values) ==
            VICINAL_COLUMN_TIME)
        return times;
    free(times);
    return NULL;
}
