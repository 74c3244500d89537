#include "call.h"

#include "base/clock.h"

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
        .precision = chosen->precision,
        .method = chosen->method,
        .metric = chosen->metric,
    };
    if (is_estimate(work)) {
        options.flags = chosen->defaults ? 0 : VICINAL_NO_NORMALISE | VICINAL_NO_NOISE;
        options.algorithm = (uint32_t)chosen->algorithm;
        options.k = work->k;
    }
    return options;
}

bool prepare_call(const settings *chosen, const workload *work, const dataset *data,
                  call *prepared) {
    *prepared = (call){.work = work, .options = options_for(chosen, work), .data = data};
    if (is_estimate(work))
        return allocate_output(work->chunks, 1, VICINAL_FLOAT64, &prepared->values);
    int64_t queries = work->chunks * work->points;
    return allocate_output(queries, work->k, chosen->precision, &prepared->values) &&
           (!chosen->indices || allocate_output(queries, work->k, VICINAL_INT32, &prepared->rows));
}

void free_call(call *prepared) {
    free(prepared->values.data);
    free(prepared->rows.data);
}

static int is_overdue(double done, void *deadline) {
    return done < 1 && seconds_now() > *(const double *)deadline;
}

vicinal_status make_call(vicinal_context *context, const call *prepared, uint32_t extra_flags,
                         double time_limit) {
    const vicinal_array *variables = prepared->data->variables;
    vicinal_options options = prepared->options;
    options.flags |= extra_flags;
    double deadline = seconds_now() + time_limit;
    if (time_limit > 0) {
        options.progress = is_overdue;
        options.progress_data = &deadline;
    }
    if (is_estimate(prepared->work)) {
        bool conditional = prepared->work->widths[VARIABLE_Z] > 0;
        return vicinal_mutual_information(context, &variables[VARIABLE_X], &variables[VARIABLE_Y],
                                          conditional ? &variables[VARIABLE_Z] : NULL, &options,
                                          prepared->values.data, NULL);
    }
    vicinal_request request = {
        .size = sizeof request,
        .variables = variables,
        .variable_count = 1,
        .k = prepared->work->k,
        .distances = prepared->values,
        .rows = prepared->rows,
    };
    return vicinal_search(context, &request, &options);
}

double mean_result(const call *made) {
    const vicinal_output *values = &made->values;
    int64_t step = is_estimate(made->work) ? 1 : made->work->k;
    double sum = 0;
    for (int64_t i = step - 1; i < values->capacity; i += step)
        sum += values->type == VICINAL_FLOAT64 ? ((const double *)values->data)[i]
                                               : ((const float *)values->data)[i];
    return sum * (double)step / (double)values->capacity;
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
    return add_to_digest(add_to_digest(0xCBF29CE484222325U, &made->values), &made->rows);
}
