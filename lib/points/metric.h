/* How the differences in the columns make a distance. */
#ifndef VC_POINTS_METRIC_H
#define VC_POINTS_METRIC_H

#include "vicinal.h"

#include <stdbool.h>

/* All that the library knows of a metric. cl/shared/metric.h has the arithmetic. */
typedef struct vc_metric {
    const char *name; /* for messages */
    bool adds;        /* the columns' terms are added up; otherwise the largest is taken */
    bool squares;     /* a term is the square of a difference, and the distance is the root */
} vc_metric;

/* Indexed by a vicinal_metric. */
static const vc_metric vc_metrics[] = {
    [VICINAL_CHEBYSHEV] = {"the max-norm", .adds = false},
    [VICINAL_EUCLIDEAN] = {"the Euclidean metric", .adds = true, .squares = true},
    [VICINAL_MANHATTAN] = {"the Manhattan metric", .adds = true},
};

#endif
