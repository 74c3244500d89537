/* Sorts one query's list of rows, which are all different. Most lists are short. */
#ifndef VC_SHARED_SORT_ROWS_H
#define VC_SHARED_SORT_ROWS_H

#ifndef __OPENCL_VERSION__
#include "shared/portable.h"
#endif

#ifdef __OPENCL_VERSION__
typedef int16 vc_row_lanes;
#else
typedef int32_t vc_row_lanes __attribute__((vector_size(16)));
#endif

enum { VC_RUN_ROWS = 64, VC_ROW_LANES = sizeof(vc_row_lanes) / sizeof(int32_t) };

/* A row's place is the number of lower ones. Counting those for a vector of rows at once has no
 * branch to mispredict. A comparison gives -1 in each lane where it holds. */
static inline void vc_sort_run(VC_GLOBAL int32_t *rows, int count) {
    union {
        vc_row_lanes blocks[VC_RUN_ROWS / VC_ROW_LANES];
        int32_t rows[VC_RUN_ROWS];
    } unsorted, places;
    const int blocks = (count + VC_ROW_LANES - 1) / VC_ROW_LANES;
    for (int i = 0; i < blocks * VC_ROW_LANES; i++)
        unsorted.rows[i] = i < count ? rows[i] : 0;
    for (int block = 0; block < blocks; block++) {
        const vc_row_lanes held = unsorted.blocks[block];
        vc_row_lanes lower = held & 0;
        for (int other = 0; other < count; other++)
            lower -= unsorted.rows[other] < held;
        places.blocks[block] = lower;
    }
    for (int i = 0; i < count; i++)
        rows[places.rows[i]] = unsorted.rows[i];
}

/* Merges the sorted rows before `middle` with those from there on. */
static inline void vc_merge_runs(VC_GLOBAL int32_t *merged, VC_GLOBAL const int32_t *rows,
                                 int64_t middle, int64_t count) {
    int64_t left = 0;
    int64_t right = middle;
    while (left < middle && right < count) {
        const int takes_left = rows[left] < rows[right];
        *merged++ = takes_left ? rows[left] : rows[right];
        left += takes_left;
        right += !takes_left;
    }
    while (left < middle)
        *merged++ = rows[left++];
    while (right < count)
        *merged++ = rows[right++];
}

/* `spare` has room for as many, and is left untouched by a list of one run. */
static inline void vc_sort_rows(VC_GLOBAL int32_t *rows, VC_GLOBAL int32_t *spare, int64_t count) {
    for (int64_t first = 0; first < count; first += VC_RUN_ROWS)
        vc_sort_run(rows + first, (int)(count - first < VC_RUN_ROWS ? count - first : VC_RUN_ROWS));
    VC_GLOBAL int32_t *from = rows;
    for (int64_t run = VC_RUN_ROWS; run < count; run *= 2) {
        VC_GLOBAL int32_t *to = from == rows ? spare : rows;
        for (int64_t first = 0; first < count; first += 2 * run) {
            const int64_t left = count - first;
            vc_merge_runs(to + first, from + first, left < run ? left : run,
                          left < 2 * run ? left : 2 * run);
        }
        from = to;
    }
    for (int64_t i = 0; from != rows && i < count; i++)
        rows[i] = from[i];
}

#endif
