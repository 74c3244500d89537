/* The planner on every card, at sizes up to far more than any of them holds. */
#include "shapes.h"

#include <inttypes.h>

#define MILLION INT64_C(1000000)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("not so: %s", #condition))

typedef struct summary {
    int64_t batches;
    int64_t chunks_in_pieces;
    int64_t highest_origin, largest_region;
    vicinal_method method;
} summary;

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static void check_regions(const vc_batch *batch, const card *of, summary *seen) {
    int64_t end = 0;
    for (const vc_region *region = batch->regions; region < batch->regions + VC_MAX_REGIONS;
         region++) {
        CHECK(region->bytes >= 0);
        if (region->bytes == 0)
            continue;
        CHECK(region->origin >= end);
        CHECK(region->origin * 8 % of->alignment_bits == 0);
        end = region->origin + region->bytes;
        seen->highest_origin = larger(seen->highest_origin, region->origin);
        seen->largest_region = larger(seen->largest_region, region->bytes);
    }
    CHECK(end == batch->bytes);
    CHECK(end <= of->largest_allocation);
    CHECK(end <= INT32_MAX || !of->has_32_bit_addresses);
}

/* Padding is never data: a region holds its rows and no more. Kernels count rows in an int. */
static void check_contents(const vc_batch *batch, const vc_plan *plan) {
    const vc_job *job = plan->job;
    const vc_spans *chunks = &job->points.chunks;
    const vc_extent *points = &batch->points;
    const vc_region *regions = batch->regions;
    int64_t real_bytes = job->precision == VICINAL_FLOAT32 ? 4 : 8;
    CHECK(points->first_row == vc_span_start(chunks, points->first));
    CHECK(points->first_row + points->rows == vc_span_start(chunks, points->first + points->count));
    CHECK(points->count * larger(points->longest, batch->queries.longest) <= INT32_MAX);
    CHECK(plan->pitch >= job->points.columns);
    int64_t later_pitch = vc_packed_pitch(plan) ? vc_packed_pitch(plan) : plan->pitch;
    int64_t cells = points->longest * plan->pitch + (points->rows - points->longest) * later_pitch;
    int64_t coarse_cells = vc_is_single_pass(plan) ? points->longest * plan->pitch : cells;
    CHECK(regions[VC_POINTS].bytes == (plan->refines ? coarse_cells * 4 : cells * real_bytes));
    CHECK(regions[VC_EXACT_POINTS].bytes == (plan->refines ? cells * real_bytes : 0));
    CHECK(regions[VC_ALL_COUNTS].bytes ==
          (vc_is_single_pass(plan) ? 0 : batch->queries.rows * job->count_count * 4));
    if (job->outputs[VC_DISTANCES].data) {
        CHECK(regions[VC_NEAREST_DISTANCES].bytes == batch->queries.rows * job->k * real_bytes);
        CHECK(regions[VC_NEAREST_ROWS].bytes == batch->queries.rows * job->k * 4);
    }
    CHECK(batch->most_tasks <= INT32_MAX);
}

static summary check_plan(const card *of, shape size, vicinal_type precision, vc_demands demands) {
    describe_case("%s: %" PRId64 " chunks of %" PRId64 " rows, widths %" PRId64 ",%" PRId64
                  ", k = %" PRId64 ", precision %d, method %d, limit %" PRId64,
                  of->name, size.chunks, size.rows, size.widths[0], size.widths[1], size.k,
                  precision, demands.method, demands.memory_limit);
    vc_plan plan;
    vc_error error = {0};
    if (!vc_make_plan(&plan, job_of(size, precision), limits_of(of), vc_methods, demands, &error))
        FAIL("%s", error.message);
    summary seen = {.method = vc_method_of(&plan)};
    CHECK(demands.method == VICINAL_METHOD_AUTO || seen.method == demands.method);

    /* Among very many batches, the first and the last stand for all. */
    const int64_t enough = 40;
    for (int64_t first = 0, step = 1; first < size.chunks; first += step) {
        if (seen.batches + seen.chunks_in_pieces == enough)
            first = larger(first, size.chunks - 3 * step);
        vc_batch batch;
        bool fits = vc_plan_batch(&batch, &plan, first);
        step = batch.points.count;
        CHECK(batch.points.first == first && step >= 1 && first + step <= size.chunks);
        CHECK(fits || step == 1);
        seen.chunks_in_pieces += !fits;
        seen.batches += fits;
        if (!fits)
            continue;
        check_regions(&batch, of, &seen);
        check_contents(&batch, &plan);
        CHECK(plan.streams * batch.bytes <= of->memory);
        CHECK(plan.streams * batch.bytes <= demands.memory_limit || !demands.memory_limit);
    }
    return seen;
}

static summary plan_for(int row, shape size) {
    return check_plan(&cards[row], size, VICINAL_FLOAT32, (vc_demands){0});
}

static void check_everywhere(shape size) {
    static const int64_t limits[] = {0, 100000, 3 * GIB};
    vicinal_method last = size.is_shared ? VICINAL_METHOD_WALK : VICINAL_METHOD_TILES;
    for (int row = 0; row <= CARDS; row++) {
        const card *of = row < CARDS ? &cards[row] : &wide_cpu;
        for (vicinal_method method = VICINAL_METHOD_AUTO; method <= last; method++)
            for (int i = 0; i < COUNT_OF(limits); i++) {
                vc_demands demands = {method, .memory_limit = limits[i]};
                check_plan(of, size, VICINAL_FLOAT32, demands);
                check_plan(of, size, VICINAL_FLOAT64, demands);
            }
    }
    finish_test(NULL);
}

static void every_shape_on_every_card(UNUSED void **state) {
    static const int64_t rows[] = {6, 1025, 3670018, 140 * MILLION, VICINAL_MAX_CHUNK_ROWS};
    static const int64_t chunks[] = {1, 2, 683, MILLION};
    static const shape kinds[] = {
        {.widths = {1}, .k = 1},
        {.widths = {3}, .k = 5, .query_rows = 70001},
        {.widths = {VICINAL_MAX_COLUMNS}, .k = 2},
        {.widths = {1, 1}, .k = 2, .theiler = 1},
        {.widths = {1, 1, 2}, .k = 4, .is_shared = true},
        {.widths = {1000, 2}, .k = 4, .is_shared = true},
    };
    for (int r = 0; r < COUNT_OF(rows); r++)
        for (int c = 0; c < COUNT_OF(chunks); c++)
            for (int kind = 0; kind < COUNT_OF(kinds); kind++) {
                shape size = kinds[kind];
                size.rows = rows[r];
                size.chunks = chunks[c];
                check_everywhere(size);
            }
}

static void the_most_neighbours(UNUSED void **state) {
    for (int64_t rows = 100; rows <= VICINAL_MAX_CHUNK_ROWS; rows = rows * 46 + 1)
        check_everywhere((shape){2, rows, {2}, .k = rows - 1});
    check_everywhere((shape){1, VICINAL_MAX_CHUNK_ROWS, {2}, .k = VICINAL_MAX_CHUNK_ROWS - 1});
}

static void unequal_chunks(UNUSED void **state) {
    static int64_t lengths[3000];
    for (int64_t i = 0; i < COUNT_OF(lengths); i++)
        lengths[i] = i == 2 ? 2000 * MILLION : i % 1000 == 7 ? 3 * MILLION : 9 + i * i % 700;
    shape size = {COUNT_OF(lengths), .widths = {1, 1}, .k = 4, .theiler = 2, .lengths = lengths};
    check_everywhere(size);
    assert_int_equal(plan_for(CARD_GTX_1080, size).chunks_in_pieces, 1);
}

/* The search that ended in a memory fault with the code that Vicinal replaces. */
static void two_long_chunks_fit_every_real_card(UNUSED void **state) {
    for (int row = 0; row < CARD_HOSTILE; row++) {
        summary seen = plan_for(row, (shape){2, 3670018, {2}, .k = 2});
        assert_int_equal(seen.method, VICINAL_METHOD_TREE);
        assert_int_equal(seen.chunks_in_pieces, 0);
    }
}

static void more_elements_than_an_int_counts(UNUSED void **state) {
    for (int row = 0; row < CARD_HOSTILE; row++) {
        summary seen = plan_for(row, (shape){50000, 100003, {3}, .k = 4});
        assert_true(seen.batches > 1);
        assert_int_equal(seen.chunks_in_pieces, 0);
    }
}

static void regions_and_origins_above_four_gibibytes(UNUSED void **state) {
    shape size = {1, 70 * MILLION + 1, {2}, .k = 32};
    summary seen = plan_for(CARD_H200, size);
    assert_int_equal(seen.batches, 1);
    assert_true(seen.largest_region / 4 > INT32_MAX);
    assert_true(seen.highest_origin > 8 * GIB);
    assert_int_equal(plan_for(CARD_RADEON_VII, size).chunks_in_pieces, 1);
}

/* A driver with 32-bit addresses may still claim a larger allocation. */
static void addresses_bound_an_allocation(UNUSED void **state) {
    card boastful = cards[CARD_HASWELL];
    boastful.memory = boastful.largest_allocation = 16 * GIB;
    shape size = {1, 100 * MILLION, {2}, .k = 4};
    assert_int_equal(check_plan(&boastful, size, VICINAL_FLOAT32, (vc_demands){0}).batches, 0);
    boastful.has_32_bit_addresses = false;
    assert_int_equal(check_plan(&boastful, size, VICINAL_FLOAT32, (vc_demands){0}).batches, 1);
}

static void a_limit_on_loops_forces_pieces(UNUSED void **state) {
    vc_limits limits = *limits_of(&wide_cpu);
    limits.most_rounds = 65535;
    for (int64_t rows = 100; rows <= 100000; rows *= 1000) {
        vc_plan plan;
        const vc_job *job = job_of((shape){3, rows, {2}, .k = 4}, VICINAL_FLOAT32);
        assert_true(vc_make_plan(&plan, job, &limits, vc_methods, (vc_demands){0}, &(vc_error){0}));
        assert_int_equal(vc_longest_chunk_fits(&plan), rows < limits.most_rounds);
    }
}

/* Every region, however small, takes up one alignment. */
static void the_smallest_piece_fits_in_64_kibibytes(UNUSED void **state) {
    shape piece = {1, 1, {5}, .k = 4, .query_rows = 1, .theiler = 7};
    for (const card *of = cards; of < cards + CARDS; of++)
        for (vicinal_method method = VICINAL_METHOD_AUTO; method <= VICINAL_METHOD_TILES;
             method++) {
            vc_demands demands = {method, .memory_limit = 64 * KIB};
            CHECK(check_plan(of, piece, VICINAL_FLOAT32, demands).batches == 1);
        }
}

static vc_plan plan_of(const card *of, shape size, vc_demands demands) {
    vc_plan plan;
    CHECK(vc_make_plan(&plan, job_of(size, VICINAL_FLOAT32), limits_of(of), vc_methods, demands,
                       &(vc_error){0}));
    return plan;
}

/* A GPU's driver sets memory aside for a copy of the query in every work-item that can be resident.
 */
static void wide_queries_count_against_the_memory_limit(UNUSED void **state) {
    const shape wide = {1000, 500, {VICINAL_MAX_COLUMNS}, .k = 4};
    for (const card *of = cards; of < cards + CARD_HOSTILE; of++) {
        describe_case("%s", of->name);
        const vc_plan unlimited = plan_of(of, wide, (vc_demands){.method = VICINAL_METHOD_TILES});
        const int64_t aside = unlimited.private_bytes;
        CHECK(aside >=
              VICINAL_MAX_COLUMNS * 4 * unlimited.tuning.resident_items * of->compute_units);
        CHECK(aside > 0);

        const vc_plan tight = plan_of(of, wide, (vc_demands){.memory_limit = aside});
        CHECK(vc_method_of(&tight) == VICINAL_METHOD_REFERENCE && tight.private_bytes == 0);
        if (2 * aside > of->memory)
            continue;
        const vc_plan roomy = plan_of(of, wide, (vc_demands){.memory_limit = 2 * aside});
        CHECK(vc_method_of(&roomy) != VICINAL_METHOD_REFERENCE && roomy.private_bytes == aside);
        CHECK(roomy.streams * roomy.budget <= aside);
    }
}

static void other_queries_take_no_private_memory(UNUSED void **state) {
    const card *gpu = &cards[CARD_H200];
    const shape narrow = {1000, 500, {32}, .k = 4};
    const shape wide = {1000, 500, {1, 1, 1000}, .k = 4, .is_shared = true};
    const vc_demands tiles = {.method = VICINAL_METHOD_TILES};
    CHECK(plan_of(gpu, wide, tiles).private_bytes > 0);
    CHECK(plan_of(gpu, narrow, tiles).private_bytes == 0);
    CHECK(plan_of(&wide_cpu, wide, tiles).private_bytes == 0);
    /* The walk reads the shared variables where they lie. */
    CHECK(plan_of(gpu, wide, (vc_demands){.method = VICINAL_METHOD_WALK}).private_bytes == 0);
}

static void a_million_tiny_chunks_take_few_batches(UNUSED void **state) {
    for (int row = 0; row < CARD_HOSTILE; row++)
        assert_in_range(plan_for(row, (shape){MILLION, 6, {1, 1}, .k = 1}).batches, 1, 30);
}

static void the_method_suits_the_shape(UNUSED void **state) {
    for (int row = 0; row < CARD_HOSTILE; row++) {
        shape long_chunk = {1, MILLION, {1, 1}, .k = 4};
        shape many_columns = {500, 300, {30}, .k = 4};
        shape surrogates = {500, 2000, {1, 1, 6}, .k = 4, .is_shared = true};
        assert_int_equal(plan_for(row, long_chunk).method, VICINAL_METHOD_TREE);
        assert_int_equal(plan_for(row, many_columns).method, VICINAL_METHOD_TILES);
        assert_int_equal(plan_for(row, surrogates).method, VICINAL_METHOD_WALK);
    }
}

static void many_euclidean_columns_are_scanned(UNUSED void **state) {
    vc_job job = *job_of((shape){1, 100000, {32}, .k = 10}, VICINAL_FLOAT32);
    job.metric = VICINAL_EUCLIDEAN;
    vc_plan plan;
    CHECK(vc_make_plan(&plan, &job, limits_of(&cards[CARD_H200]), vc_methods, (vc_demands){0},
                       &(vc_error){0}));
    assert_int_equal(vc_method_of(&plan), VICINAL_METHOD_TILES);
}

static void whole_tests_take_the_walk(UNUSED void **state) {
    static const shape tests[] = {{1001, 10000, {1, 1, 1}, .k = 4, .is_shared = true},
                                  {1001, 10000, {1, 1, 3}, .k = 4, .is_shared = true},
                                  {201, 200000, {1, 1, 2}, .k = 4, .is_shared = true},
                                  {101, MILLION, {1, 1, 2}, .k = 4, .is_shared = true},
                                  {501, 1000, {1, 1, 2}, .k = 100, .is_shared = true},
                                  {501, 5000, {1, 1, 2}, .k = 500, .is_shared = true}};
    for (int i = 0; i < COUNT_OF(tests); i++) {
        describe_case("test %d", i);
        vc_plan plan;
        CHECK(vc_make_plan(&plan, job_of(tests[i], VICINAL_FLOAT64), limits_of(&cards[CARD_H200]),
                           vc_methods, (vc_demands){0}, &(vc_error){0}));
        assert_int_equal(vc_method_of(&plan), VICINAL_METHOD_WALK);
    }
}

/* Without a condition, the walk leaves a count to another pass, and a tree needs only two columns.
 */
static void a_long_unconditional_test_takes_the_tree(UNUSED void **state) {
    const card *gpu = &cards[CARD_H200];
    shape test = {500, 10000, {1, 1}, .k = 4, .is_shared = true};
    assert_int_equal(check_plan(gpu, test, VICINAL_FLOAT32, (vc_demands){0}).method,
                     VICINAL_METHOD_TREE);
    assert_int_equal(check_plan(gpu, test, VICINAL_FLOAT64, (vc_demands){0}).method,
                     VICINAL_METHOD_TREE);
    test.widths[1] = 2;
    assert_int_equal(plan_for(CARD_H200, test).method, VICINAL_METHOD_WALK);
}

/* Only with sixteen lanes does a tree make the counts faster. */
static void a_cpu_sifts_long_chunks_of_many_columns(UNUSED void **state) {
    static const struct {
        int lanes;
        vicinal_type precision;
    } cases[] = {{8, VICINAL_FLOAT32}, {8, VICINAL_FLOAT64}, {16, VICINAL_FLOAT64}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %d", i);
        card cpu = wide_cpu;
        cpu.cpu_lanes = cases[i].lanes;
        vc_plan plan;
        CHECK(vc_make_plan(&plan, job_of((shape){20, 30000, {8, 1, 8}, .k = 4}, cases[i].precision),
                           limits_of(&cpu), vc_methods, (vc_demands){0}, &(vc_error){0}));
        for (int pass = 0; pass < plan.pass_count; pass++)
            assert_string_equal(plan.passes[pass].method->name, "sieve");
    }
}

static void a_walk_that_does_not_fit_gives_way_to_a_tree(UNUSED void **state) {
    const shape test = {1001, 100000, {1, 1, 3}, .k = 4, .is_shared = true};
    const card *gpu = &cards[CARD_H200];
    const vc_plan roomy = plan_of(gpu, test, (vc_demands){0});
    assert_int_equal(vc_method_of(&roomy), VICINAL_METHOD_WALK);
    for (int64_t limit = 16 << 20; limit <= 256 << 20; limit *= 2) {
        const vc_plan tight = plan_of(gpu, test, (vc_demands){.memory_limit = limit});
        CHECK(vc_longest_chunk_fits(&tight));
    }
}

static void only_a_method_can_be_preferred(UNUSED void **state) {
    const vc_job *job = job_of((shape){500, 300, {30}, .k = 4}, VICINAL_FLOAT32);
    const vc_limits *limits = limits_of(&cards[CARD_H200]);
    vc_plan plan;
    CHECK(vc_make_plan(&plan, job, limits, vc_methods,
                       (vc_demands){.overrides = "prefer=tree,profile=gpu"}, &(vc_error){0}));
    assert_int_equal(vc_method_of(&plan), VICINAL_METHOD_TREE);
    CHECK(!vc_make_plan(&plan, job, limits, vc_methods, (vc_demands){.overrides = "prefer=three"},
                        &(vc_error){0}));
}

static void tuning_keeps_to_the_card(UNUSED void **state) {
    static const char *const overrides[] = {
        NULL,
        "profile=nvidia,group=9999,search_group=9999,team=9999,list_team=9999,sort_tile=99999"};
    for (const card *of = cards; of < cards + CARDS; of++)
        for (int i = 0; i < COUNT_OF(overrides); i++) {
            describe_case("%s", of->name);
            vc_tuning tuning;
            CHECK(vc_tune(&tuning, limits_of(of), overrides[i], &(vc_error){0}));
            CHECK(larger(tuning.group, tuning.search_group) <= of->work_group);
            CHECK(larger(tuning.team, tuning.list_team) <= of->work_group);
            CHECK(tuning.sort_tile * 17 < of->local_memory);
            CHECK(tuning.warp == (of == &cards[CARD_H200] ? 32 : 1));
        }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(every_shape_on_every_card),
        TEST(the_most_neighbours),
        TEST(unequal_chunks),
        TEST(two_long_chunks_fit_every_real_card),
        TEST(more_elements_than_an_int_counts),
        TEST(regions_and_origins_above_four_gibibytes),
        TEST(addresses_bound_an_allocation),
        TEST(a_limit_on_loops_forces_pieces),
        TEST(the_smallest_piece_fits_in_64_kibibytes),
        TEST(wide_queries_count_against_the_memory_limit),
        TEST(other_queries_take_no_private_memory),
        TEST(a_million_tiny_chunks_take_few_batches),
        TEST(the_method_suits_the_shape),
        TEST(many_euclidean_columns_are_scanned),
        TEST(whole_tests_take_the_walk),
        TEST(a_long_unconditional_test_takes_the_tree),
        TEST(a_cpu_sifts_long_chunks_of_many_columns),
        TEST(a_walk_that_does_not_fit_gives_way_to_a_tree),
        TEST(only_a_method_can_be_preferred),
        TEST(tuning_keeps_to_the_card),
    };
    return RUN_TESTS(tests, argc, argv);
}
