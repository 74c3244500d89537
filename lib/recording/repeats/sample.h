/* One chunk as a table, and samples of its rows, in which the checks for repeats look for ties. */
#ifndef VC_RECORDING_REPEATS_SAMPLE_H
#define VC_RECORDING_REPEATS_SAMPLE_H

#include "recording/recording.h"

#include <string.h>

/* Among fewer rows of a chunk or a trial, any tie may be chance. */
enum { VC_FEWEST_CHECKED_ROWS = 16 };

/* A smaller share of repeats is usual in real tables, as where holidays are filled in. */
static const double VC_HARMFUL_SHARE = 0.05;

/* One chunk of all of a call's arrays. */
typedef struct vc_chunk_table {
    vc_call *call;
    const vc_job *series;
    _Atomic int64_t *suspects; /* the chunks of the call so far that seem to have copies */
    int64_t chunk, rows, columns;
    vicinal_array arrays[VICINAL_MAX_VARIABLES];
} vc_chunk_table;

vicinal_array vc_table_column(const vc_chunk_table *data, int64_t column);

bool vc_is_discrete_column(const vc_chunk_table *data, int64_t column);

/* Whether two rows differ by more than a column's tolerance, or at all if there are none. A missing
 * value differs from no other that is missing. */
bool vc_rows_differ(const vc_chunk_table *data, int64_t row, int64_t other_row,
                    const double *tolerances);

/* Some rows, and a hash of what each holds in some columns. */
typedef struct vc_tie_sample {
    int64_t count;
    int slot_bits;
    uint64_t *hashes;
    int32_t *rows;
    int32_t *originals; /* the last earlier entry with the same hash, or else the entry itself */
    int32_t *slots;     /* of a hash table: an entry, counted from 1 */
} vc_tie_sample;

/* Leaves a sample its first `count` entries, and as many slots as those need. */
void vc_resize_sample(vc_tie_sample *taken, int64_t count);

/* Release the hashes with free, which releases all. */
bool vc_make_tie_sample(vc_tie_sample *taken, int64_t count, vc_error *error);

/* Takes runs of adjacent rows, each from somewhere in its own stretch of a chunk's `rows`. */
void vc_spread_sample(vc_tie_sample taken, int64_t rows, int64_t run_length);

/* Adds a column to the hashes. With a `width`, the values in one bin of that width are alike. */
void vc_hash_column(vc_tie_sample taken, const vc_chunk_table *data, int64_t column, double width);

/* Returns how many of the sample's rows equal an earlier one in those columns. */
int64_t vc_count_ties(vc_tie_sample taken, const vc_chunk_table *data, int64_t first,
                      int64_t count);

/* Returns a tolerance for each column, to be released with free. Two rows are near in a column if
 * they differ by under a quarter of what any two do on average, and always in the `finest`. */
double *vc_find_tolerances(vc_tie_sample taken, const vc_chunk_table *data, int64_t finest);

#endif
