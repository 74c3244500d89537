/* Prints each program that the library builds for an emulated card, over a grid of calls. No kernel
 * is compiled or run. A program is four fields, each ended by a zero byte: "common" or "rare", the
 * call, the build's options, and the source. They go to the file that PROGRAMS names.
 *
 * The grid knows no programs, only what a caller can vary and the planner's list of methods. */
#include "layered.h"
#include "methods/methods.h"
#include "searches.h"
#include "study.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const card *emulated;
static FILE *programs;
static const char *rarity;
static char call[256];

static void print_program(const char *source, const char *options) {
    fprintf(programs, "%s%c%s%c%s%c%s%c", rarity, 0, call, 0, options, 0, source, 0);
}

static void begin(const char *what, const scenario *plan, int64_t k) {
    snprintf(call, sizeof call,
             "%s, float%d, %" PRId64 " rows of %" PRId64 "+%" PRId64 "+%" PRId64 ", k = %" PRId64,
             what, plan->options.precision == VICINAL_FLOAT32 ? 32 : 64, plan->rows,
             plan->widths[0], plan->widths[1], plan->widths[2], k);
    describe_case("%s", call);
}

static void search(scenario plan, question asked) {
    begin("search", &plan, asked.k);
    const inputs given = make_inputs(&plan);
    run_search(&given, &asked);
}

static void estimate(measure which, scenario plan) {
    begin(plan.options.surrogates ? "test" : "estimate", &plan, plan.options.k);
    const study asked = study_of(which, &plan);
    run_study(&asked);
}

static void start(const char *new_rarity) {
    rarity = new_rarity;
    start_afresh((layer_settings){.card = emulated,
                                  .hides_real_devices = true,
                                  .skips_kernels = true,
                                  .has_plain_garbage = true, /* which is quicker */
                                  .on_build = print_program});
}

static void compare_conditions(vicinal_type precision, const char *measure_name) {
    enum { TRIALS = 10, SAMPLES = 50 * TRIALS };
    const scenario plan = {{2, 2}, SAMPLES, .options.precision = precision};
    begin("contrast", &plan, 4);
    const inputs given = make_inputs(&plan);
    const vicinal_value arguments[] = {
        vicinal_data("a", &given.variables[0]), vicinal_data("b", &given.variables[1]),
        vicinal_integer("trials", TRIALS), vicinal_text("measure", measure_name),
        vicinal_text("precision", precision == VICINAL_FLOAT32 ? "float32" : "float64")};
    vicinal_value *result;
    assert_ok(vicinal_run(context, "compare", arguments, COUNT_OF(arguments), NULL, &result));
    vicinal_free(result);
}

static const vicinal_type PRECISIONS[] = {VICINAL_FLOAT64, VICINAL_FLOAT32};

/* The defaults, with the planner's own choice: up to ten columns, as in an analysis. */
static void common_calls(vicinal_type precision) {
    static const int64_t widths[][3] = {{1, 1}, {1, 1, 1}, {1, 1, 3}, {2, 1, 2}, {1, 1, 8}};
    for (int i = 0; i < COUNT_OF(widths); i++) {
        scenario plan = {{widths[i][0], widths[i][1], widths[i][2]},
                         .options = {.precision = precision, .k = 4}};
        for (plan.rows = 1000; plan.rows <= 100000; plan.rows *= 10) {
            plan.options.surrogates = plan.options.scheme = 0;
            estimate(INFORMATION, plan);
            search((scenario){{widths[i][0] + widths[i][1] + widths[i][2]},
                              plan.rows,
                              .options.precision = precision},
                   (question){.k = 4, .outputs = DISTANCES | ROWS});
            plan.options.surrogates = 50;
            plan.options.scheme = VICINAL_SCHEME_SAMPLES;
            estimate(INFORMATION, plan);
        }
    }
}

static void common_shapes(UNUSED void **state) {
    start("common");
    for (int p = 0; p < COUNT_OF(PRECISIONS); p++) {
        tune("patience=2000000000"); /* the general programs of a context's first calls */
        common_calls(PRECISIONS[p]);
        tune("patience=0");
        common_calls(PRECISIONS[p]);
        tune("workers=1"); /* so that the programs are asked for in one order */
        compare_conditions(PRECISIONS[p], "te");
        compare_conditions(PRECISIONS[p], "mi");
    }
}

static void rare_calls(int64_t columns, int64_t k, vicinal_options options) {
    static const uint32_t outputs[] = {DISTANCES, ROWS, KTH_DISTANCES};
    options.theiler = 1;
    scenario plan = {{columns}, .rows = 600, .options = options};
    const vicinal_array radius = vicinal_doubles(&(const double){1}, 1, 1);
    for (; plan.options.metric <= VICINAL_EUCLIDEAN; plan.options.metric++) {
        for (int i = 0; i < COUNT_OF(outputs); i++)
            search(plan, (question){k, .outputs = outputs[i]});
        search(plan, (question){.radii = &radius, .count_count = 1, .counts = {{.variables = X}}});
    }
    options.k = k;
    options.surrogates = 40;
    options.scheme = VICINAL_SCHEME_SAMPLES;
    for (options.algorithm = 1; options.algorithm <= 2; options.algorithm++) {
        estimate(INFORMATION, (scenario){{columns, 1}, .rows = 600, .options = options});
        estimate(INFORMATION, (scenario){{1, 1, columns}, .rows = 600, .options = options});
    }
}

/* Long chunks, crowded points, classes that are too small for k, and each scheme of surrogates. */
static void rare_data(vicinal_options options) {
    options.k = 4;
    estimate(INFORMATION, (scenario){{1, 1, 2}, 9000, .data = DATA_TIES, .options = options});
    vicinal_options in_classes = options;
    in_classes.discrete = &(const int64_t){0};
    in_classes.discrete_count = 1;
    estimate(INFORMATION, (scenario){{1, 1, 1}, 13, .data = DATA_TIES, .options = in_classes});
    options.surrogates = 3;
    estimate(INFORMATION, (scenario){{1, 1, 2}, .rows = 300000, .options = options});
    options.trials = 4;
    for (options.scheme = 1; options.scheme <= VICINAL_SCHEME_LOCAL; options.scheme++)
        estimate(TRANSFER, (scenario){{1, 1}, .rows = 600, .options = options});
}

/* Lists and upper bounds, in each metric and in a box. Kernels that are skipped count nothing, but
 * lists of each pair once are counted by the program that makes them. */
static void rare_spaces(int64_t columns, vicinal_options options) {
    const vicinal_array radius = vicinal_doubles(&(const double){1}, 1, 1);
    options.box = &(const double){100};
    options.box_count = 1;
    for (; options.metric <= VICINAL_MANHATTAN; options.metric++) {
        scenario plan = {{columns}, .rows = 600, .options = options};
        search(plan, (question){.radii = &radius, .count_count = 1});
        search(
            plan,
            (question){.radii = &radius, .count_count = 1, .lists = true, .each_pair_once = true});
        plan.options.upper_bound = 1;
        search(plan, (question){4, .outputs = DISTANCES | ROWS});
    }
}

static void rare_shapes(UNUSED void **state) {
    static const int64_t columns[] = {2, 16, 32, 100};
    static const int64_t ks[] = {4, 16, 32, 64, 100};
    start("rare");
    for (const vc_method *const *method = vc_methods; *method; method++) {
        char tuning[64];
        snprintf(tuning, sizeof tuning, "patience=0,prefer=%s", (*method)->name);
        tune(tuning);
        for (int p = 0; p < COUNT_OF(PRECISIONS); p++) {
            vicinal_options options = {.precision = PRECISIONS[p]};
            if ((*method)->reported_as == VICINAL_METHOD_REFERENCE) /* no planner picks that */
                options.method = VICINAL_METHOD_REFERENCE;
            for (int c = 0; c < COUNT_OF(columns); c++)
                for (int k = 0; k < COUNT_OF(ks); k++)
                    rare_calls(columns[c], ks[k], options);
            rare_spaces(3, options);
            rare_spaces(40, options);
            rare_data(options);
        }
    }
}

static const card *card_named(const char *name) {
    const card *const choices[] = {&cards[CARD_VEGA], &cards[CARD_HD_630], &cards[CARD_HASWELL],
                                   &arc, &wide_cpu};
    for (int i = 0; name && i < COUNT_OF(choices); i++)
        if (strcmp(choices[i]->name, name) == 0)
            return choices[i];
    return NULL;
}

int main(int argc, char **argv) {
    const char *path = getenv("PROGRAMS");
    emulated = card_named(getenv("CARD"));
    programs = path ? fopen(path, "wb") : NULL;
    if (!emulated || !programs) {
        fputs("set CARD to a name that card_named knows, and PROGRAMS to a file\n", stderr);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {LAYERED_TEST(common_shapes), LAYERED_TEST(rare_shapes)};
    const bool failed = RUN_TESTS(tests, argc, argv);
    return fclose(programs) != 0 || failed;
}
