/* How the loader takes the layer in, and the layer's verdict at exit. */
#include "objects.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

layer_state layer;
const cl_icd_dispatch *driver;

static void unknown_call(void) {
    give_up("the program made an OpenCL call that the layer does not know yet; add it");
}

static const card *card_named(const char *name) {
    for (int i = 0; i < CARDS; i++)
        if (strcmp(cards[i].name, name) == 0)
            return &cards[i];
    give_up("LAYER_CARD names no card");
}

static void give_verdict(void) {
    int64_t leaked = layer_live_objects();
    if (getenv("LAYER_CARD"))
        fprintf(stderr, "layer: %" PRId64 " launches on the card\n", layer.seen.launches);
    if (!layer.broken_rule[0] && leaked == 0)
        return;
    fflush(stdout);
    fprintf(stderr, "layer: %" PRId64 " objects leaked; broken rule: %s\n", leaked,
            layer.broken_rule[0] ? layer.broken_rule : "none");
    _Exit(EXIT_FAILURE);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    return answer(&version, sizeof version, param_value_size, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    enum { ENTRIES = sizeof(cl_icd_dispatch) / sizeof(void (*)(void)) };
    static union {
        cl_icd_dispatch table;
        void (*entries[ENTRIES])(void);
    } ours;
    for (int i = 0; i < ENTRIES; i++)
        ours.entries[i] = unknown_call;
    intercept_devices(&ours.table);
    intercept_buffers(&ours.table);
    intercept_queues(&ours.table);
    intercept_programs(&ours.table);
    intercept_kernels(&ours.table);

    driver = target_dispatch;
    if (getenv("LAYER_CARD"))
        layer.set.card = card_named(getenv("LAYER_CARD"));
    if (getenv("LAYER_WORKSTATION")) { /* how many of its cards to show */
        layer.set.card = workstation;
        layer.set.more_cards = (int)strtol(getenv("LAYER_WORKSTATION"), NULL, 10) - 1;
    }
    if (getenv("LAYER_CORRUPTED_READ"))
        layer.set.corrupted_read = strtoll(getenv("LAYER_CORRUPTED_READ"), NULL, 10);
    atexit(give_verdict);
    *num_entries_ret = num_entries < ENTRIES ? num_entries : ENTRIES;
    *layer_dispatch_ret = &ours.table;
    return CL_SUCCESS;
}

/* Newer loaders skip a layer without this; older headers do not declare it. */
// NOLINTNEXTLINE(readability-redundant-declaration)
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties);

cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties) {
    (void)properties;
    return clInitLayer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret);
}
