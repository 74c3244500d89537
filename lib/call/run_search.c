/* The searches by name: makes room for their results, and calls the typed functions. */
#include "call/commands.h"
#include "points/variables.h"

#include <inttypes.h>

/* Checks the arrays as far as is needed to size the results. Returns the number of queries, or 0
 * after a failure. */
static int64_t count_queries(vc_named_call *call, const vicinal_array *queries) {
    vc_error *error = &call->context->error;
    vicinal_options *options = &call->options;
    const vc_integer_list division = call->extras.query_chunks;
    vc_variables points = {0};
    vc_variables asked = {0};
    const bool is_divided = vc_divide_rows(&points, call);
    options->query_lengths = division.values;
    if (is_divided && division.count && division.count != points.chunks.count)
        vc_record_error_at(error, VICINAL_BAD_ARGUMENT, vc_at_option("query_chunks"),
                           "the queries have %" PRId64 " chunk%s, but the points have %" PRId64,
                           division.count, division.count == 1 ? "" : "s", points.chunks.count);
    if (vc_ok(error) && queries && vc_add_variable(&asked, queries, "queries", error))
        vc_divide_variables(&asked, options->chunks, division.values, "query_lengths", error);
    const int64_t count = (queries ? asked : points).chunks.rows;
    vc_free_spans(&asked.chunks);
    vc_free_spans(&points.chunks);
    return vc_ok(error) ? count : 0;
}

static void push_head(vc_named_call *call, vc_builder *result) {
    vc_push(result, vicinal_text("kind", call->command->info.name));
    vc_push_echo(call, result, NULL);
}

void vc_run_knn(vc_named_call *call, vc_builder *result) {
    vc_tree *tree = result->tree;
    const uint32_t wishes = call->extras.flags;
    vicinal_request request = {.size = sizeof request,
                               .variables = vc_array_of(call, 0),
                               .queries = vc_array_of(call, 1),
                               .variable_count = 1,
                               .k = call->extras.k};
    const int64_t queries = count_queries(call, request.queries);
    /* A k beyond the chunks' length deserves the search's message, and not a lack of memory. */
    const bool is_bounded =
        call->options.upper_bound > 0 || (call->options.flags & VICINAL_ZERO_UPPER_BOUND);
    const bool may_succeed =
        is_bounded || (request.variables && request.k <= request.variables->rows);
    const int64_t shape[] = {queries, may_succeed ? request.k : 1};
    const vicinal_value distances =
        wishes & VC_WANTS_KTH ? vc_new_vector(tree, "kth_distances", VICINAL_KIND_NUMBER, queries)
                              : vc_new_array(tree, "distances", VICINAL_KIND_NUMBER, 2, shape);
    const vicinal_value indices =
        wishes & (VC_WANTS_KTH | VC_WANTS_NO_INDICES)
            ? vc_null(NULL)
            : vc_as_places(vc_new_array(tree, "indices", VICINAL_KIND_INTEGER, 2, shape));
    *(wishes & VC_WANTS_KTH ? &request.kth_distances : &request.distances) =
        vc_output_of(&distances);
    request.rows = vc_output_of(&indices);
    if (!vc_ok(tree->error) ||
        vicinal_search(call->context, &request, &call->options) != VICINAL_OK)
        return;
    push_head(call, result);
    vc_push(result, distances);
    if (indices.data)
        vc_push(result, indices);
}

void vc_run_count(vc_named_call *call, vc_builder *result) {
    const vicinal_array *queries = vc_array_of(call, 2);
    const vicinal_value counts =
        vc_new_vector(result->tree, "counts", VICINAL_KIND_INTEGER, count_queries(call, queries));
    if (!counts.data ||
        vicinal_range_count(call->context, vc_array_of(call, 0), queries, vc_array_of(call, 1),
                            &call->options, vc_elements(&counts)) != VICINAL_OK)
        return;
    push_head(call, result);
    vc_push(result, counts);
}

void vc_run_neighbours(vc_named_call *call, vc_builder *result) {
    vc_tree *tree = result->tree;
    const vicinal_array *queries = vc_array_of(call, 2);
    const uint32_t wishes = call->extras.flags;
    vicinal_lists lists = {.size = sizeof lists,
                           .flags =
                               (wishes & VC_WANTS_DISTANCES ? VICINAL_WITH_DISTANCES : 0) |
                               (wishes & VC_WANTS_EACH_PAIR_ONCE ? VICINAL_EACH_PAIR_ONCE : 0)};
    if (!count_queries(call, queries) ||
        vicinal_neighbours(call->context, vc_array_of(call, 0), queries, vc_array_of(call, 1),
                           &call->options, &lists) != VICINAL_OK)
        return;
    push_head(call, result);
    /* The lists may take most of the host's memory, so they are not copied. */
    vc_push(result, vc_as_places(vicinal_values("offsets", VICINAL_KIND_INTEGER,
                                                vc_tree_adopt(tree, lists.offsets),
                                                lists.query_count + 1)));
    vc_push(result,
            vc_as_places(vicinal_values("indices", VICINAL_KIND_INTEGER,
                                        vc_tree_adopt(tree, lists.rows), lists.pair_count)));
    if (wishes & VC_WANTS_DISTANCES)
        vc_push(result, vicinal_values("distances", VICINAL_KIND_NUMBER,
                                       vc_tree_adopt(tree, lists.distances), lists.pair_count));
}
