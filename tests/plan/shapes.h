/* Jobs of any size and cards as plain numbers. The planner touches neither data nor device. */
#ifndef TESTS_SHAPES_H
#define TESTS_SHAPES_H

#include "cards.h"
#include "fixture.h"
#include "methods/methods.h"
#include "plan/batching.h"
#include "plan/planner.h"

typedef struct shape {
    int64_t chunks, rows;
    int64_t widths[3]; /* one variable is a kNN search with distances and rows, more an estimate */
    int64_t k;
    bool is_shared; /* all variables but the first */
    int64_t query_rows;
    int64_t theiler;
    const int64_t *lengths; /* in place of rows */
} shape;

/* In scratch memory. */
const vc_job *job_of(shape of, vicinal_type precision);
const vc_limits *limits_of(const card *of);

#endif
