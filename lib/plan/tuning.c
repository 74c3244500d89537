#include "plan/tuning.h"

#include "base/size.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ANY_VENDOR = -1 };

typedef struct row {
    int vendor;
    bool is_cpu;
    vc_tuning tuning;
} row;

#define FITTED_TO_DATA                                                                             \
    .assumed_k = 16, .widest_radius = 150, .tree_sharers = 16, .bisection_scans = 16,              \
    .walk_overshoot = 280, .point_steps = 1000, .straggling = 16, .walk_chain = 24,                \
    .bracket_chain = 8

/* Measured on an NVIDIA H100; `bench/grid.py` shows how well the costs pick. */
#define GPU_SETTINGS                                                                               \
    .tree_lanes = 1, .tile_lanes = 2, .walk_lanes = 1, .column_lanes = 1, .in_teams = 1,           \
    .lockstep_items = 32, .busy_items = 512, .resident_items = 2048, .group = 256,                 \
    .search_group = 64, .team = 256, .by_column = 1, .narrow_columns = 32, .wide_stride = 32,      \
    .regrouped_rows = 1024, .outlying_octaves = 3, .wide_group = 128, .heap_steps = 30,            \
    .sieve_cost = 160, .refines = 1, .filter_steps = 12, .leaf = 32, .row_alignment = 16,          \
    .sort_tile = 2048, .list_factor = 6, .most_scanned = 36, .long_stride_rows = 1 << 18,          \
    .walk_stride = 8, .few_rounds = 1, .hurried_k = 8, .walk_slab = 16, .walk_abreast = 128,       \
    .walk_group = 64, .walk_steps = 8, .walked_rows = 8192, .unordered_rows = 4096,                \
    .list_megabytes = 8192, .list_team = 256, .list_teams = 10, .full_team_rows = 1 << 15,         \
    .scan_team = 128, .scan_teams = 128, .straggler_group = 16, .scattered_cost = 1,               \
    .few_candidates = 1024, .unsorted_rows = 2048, .most_sorted_rows = 1 << 18, .streams = 2,      \
    .copiers = 8, .block_bytes = 2 << 20, .batch_rows = 3000000, .fused_batch_rows = 1 << 28,      \
    .patience = 20000, .workers = 8, .job_points = 1 << 25, .filling_points = 1 << 21,             \
    .tile_cost = 24, .tree_cost = 16, .scalar_cost = 60, .walk_cost = 6, .scan_cost = 40,          \
    .list_cost = 4000, .handing_cost = 44000, .sort_cost = 1000, .launch_cost = 6000000,           \
    .host_threads = 8, .tile_sharers = 64, .most_mended = 2048, .sparse_percent = 250,             \
    .checkers = 7, .worker_megabytes = 64, .slice_rows = 1 << 19, FITTED_TO_DATA

/* Measured with PoCL 3.1 on AMD EPYC cores. */
#define CPU_SETTINGS                                                                               \
    .column_lanes = 16, .narrow_columns = 32, .wide_stride = 8, .wide_group = 1, .narrows = 1,     \
    .lockstep_items = 1, .warp = 1, .busy_items = 1, .group = 64, .search_group = 1, .team = 1,    \
    .leaf = 32, .transposed_leaf = 64, .sort_tile = 2048, .subtree_bytes = 1 << 19,                \
    .list_factor = 5, .most_scanned = 14, .long_stride_rows = INT32_MAX, .walk_stride = 8,         \
    .walk_slab = 1, .walk_abreast = 1, .walk_group = 1, .walk_steps = 1024,                        \
    .walked_rows = INT32_MAX, .unordered_rows = 2048, .list_megabytes = 64, .list_team = 1,        \
    .list_teams = 1, .scan_team = 1, .scan_teams = 8, .straggler_group = 32, .scattered_cost = 8,  \
    .few_candidates = 1024, .unsorted_rows = 1024, .most_sorted_rows = 1 << 18, .streams = 1,      \
    .batch_rows = 1 << 20, .fused_batch_rows = 1 << 25, .patience = 100000, .workers = 1,          \
    .job_points = 1 << 22, .filling_points = 1 << 17, .tile_cost = 330, .tree_cost = 380,          \
    .scalar_cost = 700, .walk_cost = 140, .scan_cost = 500, .sieve_cost = 2000,                    \
    .list_cost = 15000, .handing_cost = 10000, .sort_cost = 3000, .launch_cost = 15000000,         \
    .host_threads = 8, .tile_sharers = 16, .level_steps = 8000, .most_mended = 256,                \
    .slice_rows = 1 << 20, FITTED_TO_DATA

/* Never timed. These keep fewer queries, columns and loads in a work-item's registers, so that in
 * `make test-compilers` AMD's and Intel's compilers spill less and finish sooner. */
#define FEWER_REGISTERS .tile_lanes = 1, .narrow_columns = 16, .walk_stride = 4

/* The first row that fits a device is its own. Within a row, a later value replaces an earlier. */
#pragma GCC diagnostic ignored "-Woverride-init"
static const row TABLE[] = {
    {VC_NVIDIA, false, {"nvidia", .warp = 32, .most_alone = 16, GPU_SETTINGS}},
    {VC_AMD, false, {"amd", .warp = 1, GPU_SETTINGS, FEWER_REGISTERS}},
    {VC_INTEL, false, {"intel", .warp = 1, GPU_SETTINGS, FEWER_REGISTERS}},
    {ANY_VENDOR, false, {"gpu", .warp = 1, GPU_SETTINGS}},
    {ANY_VENDOR, true, {"cpu", CPU_SETTINGS}},
};

const vc_tuning *vc_tuning_for(const vc_limits *limits) {
    const row *candidate = TABLE;
    while (candidate->is_cpu != limits->is_cpu ||
           (candidate->vendor != ANY_VENDOR && candidate->vendor != (int)limits->vendor))
        candidate++;
    return &candidate->tuning;
}

static bool is_named(const char *text, size_t length, const char *name) {
    return strlen(name) == length && strncmp(text, name, length) == 0;
}

static bool take_profile(vc_tuning *tuning, const char *name, size_t length) {
    for (int i = 0; i < VC_LENGTH(TABLE); i++)
        if (is_named(name, length, TABLE[i].tuning.name)) {
            vc_tuning profile = TABLE[i].tuning;
            memcpy(profile.prefer, tuning->prefer, sizeof profile.prefer);
            *tuning = profile;
            return true;
        }
    return false;
}

#define NAMED_FIELD(name) {#name, &tuning->name},

/* `item` is "name=value", `length` bytes long. */
static bool override(vc_tuning *tuning, const char *item, size_t length) {
    size_t name_length = strcspn(item, "=,");
    if (name_length + 1 >= length)
        return false;
    const char *value = item + name_length + 1;
    if (is_named(item, name_length, "profile"))
        return take_profile(tuning, value, length - name_length - 1);
    if (is_named(item, name_length, "prefer"))
        return snprintf(tuning->prefer, sizeof tuning->prefer, "%.*s",
                        (int)(length - name_length - 1), value) > 0;

    const struct {
        const char *name;
        int64_t *field;
    } fields[] = {VC_SETTINGS(NAMED_FIELD)};
    for (int i = 0; i < VC_LENGTH(fields); i++)
        if (is_named(item, name_length, fields[i].name)) {
            char *end;
            *fields[i].field = strtoll(value, &end, 10);
            return end == item + length && *fields[i].field >= 0 && *fields[i].field <= INT32_MAX;
        }
    return false;
}

/* The largest power of two up to `wanted`, within the bounds. */
static int64_t power_within(int64_t wanted, int64_t least, int64_t most) {
    return vc_max(INT64_C(1) << (vc_log2_up(vc_max(vc_min(wanted, most), 1) + 1) - 1), least);
}

static void fit(vc_tuning *tuning, const vc_limits *limits) {
    int64_t *lanes[] = {&tuning->tree_lanes, &tuning->tile_lanes, &tuning->walk_lanes,
                        &tuning->column_lanes};
    for (int i = 0; i < VC_LENGTH(lanes); i++)
        *lanes[i] = power_within(*lanes[i] ? *lanes[i] : limits->vector_width, 1, 16);

    tuning->warp = limits->has_warp_vote && tuning->warp == 32 ? 32 : 1;
    tuning->leaf = power_within(tuning->leaf, 8, 256);
    if (tuning->transposed_leaf)
        tuning->transposed_leaf =
            tuning->warp > 1 ? 0 : power_within(tuning->transposed_leaf, 16, 64);
    tuning->row_alignment = power_within(tuning->row_alignment, 1, 64);
    tuning->group = power_within(tuning->group, 1, limits->work_group);
    tuning->search_group = power_within(tuning->search_group, tuning->warp, limits->work_group);
    /* A team keeps 24 bytes a member, a tile 17 a key. Some is left for the driver. */
    tuning->team =
        power_within(tuning->team, 1, vc_min(limits->work_group, limits->local_memory / 48));
    tuning->sort_tile = power_within(tuning->sort_tile, 64, limits->local_memory / 20);
    if (tuning->regrouped_rows)
        tuning->regrouped_rows = power_within(tuning->regrouped_rows, 16, tuning->sort_tile);
    tuning->wide_group = power_within(tuning->wide_group, 1, limits->work_group);
    tuning->wide_stride = power_within(tuning->wide_stride, 1, 32);
    tuning->walk_stride = power_within(tuning->walk_stride, 4, 32);
    tuning->bracket_chain = vc_max(vc_min(tuning->bracket_chain, tuning->walk_chain), 1);
    tuning->straggler_group = vc_min(tuning->straggler_group, 64);
    tuning->walk_slab = power_within(tuning->walk_slab, 1, 64);
    tuning->walk_abreast = power_within(tuning->walk_abreast, 1, 1024);
    int64_t *groups[] = {&tuning->walk_group, &tuning->list_team, &tuning->scan_team};
    for (int i = 0; i < VC_LENGTH(groups); i++)
        *groups[i] = power_within(*groups[i], 1, limits->work_group);
    if (limits->is_cpu)
        tuning->host_threads = vc_min(tuning->host_threads, limits->compute_units);
    tuning->streams = power_within(tuning->streams, 1, 2);
    tuning->block_bytes = power_within(tuning->block_bytes, 64, VC_LARGEST_BLOCK);
    tuning->batch_rows = vc_max(tuning->batch_rows, 1);
    tuning->fused_batch_rows = vc_max(tuning->fused_batch_rows, 1);
}

bool vc_tune(vc_tuning *tuning, const vc_limits *limits, const char *overrides, vc_error *error) {
    *tuning = *vc_tuning_for(limits);
    for (const char *item = overrides; item && *item;) {
        size_t length = strcspn(item, ",");
        if (!override(tuning, item, length))
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "VICINAL_TUNING holds \"%.*s\", which sets nothing; unset it",
                           (int)vc_min((int64_t)length, 100), item);
        item += length + (item[length] == ',');
    }
    fit(tuning, limits);
    return true;
}
