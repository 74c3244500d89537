#include "device/pocl_cache.h"

#include "system/files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* Finds the folder by PoCL's own rule. Returns a phrase that names the variable behind it. */
static const char *locate(char folder[VC_FOLDER_BYTES]) {
    const char *own = getenv("POCL_CACHE_DIR");
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    const char *caching = getenv("POCL_KERNEL_CACHE");
    const char *leaf = !caching || caching[0] == '1' ? "pocl/kcache" : "pocl/uncached";
    if (own) {
        snprintf(folder, VC_FOLDER_BYTES, "%s", own);
        return "from POCL_CACHE_DIR";
    }
    if (caches && *caches) {
        snprintf(folder, VC_FOLDER_BYTES, "%s/%s", caches, leaf);
        return "from XDG_CACHE_HOME";
    }
    snprintf(folder, VC_FOLDER_BYTES, "%s%s/%s", home ? home : "/tmp", home ? "/.cache" : "", leaf);
    return home ? "from HOME" : "since HOME is not set";
}

void vc_find_pocl_cache(char folder[VC_FOLDER_BYTES]) {
    locate(folder);
}

/* Returns 0, or an errno. Asking access() would miss a full disk and an exhausted quota. */
static int try_to_write(const char *folder) {
    char path[VC_FOLDER_BYTES + sizeof "/vicinal-XXXXXX"];
    snprintf(path, sizeof path, "%s/vicinal-XXXXXX", folder);
    FILE *file = vc_create_unique_file(path);
    if (!file)
        return errno;
    vc_remove_file(path);
    int failure = fputc(0, file) == EOF || fflush(file) != 0 ? errno : 0;
    (void)fclose(file);
    return failure;
}

bool vc_pocl_cache_is_unusable(char fault[VC_CACHE_FAULT_BYTES]) {
    char folder[VC_FOLDER_BYTES];
    const char *origin = locate(folder);
    int failure = folder[0] ? try_to_write(folder) : ENOENT;
    if (failure == 0)
        return false;
    char cause[128];
    vc_describe_errno(failure, cause, sizeof cause);
    snprintf(fault, VC_CACHE_FAULT_BYTES,
             "PoCL cannot write to its cache folder \"%s\" (%s): %s; set POCL_CACHE_DIR to a "
             "folder that you can write to",
             folder, origin, cause);
    return true;
}
