/* When the walk makes its lists: once for all batches of a call, in slices if they do not fit
 * together, and anew for the next call. */
#include "layered.h"
#include "study.h"

#include <inttypes.h>

enum { ROWS = 300 };

static const card *const forms[] = {&cards[CARD_VEGA], &wide_cpu};

static study permutation_test(uint64_t seed) {
    return study_of(INFORMATION, &(scenario){{1, 1, 1},
                                             .rows = ROWS,
                                             .seed = seed,
                                             .options = {.precision = VICINAL_FLOAT32,
                                                         .method = VICINAL_METHOD_WALK,
                                                         .theiler = 1,
                                                         .surrogates = 10,
                                                         .scheme = VICINAL_SCHEME_SHIFT}});
}

static findings by_reference(study asked) {
    asked.options.device = "pocl";
    asked.options.method = VICINAL_METHOD_REFERENCE;
    asked.options.memory_limit = 0;
    return run_study(&asked);
}

static void check_on(const card *of, study asked) {
    const findings expected = by_reference(asked);
    start_afresh((layer_settings){.card = of});
    describe_case("%s", of->name);
    asked.options.device = of->name;
    const findings found = run_study(&asked);
    assert_same_findings(&found, &expected);
    assert_int_equal(last_report().method, VICINAL_METHOD_WALK);
}

/* The last batch is the smallest, so most of its regions lie elsewhere. */
static void the_batches_of_a_table_share_their_lists(UNUSED void **state) {
    tune("unordered_rows=0,fused_batch_rows=1200");
    for (int i = 0; i < COUNT_OF(forms); i++) {
        check_on(forms[i], permutation_test(0));
        assert_int_equal(last_report().batches, 3);
        assert_int_equal(launches_of("arrange_shared"), 1);
        assert_int_equal(launches_of("make_lists"), 1);
    }
}

/* Local values make the original a job of its own. */
static void the_jobs_of_a_table_share_their_lists(UNUSED void **state) {
    study asked = permutation_test(0);
    asked.local_count = ROWS;
    for (int i = 0; i < COUNT_OF(forms); i++) {
        /* The first run leaves memory that is large enough for both jobs. */
        check_on(forms[i], asked);
        asked.options.device = forms[i]->name;
        const int64_t before = launches_of("make_lists");
        const findings found = run_study(&asked);
        assert_int_equal(last_report().batches, 2);
        assert_int_equal(launches_of("make_lists") - before, 1);
        const findings expected = by_reference(asked);
        assert_same_findings(&found, &expected);
    }
}

static void lists_that_do_not_fit_together_are_made_for_each_batch(UNUSED void **state) {
    study asked = permutation_test(0);
    asked.options.memory_limit = 288 << 10;
    tune("unordered_rows=0,fused_batch_rows=1200");
    for (int i = 0; i < COUNT_OF(forms); i++) {
        check_on(forms[i], asked);
        assert_int_equal(last_report().batches, 3);
        assert_int_equal(launches_of("arrange_shared"), 1);
        assert_in_range(launches_of("make_lists"), 2 * 3, ROWS / 2);
    }
}

static int count_down(UNUSED double done, void *reports_left) {
    return --*(int64_t *)reports_left == 0;
}

/* The earlier call is cancelled at each of its reports in turn, and at last runs to its end. */
static void the_next_call_makes_its_own_lists(UNUSED void **state) {
    int64_t reports_left;
    study earlier = permutation_test(1);
    study later = permutation_test(2);
    earlier.options.progress = count_down;
    earlier.options.progress_data = &reports_left;
    const findings expected = by_reference(later);
    tune("unordered_rows=0,fused_batch_rows=1200");
    start_afresh((layer_settings){.card = forms[0]});
    int64_t report = 0;
    do {
        reports_left = ++report;
        describe_case("cancelled at report %" PRId64, report);
        const vicinal_status status = status_of(earlier);
        assert_int_equal(status, reports_left > 0 ? VICINAL_OK : VICINAL_CANCELLED);
        const findings found = run_study(&later);
        assert_same_findings(&found, &expected);
    } while (reports_left == 0);
    assert_true(report > 3);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        LAYERED_TEST(the_batches_of_a_table_share_their_lists),
        LAYERED_TEST(the_jobs_of_a_table_share_their_lists),
        LAYERED_TEST(lists_that_do_not_fit_together_are_made_for_each_batch),
        LAYERED_TEST(the_next_call_makes_its_own_lists),
    };
    return RUN_TESTS(tests, argc, argv);
}
