#include "layered.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void name_the_layer(void) {
    setenv("OPENCL_LAYERS", LAYER_PATH, 1);
}

void assert_rules_kept(void) {
    if (layer.broken_rule[0])
        FAIL("a rule was broken: %s", layer.broken_rule);
    if (layer_pending_transfers() > 0)
        FAIL("a transfer may still be using the host's memory");
}

void assert_rule_broken(const char *words) {
    if (!strstr(layer.broken_rule, words))
        FAIL("\"%s\" is missing from \"%s\"", words, layer.broken_rule);
    layer.broken_rule[0] = '\0';
}

void start_afresh(layer_settings settings) {
    vicinal_destroy(context);
    context = vicinal_create();
    assert_rules_kept();
    if (layer_live_objects() > 0)
        FAIL("%" PRId64 " OpenCL objects leaked", layer_live_objects());
    layer = (layer_state){.set = settings};
}

int64_t launches_of(const char *kernel) {
    const kernel_record *record = layer.seen.kernels;
    while (record->name[0] && strcmp(record->name, kernel) != 0)
        record++;
    return record->launches;
}

int finish_layered_test(void **state) {
    bool is_good = layer.seen.calls > 0 && !layer.broken_rule[0];
    if (!is_good)
        fprintf(stderr, "%s\n", layer.seen.calls ? layer.broken_rule : "the layer is not active");
    vicinal_destroy(context);
    context = vicinal_create();
    layer = (layer_state){0};
    return finish_test(state) || !is_good;
}
