#include "estimate/trimming.h"

#include "base/size.h"

enum { MOST_BLOCKS = 64 };

/* The blocks depend on the column's length alone, so the threads change no bit of a sum. */
typedef struct trimmer {
    const vicinal_array *chunk;
    int64_t column;
    double centre, reach;
    int64_t block_rows, block_count;
    _Atomic int64_t next;
    vc_trimming blocks[MOST_BLOCKS];
} trimmer;

static vc_trimming trim_rows(vicinal_array rows, int64_t column, double centre, double reach) {
    vc_trimming own = {.first_far = INFINITY};
    for (int64_t row = 0; row < rows.rows; row++) {
        const double offset = vc_value_at(&rows, row, column) - centre;
        const double distance = fabs(offset);
        own.differing += distance > 0;
        if (distance > reach) {
            own.far++;
            own.first_far = distance < own.first_far ? distance : own.first_far;
        } else {
            own.sum += offset;
            own.squares += offset * offset;
            own.last_kept = distance > own.last_kept ? distance : own.last_kept;
        }
    }
    return own;
}

static void trim_blocks(void *argument) {
    trimmer *work = argument;
    for (int64_t i; (i = work->next++) < work->block_count;) {
        const int64_t first = i * work->block_rows;
        const int64_t count = vc_min(work->block_rows, work->chunk->rows - first);
        work->blocks[i] = trim_rows(vc_rows_of(work->chunk, first, count), work->column,
                                    work->centre, work->reach);
    }
}

vc_trimming vc_trim(vc_call *call, const vicinal_array *chunk, int64_t column, double centre,
                    double reach) {
    if (chunk->rows <= VC_TRIMMED_AT_ONCE)
        return trim_rows(*chunk, column, centre, reach);
    const int64_t block_rows = vc_divide_up(chunk->rows, MOST_BLOCKS);
    trimmer work = {chunk, column,     centre,
                    reach, block_rows, .block_count = vc_divide_up(chunk->rows, block_rows)};
    if (call)
        vc_share_host_work(call, trim_blocks, &work);
    else
        trim_blocks(&work);
    vc_trimming all = {.first_far = INFINITY};
    for (const vc_trimming *own = work.blocks; own < work.blocks + work.block_count; own++)
        all = (vc_trimming){all.far + own->far,
                            all.differing + own->differing,
                            all.sum + own->sum,
                            all.squares + own->squares,
                            fmax(all.last_kept, own->last_kept),
                            fmin(all.first_far, own->first_far)};
    return all;
}
