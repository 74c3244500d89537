#include "call.h"

#include "system/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t element_bytes(int64_t type) {
    return type == VICINAL_FLOAT64 || type == VICINAL_INT64 ? 8 : 4;
}

static bool allocate_output(int64_t rows, int64_t columns, vicinal_type type,
                            vicinal_output *output) {
    void *memory = calloc((size_t)rows, (size_t)columns * element_bytes(type));
    if (memory)
        *output = vicinal_into(memory, type, rows * columns);
    return memory != NULL;
}

static vicinal_options options_for(const settings *chosen, const workload *work) {
    vicinal_options options = {
        .size = sizeof options,
        .device = chosen->device,
        .chunks = work->chunks,
        .theiler = chosen->theiler,
        .memory_limit = chosen->memory_limit,
        .precision = work->precision,
        .method = chosen->method,
        .metric = work->metric,
        .box = chosen->box > 0 ? &chosen->box : NULL,
        .box_count = chosen->box > 0,
        .upper_bound = chosen->upper_bound,
    };
    if (is_estimate(work)) {
        options.flags = work->defaults ? 0 : VICINAL_NO_NORMALISE | VICINAL_NO_NOISE;
        options.flags |= VICINAL_AXES_NAMED; /* a chunk may have fewer points than columns */
        options.algorithm = (uint32_t)chosen->algorithm;
        options.k = work->k;
        options.surrogates = work->surrogates;
        options.scheme = work->scheme;
        options.scheme_size = work->scheme_size;
    }
    if (work->measure == MEASURE_TE) {
        options.source_history = work->widths[VARIABLE_X];
        options.history = work->widths[VARIABLE_Z];
    }
    return options;
}

bool prepare_call(const settings *chosen, const workload *work, const dataset *data,
                  call *prepared) {
    *prepared = (call){.work = work, .options = options_for(chosen, work), .data = data};
    if (is_test(work) &&
        !(allocate_output(work->chunks, 1, VICINAL_FLOAT64, &prepared->p_values) &&
          allocate_output(work->chunks, work->surrogates, VICINAL_FLOAT64, &prepared->null_values)))
        return false;
    if (is_estimate(work))
        return allocate_output(work->chunks, 1, VICINAL_FLOAT64, &prepared->values);
    int64_t queries = query_count(work);
    if (has_radius(work))
        return !chosen->only_counts ||
               allocate_output(queries, 1, VICINAL_INT64, &prepared->counts);
    return allocate_output(queries, work->k, work->precision, &prepared->values) &&
           (!work->indices || allocate_output(queries, work->k, VICINAL_INT32, &prepared->rows));
}

void free_call(call *prepared) {
    free(prepared->values.data);
    free(prepared->rows.data);
    free(prepared->counts.data);
    vicinal_free_lists(&prepared->lists);
    vicinal_destroy_index(prepared->index);
    free(prepared->p_values.data);
    free(prepared->null_values.data);
}

vicinal_status build_index(vicinal_context *context, call *prepared) {
    if (!prepared->work->indexed)
        return VICINAL_OK;
    vicinal_options *searching = &prepared->options;
    const vicinal_options building = {.size = sizeof building,
                                      .device = searching->device,
                                      .memory_limit = searching->memory_limit,
                                      .precision = searching->precision,
                                      .box = searching->box,
                                      .box_count = searching->box_count};
    searching->precision = 0; /* The index has these, and its searches may not name them. */
    searching->box = NULL;
    searching->box_count = searching->chunks = 0;
    return vicinal_create_index(context, prepared->data->variables, &building, &prepared->index);
}

static int is_overdue(double done, void *deadline) {
    return done < 1 && vc_seconds() > *(const double *)deadline;
}

static vicinal_status estimate(vicinal_context *context, const call *prepared,
                               const vicinal_options *options) {
    const vicinal_array *x = &prepared->data->variables[VARIABLE_X];
    const vicinal_array *y = &prepared->data->variables[VARIABLE_Y];
    const vicinal_array *z = &prepared->data->variables[VARIABLE_Z];
    double *estimates = prepared->values.data;
    vicinal_details details = {.size = sizeof details,
                               .p_values = prepared->p_values,
                               .null_values = prepared->null_values};
    if (prepared->work->measure == MEASURE_TE)
        return vicinal_transfer_entropy(context, x, y, NULL, 0, options, estimates, &details);
    return vicinal_mutual_information(context, x, y, z->data ? z : NULL, options, estimates,
                                      &details);
}

static const vicinal_array *queries_of(const call *prepared) {
    return prepared->work->queries ? &prepared->data->queries : NULL;
}

static vicinal_status search_within_radius(vicinal_context *context, call *prepared,
                                           const vicinal_options *options) {
    const vicinal_array radius = vicinal_doubles(&prepared->work->radius, 1, 1);
    const vicinal_array *points = prepared->data->variables;
    const vicinal_array *queries = queries_of(prepared);
    const vicinal_index *index = prepared->index;
    int64_t *counts = prepared->counts.data;
    if (counts)
        return index ? vicinal_index_range_count(context, index, queries, &radius, options, counts)
                     : vicinal_range_count(context, points, queries, &radius, options, counts);
    vicinal_lists *lists = &prepared->lists;
    vicinal_free_lists(lists);
    lists->size = sizeof *lists;
    return index ? vicinal_index_neighbours(context, index, queries, &radius, options, lists)
                 : vicinal_neighbours(context, points, queries, &radius, options, lists);
}

static vicinal_status search(vicinal_context *context, call *prepared,
                             const vicinal_options *options) {
    if (has_radius(prepared->work))
        return search_within_radius(context, prepared, options);
    vicinal_request request = {
        .size = sizeof request,
        .index = prepared->index,
        .variables = prepared->index ? NULL : prepared->data->variables,
        .queries = queries_of(prepared),
        .variable_count = 1,
        .k = prepared->work->k,
        .distances = prepared->values,
        .rows = prepared->rows,
    };
    return vicinal_search(context, &request, options);
}

vicinal_status make_call(vicinal_context *context, call *prepared, uint32_t extra_flags,
                         double time_limit) {
    vicinal_options options = prepared->options;
    options.flags |= extra_flags;
    double deadline = vc_seconds() + time_limit;
    if (time_limit > 0) {
        options.progress = is_overdue;
        options.progress_data = &deadline;
    }
    return is_estimate(prepared->work) ? estimate(context, prepared, &options)
                                       : search(context, prepared, &options);
}

static double mean_count(const call *made) {
    int64_t pairs = made->lists.pair_count;
    for (int64_t i = 0; i < made->counts.capacity; i++)
        pairs += ((const int64_t *)made->counts.data)[i];
    return (double)pairs / (double)query_count(made->work);
}

double mean_result(const call *made) {
    if (has_radius(made->work))
        return mean_count(made);
    const vicinal_output *values = &made->values;
    int64_t step = is_estimate(made->work) ? 1 : made->work->k;
    double sum = 0;
    for (int64_t i = step - 1; i < values->capacity; i += step)
        sum += values->type == VICINAL_FLOAT64 ? ((const double *)values->data)[i]
                                               : ((const float *)values->data)[i];
    return sum * (double)step / (double)values->capacity;
}

double least_p_value(const call *made) {
    double least = 1;
    for (int64_t i = 0; i < made->p_values.capacity; i++)
        least = fmin(least, ((const double *)made->p_values.data)[i]);
    return least;
}

vicinal_output listed_offsets(const call *made) {
    return vicinal_into(made->lists.offsets, VICINAL_INT64, made->lists.query_count + 1);
}

vicinal_output listed_rows(const call *made) {
    return vicinal_into(made->lists.rows, VICINAL_INT64, made->lists.pair_count);
}

/* FNV-1a on 32-bit words */
static uint64_t add_to_digest(uint64_t digest, const vicinal_output *output) {
    size_t bytes = (size_t)output->capacity * element_bytes(output->type);
    for (size_t at = 0; at < bytes; at += sizeof(uint32_t)) {
        uint32_t word;
        memcpy(&word, (const char *)output->data + at, sizeof word);
        digest = (digest ^ word) * 0x100000001B3U;
    }
    return digest;
}

uint64_t digest_of_results(const call *made) {
    uint64_t digest = add_to_digest(0xCBF29CE484222325U, &made->values);
    digest = add_to_digest(digest, &made->rows);
    digest = add_to_digest(digest, &made->counts);
    if (made->lists.offsets) {
        const vicinal_output offsets = listed_offsets(made);
        const vicinal_output rows = listed_rows(made);
        digest = add_to_digest(add_to_digest(digest, &offsets), &rows);
    }
    digest = add_to_digest(digest, &made->p_values);
    return add_to_digest(digest, &made->null_values);
}
