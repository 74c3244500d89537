#include "sample_calls.h"

#include <math.h>
#include <string.h>

enum { ROOM = 4096, SURROGATES = 5 }; /* numbers in each of two outputs */

static const int64_t lengths[] = {30, 41};
static const int64_t trial_lengths[] = {10, 20, 41};

static const int64_t first_column[] = {0};

#define FLOAT32 .precision = VICINAL_FLOAT32
#define UNEVEN .chunks = 2, .chunk_lengths = lengths
#define TRIALS .trials = 3, .trial_lengths = trial_lengths
#define IRREGULAR                                                                                  \
    .flags = VICINAL_DROP_MISSING | VICINAL_RANKS | VICINAL_AS_GIVEN, .theiler = 1,                \
    .discrete = first_column, .discrete_count = 1
#define BY(name) .method = VICINAL_METHOD_##name

static const scenario plans[CALL_KINDS] = {
    [CALL_VALIDATED_KNN] = {{2},
                            .type = VICINAL_FLOAT64,
                            .options = {FLOAT32, UNEVEN, BY(REFERENCE), .flags = VICINAL_VALIDATE}},
    [CALL_PROFILED_TREE] = {{1, 1},
                            .options = {FLOAT32, UNEVEN, TRIALS, BY(TREE), .theiler = 1,
                                        .flags = VICINAL_PROFILE}},
    [CALL_BATCHES] = {{2},
                      .rows = 10,
                      .layout = LAYOUT_IN_TABLE,
                      .options = {FLOAT32, BY(TILES), .chunks = 200, .memory_limit = 70 << 10}},
    [CALL_PIECES] = {{1, 1},
                     .rows = 100,
                     .options = {FLOAT32, BY(REFERENCE), .memory_limit = 7 << 10}},
    [CALL_WALK] = {{1, 1}, .rows = 30, .options = {FLOAT32, BY(WALK), .surrogates = SURROGATES}},
    [CALL_KEPT_LISTS] = {{1, 1, 1},
                         .rows = 67,
                         .data = DATA_HEAVY_TAILS,
                         .options = {FLOAT32, BY(WALK), .theiler = 1, .surrogates = SURROGATES,
                                     .scheme = VICINAL_SCHEME_BLOCKS}},
    [CALL_SLICED_LISTS] = {{1, 1, 1},
                           .rows = 67,
                           .options = {FLOAT32, BY(WALK), .theiler = 1, .surrogates = 1,
                                       .scheme = VICINAL_SCHEME_SHIFT, .memory_limit = 96 << 10}},
    [CALL_RANGE_COUNT] = {{2},
                          .options = {FLOAT32, UNEVEN, BY(REFERENCE), .query_lengths = lengths,
                                      .memory_limit = 2 << 10}},
    [CALL_TRANSFER_ENTROPY] = {{1, 1},
                               .options = {UNEVEN, TRIALS, BY(REFERENCE), .theiler = 1,
                                           .surrogates = SURROGATES}},
    [CALL_LOCAL_SURROGATES] =
        {{1, 1, 2},
         .rows = 30,
         .options = {BY(REFERENCE), .surrogates = SURROGATES, .scheme = VICINAL_SCHEME_LOCAL}},
    [CALL_STORAGE] = {{1}, .options = {UNEVEN, BY(REFERENCE), .flags = VICINAL_VALIDATE}},
    [CALL_ENTROPY] = {{2}, .options = {UNEVEN, BY(REFERENCE)}},
    [CALL_NETWORK] = {{2},
                      .rows = 30,
                      .options = {BY(REFERENCE), .trials = 2, .surrogates = SURROGATES}},
    [CALL_FITTED_NETWORK] = {{2}, .rows = 30, .options = {BY(REFERENCE), .surrogates = 19}},
    [CALL_SCAN] = {{2},
                   .rows = 30,
                   .options = {BY(REFERENCE), .surrogates = SURROGATES, .memory_limit = 1 << 20}},
    [CALL_EMBEDDING] = {{1}, .rows = 30, .options = {BY(REFERENCE)}},
    [CALL_GAPS_AND_CLASSES] = {{1, 1},
                               .rows = 30,
                               .options = {BY(REFERENCE), IRREGULAR, .trials = 2, .surrogates = 1,
                                           .scheme = VICINAL_SCHEME_TRIALS}},
    [CALL_CLASS_ENTROPY] = {{2}, .rows = 30, .options = {BY(REFERENCE), IRREGULAR}},
    [CALL_TILES] = {{1, 1, 2}, .options = {UNEVEN, TRIALS, BY(TILES), .theiler = 1}},
    [CALL_LISTS_IN_PIECES] = {{2},
                              .rows = 40,
                              .query_rows = 3,
                              .options = {FLOAT32, BY(REFERENCE), .memory_limit = 2 << 10}},
    [CALL_INDEX] = {{3},
                    .rows = 40,
                    .query_rows = 5,
                    .options = {BY(TREE), .metric = VICINAL_MANHATTAN, .upper_bound = 0.3}},
};

enum { RESULT_BYTES = 2 * sizeof(double) * ROOM };

/* So lax a level that every step is taken. The results are its state. */
static vicinal_status infer_network(vicinal_context *own, const sample_call *job) {
    static const int64_t target = 1;
    const vicinal_network_request request = {.size = sizeof request,
                                             .max_lag = 2,
                                             .targets = &target,
                                             .target_count = 1,
                                             .alpha = 0.9,
                                             .correction_alpha = 0.1,
                                             .procedure = job->kind == CALL_NETWORK
                                                              ? VICINAL_PROCEDURE_IDTXL
                                                              : VICINAL_PROCEDURE_FITTED};
    vicinal_analysis analysis = {.size = sizeof analysis};
    const vicinal_status status =
        vicinal_infer_network(own, job->given.variables, &request, &job->given.options, &analysis);
    if (status == VICINAL_OK)
        memcpy(job->results, analysis.state.data, (size_t)analysis.state.bytes);
    return status;
}

static vicinal_status list_neighbours(vicinal_context *caller, const sample_call *job,
                                      const vicinal_array *radius) {
    vicinal_lists lists = {.size = sizeof lists, .flags = VICINAL_WITH_DISTANCES};
    const vicinal_status status = vicinal_neighbours(
        caller, job->given.variables, job->given.queries, radius, &job->given.options, &lists);
    if (status == VICINAL_OK) {
        memcpy(job->results, lists.rows, (size_t)lists.pair_count * sizeof(int64_t));
        memcpy((double *)job->results + ROOM, lists.distances,
               (size_t)lists.pair_count * sizeof(double));
    }
    vicinal_free_lists(&lists);
    return status;
}

/* The second search finds the index on the device, and the third stays on the host. */
static vicinal_status search_an_index(vicinal_context *caller, const sample_call *job) {
    const double period = 100;
    const vicinal_options in_box = {.size = sizeof in_box, .box = &period, .box_count = 1};
    vicinal_options options = job->given.options;
    vicinal_index *index;
    vicinal_status status = vicinal_create_index(caller, job->given.variables, &in_box, &index);
    for (int search = 0; search < 3 && status == VICINAL_OK; search++) {
        options.method = search < 2 ? options.method : VICINAL_METHOD_AUTO;
        status = vicinal_index_knn(caller, index, job->given.queries, 2, &options,
                                   (double *)job->results + 10 * search,
                                   (int64_t *)job->results + ROOM + 10 * search);
    }
    vicinal_destroy_index(index);
    return status;
}

vicinal_status run_sample_call(vicinal_context *own, const sample_call *job) {
    static const double one = 1;
    const vicinal_array radius = vicinal_doubles(&one, 1, 1);
    const vicinal_array *x = job->given.variables;
    const vicinal_options *options = &job->given.options;
    double *values = memset(job->results, 0, RESULT_BYTES);
    vicinal_details details = {.size = sizeof details};
    *(options->surrogates ? &details.null_values : &details.local_values) =
        vicinal_into(values + ROOM, VICINAL_FLOAT64, ROOM);

    const vicinal_output room = vicinal_into(values, VICINAL_FLOAT64, ROOM);
    const vicinal_pairwise_request scan = {.size = sizeof scan,
                                           .flags = VICINAL_AUTO_HISTORY,
                                           .max_history = 1,
                                           .alpha = 0.5,
                                           .estimates = room,
                                           .p_values = details.null_values};
    const vicinal_embedding_request embedding = {
        sizeof embedding, 0, VICINAL_CRITERION_RAGWITZ, 2, 1, room};

    switch (job->kind) {
    case CALL_NETWORK:
    case CALL_FITTED_NETWORK:
        return infer_network(own, job);
    case CALL_SCAN:
        return vicinal_pairwise(own, x, &scan, options, NULL);
    case CALL_EMBEDDING:
        return vicinal_choose_embedding(own, x, &embedding, options, NULL);
    case CALL_VALIDATED_KNN:
    case CALL_BATCHES:
        return vicinal_knn(own, x, NULL, 2, options, values, NULL);
    case CALL_LISTS_IN_PIECES:
        return list_neighbours(own, job, &radius);
    case CALL_INDEX:
        return search_an_index(own, job);
    case CALL_RANGE_COUNT:
        return vicinal_range_count(own, x, job->given.queries, &radius, options, job->results);
    case CALL_TRANSFER_ENTROPY:
        return vicinal_transfer_entropy(own, x, x + 1, NULL, 0, options, values, &details);
    case CALL_STORAGE:
        return vicinal_active_information_storage(own, x, options, values, &details);
    case CALL_ENTROPY:
    case CALL_CLASS_ENTROPY:
        return vicinal_entropy(own, x, options, values, &details);
    default:
        return vicinal_mutual_information(
            own, x, x + 1, job->given.variable_count > 2 ? x + 2 : NULL, options, values, &details);
    }
}

sample_call prepare_sample_call(call_kind kind) {
    sample_call job = {kind, make_inputs(&plans[kind]), scratch(RESULT_BYTES, 1),
                       scratch(RESULT_BYTES, 1)};
    const vicinal_array *x = job.given.variables;
    for (int64_t row = 0; job.given.options.discrete && row < x->rows;
         row++) /* a gap, and a small class */
        set_array_value(x, 1, row, 0, row == 7 ? NAN : (double)(row % 10 == 0));
    for (int64_t row = 1; kind == CALL_FITTED_NETWORK && row < x->rows; row++) /* a link */
        set_array_value(x, 1, row, 1,
                        array_value(x, 1, row - 1, 0) + array_value(x, 1, row, 1) / 4);
    for (int64_t cell = 0; kind == CALL_INDEX && cell < 3 * x->rows; cell++) { /* inside the box */
        const vicinal_array *queries = job.given.queries;
        set_array_value(x, 1, cell / 3, cell % 3, (double)(cell * cell % 17) / 20);
        set_array_value(queries, 1, cell / 3 % queries->rows, cell % 3, (double)(cell % 13) / 15);
    }
    describe_case("sample call %d", kind);
    assert_ok(run_sample_call(context, &job));
    if (job.given.options.memory_limit && kind != CALL_SLICED_LISTS)
        assert_true(last_report().batches > 1);
    memcpy(job.expected, job.results, RESULT_BYTES);
    return job;
}

bool has_expected_results(const sample_call *job) {
    return memcmp(job->results, job->expected, RESULT_BYTES) == 0;
}
