#include "estimate/coding.h"

#include "base/memory.h"
#include "base/size.h"
#include "estimate/moments.h"
#include "estimate/series.h"

typedef struct entry {
    uint64_t key; /* in the order of the values */
    uint64_t lot; /* its low half is the place, so that no two are equal */
} entry;

static uint64_t key_of(double value) {
    const uint64_t sign = UINT64_C(1) << 63;
    const double without_negative_zero = value + 0.0;
    uint64_t bits;
    memcpy(&bits, &without_negative_zero, sizeof bits);
    return bits & sign ? ~bits : bits | sign;
}

static bool precedes(entry a, entry b) {
    return a.key != b.key ? a.key < b.key : a.lot < b.lot;
}

static void sort_by_insertion(entry *entries, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        const entry own = entries[i];
        int64_t place = i;
        for (; place > 0 && precedes(own, entries[place - 1]); place--)
            entries[place] = entries[place - 1];
        entries[place] = own;
    }
}

/* A radix sort from the top, by the keys or, if those are all equal, by the lots. qsort would take
 * longer than a GPU's whole test. Each level spreads the entries' own range over the buckets, and
 * so uses up at least 4 of the 128 bits. */
static void sort_entries(entry *entries, entry *spare, int64_t count) { // NOLINT(misc-no-recursion)
    enum { FEWEST = 32, MOST_BITS = 10 };
    if (count < FEWEST) {
        sort_by_insertion(entries, count);
        return;
    }
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (int64_t i = 0; i < count; i++) {
        least = entries[i].key < least ? entries[i].key : least;
        most = entries[i].key > most ? entries[i].key : most;
    }
    if (least == most) {
        for (int64_t i = 0; i < count; i++)
            entries[i].key = entries[i].lot;
        sort_entries(entries, spare, count);
        for (int64_t i = 0; i < count; i++)
            entries[i].key = least;
        return;
    }
    const int64_t bits = vc_min(vc_log2_up(count), MOST_BITS);
    const int64_t shift = vc_max(64 - __builtin_clzll(most - least) - bits, 0);
    const int64_t buckets = (int64_t)((most - least) >> shift) + 1;
    int32_t ends[(1 << MOST_BITS) + 1];
    memset(ends, 0, (size_t)(buckets + 1) * sizeof *ends);
    for (int64_t i = 0; i < count; i++)
        ends[((entries[i].key - least) >> shift) + 1]++;
    for (int64_t i = 1; i < buckets; i++)
        ends[i] += ends[i - 1];
    for (int64_t i = 0; i < count; i++)
        spare[ends[(entries[i].key - least) >> shift]++] = entries[i];
    memcpy(entries, spare, (size_t)count * sizeof *entries);
    for (int64_t i = 0, start = 0; i < buckets; start = ends[i++])
        if (ends[i] - start > 1)
            sort_entries(entries + start, spare, ends[i] - start);
}

/* Release them with free. */
static entry *sorted_entries(const double *values, int64_t count, uint64_t key, vc_error *error) {
    entry *entries = vc_allocate(2 * count, sizeof *entries, error);
    if (!entries)
        return NULL;
    for (uint64_t i = 0; i < (uint64_t)count; i++)
        entries[i] = (entry){key_of(values[i]), vc_random(key, i) << 32 | i};
    sort_entries(entries, entries + count, count);
    return entries;
}

uint64_t vc_rank_key(uint64_t seed, int variable, int64_t column) {
    return vc_random(vc_random(vc_random(seed, VC_RANK_SEQUENCE), (uint64_t)variable),
                     (uint64_t)column);
}

bool vc_rank_values(double *values, int64_t count, uint64_t key, vc_error *error) {
    entry *entries = sorted_entries(values, count, key, error);
    for (int64_t rank = 0; entries && rank < count; rank++)
        values[(uint32_t)entries[rank].lot] = (double)rank;
    free(entries);
    return vc_ok(error);
}

/* The usual labels, small whole numbers, need no sorting. Returns 0 for any others. */
static int64_t number_small_values(double *values, int64_t count) {
    enum { BOUND = 1024 };
    int32_t numbers[BOUND] = {0};
    for (int64_t i = 0; i < count; i++) {
        if (!(values[i] >= 0 && values[i] < BOUND) || values[i] != (int)values[i])
            return 0;
        numbers[(int)values[i]] = 1;
    }
    for (int value = 1; value < BOUND; value++)
        numbers[value] += numbers[value - 1];
    for (int64_t i = 0; i < count; i++)
        values[i] = numbers[(int)values[i]] - 1;
    return numbers[BOUND - 1];
}

int64_t vc_number_values(double *values, int64_t count, vc_error *error) {
    int64_t classes = number_small_values(values, count);
    entry *entries = classes ? NULL : sorted_entries(values, count, 0, error);
    for (int64_t i = 0; entries && i < count; i++) {
        classes += i == 0 || entries[i].key != entries[i - 1].key;
        values[(uint32_t)entries[i].lot] = (double)(classes - 1);
    }
    free(entries);
    return classes;
}

/* Into `ranks`, column after column. */
static void rank_variable(double *ranks, vc_job *job, int variable, vc_error *error) {
    const vc_spans *chunks = &job->points.chunks;
    vicinal_array *array = &job->points.arrays[variable];
    for (int64_t chunk = 0; chunk < (vc_is_shared(array) ? 1 : chunks->count); chunk++) {
        const vicinal_array own = vc_chunk_of(array, chunks, chunk);
        for (int64_t column = 0; column < own.columns && vc_ok(error); column++) {
            double *values = ranks + column * array->rows + vc_span_start(chunks, chunk);
            vc_copy_column(values, &own, column);
            const vicinal_array copy = vc_dense_array(values, VICINAL_FLOAT64, own.rows, 1);
            if (!vc_is_constant(&copy)) /* it stays constant, and is warned of */
                vc_rank_values(values, own.rows,
                               vc_rank_key(job->preparation.seed, variable, column), error);
        }
    }
    *array = (vicinal_array){VICINAL_FLOAT64,
                             array->flags,
                             array->rows,
                             array->columns,
                             sizeof *ranks,
                             array->rows * (int64_t)sizeof *ranks,
                             0,
                             ranks};
}

double *vc_rank_points(vc_job *job, vc_error *error) {
    const vc_variables *points = &job->points;
    int64_t cells = 0;
    for (int i = 0; i < points->count; i++)
        cells += points->arrays[i].rows * points->arrays[i].columns;
    double *ranks = vc_check_points(job, error) ? vc_allocate(cells, sizeof *ranks, error) : NULL;
    cells = 0;
    for (int i = 0; ranks && i < points->count; i++) {
        rank_variable(ranks + cells, job, i, error);
        cells += points->arrays[i].rows * points->arrays[i].columns;
    }
    return ranks;
}
