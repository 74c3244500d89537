/* Vicinal: exact neighbour searches and Kraskov information estimators on OpenCL devices.
 * This header is the reference manual of the C interface.
 *
 *     vicinal_context *context = vicinal_create();
 *     vicinal_array x = vicinal_doubles(xs, n, 1), y = vicinal_doubles(ys, n, 1);
 *     double nats;
 *     if (vicinal_mutual_information(context, &x, &y, NULL, NULL, &nats, NULL) != VICINAL_OK)
 *         fprintf(stderr, "%s\n", vicinal_error(context));
 *     vicinal_destroy(context);
 *
 * Every search, estimate and analysis can also be made by name, with vicinal_run.
 *
 * Terms
 *   chunk      One of the independent point sets of a call.
 *   variable   One array of coordinates (X, Y, Z). A point is the same row of every variable.
 *   distance   The largest absolute difference over the columns, in the working precision. A search
 *              can take another vicinal_metric.
 *   window     Rows i and j of a chunk are no neighbours if |i - j| <= theiler and they lie in the
 *              same trial. A point is therefore never its own neighbour.
 *
 * A chunk's result depends on its own data and the options alone. Within one release it has the
 * same bits on every device, with every method and memory limit, shared or written out, alone or
 * among other chunks. The one exception: some devices take subnormal float32 values for zero.
 *
 * A struct that begins with `size` may grow at its end in a later release. Set `size` to the sizeof
 * of the struct and leave the rest zero for the defaults:
 *
 *     vicinal_options options = {.size = sizeof options, .theiler = 10};
 *
 * A shorter struct is read as if zeros followed. A longer one whose tail is not zero, or an unknown
 * flag, is an error. The other structs never change.
 *
 * The library never prints, exits or aborts, and keeps no pointer of the caller's after a call. If
 * a driver replaces the program's signal handlers, the library puts them back. */
#ifndef VICINAL_H
#define VICINAL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(VICINAL_BUILDING)
#define VICINAL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define VICINAL_API __attribute__((visibility("default")))
#else
#define VICINAL_API
#endif

#define VICINAL_VERSION_MAJOR 0
#define VICINAL_VERSION_MINOR 2
#define VICINAL_VERSION_PATCH 0

/* Input beyond these limits is refused at once. */
#define VICINAL_MAX_CHUNK_ROWS 2147483647 /* a call may have any number of chunks */
#define VICINAL_MAX_COLUMNS 1024          /* of all variables together, after embedding */
#define VICINAL_MAX_VARIABLES 32
#define VICINAL_MAX_COUNTS 64
#define VICINAL_MAX_DELAYS 65536 /* of a pairwise scan */
#define VICINAL_MAX_STEPS 65536  /* among which an embedding is chosen */

/* The version of the library that is loaded, as "major.minor.patch". */
VICINAL_API const char *vicinal_version(void);

/* ---- Contexts and errors --------------------------------------------------------------------- */

/* After a failure, what the outputs hold is unspecified and the context can be used again, unless
 * the status is VICINAL_FORKED. A later release may add statuses. */
typedef enum vicinal_status {
    VICINAL_OK = 0,
    VICINAL_BAD_ARGUMENT = 1,  /* a shape, an option or a struct is wrong; too few points */
    VICINAL_BAD_DATA = 2,      /* a value is NaN, infinite or too large, or unfit for the measure */
    VICINAL_NO_DEVICE = 3,     /* no device at all, or none of that name */
    VICINAL_UNSUPPORTED = 4,   /* the device cannot do this */
    VICINAL_OUT_OF_MEMORY = 5, /* on the host, or on the device even in the smallest batches */
    VICINAL_BUILD_FAILED = 6,  /* the driver refused a kernel; the error holds its log */
    VICINAL_DEVICE_FAILED = 7, /* the driver reported a failure; the next call reopens the device */
    VICINAL_MISMATCH = 8,      /* validation found a wrong result */
    VICINAL_CANNOT_VALIDATE = 9, /* validation was asked for, and PoCL is not installed */
    VICINAL_CANCELLED = 10,      /* by the progress callback */
    VICINAL_FORKED = 11,         /* this is a child, forked after its parent had used OpenCL */
    VICINAL_BAD_CHECKPOINT = 12, /* it is another analysis's or damaged, or cannot be written */
    VICINAL_FILE_FAILED = 13     /* a result cannot be read or written; the report has the errno */
} vicinal_status;

/* The status's name, in lower case and without the prefix: "bad_data". */
VICINAL_API const char *vicinal_status_name(vicinal_status status);

/* Owns devices, queues, compiled kernels and reusable memory, so keep it between calls: the first
 * call of each shape compiles kernels. One thread at a time may use a context; any number of
 * contexts may work at once. After large calls on a GPU it keeps a few sleeping threads. */
typedef struct vicinal_context vicinal_context;

/* Does not touch OpenCL yet. Returns NULL if the host is out of memory; every function takes that
 * NULL and reports VICINAL_OUT_OF_MEMORY. */
VICINAL_API vicinal_context *vicinal_create(void);

VICINAL_API void vicinal_destroy(vicinal_context *context);

/* Why the last call failed: the cause, where, and the remedy. "" after a success. Valid until the
 * next call that returns a status. */
VICINAL_API const char *vicinal_error(const vicinal_context *context);

/* ---- Arrays ---------------------------------------------------------------------------------- */

typedef enum vicinal_type {
    VICINAL_FLOAT64 = 1,
    VICINAL_FLOAT32 = 2,
    VICINAL_INT64 = 3, /* outputs only */
    VICINAL_INT32 = 4  /* outputs only */
} vicinal_type;

/* vicinal_array.flags: the array has one chunk's rows, and stands for itself in every chunk. It has
 * no chunk_stride. */
#define VICINAL_SHARED 0x100U

/* A view of the caller's numbers, one point a row, chunk after chunk. Strides are in bytes and may
 * be negative; 0 is an error where there is more than one row or column to step to. */
typedef struct vicinal_array {
    uint32_t type; /* VICINAL_FLOAT64 or VICINAL_FLOAT32 */
    uint32_t flags;
    int64_t rows; /* of all chunks together */
    int64_t columns;
    int64_t row_stride;
    int64_t column_stride;
    int64_t chunk_stride; /* between equal chunks; 0 if each begins a row after the last one ends */
    const void *data;     /* row 0, column 0 */
} vicinal_array;

/* Views of dense row-major arrays. For any other layout, change the strides afterwards. */
VICINAL_API vicinal_array vicinal_doubles(const double *data, int64_t rows, int64_t columns);
VICINAL_API vicinal_array vicinal_floats(const float *data, int64_t rows, int64_t columns);

typedef enum vicinal_column_role {
    VICINAL_COLUMN_CHANNEL = 0,
    VICINAL_COLUMN_COUNTER = 1, /* only numbers the rows, as "index" or "sample" does */
    VICINAL_COLUMN_TIME = 2,    /* has the rows' times, as "Time (s)" or "year" does */
    VICINAL_COLUMN_TRIAL = 3,   /* says to which trial a row belongs, as "epoch" does */
    VICINAL_COLUMN_SUBJECT = 4  /* says to which subject a row belongs, as "participant_id" does */
} vicinal_column_role;

/* For a program that reads tables: whether a column is no channel, and should be left out of an
 * analysis. Its name must say so, and its values must run one way or, for trials and subjects,
 * mostly repeat the one above. If they are NULL, the name alone decides. */
VICINAL_API vicinal_column_role vicinal_role_of_column(const char *name,
                                                       const vicinal_array *values);

/* Dense, row-major room for a result. One whose data is NULL is not computed.
 * Distances may be VICINAL_FLOAT32 only where that is the working precision. */
typedef struct vicinal_output {
    int64_t type;     /* a vicinal_type */
    int64_t capacity; /* in elements; too few is an error */
    void *data;
} vicinal_output;

VICINAL_API vicinal_output vicinal_into(void *data, vicinal_type type, int64_t capacity);

/* ---- Options --------------------------------------------------------------------------------- */

/* vicinal_options.flags */
#define VICINAL_VALIDATE 0x1U     /* see below */
#define VICINAL_PROFILE 0x2U      /* time the phases for vicinal_report; slows small calls */
#define VICINAL_NO_NORMALISE 0x4U /* estimators: leave each column's deviation as it is */
#define VICINAL_NO_NOISE 0x8U     /* estimators: do not break ties */
#define VICINAL_INCLUSIVE 0x10U   /* searches, vicinal_count: <= a radius or upper_bound, not < */
#define VICINAL_ZERO_DELAY 0x20U  /* transfer entropy, vicinal_condition: a delay of 0 */
/* Estimators and analyses: */
#define VICINAL_DROP_MISSING 0x4000U /* leave out the points that touch a NaN */
#define VICINAL_RANKS 0x8000U        /* replace each column that is not discrete by its ranks */
/* Apply the formula to the data as it is: no finding about the data changes its scaling, withholds
 * a result or refuses the call. */
#define VICINAL_AS_GIVEN 0x10000U
/* The rows are known to be the samples, so an array is not refused for seeming to lie sideways. */
#define VICINAL_AXES_NAMED 0x20000U
/* kNN searches: an upper_bound of 0 is 0, not the default. */
#define VICINAL_ZERO_UPPER_BOUND 0x1000000U

/* VICINAL_VALIDATE repeats the call with the reference scan on PoCL and compares bit for bit: all
 * of it, or if it is large a seeded sample of its queries, always with the first and last rows of
 * the first and last chunk. */

typedef enum vicinal_metric {
    VICINAL_CHEBYSHEV = 0, /* the max-norm */
    /* Squares summed in column order, then the correctly rounded root. Unequal points so near that
     * the squares underflow (1e-19 in float32) are VICINAL_BAD_DATA, if the result rests on them.
     */
    VICINAL_EUCLIDEAN = 1,
    VICINAL_MANHATTAN = 2 /* absolute differences summed in column order */
} vicinal_metric;

/* All methods give the same bits. Forcing one is for benchmarks and tests. */
typedef enum vicinal_method {
    VICINAL_METHOD_AUTO = 0,
    VICINAL_METHOD_REFERENCE = 1, /* the plainest full scan */
    VICINAL_METHOD_TREE = 2,      /* for large chunks */
    VICINAL_METHOD_TILES = 3,     /* a tuned full scan, for small chunks and many columns */
    VICINAL_METHOD_WALK = 4       /* for estimates in which all variables but one are shared */
} vicinal_method;

/* How a permutation test reorders the rows of X. docs/reference/schemes.md says which null each
 * tests. */
typedef enum vicinal_scheme {
    VICINAL_SCHEME_AUTO = 0,    /* chosen from the measure and the data; the report names it */
    VICINAL_SCHEME_SAMPLES = 1, /* shuffle single rows */
    VICINAL_SCHEME_TRIALS = 2,  /* shuffle whole trials, aligned at their first rows */
    VICINAL_SCHEME_BLOCKS = 3,  /* shuffle blocks of scheme_size rows within each trial */
    VICINAL_SCHEME_SHIFT = 4,   /* shift each trial circularly, by at least scheme_size rows */
    VICINAL_SCHEME_LOCAL = 5    /* permute among scheme_size rows: each and its nearest in Z */
} vicinal_scheme;

/* Runs on the calling thread between launches, with the part of the call that is done, from 0 to 1.
 * Returning anything but 0 cancels the call. It must not use the context. */
typedef int (*vicinal_progress)(double done, void *data);

/* Every call takes NULL for the defaults. An option that a call has no use for must be zero. */
typedef struct vicinal_options {
    uint32_t size;
    uint32_t flags;

    /* An index of vicinal_describe_device, "cpu", "gpu", or part of the name of a device, its
     * board, its vendor or its platform. By default the environment's VICINAL_DEVICE; without that
     * the best GPU that has the working precision, else PoCL on the CPU. */
    const char *device;
    vicinal_progress progress;
    void *progress_data;

    const int64_t *chunk_lengths; /* `chunks` of them; by default the chunks are equal */
    const int64_t *query_lengths; /* the same for a separate query set */
    /* `trials` of them, which add up to all rows, or to one chunk's if the chunks are equal.
     * Neither the window nor an embedding crosses a trial's border. By default the trials are
     * equal. */
    const int64_t *trial_lengths;
    int64_t chunks;  /* default 1 */
    int64_t trials;  /* without trial_lengths: how many there are in each chunk; default 1 */
    int64_t theiler; /* the window; every chunk needs more than k + 2 * theiler rows */

    int64_t memory_limit; /* bytes of device memory; by default what the device can give */
    /* A vicinal_type. By default float64, unless every variable is float32 and is used as it is
     * (no normalising, no noise). */
    uint32_t precision;
    uint32_t method; /* a vicinal_method */
    uint32_t metric; /* a vicinal_metric; for searches that are either a kNN or a range count */

    /* Estimators */
    uint32_t algorithm; /* Kraskov's 1 (default) or 2 */
    int64_t k;          /* default 4 */
    /* The half-width of the uniform noise that breaks ties, in deviations of its column. Default
     * 1e-8; in float32, which would erase that, the default is 1e-4 and the least is 1e-5. With
     * VICINAL_NO_NORMALISE, huge outliers are left out of that deviation. */
    double noise;
    uint64_t seed; /* of the noise, the surrogates and the validation's sample */

    /* Time series; each function says which it reads */
    int64_t lag;
    int64_t history;        /* default 1 */
    int64_t source_history; /* default 1 */
    int64_t delay;          /* default 1 */
    int64_t step;           /* default 1 */
    int64_t source_step;    /* default: step */

    /* Permutation tests. Surrogate s depends on (seed, s) alone, so a test can be done in parts. */
    int64_t surrogates; /* how many; default: no test */
    int64_t first_surrogate;
    int64_t scheme;      /* a vicinal_scheme */
    int64_t scheme_size; /* needs a scheme; by default from the shape; the report gives it */

    /* For a call that is one part of a larger one: the number that errors and warnings give to its
     * first chunk. It changes no result. */
    int64_t first_chunk;

    /* For one of several workers on a machine: its number among them. The workers take turns at
     * the GPUs that answer to `device` and are like the best of those: of its platform, integrated
     * only if it is, and with at least half its memory and compute units. 0 takes the best. */
    int64_t local_rank;

    /* Estimators and analyses */
    double k_fraction; /* in place of k: that part of a chunk's points, rounded down, at least 1 */
    /* The columns that hold classes. They are counted from 0 through all of the call's arrays, in
     * the order of its arguments. Any two different values are different classes. */
    const int64_t *discrete;
    int64_t discrete_count;

    /* Searches that are either a kNN search or a range search over all columns */
    /* A periodic box: each column's period, or 0 for a column that has none. One period serves all
     * columns. Points and queries must lie from 0 to the period, both included. Where they differ
     * by d, the difference that counts is the lesser of d and period - d. */
    const double *box;
    int64_t box_count;
    /* A kNN search finds only the neighbours at a distance below this. The places that stay empty
     * have the distance INFINITY and the row -1, so k may exceed the number of points. The bound
     * may be INFINITY. By default there is none. */
    double upper_bound;
} vicinal_options;

/* ---- Searches -------------------------------------------------------------------------------- */

/* Each query's k smallest distances, ascending, and the neighbours' rows within their chunk; among
 * equal distances the lower row wins. Both are [query][k], and either may be NULL.
 * If `queries` is NULL the points are the queries. Otherwise no point is left out. */
VICINAL_API vicinal_status vicinal_knn(vicinal_context *context, const vicinal_array *points,
                                       const vicinal_array *queries, int64_t k,
                                       const vicinal_options *options, double *distances,
                                       int64_t *rows);

/* Each query's number of neighbours at a distance below its radius.
 * `radii` has one column, and one row in all or one for each query. */
VICINAL_API vicinal_status vicinal_range_count(vicinal_context *context,
                                               const vicinal_array *points,
                                               const vicinal_array *queries,
                                               const vicinal_array *radii,
                                               const vicinal_options *options, int64_t *counts);

/* vicinal_lists.flags */
#define VICINAL_WITH_DISTANCES 0x1U
/* Where the points are the queries: list only the rows above the query's own. */
#define VICINAL_EACH_PAIR_ONCE 0x2U

/* Each query's neighbours. The caller sets the first four fields, and the library the others. */
typedef struct vicinal_lists {
    uint32_t size;
    uint32_t flags;
    uint32_t row_type;      /* VICINAL_INT64 (default) or VICINAL_INT32 */
    uint32_t distance_type; /* VICINAL_FLOAT64 (default), or the working precision */

    int64_t query_count;
    int64_t pair_count;
    /* The arrays are the caller's until vicinal_free_lists. After a failure they are NULL. */
    int64_t *offsets; /* query q has the places from offsets[q] to offsets[q + 1] - 1 */
    void *rows;       /* [pair_count], within the chunk, and ascending for each query */
    void *distances;  /* [pair_count]; NULL without VICINAL_WITH_DISTANCES */
} vicinal_lists;

/* Names the neighbours that vicinal_range_count counts. Lists that the host's memory cannot hold
 * are VICINAL_OUT_OF_MEMORY before they are allocated, and the error gives their size. */
VICINAL_API vicinal_status vicinal_neighbours(vicinal_context *context, const vicinal_array *points,
                                              const vicinal_array *queries,
                                              const vicinal_array *radii,
                                              const vicinal_options *options, vicinal_lists *lists);

/* Frees the arrays, and zeroes what the library has set. It takes NULL. */
VICINAL_API void vicinal_free_lists(vicinal_lists *lists);

/* A copy of one chunk of points, with a tree that is built once and serves every metric.
 *
 * An index never changes, and belongs to no context: any number of threads may search it at once,
 * each with a context of its own. A context keeps the tree on its device from the first search that
 * needs it there, and puts it there again if the device has been reopened. Searches that the host
 * finishes sooner stay on the host, with the same bits, unless a method is forced; their report
 * names the device "host", with the index -1. In a forked child, or without any device, all stay
 * there. examples/periodic_index.c is a whole program. */
typedef struct vicinal_index vicinal_index;

/* The options `box` and `precision` become the index's. By default the precision is the points'
 * type. `index` is NULL after a failure. */
VICINAL_API vicinal_status vicinal_create_index(vicinal_context *context,
                                                const vicinal_array *points,
                                                const vicinal_options *options,
                                                vicinal_index **index);

/* Also frees its copies on the devices. No search may be using it. It takes NULL. */
VICINAL_API void vicinal_destroy_index(vicinal_index *index);

/* A dense view of its points, in the caller's order and its own precision. */
VICINAL_API vicinal_array vicinal_index_points(const vicinal_index *index);

/* These give what vicinal_knn, vicinal_range_count and vicinal_neighbours give for the index's
 * points, box and precision. The options take neither of those two, and no chunks. */
VICINAL_API vicinal_status vicinal_index_knn(vicinal_context *context, const vicinal_index *index,
                                             const vicinal_array *queries, int64_t k,
                                             const vicinal_options *options, double *distances,
                                             int64_t *rows);
VICINAL_API vicinal_status vicinal_index_range_count(
    vicinal_context *context, const vicinal_index *index, const vicinal_array *queries,
    const vicinal_array *radii, const vicinal_options *options, int64_t *counts);
VICINAL_API vicinal_status vicinal_index_neighbours(
    vicinal_context *context, const vicinal_index *index, const vicinal_array *queries,
    const vicinal_array *radii, const vicinal_options *options, vicinal_lists *lists);

/* vicinal_count.flags, beside VICINAL_INCLUSIVE: each variable has its own radius, which is its
 * largest distance to the k joint neighbours (Kraskov's algorithm 2). */
#define VICINAL_PER_VARIABLE 0x40U

/* A range count in the space of some of a search's variables. */
typedef struct vicinal_count {
    uint32_t size;
    uint32_t flags;
    uint64_t variables;    /* bit i stands for variable i; by default all */
    vicinal_output counts; /* [query], integers */
} vicinal_count;

/* vicinal_request.flags: normalise and add noise first, as the estimators do and under their
 * options. Without it a search uses the data as it is. */
#define VICINAL_PREPARE 0x80U

typedef struct vicinal_request {
    uint32_t size;
    uint32_t flags;
    const vicinal_array *variables; /* variable_count of them */
    const vicinal_array *queries;   /* as many, of the same widths; by default the points */
    const vicinal_array *radii;     /* as for vicinal_range_count, in place of k */
    const vicinal_count *counts;    /* count_count of them, all of one size */
    int64_t variable_count;
    int64_t count_count;
    int64_t k;
    vicinal_output distances;      /* [query][k] */
    vicinal_output rows;           /* [query][k], integers */
    vicinal_output kth_distances;  /* [query] */
    vicinal_output variable_radii; /* [query][variable], see VICINAL_PER_VARIABLE */
    const vicinal_index *index;    /* in place of `variables`, as the only one */
} vicinal_request;

/* The general search, on which estimators are built: a kNN search in the joint space of the
 * variables, then counts in sub-spaces within each query's k-th distance, which need never leave
 * the device. Every output is optional. */
VICINAL_API vicinal_status vicinal_search(vicinal_context *context, const vicinal_request *request,
                                          const vicinal_options *options);

/* ---- Estimators ------------------------------------------------------------------------------ */

/* Each writes one estimate a chunk, in nats, never clipped. Unless the flags say otherwise, each
 * column of each chunk is first brought to mean 0 and deviation 1, and gets noise. `details` may be
 * NULL. docs/reference/estimators.md has the formulas. */

/* Further results of an estimator, all VICINAL_FLOAT64 but the counts. */
typedef struct vicinal_details {
    uint32_t size;
    uint32_t flags; /* none yet */
    /* [point]; a chunk's mean is its estimate. A lag or an embedding leaves fewer points than there
     * are rows: see vicinal_report.points. */
    vicinal_output local_values;
    /* [chunk]: (1 + b) / (1 + surrogates), where b null values are at or above the estimate. Where
     * the default scheme knows no valid test, it and the null values are NaN, with a warning. */
    vicinal_output p_values;
    vicinal_output null_values; /* [chunk][surrogate] */
    /* [point], integers: the counts nx and ny of an information, or nxz, nyz and nz if it has a Z.
     * Not with a permutation test. */
    vicinal_output x_counts;
    vicinal_output y_counts;
    vicinal_output z_counts;
} vicinal_details;

/* The p-value of vicinal_details, for a test that was done in parts; NaN if a null value is. */
VICINAL_API double vicinal_p_value(double estimate, const double *null_values, int64_t count);

/* I(X;Y), or I(X;Y|Z) if `z` is not NULL. With a lag, x[t - lag] is paired with y[t] and z[t]
 * within each trial; it may be negative. */
VICINAL_API vicinal_status
vicinal_mutual_information(vicinal_context *context, const vicinal_array *x, const vicinal_array *y,
                           const vicinal_array *z, const vicinal_options *options,
                           double *estimates, const vicinal_details *details);

/* A further series to condition a transfer entropy on: series[t - delay - i * step], i < history.
 */
typedef struct vicinal_condition {
    uint32_t size;
    uint32_t flags; /* VICINAL_ZERO_DELAY */
    vicinal_array series;
    int64_t history; /* default 1 */
    int64_t delay;   /* default 1 */
    int64_t step;    /* default: the options' step */
} vicinal_condition;

/* I(X;Y|Z) with X = source[t - delay - j * source_step] for j < source_history, Y = target[t], and
 * Z = target[t - 1 - i * step] for i < history, joined by the conditions (at most 30, all of one
 * size; may be NULL). Each whole series of a chunk is normalised, then embedded. */
VICINAL_API vicinal_status vicinal_transfer_entropy(
    vicinal_context *context, const vicinal_array *source, const vicinal_array *target,
    const vicinal_condition *conditions, int64_t condition_count, const vicinal_options *options,
    double *estimates, const vicinal_details *details);

/* I(X;Y) with X = series[t - 1 - i * step] for i < history, and Y = series[t]. */
VICINAL_API vicinal_status vicinal_active_information_storage(vicinal_context *context,
                                                              const vicinal_array *series,
                                                              const vicinal_options *options,
                                                              double *estimates,
                                                              const vicinal_details *details);

/* The Kozachenko-Leonenko entropy, always in the data's own units. A constant column or a zero
 * radius is VICINAL_BAD_DATA. It has no algorithm and no permutation test. */
VICINAL_API vicinal_status vicinal_entropy(vicinal_context *context, const vicinal_array *x,
                                           const vicinal_options *options, double *estimates,
                                           const vicinal_details *details);

/* ---- Analyses -------------------------------------------------------------------------------- */

/* An analysis takes one recording: a column for each channel, and the trials one after the other.
 * Each channel is normalised over all trials. Matrices are [source][target], over all channels.
 * A p-value is (1 + b) / (1 + surrogates), and significant if it is at most alpha.
 * docs/reference/analyses.md describes the methods, and docs/reference/formats.md the checkpoint.
 *
 *     vicinal_network_request request = {.size = sizeof request, .max_lag = 5};
 *     vicinal_analysis analysis = {.size = sizeof analysis};
 *     vicinal_target target = {.size = sizeof target};
 *     if (vicinal_infer_network(context, &recording, &request, NULL, &analysis) == VICINAL_OK)
 *         for (int64_t i = 0; i < analysis.target_count; i++)
 *             if (vicinal_describe_target(context, i, &target) == VICINAL_OK)
 *                 print_links(target.channel, target.links, target.link_count);
 *
 * A request may be NULL for the defaults. What an analysis or a target points to belongs to the
 * context, and lasts until its next analysis. */

typedef enum vicinal_measure {
    VICINAL_MEASURE_TE = 0, /* transfer entropy */
    VICINAL_MEASURE_MI = 1, /* mutual information */
    VICINAL_MEASURE_AIS = 2 /* active information storage; a network of it has no links */
} vicinal_measure;

typedef enum vicinal_correction {
    /* The false discovery rate: FDR_BH over pairs, FDR_BY over the targets of IDTxl's procedure. */
    VICINAL_CORRECTION_FDR = 0,
    VICINAL_CORRECTION_NONE = 1,
    VICINAL_CORRECTION_BONFERRONI = 2,
    VICINAL_CORRECTION_FDR_BH = 3, /* Benjamini and Hochberg */
    VICINAL_CORRECTION_FDR_BY = 4  /* Benjamini and Yekutieli */
} vicinal_correction;

/* How a network is inferred. docs/reference/analyses.md describes both. */
typedef enum vicinal_procedure {
    /* The procedure that began the checkpoint or the states. Without those it is FITTED, unless the
     * request has a field that only IDTXL has a use for. */
    VICINAL_PROCEDURE_AUTO = 0,
    VICINAL_PROCEDURE_FITTED = 1, /* several statistics, fitted nulls, a correction over pairs */
    VICINAL_PROCEDURE_IDTXL = 2   /* permutation tests, and a correction over targets */
} vicinal_procedure;

/* What gave a pair of a network its p-value. A later release may add to them. */
typedef enum vicinal_statistic {
    VICINAL_STATISTIC_NONE = 0,       /* the two channels are no pair of the analysis */
    VICINAL_STATISTIC_KRASKOV = 1,    /* the estimate of the conditional mutual information */
    VICINAL_STATISTIC_MONOTONE = 2,   /* the product of the two channels' residuals */
    VICINAL_STATISTIC_SMOOTH = 3,     /* the target's residual against waves in the source's */
    VICINAL_STATISTIC_VARIANCE = 4,   /* the size of the target's residual against such waves */
    VICINAL_STATISTIC_INTERACTION = 5 /* the source's residual times what is given */
} vicinal_statistic;

/* All that a call has found so far, in the format of a checkpoint. */
typedef struct vicinal_state {
    int64_t bytes;
    const void *data;
} vicinal_state;

/* vicinal_sharing.flags: only check the request and join the states. It needs no device. */
#define VICINAL_GATHER 0x200U

/* Shares an analysis out among processes, to the same bits. Each takes one part, with the same data
 * and request but no checkpoint. One more call is given all their states. It saves them in its
 * checkpoint, and has the whole result if no target is missing. */
typedef struct vicinal_sharing {
    uint32_t size;
    uint32_t flags;
    int64_t part;  /* the call analyses the targets at places part, part + parts, ... of the list */
    int64_t parts; /* default 1 */
    const vicinal_state *states; /* of other calls; what they have done is not done again */
    int64_t state_count;
} vicinal_sharing;

/* A channel, `lag` samples before the target's present. */
typedef struct vicinal_lagged {
    int64_t channel;
    int64_t lag;
} vicinal_lagged;

/* One kind of test in VICINAL_PROCEDURE_IDTXL. */
typedef struct vicinal_test {
    int64_t surrogates; /* by default the options'; without those, as the request says */
    double alpha;       /* by default the request's */
} vicinal_test;

/* vicinal_network_request.flags */
#define VICINAL_BIVARIATE 0x400U     /* take each source by itself, not given the others */
#define VICINAL_ZERO_MIN_LAG 0x1000U /* a min_lag of 0 is 0, not the default */
#define VICINAL_ZERO_MAX_LAG 0x2000U /* the same for max_lag */
/* Also of a scan's request: a source is tested given its own lag 0, so that what reaches two
 * sensors at once is no link (Faes). */
#define VICINAL_INSTANTANEOUS 0x100000U

typedef struct vicinal_network_request {
    uint32_t size;
    uint32_t flags;
    int64_t measure; /* a vicinal_measure; VICINAL_MEASURE_AIS needs VICINAL_PROCEDURE_IDTXL */

    /* The candidates: each source at min_lag, min_lag + source_step, ... up to max_lag, and the
     * target at 1, 1 + step, ... up to max_history. The steps are the options'. */
    int64_t min_lag;     /* default 1 */
    int64_t max_lag;     /* default 5 */
    int64_t max_history; /* default: max_lag, at least 1 */

    const int64_t *targets; /* by default all channels */
    int64_t target_count;
    const int64_t *sources; /* by default all channels; a target is never its own source */
    int64_t source_count;
    /* For VICINAL_PROCEDURE_IDTXL: these count as selected from the start, and are tested. */
    const vicinal_lagged *conditions;
    int64_t condition_count;
    /* If not NULL, [target]: each target has so many sources, or conditions, of its own. The
     * targets' lists lie one after the other. */
    const int64_t *source_counts;
    const int64_t *condition_counts;

    double alpha;            /* default 0.05 */
    int64_t correction;      /* a vicinal_correction */
    double correction_alpha; /* default: alpha */
    /* For VICINAL_PROCEDURE_IDTXL: */
    vicinal_test inclusion; /* 200 surrogates */
    vicinal_test pruning;   /* 500, as for the next two */
    vicinal_test omnibus;
    vicinal_test sequential;

    const char *const *names; /* [channel], for messages; may be NULL */
    /* A file that the progress is saved in, and that the same call resumes from. May be NULL.
     * On Windows the path is UTF-8. */
    const char *checkpoint;
    const vicinal_sharing *sharing; /* may be NULL */

    vicinal_output adjacency; /* [source][target], integers: 1 for a link after the correction */

    int64_t procedure; /* a vicinal_procedure */
    /* Confounds: channels whose lags 0 to max_lag are always given. They are neither sources nor
     * targets, and the defaults leave them out. */
    const int64_t *conditional;
    int64_t conditional_count;

    /* Each is [source][target], before the correction, and NaN or 0 for what is no pair. A source
     * that VICINAL_PROCEDURE_IDTXL has not kept has a p-value of 1 and a strength of 0. */
    vicinal_output p_values;
    vicinal_output strengths;  /* in nats */
    vicinal_output statistics; /* integers: a vicinal_statistic */
    vicinal_output untested;   /* integers: 1 if the p-value is withheld; such a pair is no link */
} vicinal_network_request;

/* vicinal_analysis.flags: a pair whose best lag is 0 has no direction. If both of its directions
 * are such, they have the same values, and count once in the correction. */
#define VICINAL_UNDIRECTED 0x1U

/* What an analysis did, with its defaults filled in; 0 if it has no use for a field. */
typedef struct vicinal_analysis {
    uint32_t size;
    uint32_t flags;
    int64_t target_count;
    int64_t finished_targets; /* fewer only with sharing; nothing is significant until all are */
    int64_t estimates;        /* that this call made, of originals and surrogates */
    vicinal_state state;

    int64_t min_lag;
    int64_t max_lag;
    int64_t max_history;
    int64_t max_step;
    double alpha;
    int64_t correction; /* never VICINAL_CORRECTION_FDR */
    double correction_alpha;
    vicinal_test inclusion; /* under VICINAL_PROCEDURE_FITTED: the surrogates of a fitted null */
    vicinal_test pruning;
    vicinal_test omnibus;
    vicinal_test sequential;
    int64_t fine_surrogates; /* of the omnibus test, as the correction needs them */
    int64_t procedure;       /* never VICINAL_PROCEDURE_AUTO in a network */
} vicinal_analysis;

/* Selects for each target the lagged channels that tell of its present, one at a time and each
 * given those before, and tests them. Under VICINAL_PROCEDURE_FITTED, k is 10 by default, and a
 * mutual information at lag 0 is one test of both directions. `analysis` may be NULL. */
VICINAL_API vicinal_status vicinal_infer_network(vicinal_context *context,
                                                 const vicinal_array *recording,
                                                 const vicinal_network_request *request,
                                                 const vicinal_options *options,
                                                 vicinal_analysis *analysis);

/* vicinal_pairwise_request.flags: give each target the embedding with the largest storage. */
#define VICINAL_AUTO_HISTORY 0x800U
/* In place of the options' surrogates: test the pairs as VICINAL_PROCEDURE_FITTED does, finely
 * enough for any number of them. A pair's best delay is then the one that its test found. */
#define VICINAL_AUTO_SURROGATES 0x200000U

/* Its fields that a network's request has too mean the same. */
typedef struct vicinal_pairwise_request {
    uint32_t size;
    uint32_t flags;
    int64_t measure;       /* VICINAL_MEASURE_TE or VICINAL_MEASURE_MI */
    const int64_t *delays; /* by default 1 alone; they may include 0 */
    int64_t delay_count;
    int64_t max_history; /* with VICINAL_AUTO_HISTORY, as for vicinal_choose_embedding */
    int64_t max_step;

    double alpha;
    int64_t correction; /* over the pairs */

    const char *const *names;
    const char *checkpoint;
    const vicinal_sharing *sharing;

    /* A channel is not paired with itself or a copy of it: there the values are NaN, the best delay
     * is -1, and the adjacency is 0. */
    vicinal_output estimates;   /* [source][target][delay] */
    vicinal_output best_delays; /* [source][target], integers: that of the largest estimate */
    /* These two need a test. With a number of surrogates, a pair's largest estimate is tested
     * against each surrogate's largest, over all delays. */
    vicinal_output p_values;  /* [source][target] */
    vicinal_output adjacency; /* [source][target], integers: 1 if it passes the correction */

    const int64_t *targets;
    int64_t target_count;
    const int64_t *sources;
    int64_t source_count;
    const int64_t *conditional; /* at the lags from 0 to the longest of the sources */
    int64_t conditional_count;
    /* [source][target], integers: 1 if the p-value is withheld, or if missing values leave too few
     * points for the estimates too. */
    vicinal_output untested;
    /* [source][target]: what a pair's largest estimate must exceed for a p-value of at most alpha.
     * It needs a number of surrogates, and is NaN for a pair without their test. */
    vicinal_output null_limits;
} vicinal_pairwise_request;

/* Estimates every pair of channels at every delay, on the same samples of each target, less those
 * that the pair misses. A mutual information at delay 0 is one test of both directions. The
 * histories, steps and surrogates are the options'. `analysis` may be NULL. */
VICINAL_API vicinal_status vicinal_pairwise(vicinal_context *context,
                                            const vicinal_array *recording,
                                            const vicinal_pairwise_request *request,
                                            const vicinal_options *options,
                                            vicinal_analysis *analysis);

/* A lagged channel with what it tells of a target. A value that it does not have is NaN. */
typedef struct vicinal_finding {
    int64_t channel;
    int64_t lag;
    double estimate;
    double p_value;
} vicinal_finding;

/* vicinal_target.flags */
#define VICINAL_TARGET_FINISHED 0x1U
#define VICINAL_TARGET_SIGNIFICANT 0x2U /* in a network: its `links` are the network's */

/* One target of a network. In a pairwise scan, `past` is its embedding, `sources` has every source
 * at every delay, and `links` every source at its best. */
typedef struct vicinal_target {
    uint32_t size;
    uint32_t flags;
    int64_t channel;
    const vicinal_finding *past; /* its own selected lags, without values */
    int64_t past_count;
    /* The selected variables of other channels, each given all else that is selected. */
    const vicinal_finding *sources;
    int64_t source_count;
    /* The pairs that pass the correction, each with its best lag, strength and p-value. Under
     * VICINAL_PROCEDURE_IDTXL there is one for each channel among the `sources`: the estimate of
     * its variables together, the lag of the strongest, and the least of their p-values. */
    const vicinal_finding *links;
    int64_t link_count;

    /* The omnibus test of all sources together, or for VICINAL_MEASURE_AIS of the past. NaN if
     * nothing was left to test. Under VICINAL_PROCEDURE_FITTED, both p-values are the least of the
     * pairs', times their number. */
    double estimate;
    double p_value;
    double fine_p_value; /* with all of the fine_surrogates, if the p_value is significant */
    int64_t schemes;     /* bit i is set if a test took vicinal_scheme i */
} vicinal_target;

/* A target of the last analysis, by its place in the list. */
VICINAL_API vicinal_status vicinal_describe_target(vicinal_context *context, int64_t index,
                                                   vicinal_target *target);

typedef enum vicinal_criterion {
    VICINAL_CRITERION_STORAGE = 0, /* the largest active information storage */
    /* The least mean squared error, in predicting a sample by those that follow the k nearest
     * pasts. It is that of the normalised series. */
    VICINAL_CRITERION_RAGWITZ = 1
} vicinal_criterion;

#define VICINAL_DEFAULT_MAX_HISTORY 8
#define VICINAL_DEFAULT_MAX_STEP 4

typedef struct vicinal_embedding_request {
    uint32_t size;
    uint32_t flags;    /* none yet */
    int64_t criterion; /* a vicinal_criterion */
    int64_t max_history;
    int64_t max_step;
    vicinal_output scores; /* [history - 1][step - 1] */
} vicinal_embedding_request;

/* Scores every embedding of a series of one column, each on all rows that it leaves. The report's
 * `history` and `step` are then those of the best; among equals, the first. `analysis` may be
 * NULL. */
VICINAL_API vicinal_status vicinal_choose_embedding(vicinal_context *context,
                                                    const vicinal_array *series,
                                                    const vicinal_embedding_request *request,
                                                    const vicinal_options *options,
                                                    vicinal_analysis *analysis);

/* ---- The call by name ------------------------------------------------------------------------ */

/* vicinal_run makes any search, estimate or analysis from named values, and returns a tree of them.
 * It is what the command line and the bindings use. docs/reference/formats.md has each result's
 * members.
 *
 *     const vicinal_value arguments[] = {vicinal_data("data", &recording),
 *                                        vicinal_integer("max_lag", 3),
 *                                        vicinal_text("correction", "bonferroni")};
 *     vicinal_value *network;
 *     if (vicinal_run(context, "network", arguments, 3, NULL, &network) == VICINAL_OK)
 *         vicinal_save(context, network, "network.json", NULL);
 *     vicinal_free(network);
 */

/* Each kind names the field that holds a single value, and the type of an array's elements. */
typedef enum vicinal_kind {
    VICINAL_KIND_NULL = 0,     /* absent; as an option, the default */
    VICINAL_KIND_BOOLEAN = 1,  /* `integer`, 0 or 1; uint8_t */
    VICINAL_KIND_INTEGER = 2,  /* `integer`; int64_t */
    VICINAL_KIND_UNSIGNED = 3, /* `integer`, cast to uint64_t; only for a seed from 2^63 */
    VICINAL_KIND_NUMBER = 4,   /* `number`; double. NaN stands for a number that is absent. */
    VICINAL_KIND_TEXT = 5,     /* `text`; const char *. UTF-8, with C0 80 for a null character. */
    /* These always have one axis: */
    VICINAL_KIND_BYTES = 6,  /* uint8_t */
    VICINAL_KIND_LIST = 7,   /* vicinal_value, whose names do not matter */
    VICINAL_KIND_RECORD = 8, /* vicinal_value, each with a name */
    /* Only among the arguments: */
    VICINAL_KIND_DATA = 9 /* `data` points to one vicinal_array */
} vicinal_kind;

#define VICINAL_MAX_AXES 4

/* vicinal_value.flags, in a result: the integers are places, such as those of channels. */
#define VICINAL_PLACES 0x1U

typedef struct vicinal_value {
    const char *name;
    uint32_t kind; /* a vicinal_kind */
    uint32_t flags;
    int64_t integer;
    double number;
    const char *text;
    int64_t axes; /* 0 for a single value */
    int64_t shape[VICINAL_MAX_AXES];
    const void *data; /* the elements, dense and in the host's order */
} vicinal_value;

/* These copy nothing. A NULL text or array gives VICINAL_KIND_NULL. */
VICINAL_API vicinal_value vicinal_boolean(const char *name, int value);
VICINAL_API vicinal_value vicinal_integer(const char *name, int64_t value);
VICINAL_API vicinal_value vicinal_number(const char *name, double value);
VICINAL_API vicinal_value vicinal_text(const char *name, const char *text);
VICINAL_API vicinal_value vicinal_data(const char *name, const vicinal_array *array);
/* A value with one axis: a record, a list, or an array of any other kind. */
VICINAL_API vicinal_value vicinal_values(const char *name, vicinal_kind kind, const void *elements,
                                         int64_t count);

/* A record's member. NULL if it has none of that name, or if `record` is NULL or no record. */
VICINAL_API const vicinal_value *vicinal_find(const vicinal_value *record, const char *name);

/* vicinal_host.flags */
#define VICINAL_COUNT_FROM_ONE 0x1U /* channels, columns, rows and chunks, in messages too */
#define VICINAL_COLUMN_MAJOR 0x2U   /* an array's first axis varies fastest; its shape stays */
#define VICINAL_WHOLE_NUMBERS 0x4U  /* an option takes the number 4.0 for the integer 4 */

/* The habits of the calling language. NULL stands for those of C. */
typedef struct vicinal_host {
    uint32_t size;
    uint32_t flags;
    vicinal_progress progress;
    void *progress_data;
} vicinal_host;

/* The arguments are the command's arrays and options, in any order. An option means what it says:
 * a delay of 0 is 0, and a k of 0 is an error. The result is NULL after a failure. Otherwise it is
 * a record that does not depend on the context, until vicinal_free. The report describes the call.
 *
 * The array "conditional" of "te" may also be a list. Its entries are arrays, or records of a
 * "series" with any of "history", "delay" and "step".
 *
 * Every command also takes "times": a number for each row of all chunks or of one of equal chunks,
 * in any unit, and NaN where it is not known. With lags, it is VICINAL_BAD_DATA if they go back or
 * have a hole within a trial. */
VICINAL_API vicinal_status vicinal_run(vicinal_context *context, const char *command,
                                       const vicinal_value *arguments, int64_t argument_count,
                                       const vicinal_host *host, vicinal_value **result);

/* Checks only the options among the arguments, each by itself. It needs no arrays and no device. */
VICINAL_API vicinal_status vicinal_check_options(vicinal_context *context, const char *command,
                                                 const vicinal_value *arguments,
                                                 int64_t argument_count, const vicinal_host *host);

/* Frees a whole result of vicinal_run or vicinal_load. It takes NULL. */
VICINAL_API void vicinal_free(vicinal_value *result);

/* Writes the result of an analysis, which may have been rebuilt from the host's own containers.
 * The file is the same from every host, and an older one is replaced only by a whole new one. */
VICINAL_API vicinal_status vicinal_save(vicinal_context *context, const vicinal_value *result,
                                        const char *path, const vicinal_host *host);

/* Gives the result as vicinal_run did. A file that is damaged, foreign or of a later format is
 * VICINAL_BAD_DATA. */
VICINAL_API vicinal_status vicinal_load(vicinal_context *context, const char *path,
                                        const vicinal_host *host, vicinal_value **result);

/* Takes the next piece of a text. Returning anything but 0 is a failure, with errno set. */
typedef int (*vicinal_writer)(const char *text, int64_t bytes, void *data);

/* Writes any row-major value as JSON, whatever the locale. Numbers read back with the same bits,
 * and those that are not finite become null. */
VICINAL_API vicinal_status vicinal_write_json(vicinal_context *context, const vicinal_value *value,
                                              vicinal_writer write, void *data);

/* The two tables below are constant, and a later release may add fields at the end of a row. */

/* vicinal_command_info.flags: it takes one recording, and its result can be saved. */
#define VICINAL_COMMAND_ANALYSIS 0x1U
#define VICINAL_COMMAND_SEARCH 0x2U /* it has a result for each query */
/* It is an analysis whose arrays are recordings, or lists of them; docs/reference/studies.md has
 * their forms. */
#define VICINAL_COMMAND_STUDY 0x4U

typedef struct vicinal_command_info {
    const char *name;
    const char *help;
    const char *const *arrays; /* their names, ended by NULL */
    uint32_t required_arrays;  /* so many of the first */
    uint32_t flags;
} vicinal_command_info;

/* NULL beyond the last. */
VICINAL_API const vicinal_command_info *vicinal_command_at(int64_t index);

/* Wherever a list is taken, a single value is a list of one. */
typedef enum vicinal_option_type {
    VICINAL_OPTION_SWITCH = 0,  /* a boolean */
    VICINAL_OPTION_INTEGER = 1, /* from `least` to `most`, or one of the `choices` if it has any */
    VICINAL_OPTION_SEED = 2,    /* an integer from 0 to 2^64 - 1 */
    VICINAL_OPTION_NUMBER = 3,  /* finite, and not negative unless `least` is */
    VICINAL_OPTION_LEVEL = 4,   /* a number above 0 and below 1 */
    VICINAL_OPTION_NEIGHBOURS = 5, /* an integer, or a fraction above 0 and below 1 */
    VICINAL_OPTION_CHOICE = 6,     /* a text among the `choices` */
    VICINAL_OPTION_TEXT = 7,
    VICINAL_OPTION_DIVISION = 8, /* an integer for so many equal parts, or a list of lengths */
    VICINAL_OPTION_INTEGERS = 9, /* a list, each from `least` to `most` */
    /* A list of places, or of texts among the option "names". An estimate counts the columns
     * through all of its arrays. */
    VICINAL_OPTION_COLUMNS = 10,
    VICINAL_OPTION_TEXTS = 11,
    VICINAL_OPTION_STATES = 12,  /* a list of bytes */
    VICINAL_OPTION_NUMBERS = 13, /* a list, each finite and not negative */
    /* A list of pairs of a source and a target, each as in COLUMNS; or a network's result. */
    VICINAL_OPTION_LINKS = 14
} vicinal_option_type;

/* vicinal_option_info.flags: it serves executors and adapters, and a help text may leave it out. */
#define VICINAL_FOR_PROGRAMS 0x1U
#define VICINAL_REQUIRED 0x2U /* it has no default */

typedef struct vicinal_option_info {
    const char *name;
    const char *topic; /* a heading for a help text; the options of a topic follow each other */
    const char *help;
    const char *by_default;     /* for a help text: "4", "fdr", "true", "all"; NULL if none */
    const char *const *choices; /* ended by NULL; or NULL */
    uint32_t type;              /* a vicinal_option_type */
    uint32_t flags;
    int64_t least;
    int64_t most;
} vicinal_option_info;

/* One of the options that a command takes. NULL beyond the last, or if there is no such command. */
VICINAL_API const vicinal_option_info *vicinal_option_at(const char *command, int64_t index);

/* ---- What a call did ------------------------------------------------------------------------- */

/* The library fills as much of a report or a description as its `size` holds, and zeroes what it
 * does not know. Their strings live as long as the context, but those of a place or a warning only
 * until the next search, estimate or choice of a device. */

/* What an error or a warning is about. What it does not concern is "" or -1. */
typedef struct vicinal_place {
    const char *option; /* a field or flag of vicinal_options, by its name in this header */
    /* The argument's name, such as "x" or "points"; "condition 0" for the first condition. In an
     * analysis it is "channel NAME", and there is no chunk and no column. */
    const char *variable;
    int64_t chunk;
    int64_t row;    /* within the chunk */
    int64_t column; /* within the variable */
} vicinal_place;

/* vicinal_report.warnings: the call succeeded, but something in the data needs to be known;
 * docs/reference/warnings.md says what was done about each. A later release may add flags. */
#define VICINAL_WARN_ZERO_RADIUS 0x1U    /* points coincide with their k-th neighbour */
#define VICINAL_WARN_CONSTANT_DATA 0x2U  /* all of X or of Y is constant */
#define VICINAL_WARN_OUTLIER 0x4U        /* a few far values inflate their column's deviation */
#define VICINAL_WARN_QUANTISED_DATA 0x8U /* the values of an entropy are rounded */
#define VICINAL_WARN_SIDEWAYS_DATA 0x10U /* is never set, since such data is refused */
/* Of a permutation test with the default scheme: */
#define VICINAL_WARN_FEW_SURROGATES 0x20U         /* too few distinct ones for a small p-value */
#define VICINAL_WARN_NONSTATIONARY_DATA 0x40U     /* drifts, trends, sorted rows or long blocks */
#define VICINAL_WARN_IMPERFECT_CONDITIONING 0x80U /* no scheme keeps all that X and Y owe to Z */
/* Of an analysis: */
#define VICINAL_WARN_DUPLICATE_CHANNEL 0x100U /* a channel is a copy of another */
/* With discrete variables: */
#define VICINAL_WARN_LONE_POINTS 0x200U /* many points are alone in their class */
/* Of a network or a scan: */
#define VICINAL_WARN_SHARED_DRIVER 0x400U /* one signal holds most of the channels' variance */
#define VICINAL_WARN_FEW_POINTS 0x800U    /* missing values leave a pair too few for an estimate */

typedef struct vicinal_report {
    uint32_t size;
    uint32_t precision; /* a vicinal_type */
    const char *device_name;
    const char *device_reason; /* why that device */
    int64_t device;            /* its index */
    int64_t method;            /* the vicinal_method of the last kNN search or range count */
    int64_t batches;
    int64_t launches;
    int64_t peak_device_bytes;
    int64_t validated_queries; /* how many were compared with the reference */

    int64_t points;       /* queries, or local values, of all chunks together */
    int64_t skipped_rows; /* how many rows each trial lost to a lag or an embedding */
    /* Points whose k-th distance is 0 even after the noise. They spoil an estimate. */
    int64_t zero_radii;
    /* Chunks whose information is 0 because all of X or of Y is constant. */
    int64_t constant_chunks;
    int64_t scheme;      /* of a permutation test; VICINAL_SCHEME_AUTO if the chunks' differ */
    int64_t scheme_size; /* 0 if it has none, or the chunks' differ */

    double compile_seconds;
    /* With VICINAL_PROFILE. Batches overlap, so the sum can exceed the call. */
    double upload_seconds;
    double prepare_seconds; /* checking, normalising, noise */
    double build_seconds;   /* trees, sorted columns, neighbour lists */
    double knn_seconds;     /* for a walk, most of its counts too */
    double count_seconds;
    double sum_seconds; /* digamma terms */
    double download_seconds;

    uint32_t warnings;      /* VICINAL_WARN_ flags */
    uint32_t warning_count; /* how many are set */

    vicinal_place error_place; /* of a call that failed */

    /* The options in effect, with their defaults filled in; 0 if the call has no use for one. */
    int64_t k; /* from a k_fraction, the largest */
    int64_t algorithm;
    double noise;
    int64_t history;
    int64_t source_history;
    int64_t delay;
    int64_t step;
    int64_t source_step;

    /* Of the `points`, those that were left out; their local values are NaN. In an analysis, the
     * most of any one estimate. */
    int64_t dropped_points; /* they touch a missing value */
    int64_t lone_points;    /* they are alone in their class */

    int64_t error_number; /* after VICINAL_FILE_FAILED: the errno */
} vicinal_report;

/* Describes the last search, estimate or choice of a device, also one that failed. If it succeeds,
 * vicinal_error still tells of that call. */
VICINAL_API vicinal_status vicinal_last_report(vicinal_context *context, vicinal_report *report);

typedef struct vicinal_warning {
    uint32_t size;
    uint32_t flag;
    const char *name;    /* the flag's, in lower case and without the prefix: "zero_radius" */
    const char *message; /* the cause, the place and the remedy */
    vicinal_place place; /* the first that it concerns */
    int64_t chunks;      /* how many it concerns; 0 if it is about the call as a whole */
} vicinal_warning;

/* One of the last report's warnings, which are numbered from 0 in the order of their flags:
 *
 *     vicinal_warning warning = {.size = sizeof warning};
 *     for (uint32_t i = 0; i < report.warning_count; i++)
 *         if (vicinal_describe_warning(context, i, &warning) == VICINAL_OK)
 *             fprintf(stderr, "warning: %s\n", warning.message);
 */
VICINAL_API vicinal_status vicinal_describe_warning(vicinal_context *context, int64_t index,
                                                    vicinal_warning *warning);

/* ---- Devices --------------------------------------------------------------------------------- */

/* vicinal_device.flags */
#define VICINAL_DEVICE_GPU 0x1U
#define VICINAL_DEVICE_CPU 0x2U
#define VICINAL_DEVICE_FLOAT64 0x4U
#define VICINAL_DEVICE_POCL 0x8U /* PoCL on the CPU, which can validate */

typedef struct vicinal_device {
    uint32_t size;
    uint32_t flags;
    const char *name;
    const char *vendor;
    const char *platform;
    const char *version; /* of OpenCL */
    const char *driver;  /* its version */
    const char *tuning;  /* the row of the tuning table that it gets */
    int64_t compute_units;
    int64_t address_bits;
    int64_t alignment_bytes; /* of a sub-buffer's origin */
    int64_t memory_bytes;
    int64_t largest_allocation_bytes;
    int64_t local_memory_bytes;
    int64_t work_group_limit;
    const char *board_name;   /* the name on the box of an AMD card; "" for other devices */
    const char *cache_folder; /* where PoCL keeps compiled kernels; "" for other drivers */
} vicinal_device;

/* The number of usable devices, which may be 0. They are numbered best first, GPUs before CPUs. */
VICINAL_API vicinal_status vicinal_count_devices(vicinal_context *context, int64_t *count);

VICINAL_API vicinal_status vicinal_describe_device(vicinal_context *context, int64_t index,
                                                   vicinal_device *device);

/* The device that a call with these options would use. The report then says why. */
VICINAL_API vicinal_status vicinal_choose_device(vicinal_context *context,
                                                 const vicinal_options *options, int64_t *index);

/* The problems that vicinal_count_devices met, a line each with its remedy: platforms without
 * devices, and platforms or devices that failed to answer or cannot run the kernels. "" if none. */
VICINAL_API const char *vicinal_device_notes(const vicinal_context *context);

#ifdef __cplusplus
}
#endif

#endif
