/* Prints measurements. `first` is true for the one that begins the table or the JSON array. */
#ifndef BENCH_PRINT_H
#define BENCH_PRINT_H

#include "timing.h"

void print_table_row(const settings *chosen, const workload *work, const measurement *result,
                     bool first);

void print_json_item(const settings *chosen, const workload *work, const measurement *result,
                     bool first);
void print_json_end(void);

#endif
