/* Which of a machine's GPUs a name and a local rank choose. */
#include "layered.h"

#include <stdlib.h>
#include <string.h>

/* The workstation's devices, as the library numbers them. */
enum { FIRST, SECOND, SMALL, INTEGRATED, CPU };

static void start_with(const card *first, int count) {
    unsetenv("VICINAL_DEVICE");
    start_afresh((layer_settings){.card = first, .more_cards = count - 1, .skips_kernels = true});
}

static vicinal_status choose(const char *name, int64_t rank, int64_t *index) {
    vicinal_options options = {.size = sizeof options, .device = name, .local_rank = rank};
    return vicinal_choose_device(context, &options, index);
}

/* Even ranks get one device, and odd ranks another or the same. */
static void assert_ranks_get(const char *name, int64_t even, int64_t odd) {
    for (int64_t rank = 0; rank < 6; rank++) {
        int64_t index = -1;
        assert_ok(choose(name, rank, &index));
        assert_int_equal(index, rank % 2 ? odd : even);
    }
}

static void amd_cards_answer_to_the_names_on_their_boxes(UNUSED void **state) {
    start_with(workstation, WORKSTATION_CARDS);
    const struct {
        const char *name;
        int64_t index;
    } cases[] = {
        {"Radeon", FIRST}, {"rx 6400", SMALL}, {"gfx1034", SMALL}, {"Graphics", INTEGRATED}};
    int64_t index = -1;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(choose(cases[i].name, 0, &index));
        assert_int_equal(index, cases[i].index);
    }
    assert_refused(choose("GeForce", 0, &index), VICINAL_NO_DEVICE, "gfx1100", "7900");

    vicinal_device device = {.size = sizeof device};
    assert_ok(vicinal_describe_device(context, SMALL, &device));
    assert_string_equal(device.name, "gfx1034");
    assert_string_equal(device.board_name, "Radeon RX 6400");
    assert_ok(vicinal_describe_device(context, CPU, &device));
    assert_string_equal(device.board_name, "");
}

static void workers_share_out_the_gpus_that_are_like_the_best(UNUSED void **state) {
    start_with(workstation, WORKSTATION_CARDS);
    assert_ranks_get(NULL, FIRST, SECOND);
    assert_ranks_get("gpu", FIRST, SECOND);
    assert_ranks_get("Radeon", FIRST, SECOND);
    assert_ranks_get("RX 6400", SMALL, SMALL);
    assert_ranks_get("0", FIRST, FIRST);
    assert_ranks_get("1", SECOND, SECOND);
    assert_ranks_get("cpu", CPU, CPU);
    setenv("VICINAL_DEVICE", "0", 1);
    assert_ranks_get(NULL, FIRST, FIRST);
    assert_ranks_get("gpu", FIRST, SECOND);
    int64_t index = -1;
    assert_refused(choose(NULL, -1, &index), VICINAL_BAD_ARGUMENT, "local_rank");
}

static void each_way_of_being_weaker_keeps_a_gpu_out(UNUSED void **state) {
    static card pair[2];
    const card best = workstation[1];
    for (int weakness = 0; weakness <= 4; weakness++) {
        describe_case("weakness %d", weakness);
        pair[0] = pair[1] = best;
        pair[1].is_integrated = weakness == 1;
        pair[1].memory = best.memory / (weakness == 2 ? 3 : 2);
        pair[1].compute_units = best.compute_units / (weakness == 3 ? 3 : 2);
        pair[1].float64_rate = weakness == 4 ? 0 : best.float64_rate;
        start_with(pair, 2);
        assert_ranks_get(NULL, 0, weakness == 0);
    }
}

static void a_call_runs_on_the_gpu_of_its_rank(UNUSED void **state) {
    start_with(workstation, WORKSTATION_CARDS);
    layer.set.skips_kernels = false;
    static const float values[] = {0, 1, 3};
    vicinal_array points = vicinal_floats(values, 3, 1);
    vicinal_options options = {
        .size = sizeof options, .method = VICINAL_METHOD_REFERENCE, .local_rank = 1};
    double distances[3];
    assert_ok(vicinal_knn(context, &points, NULL, 1, &options, distances, NULL));
    assert_true(distances[2] == 2 && layer.seen.launches > 0);
    assert_int_equal(last_report().device, SECOND);
    assert_non_null(strstr(last_report().device_reason, "local rank"));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(amd_cards_answer_to_the_names_on_their_boxes),
        LAYERED_TEST(workers_share_out_the_gpus_that_are_like_the_best),
        LAYERED_TEST(each_way_of_being_weaker_keeps_a_gpu_out),
        LAYERED_TEST(a_call_runs_on_the_gpu_of_its_rank),
    };
    return RUN_TESTS(tests, argc, argv);
}
