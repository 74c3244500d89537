#include "names.h"

#include "workload.h"

#include <stddef.h>
#include <vicinal.h>

const named_value method_names[] = {
    {"auto", VICINAL_METHOD_AUTO}, {"reference", VICINAL_METHOD_REFERENCE},
    {"tree", VICINAL_METHOD_TREE}, {"tiles", VICINAL_METHOD_TILES},
    {"walk", VICINAL_METHOD_WALK}, {NULL, 0},
};

const named_value metric_names[] = {
    {"chebyshev", VICINAL_CHEBYSHEV},
    {"euclidean", VICINAL_EUCLIDEAN},
    {NULL, 0},
};

const named_value precision_names[] = {
    {"float32", VICINAL_FLOAT32},
    {"float64", VICINAL_FLOAT64},
    {NULL, 0},
};

const named_value data_names[] = {
    {"gaussian", DATA_GAUSSIAN},       {"uniform", DATA_UNIFORM},
    {"heavy-tails", DATA_HEAVY_TAILS}, {"outlier", DATA_OUTLIER},
    {"clusters", DATA_CLUSTERS},       {"quantised", DATA_QUANTISED},
    {"collinear", DATA_COLLINEAR},     {"sorted", DATA_SORTED},
    {"identical", DATA_IDENTICAL},     {NULL, 0},
};

const char *name_of(const named_value *names, int64_t value) {
    for (; names->name; names++)
        if (names->value == value)
            return names->name;
    return "unknown";
}
