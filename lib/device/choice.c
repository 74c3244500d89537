#include "device/choice.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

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
    return vc_contains(device->name, name) || vc_contains(device->vendor, name) ||
           vc_contains(device->platform, name) || (device->is_pocl && is_word(name, "pocl"));
}

/* The best device of that name, or of any if it is NULL; -1 if there is none. */
static int find(const vc_catalogue *catalogue, const char *name, bool needs_float64) {
    for (int i = 0; i < catalogue->count; i++) {
        const vc_description *device = &catalogue->devices[i];
        if ((!name || answers_to(device, i, name)) &&
            (!needs_float64 || device->limits.has_float64))
            return i;
    }
    return -1;
}

static bool refuse_name(const vc_catalogue *catalogue, const char *name, const char *origin,
                        vc_error *error) {
    char list[2048] = "";
    for (int i = 0; i < catalogue->count; i++)
        vc_append(list, sizeof list, "%s%d (%s)", i > 0 ? ", " : "", i, catalogue->devices[i].name);
    return VC_FAIL(error, VICINAL_NO_DEVICE, "there is no device \"%.200s\"%s; choose from %s",
                   name, origin, list);
}

static const char *automatic_reason(const vc_catalogue *catalogue, int index) {
    const vc_description *device = &catalogue->devices[index];
    if (index > 0)
        return "the best device with float64, which the call needs";
    if (device->limits.is_gpu)
        return "the best GPU";
    return device->is_pocl ? "there is no GPU, so PoCL on the CPU"
                           : "there is neither a GPU nor PoCL, so the first device";
}

bool vc_choose(const vc_catalogue *catalogue, const char *name, bool needs_float64,
               vc_choice *choice, vc_error *error) {
    if (catalogue->count == 0)
        return VC_FAIL(error, VICINAL_NO_DEVICE,
                       "there is no usable OpenCL device; install your GPU's OpenCL driver, or "
                       "PoCL for the CPU (pocl-opencl-icd on Debian and Ubuntu, pocl on "
                       "conda-forge)%s%s",
                       catalogue->notes[0] ? "\n" : "", catalogue->notes);
    bool in_call = name && *name;
    if (!in_call)
        name = getenv("VICINAL_DEVICE");
    if (name && !*name)
        name = NULL;

    int named = find(catalogue, name, false);
    if (named < 0)
        return refuse_name(catalogue, name, in_call ? "" : " (from VICINAL_DEVICE)", error);
    choice->index = find(catalogue, name, needs_float64);
    if (choice->index < 0)
        return VC_FAIL(error, VICINAL_UNSUPPORTED,
                       "%s has no float64, which this call needs; ask for float32 precision, or %s",
                       catalogue->devices[named].name,
                       name ? "choose another device" : "install PoCL to run on the CPU");
    if (name)
        choice->reason = in_call ? "named by the caller" : "named by VICINAL_DEVICE";
    else
        choice->reason = automatic_reason(catalogue, choice->index);
    return true;
}

bool vc_choose_validator(const vc_catalogue *catalogue, bool needs_float64, int *index,
                         vc_error *error) {
    for (*index = 0; *index < catalogue->count; ++*index) {
        const vc_description *device = &catalogue->devices[*index];
        if (device->is_pocl && (!needs_float64 || device->limits.has_float64))
            return true;
    }
    return VC_FAIL(error, VICINAL_CANNOT_VALIDATE,
                   "validation needs PoCL on the CPU, and there is none; install it "
                   "(pocl-opencl-icd on Debian and Ubuntu, pocl on conda-forge), or do not "
                   "validate");
}
