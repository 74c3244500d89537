/* With psi(n) = H(n - 1) - gamma and 1/n = H(n) - H(n - 1), every formula is a sum of harmonic
 * numbers in which gamma cancels. They are integers here, so the order of a sum does not matter. */
#include "estimate/ksg.h"

#include "base/size.h"
#include "estimate/moments.h"

#include <inttypes.h>

typedef struct formula {
    vc_weights counts;  /* of nx and ny, or of nxz, nyz and nz */
    int at_k, before_k; /* the weights of H(k) and H(k - 1) */
    int before_rows;    /* the weight of H(N - 1) */
} formula;

/* By algorithm, then without and with Z. */
static const formula formulas[2][2] = {
    {
        /* psi(k) + psi(N) - psi(nx + 1) - psi(ny + 1) */
        {.counts = {.at = {-1, -1}}, .before_k = 1, .before_rows = 1},
        /* psi(k) - psi(nxz + 1) - psi(nyz + 1) + psi(nz + 1) */
        {.counts = {.at = {-1, -1, 1}}, .before_k = 1},
    },
    {
        /* psi(k) - 1/k + psi(N) - psi(nx) - psi(ny) */
        {.counts = {.before = {-1, -1}}, .at_k = -1, .before_k = 2, .before_rows = 1},
        /* psi(k) - 2/k - psi(nxz) + 1/nxz - psi(nyz) + 1/nyz + psi(nz) */
        {.counts = {.at = {1, 1, 0}, .before = {-2, -2, 1}}, .at_k = -2, .before_k = 3},
    },
};

static bool is_second_algorithm(const vc_call *call) {
    return call->options.algorithm == 2;
}

static const formula *formula_of(const vc_call *call, const vc_job *job) {
    return &formulas[is_second_algorithm(call)][vc_is_conditional(job)];
}

static void add_counts(const vc_call *call, vc_job *job) {
    bool second = is_second_algorithm(call);
    uint32_t z = vc_is_conditional(job) ? 1U << VC_Z : 0;
    job->count_count = job->points.count;
    for (int i = 0; i < job->count_count; i++)
        job->counts[i] = (vc_count){1U << i | z, .inclusive = second, .per_variable = second};
    job->weights = formula_of(call, job)->counts;
}

int64_t vc_mean_term(vc_tally tally, int64_t rows) {
    const int64_t unit = INT64_C(1) << VC_TALLY_SPLIT;
    int64_t rest = tally.high % rows * unit + tally.low;
    return tally.high / rows * unit + rest / rows - (rest % rows < 0);
}

void vc_add_tally(vc_tally *tally, vc_tally more) {
    const int64_t unit = INT64_C(1) << VC_TALLY_SPLIT;
    tally->high += more.high + more.low / unit; /* carried, or the low part could overflow */
    tally->low += more.low % unit;
    tally->zero_radii += more.zero_radii;
    tally->lone_points += more.lone_points;
}

void vc_add_terms(vc_tally *tally, int64_t term, int64_t count) {
    vc_tally one = {0};
    vc_add_term(&one, term);
    vc_add_tally(tally, (vc_tally){.high = one.high * count, .low = one.low * count});
}

bool vc_search_for_ksg(vc_call *call, const vc_job *job, vc_progress progress) {
    vc_job search = *job;
    add_counts(call, &search);
    return vc_measure_and_search(call, &search, progress);
}

/* The name of X or Y if all of it is constant, else NULL. A constant column gets no noise, so its
 * ties would pass for information. */
static const char *constant_variable(const vc_job *job, int64_t chunk) {
    if (!vc_is_scaled(job) || (job->table && !job->table->originals))
        return NULL;
    enum { CHUNKS_AHEAD = 8 }; /* a cache miss for each would show beside a GPU's search */
    if (chunk + CHUNKS_AHEAD < job->points.chunks.count)
        __builtin_prefetch(vc_given_chunk(job, VC_X, chunk + CHUNKS_AHEAD).data);
    for (int i = VC_X; i <= VC_Y; i++) {
        vicinal_array array = vc_given_chunk(job, i, chunk);
        if (vc_is_constant(&array))
            return job->points.names[i];
    }
    return NULL;
}

void vc_report_constant(vc_call *call, const char *variable, int64_t chunk) {
    call->report->constant_chunks++;
    vc_warn(call, VICINAL_WARN_CONSTANT_DATA, vc_at_variable(variable, chunk),
            "a variable is constant (" VC_HERE "), so the information there is 0; check that it "
            "is the one you meant");
}

void vc_report_zero_radii(vc_call *call, int64_t count, int64_t points, int64_t chunk) {
    call->report->zero_radii += count;
    vc_warn(call, VICINAL_WARN_ZERO_RADIUS, vc_at_chunk(chunk),
            "%" PRId64 " of %" PRId64 " points in " VC_HERE " coincide with their k-th neighbour, "
            "which spoils the estimate; break the ties with %snoise, raise k, or if a variable "
            "holds classes name it as discrete",
            count, points, call->options.flags & VICINAL_NO_NOISE ? "" : "more ");
}

/* The search has left each point's term in the place of its local value. */
static void finish_local_values(double *values, int64_t rows, int64_t offset, bool is_constant) {
    for (int64_t row = 0; row < rows; row++) {
        int64_t term;
        memcpy(&term, &values[row], sizeof term);
        values[row] = is_constant ? 0 : term == VC_NO_TERM ? NAN : vc_nats(offset + term);
    }
}

static bool finish_chunks(vc_call *call, const vc_job *job, vc_results results, int64_t reported) {
    const vc_spans *chunks = &job->points.chunks;
    const int64_t *harmonics =
        vc_harmonic_numbers(&call->engine->harmonics, chunks->longest, call->error);
    if (!harmonics)
        return false;
    const formula *sum = formula_of(call, job);
    int64_t of_k = sum->at_k * harmonics[job->k] + sum->before_k * harmonics[job->k - 1];

    for (int64_t chunk = 0; chunk < chunks->count; chunk++) {
        int64_t rows = vc_span_length(chunks, chunk);
        int64_t points = rows - job->tallies[chunk].lone_points;
        int64_t offset = of_k + sum->before_rows * harmonics[vc_max(points, 1) - 1];
        const char *constant = constant_variable(job, chunk);
        bool is_constant = constant != NULL;
        results.estimates[chunk] =
            is_constant || points == 0
                ? 0
                : vc_nats(offset + vc_mean_term(job->tallies[chunk], points));
        if (results.local_values)
            finish_local_values(results.local_values + vc_span_start(chunks, chunk), rows, offset,
                                is_constant);
        const int64_t number =
            results.chunk_numbers ? results.chunk_numbers[chunk] : results.first_chunk + chunk;
        if (chunk < reported && constant)
            vc_report_constant(call, constant, number);
        else if (chunk < reported && job->tallies[chunk].zero_radii)
            vc_report_zero_radii(call, job->tallies[chunk].zero_radii, points, number);
    }
    return true;
}

bool vc_estimate_ksg(vc_call *call, const vc_job *job, vc_results results, int64_t reported,
                     vc_progress progress) {
    vc_job search = *job;
    memcpy(&search.outputs[VC_COUNTS], results.counts, sizeof results.counts);
    search.terms = results.local_values;
    search.tallies = vc_allocate(job->points.chunks.count, sizeof *search.tallies, call->error);
    bool ok = search.tallies && vc_search_for_ksg(call, &search, progress) &&
              finish_chunks(call, &search, results, reported);
    free(search.tallies);
    return ok;
}
