/* The words by which the command line and the output name the values of enumerations. */
#ifndef BENCH_NAMES_H
#define BENCH_NAMES_H

#include <stdint.h>

typedef struct named_value {
    const char *name; /* NULL ends a list */
    uint32_t value;
} named_value;

extern const named_value method_names[];
extern const named_value metric_names[];
extern const named_value precision_names[];
extern const named_value data_names[];

const char *name_of(const named_value *names, int64_t value);

#endif
