#include "shapes.h"

#include "base/text.h"

static double nothing;

static vc_spans chunks_of(shape of) {
    if (!of.lengths)
        return vc_equal_spans(of.chunks, of.rows);
    vc_spans spans = {of.chunks, 0, INT64_MAX, 0, scratch(of.chunks + 1, sizeof(int64_t))};
    for (int64_t i = 0; i < of.chunks; i++) {
        spans.starts[i + 1] = spans.rows += of.lengths[i];
        spans.shortest = of.lengths[i] < spans.shortest ? of.lengths[i] : spans.shortest;
        spans.longest = of.lengths[i] > spans.longest ? of.lengths[i] : spans.longest;
    }
    return spans;
}

static void add_variables(vc_variables *side, shape of, vc_spans chunks, vicinal_type precision) {
    side->chunks = chunks;
    for (; side->count < 3 && of.widths[side->count]; side->count++) {
        bool is_shared = of.is_shared && side->count > 0;
        vicinal_array *array = &side->arrays[side->count];
        *array = vc_dense_array(&nothing, precision, is_shared ? chunks.longest : chunks.rows,
                                of.widths[side->count]);
        array->flags = is_shared ? VICINAL_SHARED : 0;
        side->columns += (int)array->columns;
    }
}

const vc_job *job_of(shape of, vicinal_type precision) {
    vc_job *job = scratch(1, sizeof *job);
    job->precision = precision;
    job->k = of.k;
    job->theiler = of.theiler;
    job->trials = chunks_of(of);
    add_variables(&job->points, of, job->trials, precision);
    if (of.query_rows)
        add_variables(&job->queries, of, vc_equal_spans(of.chunks, of.query_rows), precision);
    if (job->points.count == 1) {
        job->outputs[VC_DISTANCES].data = job->outputs[VC_ROWS].data = &nothing;
        return job;
    }
    job->preparation.normalise = precision == VICINAL_FLOAT64;
    job->tallies = scratch(1, sizeof *job->tallies);
    job->count_count = job->points.count;
    for (int i = 0; i < job->count_count; i++)
        job->counts[i].variables = 1U << i | (job->points.count == 3 ? 4 : 0);
    return job;
}

static vc_vendor vendor_of(const card *of) {
    static const char *const names[] = {
        [VC_NVIDIA] = "NVIDIA", [VC_AMD] = "Micro", [VC_INTEL] = "Intel", [VC_APPLE] = "Apple"};
    vc_vendor vendor = VC_APPLE;
    while (vendor != VC_OTHER_VENDOR && !vc_contains(of->vendor, names[vendor]))
        vendor--;
    return vendor;
}

const vc_limits *limits_of(const card *of) {
    vc_limits *limits = scratch(1, sizeof *limits);
    *limits =
        (vc_limits){.vendor = vendor_of(of),
                    .is_gpu = !of->cpu_lanes,
                    .is_cpu = of->cpu_lanes != 0,
                    .has_float64 = has_float64(of),
                    .has_fast_float64 = !of->cpu_lanes && of->float64_rate >= of->float32_rate / 2,
                    .has_warp_vote = of->compute_capability >= 70,
                    .has_watchdog = !of->has_no_watchdog,
                    .compute_units = of->compute_units,
                    .vector_width = of->cpu_lanes ? of->cpu_lanes : 1,
                    .address_bits = of->has_32_bit_addresses ? 32 : 64,
                    .alignment = of->alignment_bits / 8,
                    .memory = of->memory,
                    .largest_allocation = of->largest_allocation,
                    .local_memory = of->local_memory,
                    .work_group = of->work_group};
    return limits;
}
