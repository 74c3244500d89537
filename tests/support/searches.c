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
    vicinal_request request = make_request(given, asked);
    assert_ok(vicinal_search(context, &request, &given->options));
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
    vicinal_request expected = make_request(given, asked);
    oracle_search(&expected, &given->options);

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
