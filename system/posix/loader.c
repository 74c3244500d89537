#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_DEFAULT
#include "system/loader.h"

#include <dlfcn.h>
#include <stdio.h>

const bool vc_pocl_cache_is_known = true;

#ifdef __APPLE__
const char vc_how_to_get_loader[] =
    "run `conda install -c conda-forge pocl` in the environment that holds Vicinal";

/* Apple's framework knows no other drivers, and Apple's GPUs have no float64. So a loader that is
 * installed beside the program, as conda's is, goes first. */
static const char *const LOADERS[] = {"@rpath/libOpenCL.1.dylib",
                                      "/System/Library/Frameworks/OpenCL.framework/OpenCL", NULL};

static void *replacement_of(const char *name) {
    (void)name;
    return NULL;
}
#else
const char vc_how_to_get_loader[] =
    "install it and a driver. For the CPU: `apt install ocl-icd-libopencl1 pocl-opencl-icd` on "
    "Debian and Ubuntu, `dnf install ocl-icd pocl` on Fedora, or without root `conda install -c "
    "conda-forge pocl` in the environment that holds Vicinal. A GPU needs its vendor's driver";

static const char *const LOADERS[] = {"libOpenCL.so.1", NULL};

/* A function that the process already has goes first, as it would if the loader were linked. That
 * is how the `oclgrind` command takes the loader's place. */
static void *replacement_of(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}
#endif

void *vc_open_loader(char *cause, size_t capacity) {
    void *loader = NULL;
    for (const char *const *name = LOADERS; *name && !loader; name++)
        loader = dlopen(*name, RTLD_NOW | RTLD_LOCAL);
    if (!loader)
        snprintf(cause, capacity, "%s", dlerror());
    return loader;
}

vc_function vc_loader_function(void *loader, const char *name) {
    void *replacement = replacement_of(name);
    return __extension__(vc_function)(replacement ? replacement : dlsym(loader, name));
}
