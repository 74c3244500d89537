#include "plan/tuning.h"

#include "base/size.h"

#include <stdlib.h>
#include <string.h>

enum { ANY_VENDOR = -1 };

typedef struct row {
    int vendor;
    bool is_cpu;
    vc_tuning tuning;
} row;

/* Measured on an NVIDIA H100; `bench/grid.py` shows how well the costs pick. */
#define GPU_SETTINGS                                                                               \
    .tree_lanes = 1, .tile_lanes = 2, .walk_lanes = 1, .column_lanes = 1, .by_column = 1,          \
    .leaf = 32, .row_alignment = 16, .group = 256, .search_group = 64, .team = 256,                \
    .sort_tile = 2048, .walk_stride = 8, .walk_ahead = 1, .walk_reach = 17, .walk_team = 256,      \
    .walk_teams = 8, .walk_run = 1, .walk_slab = 32, .walk_abreast = 8, .streams = 2,              \
    .copiers = 8, .block_bytes = 2 << 20, .batch_rows = 3000000, .busy_items = 512,                \
    .tile_cost = 24, .tree_cost = 16, .scalar_cost = 60, .walk_cost = 30, .list_cost = 1500,       \
    .sort_cost = 1000, .launch_cost = 6000000

/* The first row that fits a device is its own. */
static const row TABLE[] = {
    {VC_NVIDIA, false, {"nvidia", .warp = 32, GPU_SETTINGS}},
    {ANY_VENDOR, false, {"gpu", .warp = 1, GPU_SETTINGS}},
    /* Measured with PoCL 3.1 on AMD EPYC cores. */
    {ANY_VENDOR,
     true,
     {"cpu",
      .column_lanes = 16,
      .warp = 1,
      .leaf = 32,
      .transposed_leaf = 64,
      .subtree_bytes = 1 << 19,
      .group = 64,
      .search_group = 1,
      .team = 1,
      .walk_stride = 4,
      .walk_reach = 17,
      .walk_team = 1,
      .walk_teams = 1,
      .walk_run = 32,
      .walk_in_order = 1,
      .walk_slab = 1,
      .narrows = 1,
      .streams = 1,
      .batch_rows = 1 << 20,
      .busy_items = 1,
      .tile_cost = 330,
      .tree_cost = 380,
      .scalar_cost = 700,
      .walk_cost = 400,
      .sieve_cost = 2000,
      .list_cost = 8000,
      .sort_cost = 3000,
      .launch_cost = 15000000}},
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
            *tuning = TABLE[i].tuning;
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
    /* A team keeps 24 bytes a member, a tile 8 a key. Half is left for the driver. */
    tuning->team =
        power_within(tuning->team, 1, vc_min(limits->work_group, limits->local_memory / 48));
    if (tuning->sort_tile)
        tuning->sort_tile = power_within(tuning->sort_tile, 64, limits->local_memory / 12);
    tuning->walk_stride = power_within(tuning->walk_stride, 4, 32);
    /* A walk's team keeps up to 16 bytes a lane. */
    tuning->walk_team =
        power_within(tuning->walk_team, 1,
                     vc_min(limits->work_group, limits->local_memory / 32 / tuning->walk_lanes));
    tuning->walk_run = power_within(tuning->walk_run, 1, limits->local_memory / 1024);
    tuning->walk_slab = power_within(tuning->walk_slab, 1, 64);
    tuning->walk_abreast = power_within(tuning->walk_abreast, 1, tuning->walk_team);
    tuning->streams = power_within(tuning->streams, 1, 2);
    tuning->block_bytes = power_within(tuning->block_bytes, 64, VC_LARGEST_BLOCK);
    tuning->batch_rows = vc_max(tuning->batch_rows, 1);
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
