#include "device/choice.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define POCL_PACKAGES "(pocl-opencl-icd on Debian and Ubuntu, pocl on conda-forge)"

static bool is_word(const char *text, const char *word) {
    return strlen(text) == strlen(word) && vc_contains(text, word);
}

static bool answers_to(const vc_description *device, int index, const char *name) {
    if (strspn(name, "0123456789") == strlen(name))
        return strtol(name, NULL, 10) == index;
    if (is_word(name, "gpu"))
        return device->limits.is_gpu;
    if (is_word(name, "cpu"))
        return device->limits.is_cpu;
    return vc_contains(device->name, name) || vc_contains(device->board_name, name) ||
           vc_contains(device->vendor, name) || vc_contains(device->platform, name) ||
           (device->is_pocl && is_word(name, "pocl"));
}

/* Without a name, every device does. */
static bool is_named(const vc_catalogue *catalogue, int index, const char *name) {
    return !name || answers_to(&catalogue->devices[index], index, name);
}

/* The index of the best device of that name, or -1. */
static int find_best(const vc_catalogue *catalogue, const char *name) {
    for (int i = 0; i < catalogue->count; i++)
        if (is_named(catalogue, i, name))
            return i;
    return -1;
}

/* Workers get equal shares, so a much weaker GPU would make all the others wait. Another platform
 * may show the same card again. */
static bool is_like(const vc_description *device, const vc_description *best) {
    return device->limits.is_gpu && device->platform_id == best->platform_id &&
           device->is_integrated == best->is_integrated &&
           device->limits.has_float64 >= best->limits.has_float64 &&
           device->limits.memory >= best->limits.memory / 2 &&
           device->limits.compute_units >= best->limits.compute_units / 2;
}

static int device_of_rank(const vc_catalogue *catalogue, const char *name, int best, int64_t rank) {
    int peers[VC_MAX_DEVICES] = {best};
    int count = 1;
    for (int i = best + 1; i < catalogue->count; i++)
        if (is_named(catalogue, i, name) &&
            is_like(&catalogue->devices[i], &catalogue->devices[best]))
            peers[count++] = i;
    return peers[rank % count];
}

/* The remedy where the catalogue lacks PoCL: it may be installed, but have no cache folder. */
static const char *how_to_get_pocl(const vc_catalogue *catalogue) {
    return catalogue->cache_fault[0] ? catalogue->cache_fault : "install PoCL " POCL_PACKAGES;
}

static bool refuse_without_devices(const vc_catalogue *catalogue, vc_error *error) {
    if (catalogue->cache_fault[0] || !catalogue->has_loader)
        return VC_FAIL(error, VICINAL_NO_DEVICE, "there is no usable OpenCL device\n%s",
                       catalogue->notes);
    return VC_FAIL(error, VICINAL_NO_DEVICE,
                   "there is no usable OpenCL device; install your GPU's OpenCL driver, or PoCL "
                   "for the CPU " POCL_PACKAGES "%s%s",
                   catalogue->notes[0] ? "\n" : "", catalogue->notes);
}

static bool refuse_name(const vc_catalogue *catalogue, const char *name, const char *origin,
                        vc_error *error) {
    char list[2048] = "";
    for (int i = 0; i < catalogue->count; i++) {
        const vc_description *device = &catalogue->devices[i];
        vc_append(list, sizeof list, "%s%d (%s%s%s)", i > 0 ? ", " : "", i, device->name,
                  device->board_name[0] ? ", " : "", device->board_name);
    }
    bool wants_pocl = is_word(name, "cpu") || is_word(name, "pocl");
    return VC_FAIL(error, VICINAL_NO_DEVICE, "there is no device \"%.200s\"%s; choose from %s%s%s",
                   name, origin, list, wants_pocl ? ". To run on the CPU: " : "",
                   wants_pocl ? how_to_get_pocl(catalogue) : "");
}

static const char *automatic_reason(const vc_description *device) {
    if (device->limits.is_gpu)
        return "the best GPU";
    return device->is_pocl ? "there is no GPU, so PoCL on the CPU"
                           : "there is neither a GPU nor PoCL, so the first device";
}

bool vc_choose(const vc_catalogue *catalogue, const vicinal_options *options, vc_choice *choice,
               vc_error *error) {
    if (catalogue->count == 0)
        return refuse_without_devices(catalogue, error);
    bool in_call = options->device && *options->device;
    const char *name = in_call ? options->device : getenv("VICINAL_DEVICE");
    if (name && !*name)
        name = NULL;

    int best = find_best(catalogue, name);
    if (name && best < 0)
        return refuse_name(catalogue, name, in_call ? "" : " (from VICINAL_DEVICE)", error);

    choice->index = device_of_rank(catalogue, name, best, options->local_rank);
    if (choice->index != best)
        choice->reason = "the GPU of this local rank";
    else if (name)
        choice->reason = in_call ? "named by the caller" : "named by VICINAL_DEVICE";
    else
        choice->reason = automatic_reason(&catalogue->devices[best]);
    return true;
}

bool vc_choose_validator(const vc_catalogue *catalogue, int *index, vc_error *error) {
    for (*index = 0; *index < catalogue->count; ++*index) {
        const vc_description *device = &catalogue->devices[*index];
        if (device->is_pocl)
            return true;
    }
    return VC_FAIL(error, VICINAL_CANNOT_VALIDATE,
                   "validation needs PoCL on the CPU, and there is none; %s, or do not validate",
                   how_to_get_pocl(catalogue));
}
