/* A few rows show that an ordinary column spreads as widely as its deviation says: three groups of
 * adjacent rows, or failing that single rows from all over it. Only the columns that are left in
 * doubt are read in full. */
#include "estimate/outliers.h"

#include "base/size.h"
#include "estimate/trimming.h"

#include <inttypes.h>

enum {
    GROUPS = 3,
    GROUP_ROWS = 8,
    PREFETCHED_CHUNKS = 4,
    MOST_SAMPLED_ROWS = 256,
    MOST_STEPS = 32,
    SURVEYED_CHUNKS = 128,
    VALUES_WORTH_SHARING = 1 << 14
};

/* A column is squeezed if outliers make it this many times narrower than another. */
static const double SQUEEZE = 5;

/* A value is far if it is more than a deviation from the median, or this many times the median
 * difference between two values. */
static const double FAR_STEPS = 30;

/* A heavy tail also inflates the deviation. Far values count as outliers if they lie GAP times as
 * far out as any other value, or inflate the deviation GROSS_INFLATION times. Among few
 * values such a gap is often chance. */
enum { LEAST_VALUES_FOR_GAP = 50 };
static const double GAP = 10;
static const double GROSS_INFLATION = 20;

/* Outliers are at most a fifth of the values that differ from the centre, unless they lie this many
 * times as far out as any other value, as codes for missing values do. */
static const double WIDE_GAP = 1000;

/* Noise drowns a column if it exceeds this part of the deviation without the outliers, and the
 * outliers inflate the deviation, and so the noise, by more than DROWNING_INFLATION. */
static const double DROWNING_NOISE = 1e-3;
static const double DROWNING_INFLATION = 100;

/* The groups lie apart, so that one artefact does not fill them all. */
static vicinal_array group_of(const vicinal_array *chunk, int group) {
    vicinal_array rows = *chunk;
    rows.rows = vc_min(GROUP_ROWS, chunk->rows / GROUPS);
    rows.data = (const char *)chunk->data + (chunk->rows - rows.rows) * (2 * group + 1) /
                                                (2 * (int64_t)GROUPS) * chunk->row_stride;
    return rows;
}

/* Squeezed values cannot lie most of a deviation from the mean on both sides of it, and outliers
 * lie farther out. A call may have thousands of columns, so this reads few cache lines. */
static bool spreads_both_ways(const vicinal_array *chunk, int64_t column, vc_scaling whole) {
    const double middle = 0.75 * whole.deviation;
    const double reach = 0.4 * whole.deviation;
    int below = 0;
    int above = 0;
    for (int group = 0; group < GROUPS; group++) {
        vicinal_array rows = group_of(chunk, group);
        for (int64_t row = 0; row < rows.rows; row++) {
            double offset = vc_value_at(&rows, row, column) - whole.mean;
            below += fabs(offset + middle) < reach;
            above += fabs(offset - middle) < reach;
        }
    }
    return below >= 3 && above >= 3;
}

/* Rows from all over a column, but for those beyond one deviation from the mean and those that
 * equal the row sampled before. */
typedef struct sample {
    int count;
    double values[MOST_STEPS];
    double steps[MOST_STEPS]; /* from the value before */
} sample;

/* False if there is no need to look further: many steps are of the order of the deviation, or there
 * are no values to squeeze because all are equal. */
static bool take_doubtful_sample(sample *taken, const vicinal_array *chunk, int64_t column,
                                 vc_scaling whole) {
    const uint32_t golden_ratio = 0x9E3779B9U; /* its multiples fill an interval evenly */
    const uint32_t rows = (uint32_t)vc_min(2 * chunk->rows, MOST_SAMPLED_ROWS);
    double before = NAN;
    int wide_steps = 0;
    taken->count = 0;
    for (uint32_t i = 0; i < rows && taken->count < MOST_STEPS; i++) {
        double value = vc_value_at(chunk, (uint32_t)(i * golden_ratio) * chunk->rows >> 32, column);
        if (value == before)
            continue;
        double step = fabs(value - before);
        bool is_central = fabs(value - whole.mean) < whole.deviation;
        bool is_step = is_central & (step > 0);
        taken->values[taken->count] = value;
        taken->steps[taken->count] = step;
        taken->count += is_step;
        wide_steps += is_step * ((step > 0.5 * whole.deviation) - (step < 1e-3 * whole.deviation));
        before = is_central ? value : before;
        if (wide_steps >= 4 + taken->count / 8)
            return false;
    }
    return taken->count > 0;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median_of(double *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* A column without the values beyond some reach. */
typedef struct trimmed {
    vc_scaling scaling;
    bool has_gap; /* between the values that are kept and the others */
} trimmed;

/* Nothing is left out if the far values are too many, or if the others are all equal. */
static trimmed judge(vc_trimming found, int64_t rows, vc_scaling whole, double centre) {
    const double count = (double)(rows - found.far);
    const double variance = (found.squares - found.sum * found.sum / count) / (count - 1);
    const double gap =
        found.differing - found.far >= LEAST_VALUES_FOR_GAP ? found.first_far / found.last_kept : 0;
    if ((5 * found.far <= found.differing || gap > WIDE_GAP) && variance > 0)
        return (trimmed){{centre + found.sum / count, sqrt(variance)}, gap > GAP};
    return (trimmed){whole, false};
}

/* A column that has outliers. */
typedef struct squeezed {
    double width; /* the deviation of its other values, as the search sees them; 0 if drowned */
    int variable;
    int64_t column;
    double centre;
    double inflation; /* its deviation, over that of its other values */
} squeezed;

/* What is known of a chunk's columns so far. */
typedef struct finding {
    vc_call *call;      /* whose threads share a long column; may be NULL */
    double widest;      /* the greatest width of any */
    squeezed narrowest; /* of infinite width if none has outliers */
    bool has_changed_scalings;
    int64_t values_read; /* in the columns that were read in full */
} finding;

static void examine_column(finding *found, const vc_preparation *preparation,
                           const vicinal_array *chunk, int variable, int64_t column,
                           vc_scaling *scaling) {
    const vc_scaling whole = *scaling;
    const double unit = preparation->normalise ? whole.deviation : 1;
    sample taken;
    if (whole.deviation == 0)
        return;
    if (spreads_both_ways(chunk, column, whole) ||
        !take_doubtful_sample(&taken, chunk, column, whole)) {
        found->widest = fmax(found->widest, whole.deviation / unit);
        return;
    }

    double centre = median_of(taken.values, taken.count);
    double reach = fmin(whole.deviation, FAR_STEPS * median_of(taken.steps, taken.count));
    trimmed rest =
        judge(vc_trim(found->call, chunk, column, centre, reach), chunk->rows, whole, centre);
    found->values_read += chunk->rows;
    double inflation = whole.deviation / rest.scaling.deviation;
    bool is_drowned =
        inflation > DROWNING_INFLATION && inflation * preparation->noise > DROWNING_NOISE;
    if (is_drowned && !preparation->normalise) {
        *scaling = rest.scaling;
        found->has_changed_scalings = true;
    }

    double width = is_drowned && preparation->normalise ? 0 : rest.scaling.deviation / unit;
    found->widest = fmax(found->widest, width);
    if (inflation > (rest.has_gap ? SQUEEZE : GROSS_INFLATION) && width < found->narrowest.width)
        found->narrowest = (squeezed){width, variable, column, centre, inflation};
}

bool vc_allow_for_outliers_in(const vicinal_array *series, const vc_preparation *preparation,
                              vc_scaling *scaling) {
    finding found = {.narrowest.width = INFINITY};
    examine_column(&found, preparation, series, 0, 0, scaling);
    return found.narrowest.width < INFINITY;
}

static void prefetch_groups(vicinal_array chunk) {
    for (int group = 0; group < GROUPS; group++) {
        vicinal_array rows = group_of(&chunk, group);
        __builtin_prefetch(rows.data);
        __builtin_prefetch((const char *)rows.data + rows.rows * rows.row_stride);
    }
}

/* Either the shared variables of a chunk or the others. `scalings` are the chunk's. */
static void examine_variables(finding *found, const vc_job *job, int64_t chunk, bool shared,
                              vc_scaling *scalings) {
    const vc_variables *points = &job->points;
    for (int i = 0; i < points->count; scalings += points->arrays[i++].columns) {
        if (vc_is_shared(&points->arrays[i]) != shared)
            continue;
        vicinal_array array = vc_chunk_of(&points->arrays[i], &points->chunks, chunk);
        if (!shared && chunk + PREFETCHED_CHUNKS < points->chunks.count)
            prefetch_groups(
                vc_chunk_of(&points->arrays[i], &points->chunks, chunk + PREFETCHED_CHUNKS));
        for (int64_t column = 0; column < array.columns; column++)
            examine_column(found, &job->preparation, &array, i, column, &scalings[column]);
    }
}

static int64_t farthest_row(const vicinal_array *chunk, int64_t column, double centre) {
    int64_t farthest = 0;
    double largest = 0;
    for (int64_t row = 0; row < chunk->rows; row++) {
        double distance = fabs(vc_value_at(chunk, row, column) - centre);
        farthest = distance > largest ? row : farthest;
        largest = distance > largest ? distance : largest;
    }
    return farthest;
}

static void warn_of_outlier(vc_call *call, const vc_job *job, int64_t chunk,
                            const squeezed *found) {
    const vc_variables *given = job->series ? job->series : &job->points;
    vicinal_array array = vc_chunk_of(&given->arrays[found->variable], &given->chunks, chunk);
    bool is_first = !(call->warnings->flags & VICINAL_WARN_OUTLIER); /* no other is quoted */
    int64_t row = is_first ? farthest_row(&array, found->column, found->centre) : 0;
    vc_warn(call, VICINAL_WARN_OUTLIER,
            vc_at_cell(given->names[found->variable], chunk, row, found->column),
            VC_HERE " is %g, an outlier: the column's deviation is %.3g times that of its other "
                    "values, %s",
            vc_value_at(&array, row, found->column), found->inflation,
            job->preparation.normalise
                ? "so normalising squeezes those together, which spoils the estimate; remove or "
                  "replace the outliers, or turn normalising off"
                : "which vary far less than another column's, and that spoils the estimate; remove "
                  "or replace the outliers before the data is standardised");
}

static void repeat_shared_scalings(const vc_variables *points, const vc_scaling *first,
                                   vc_scaling *own) {
    int64_t column = 0;
    for (int i = 0; i < points->count; column += points->arrays[i++].columns)
        if (vc_is_shared(&points->arrays[i]))
            memcpy(own + column, first + column, (size_t)points->arrays[i].columns * sizeof *own);
}

/* Some chunks, for several threads to share. */
typedef struct survey {
    const vc_job *job;
    vc_scaling *scalings;
    finding of_shared;
    int64_t first, end;
    _Atomic int64_t next;
    finding found[SURVEYED_CHUNKS];
} survey;

static void examine_chunks(void *argument) {
    survey *work = argument;
    const vc_variables *points = &work->job->points;
    for (int64_t chunk; (chunk = work->next++) < work->end;) {
        vc_scaling *own = work->scalings + chunk * points->columns;
        if (chunk > 0)
            repeat_shared_scalings(points, work->scalings, own);
        finding found = work->of_shared;
        found.values_read = 0;
        examine_variables(&found, work->job, chunk, false, own);
        work->found[chunk - work->first] = found;
    }
}

/* With heavy tails or clusters many columns are read in full, which takes one thread longer than a
 * GPU's search. The first few chunks show whether that is so. Threads then share short chunks, or a
 * long column. */
bool vc_allow_for_outliers(vc_call *call, const vc_job *job, vc_scaling *scalings) {
    if (call->options.flags & VICINAL_RANKS) /* they have none */
        return false;
    const vc_spans *chunks = &job->points.chunks;
    survey work = {job, scalings, .of_shared = {call, .narrowest.width = INFINITY}};
    examine_variables(&work.of_shared, job, 0, true, scalings);
    bool has_changed = false;
    for (double values_read = 0; work.first < chunks->count; work.next = work.first = work.end) {
        const int64_t count =
            vc_min(vc_min(1 + 7 * work.first, SURVEYED_CHUNKS), chunks->count - work.first);
        work.end = work.first + count;
        if (chunks->longest <= VC_TRIMMED_AT_ONCE &&
            values_read * (double)count > VALUES_WORTH_SHARING * (double)work.first)
            vc_share_host_work(call, examine_chunks, &work);
        else
            examine_chunks(&work);
        for (int64_t chunk = work.first; chunk < work.end; chunk++) {
            const finding *found = &work.found[chunk - work.first];
            if (found->narrowest.width * SQUEEZE <= found->widest)
                warn_of_outlier(call, job, chunk, &found->narrowest);
            has_changed |= found->has_changed_scalings;
            values_read += (double)found->values_read;
        }
    }
    return has_changed;
}
