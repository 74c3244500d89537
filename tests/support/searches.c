#include "searches.h"

#include "oracle.h"

#include <inttypes.h>
#include <math.h>

static vicinal_output output_if(uint32_t wanted, vicinal_type type, int64_t capacity) {
    return wanted ? new_output(type, capacity) : (vicinal_output){0};
}

vicinal_request make_request(const inputs *given, const question *asked) {
    bool float32 = asked->narrow && given->options.precision == VICINAL_FLOAT32;
    vicinal_type real = float32 ? VICINAL_FLOAT32 : VICINAL_FLOAT64;
    vicinal_type integer = asked->narrow ? VICINAL_INT32 : VICINAL_INT64;
    int64_t queries = given->query_count;
    vicinal_count *counts = scratch(asked->count_count, sizeof *counts);
    for (int64_t i = 0; i < asked->count_count; i++)
        counts[i] = (vicinal_count){sizeof *counts, asked->counts[i].flags,
                                    asked->counts[i].variables, new_output(integer, queries)};
    return (vicinal_request){
        .size = sizeof(vicinal_request),
        .flags = asked->flags,
        .variables = given->variables,
        .queries = given->separate_queries ? given->queries : NULL,
        .radii = asked->radii,
        .counts = asked->count_count ? counts : NULL,
        .variable_count = given->variable_count,
        .count_count = asked->count_count,
        .k = asked->k,
        .distances = output_if(asked->outputs & DISTANCES, real, queries * asked->k),
        .rows = output_if(asked->outputs & ROWS, integer, queries * asked->k),
        .kth_distances = output_if(asked->outputs & KTH_DISTANCES, real, queries),
        .variable_radii =
            output_if(asked->outputs & VARIABLE_RADII, real, queries * given->variable_count),
    };
}

static void make_room_for_lists(vicinal_request *request, const question *asked, int64_t pairs) {
    const vicinal_type real = (vicinal_type)request->distances.type;
    request->rows = new_output(asked->narrow ? VICINAL_INT32 : VICINAL_INT64, pairs);
    request->distances = output_if(asked->outputs & DISTANCES, real, pairs);
}

vicinal_request ask_the_oracle(const inputs *given, const question *asked) {
    vicinal_request request = make_request(given, asked);
    if (asked->lists) {
        vicinal_request counting = request;
        counting.rows.data = counting.distances.data = NULL;
        oracle_lists(&counting, &given->options, asked->each_pair_once);
        int64_t pairs = 0;
        for (int64_t query = 0; query < given->query_count; query++)
            pairs += (int64_t)output_value(&request.counts->counts, query);
        make_room_for_lists(&request, asked, pairs);
    }
    oracle_lists(&request, &given->options, asked->each_pair_once);
    return request;
}

static void list_into(vicinal_request *request, const question *asked, vicinal_options options) {
    if (!request->counts)
        FAIL("lists need a count, for their lengths");
    vicinal_lists lists = {sizeof lists,
                           (asked->outputs & DISTANCES ? VICINAL_WITH_DISTANCES : 0) |
                               (asked->each_pair_once ? VICINAL_EACH_PAIR_ONCE : 0),
                           .row_type = asked->narrow ? VICINAL_INT32 : 0,
                           .distance_type = (uint32_t)request->distances.type};
    options.flags |= asked->counts[0].flags;
    assert_ok(request->index ? vicinal_index_neighbours(context, request->index, request->queries,
                                                        asked->radii, &options, &lists)
                             : vicinal_neighbours(context, request->variables, request->queries,
                                                  asked->radii, &options, &lists));
    assert_int_equal(lists.query_count, request->counts->counts.capacity);
    assert_int_equal(lists.offsets[0], 0);
    assert_int_equal(lists.offsets[lists.query_count], lists.pair_count);
    for (int64_t query = 0; query < lists.query_count; query++)
        set_output_value(&request->counts->counts, query,
                         (double)(lists.offsets[query + 1] - lists.offsets[query]));
    make_room_for_lists(request, asked, lists.pair_count);
    assert_true((lists.distances != NULL) == (request->distances.data != NULL));
    for (int64_t pair = 0; pair < lists.pair_count; pair++) {
        set_output_value(&request->rows, pair,
                         output_value(&(vicinal_output){request->rows.type, 0, lists.rows}, pair));
        if (lists.distances)
            set_output_value(
                &request->distances, pair,
                output_value(&(vicinal_output){request->distances.type, 0, lists.distances}, pair));
    }
    vicinal_free_lists(&lists);
}

static vicinal_request answer(const inputs *given, const question *asked,
                              const vicinal_index *index) {
    vicinal_request request = make_request(given, asked);
    vicinal_options options = given->options;
    if (index) {
        request.index = index;
        request.variables = NULL;
        options.box = NULL;
        options.box_count = options.precision = 0;
    }
    if (asked->lists)
        list_into(&request, asked, options);
    else
        assert_ok(vicinal_search(context, &request, &options));
    return request;
}

static vicinal_request answer_in_index(const inputs *given, const question *asked) {
    const vicinal_options options = {.size = sizeof options,
                                     .precision = given->options.precision,
                                     .box = given->options.box,
                                     .box_count = given->options.box_count};
    vicinal_index *index;
    assert_ok(vicinal_create_index(context, given->variables, &options, &index));
    const vicinal_request first = answer(given, asked, index);
    const vicinal_request second = answer(given, asked, index);
    vicinal_destroy_index(index);
    assert_same_results(&second, &first);
    return first;
}

static bool lacks_precision(const vicinal_report *report) {
    vicinal_device device = {.size = sizeof device};
    assert_ok(vicinal_describe_device(context, report->device, &device));
    return report->precision == VICINAL_FLOAT64 && !(device.flags & VICINAL_DEVICE_FLOAT64);
}

void assert_options_obeyed(const vicinal_options *options, bool has_variable_radii) {
    vicinal_report report = last_report();
    bool in_pieces = report.batches > (options->chunks ? options->chunks : 1);
    bool may_differ = options->method == VICINAL_METHOD_AUTO;
    if (options->method == VICINAL_METHOD_WALK && report.method != VICINAL_METHOD_WALK)
        may_differ = in_pieces || (has_variable_radii && lacks_precision(&report));
    if (!may_differ && report.method != options->method)
        FAIL("method %" PRId64 " ran", report.method);
    if (options->memory_limit && report.peak_device_bytes > options->memory_limit)
        FAIL("%" PRId64 " bytes were used", report.peak_device_bytes);
}

vicinal_request run_search(const inputs *given, const question *asked) {
    describe_case("method %u, k = %" PRId64 ", outputs %u, metric %u, %s", given->options.method,
                  asked->k, asked->outputs, given->options.metric, given->description);
    vicinal_request request =
        asked->in_index ? answer_in_index(given, asked) : answer(given, asked, NULL);
    bool has_variable_radii = asked->outputs & VARIABLE_RADII;
    for (int64_t i = 0; i < request.count_count; i++)
        has_variable_radii |= (request.counts[i].flags & VICINAL_PER_VARIABLE) != 0;
    assert_options_obeyed(&given->options, has_variable_radii);
    return request;
}

void assert_same_results(const vicinal_request *actual, const vicinal_request *expected) {
    static const char *const count_names[MAX_COUNTS] = {"count 0", "count 1", "count 2", "count 3",
                                                        "count 4", "count 5", "count 6", "count 7"};
    assert_same_output("distances", &actual->distances, &expected->distances);
    assert_same_output("rows", &actual->rows, &expected->rows);
    assert_same_output("kth_distances", &actual->kth_distances, &expected->kth_distances);
    assert_same_output("variable_radii", &actual->variable_radii, &expected->variable_radii);
    for (int64_t i = 0; i < expected->count_count; i++)
        assert_same_output(count_names[i], &actual->counts[i].counts, &expected->counts[i].counts);
}

int64_t check_search_of(const inputs *given, const question *asked) {
    const vicinal_request expected = ask_the_oracle(given, asked);
    if (asked->in_index) {
        const vicinal_request on_host = run_search(given, asked);
        assert_string_equal(last_report().device_name, "host");
        assert_same_results(&on_host, &expected);
    }

    int64_t least_batches = INT64_MAX;
    inputs forced = *given;
    for (uint32_t method = VICINAL_METHOD_REFERENCE; method <= VICINAL_METHOD_TILES; method++) {
        forced.options.method = method;
        vicinal_request actual = run_search(&forced, asked);
        assert_same_results(&actual, &expected);
        int64_t batches = last_report().batches;
        least_batches = batches < least_batches ? batches : least_batches;
    }
    return least_batches;
}

static void wrap_column(const vicinal_array *array, int64_t chunks, int64_t column, double period) {
    for (int64_t row = 0; row < array->rows; row++) {
        const double rest = fmod(array_value(array, chunks, row, column), period);
        const double wall = row % 2 ? period : 0;
        set_array_value(array, chunks, row, column,
                        row % 23 == 22 ? wall
                        : rest < 0     ? rest + period
                                       : rest);
    }
}

void put_in_box(inputs *given, double period) {
    double *box = scratch(VICINAL_MAX_COLUMNS, sizeof *box);
    int64_t count = 0;
    for (int64_t v = 0; v < given->variable_count; v++)
        for (int64_t column = 0; column < given->variables[v].columns; column++, count++) {
            if (count % 3 == 2)
                continue;
            box[count] = period * (double)(1 + count % 3);
            wrap_column(&given->variables[v], given->chunks, column, box[count]);
            if (given->separate_queries)
                wrap_column(&given->queries[v], given->chunks, column, box[count]);
        }
    given->options.box = box;
    given->options.box_count = count;
}

int64_t check_search(const scenario *plan, const question *asked) {
    inputs given = make_inputs(plan);
    return check_search_of(&given, asked);
}
