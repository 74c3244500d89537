/* Seeded input for a call, from a description of it. */
#ifndef TESTS_SCENARIO_H
#define TESTS_SCENARIO_H

#include "arrays.h"

enum { MAX_VARIABLES = 4 };
enum { X = 1, Y = 2, Z = 4 }; /* sets of variables */

typedef enum data_kind {
    DATA_GAUSSIAN,        /* correlated columns */
    DATA_TIES,            /* 0.1, 0.2 ... 0.5, whose differences round in different ways */
    DATA_DUPLICATES,      /* half the rows repeat an earlier one */
    DATA_CLUSTERS,        /* tight and far apart */
    DATA_HEAVY_TAILS,     /* over many orders of magnitude */
    DATA_SORTED,          /* along a rising curve, so that the window holds the nearest rows */
    DATA_OFFSET,          /* far from 0, where few bits are left to tell points apart */
    DATA_CONSTANT_COLUMN, /* the last one */
    DATA_SIGNED_ZEROS,    /* -1, -0, 0 and 1 */
    DATA_IDENTICAL,
    DATA_KINDS
} data_kind;

typedef struct scenario {
    int64_t widths[MAX_VARIABLES]; /* a 0 ends them */
    int64_t rows;                  /* of each chunk, unless the options have chunk_lengths */
    int64_t query_rows;            /* likewise; by default there is no separate query set */
    uint32_t shared;               /* the set of shared variables */
    uint32_t shared_queries;
    data_kind data;
    layout layout;
    vicinal_type type; /* of the arrays; by default the options' precision, else float64 */
    uint64_t seed;
    vicinal_options options; /* its size is filled in */
} scenario;

typedef struct inputs {
    vicinal_array variables[MAX_VARIABLES];
    vicinal_array queries[MAX_VARIABLES];
    int64_t variable_count;
    bool separate_queries;
    int64_t chunks;
    int64_t query_count; /* of all chunks together */
    vicinal_options options;
    char description[320];
} inputs;

inputs make_inputs(const scenario *plan);

/* Draws the data kind, layout, chunks, sizes, window and trials of `plan` from its seed. Every
 * chunk has room for k neighbours. The chunks are equal if a variable is shared. */
void randomise(scenario *plan, int64_t k);

/* Sizes on both sides of every block that a kernel or the planner may cut a chunk into. */
enum { BOUNDARY_SIZES = 30 };
int64_t boundary_size(int64_t index);

#endif
