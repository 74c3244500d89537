/* If a fixed share of N rows repeat, a sample of a few times the root of N holds some of the pairs.
 * So ordinary data shows in a sample of one column, and only a doubtful chunk is read in full. */
#include "recording/repeats/checks.h"

#include "base/size.h"
#include "recording/coding.h"

#include <inttypes.h>

enum {
    ROOTS_SAMPLED = 5,  /* the sample has so many times the root of the number of rows */
    RUN = 8,            /* adjacent rows in the sample, which share their cache lines */
    FEWEST_VALUES = 32, /* a column with fewer holds counts or symbols, which do repeat */
    MOST_TIES = 3, /* that one value counts for, so that a common one such as 0 has no weight */
    FEWEST_SAMPLED_VALUES = 8, /* with fewer, neither test applies */
    MOST_TIES_FOR_A_COPY = 8,  /* in the sample, for the chunk to be worth sorting */
    CERTAIN_TIES = 8,          /* so many are no chance if each is a tie of whole rows */
};

#define ADVICE                                                                                     \
    ", and a repeated row passes for information; give each once (draw without replacement), "     \
    "name columns of classes as discrete, or set as_given"

/* Whether any of the ties that count_ties has just found in one column is a tie of whole rows. */
static bool has_tied_rows(vc_tie_sample taken, const vc_chunk_table *data) {
    for (int32_t entry = 0; entry < taken.count; entry++)
        for (int32_t other = entry; taken.originals[other] != other;) {
            other = taken.originals[other];
            if (!vc_rows_differ(data, taken.rows[entry], taken.rows[other], NULL))
                return true;
        }
    return false;
}

/* Returns the column that has the fewest ties in the sample, or -1 if no whole rows tie there. */
static int64_t find_finest_column(vc_tie_sample taken, const vc_chunk_table *data,
                                  int64_t *fewest_ties) {
    int64_t finest = -1;
    int64_t fewest = taken.count;
    for (int64_t column = 0; column < data->columns && fewest > 0; column++) {
        const int64_t ties =
            vc_is_discrete_column(data, column) ? fewest : vc_count_ties(taken, data, column, 1);
        /* Rounded data ties in every column, but seldom in all at once, which is quicker seen. */
        if (finest < 0 && 3 * ties < taken.count && !has_tied_rows(taken, data))
            return -1;
        finest = ties < fewest ? column : finest;
        fewest = vc_min(ties, fewest);
    }
    *fewest_ties = fewest;
    return fewest > 0 ? finest : -1;
}

/* Pairs of rows that follow each other once they are sorted by one column. */
typedef struct pairs {
    double count;
    double far;   /* in some other column */
    double equal; /* in all columns */
} pairs;

typedef struct sorted_pairs {
    pairs tied, untied; /* in the column that they are sorted by */
    int64_t row, copy;  /* one of the equal pairs */
    int64_t tied_values;
    int64_t crowded; /* equal pairs beyond the MOST_TIES of their value */
} sorted_pairs;

static sorted_pairs compare_sorted(const vc_chunk_table *data, const double *values,
                                   const int32_t *order, int64_t count, const double *tolerances) {
    sorted_pairs found = {0};
    for (int64_t i = 1, ties = 0; i < count; i++) {
        ties = values[order[i]] == values[order[i - 1]] ? ties + 1 : 0;
        found.tied_values += ties == 1;
        if (ties > MOST_TIES) {
            found.crowded += !vc_rows_differ(data, order[i], order[i - 1], NULL);
            continue;
        }
        pairs *kind = ties > 0 ? &found.tied : &found.untied;
        kind->count++;
        kind->far += vc_rows_differ(data, order[i], order[i - 1], tolerances);
        if (ties > 0 && !vc_rows_differ(data, order[i], order[i - 1], NULL) && kind->equal++ == 0) {
            found.row = vc_min(order[i], order[i - 1]);
            found.copy = vc_max(order[i], order[i - 1]);
        }
    }
    return found;
}

/* The untied pairs show how many of the tied ones would be far if none were a copy. Values that
 * tie only in whole rows are not rounded, and leave no doubt. */
static vc_evidence weigh_pairs(sorted_pairs found) {
    const double all = found.tied.count + found.untied.count;
    const double far_share = (found.tied.far + found.untied.far) / all;
    const double lacking =
        found.untied.far / found.untied.count - found.tied.far / found.tied.count;
    const double variance =
        far_share * (1 - far_share) * all / found.tied.count / found.untied.count;
    const double copies = lacking * found.tied.count * found.untied.count / found.untied.far;
    const vc_evidence evidence = {lacking / sqrt(variance), 3.5};
    if (!(fmin(copies, found.tied.equal) > VC_HARMFUL_SHARE * all &&
          evidence.deviations > evidence.needed))
        return (vc_evidence){0};
    const bool is_certain =
        found.tied.equal == found.tied.count && found.tied.equal >= CERTAIN_TIES;
    return is_certain ? (vc_evidence){INFINITY, evidence.needed} : evidence;
}

/* Where some rows are very common and many values are single, as with fares and tips, the rows are
 * popular and no copies. Beside classes, that is the look of a class that has been oversampled. */
static bool are_popular(const vc_chunk_table *data, sorted_pairs found) {
    return data->call->options.discrete_count == 0 && 20 * found.crowded > data->rows &&
           (double)found.tied_values < 0.6 * found.untied.count;
}

/* Returns how many rows of the sample equal the last one that they tie with in the finest column.
 */
static int64_t count_equal_ties(vc_tie_sample taken, const vc_chunk_table *data, int64_t finest) {
    vc_count_ties(taken, data, finest, 1);
    for (int64_t column = 0; column < data->columns; column++)
        vc_hash_column(taken, data, column, 0);
    int64_t equal = 0;
    for (int32_t entry = 0; entry < taken.count; entry++)
        equal += (taken.originals[entry] != entry) &
                 (taken.hashes[taken.originals[entry]] == taken.hashes[entry]);
    return equal;
}

/* Looks whether rows that tie in the finest column are alike in the others more often than near
 * misses are. */
static vc_evidence find_plain_copies(const vc_chunk_table *data, vc_tie_sample taken,
                                     int64_t finest, sorted_pairs *found) {
    double *values = vc_allocate_unset(data->rows, sizeof *values, data->call->error);
    if (!values)
        return (vc_evidence){0};
    const vicinal_array column = vc_table_column(data, finest);
    vc_copy_column(values, &column, 0);
    int64_t present = 0;
    for (int64_t row = 0; row < data->rows; row++) {
        present += isfinite(values[row]) != 0;
        values[row] = isfinite(values[row]) ? values[row] : VC_LARGEST_SCALED; /* sorts last */
    }
    int32_t *order = vc_sorted_order(values, data->rows, data->call->error);
    double *tolerances = vc_find_tolerances(taken, data, finest);
    *found = compare_sorted(data, values, order, order ? present : 0, tolerances);
    free(tolerances);
    free(order);
    free(values);
    return found->tied.equal > 0 && found->untied.far > 0 && !are_popular(data, *found)
               ? weigh_pairs(*found)
               : (vc_evidence){0};
}

/* Of thousands of short chunks of rounded values, some show copies by chance. So a chunk is refused
 * if even the most striking of so many chunks would hardly show as much, or if many chunks are
 * suspects. */
static bool is_refused(const vc_chunk_table *data, vc_evidence evidence) {
    const double two_log_2 = 1.39;
    const int64_t chunks = data->series->points.chunks.count;
    return evidence.deviations * evidence.deviations >
               evidence.needed * evidence.needed + two_log_2 * (double)vc_log2_up(chunks) ||
           (double)++*data->suspects > VC_HARMFUL_SHARE * (double)chunks;
}

/* The sample decides which of the two dearer tests could find anything. Where most of its rows tie
 * in the finest column, each ties with many, and the ties of whole rows overstate the copies. */
static void examine_rows(const vc_chunk_table *data, vc_tie_sample taken, int64_t finest,
                         int64_t column_ties) {
    vc_error *error = data->call->error;
    const int64_t values = taken.count - column_ties;
    if (values < FEWEST_SAMPLED_VALUES)
        return;
    const int64_t row_ties = vc_count_ties(taken, data, 0, data->columns);
    sorted_pairs found = {0};
    vc_evidence evidence = {0};
    if (values >= vc_min(FEWEST_VALUES, taken.count / 2) &&
        MOST_TIES_FOR_A_COPY * row_ties >= column_ties &&
        (column_ties < values ||
         MOST_TIES_FOR_A_COPY * count_equal_ties(taken, data, finest) >= column_ties))
        evidence = find_plain_copies(data, taken, finest, &found);
    const bool is_plain = evidence.deviations > 0;
    if (row_ties > 1 && !is_plain)
        evidence = vc_find_rounded_copies(data, taken, finest);
    if (evidence.deviations == 0 || !is_refused(data, evidence))
        return;
    if (is_plain)
        vc_record_error_at(error, VICINAL_BAD_DATA, vc_at_chunk(data->chunk),
                           "many rows of " VC_HERE " are copies of others, as row %" PRId64
                           " is of row %" PRId64 ADVICE,
                           found.copy + error->naming.index_base,
                           found.row + error->naming.index_base);
    else
        vc_record_error_at(
            error, VICINAL_BAD_DATA, vc_at_chunk(data->chunk),
            "the rows of " VC_HERE
            " are copies of each other more often than their rounding explains" ADVICE);
}

int64_t vc_tie_sample_size(int64_t rows) {
    return vc_min((int64_t)(ROOTS_SAMPLED * sqrt((double)rows)), rows) / RUN * RUN;
}

void vc_check_repeated_rows(const vc_chunk_table *data, vc_tie_sample *taken,
                            int64_t *sampled_rows) {
    if (*sampled_rows != data->rows) {
        vc_resize_sample(taken, vc_tie_sample_size(data->rows));
        vc_spread_sample(*taken, *sampled_rows = data->rows, RUN);
    }
    /* To wait for memory would take several times as long as the check itself. */
    const vc_variables *points = &data->series->points;
    const int64_t next_chunk = vc_min(data->chunk + 1, points->chunks.count - 1);
    const vicinal_array next = vc_chunk_of(points->arrays, &points->chunks, next_chunk);
    for (int64_t i = 0; i < taken->count && taken->rows[i + RUN - 1] < next.rows; i += RUN) {
        __builtin_prefetch((const char *)next.data + taken->rows[i] * next.row_stride);
        __builtin_prefetch((const char *)next.data + taken->rows[i + RUN - 1] * next.row_stride);
    }
    int64_t column_ties = 0;
    const int64_t finest = find_finest_column(*taken, data, &column_ties);
    if (finest >= 0)
        examine_rows(data, *taken, finest, column_ties);
}
