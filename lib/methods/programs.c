#include "methods/programs.h"

#include "base/size.h"
#include "base/text.h"

#include <inttypes.h>

#define APPEND(program, ...) vc_append((program)->defines, sizeof(program)->defines, __VA_ARGS__)

void vc_define(vc_program *program, const char *name, int64_t value) {
    APPEND(program, "#define %s %" PRId64 "\n", name, value);
}

void vc_begin_program(vc_program *program, const char *const *sources, const vc_plan *plan,
                      int64_t lanes, int64_t warp) {
    program->sources = sources;
    program->defines[0] = '\0';
    vc_define(program, "PRECISION", 8 * plan->real_bytes);
    vc_define(program, "REFINES", plan->refines);
    vc_define(program, "HAS_FLOAT64", plan->limits->has_float64);
    vc_define(program, "EXACT_SQRT", plan->limits->has_exact_sqrt);
    vc_define(program, "HAS_PTX", plan->limits->has_warp_vote);
    vc_define(program, "LANES", lanes);
    vc_define(program, "WARP", warp);
}

void vc_define_metric(vc_program *program, const vc_job *job) {
    vc_define(program, "ADDS", vc_metric_of(job)->adds);
    vc_define(program, "SQUARES", vc_metric_of(job)->squares);
    vc_define(program, "PERIODIC", job->periods != NULL);
}

/* Without `by_variable`, all columns are one variable. Padding belongs to the last. */
static void define_columns(vc_program *program, const vc_plan *plan, bool by_variable) {
    const vc_variables *points = &plan->job->points;
    int64_t row_bytes = plan->pitch * plan->real_bytes;
    int variables = by_variable ? points->count : 1;
    vc_define_metric(program, plan->job);
    vc_define(program, "BY_COLUMN", plan->tuning.by_column);
    vc_define(program, "COLUMNS", plan->width);
    vc_define(program, "IS_WIDE", vc_is_wide(plan));
    vc_define(program, "WIDE_STRIDE", vc_is_wide(plan) ? plan->tuning.wide_stride : 0);
    vc_define(program, "PITCH", plan->pitch);
    vc_define(program, "ROW_ALIGNMENT",
              vc_max(vc_min(row_bytes & -row_bytes, plan->tuning.row_alignment), plan->real_bytes));
    vc_define(program, "VARIABLES", variables);
    APPEND(program, "#define VARIABLE_OF(c) (0");
    for (int i = 1; i < variables; i++)
        APPEND(program, "+((c)>=%d)", vc_columns_in(points, (UINT32_C(1) << i) - 1));
    APPEND(program, ")\n#define COLUMNS_BEFORE(v) (");
    for (int i = 0; i < variables; i++)
        APPEND(program, "(v)==%d?%d:", i, vc_columns_in(points, (UINT32_C(1) << i) - 1));
    APPEND(program, "COLUMNS)\n");
}

static void define_counts(vc_program *program, const vc_job *job, const vc_pass *pass) {
    uint64_t counts = pass->counts;
    vc_define(program, "SPACES", __builtin_popcountll(counts));
    vc_define(program, "COMMON_MASK", pass->lead);
    vc_define(program, "PER_VARIABLE", job->counts[vc_first_count(pass)].per_variable);
    APPEND(program, "#define SPACE_MASK(s) (");
    for (int i = 0, space = 0; i < job->count_count; i++)
        if (counts >> i & 1)
            APPEND(program, "(s)==%d?%" PRIu32 "u:", space++, job->counts[i].variables);
    APPEND(program, "0u)\n#define COUNT_INDEX(s) (");
    for (int i = 0, space = 0; i < job->count_count; i++)
        if (counts >> i & 1)
            APPEND(program, "(s)==%d?%d:", space++, i);
    APPEND(program, "0)\n");
}

void vc_define_search(vc_program *program, const vc_plan *plan, const vc_pass *pass, bool filters) {
    define_columns(program, plan,
                   !pass->finds_neighbours && !vc_metric_of(plan->job)->adds &&
                       !vc_is_listing(plan->job));
    vc_define(program, "FILTERS", filters);
    vc_define(program, "TAKES_ROOT",
              vc_metric_of(plan->job)->squares && pass->finds_neighbours && !filters);
    if (!pass->finds_neighbours) {
        define_counts(program, plan->job, pass);
        return;
    }
    vc_define(program, "K", plan->selection == VC_BY_CHAIN ? plan->chain : 0);
    vc_define(program, "ROWS", vc_needs_rows(plan->job));
}
