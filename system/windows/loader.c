#include "system/loader.h"

#include <stdio.h>
#include <windows.h>

const bool vc_pocl_cache_is_known = false;

const char vc_how_to_get_loader[] =
    "install the graphics driver from NVIDIA, AMD or Intel, which brings it. For the CPU, install "
    "Intel's CPU Runtime for OpenCL Applications";

/* The flag leaves the current folder and PATH out of the search. */
void *vc_open_loader(char *cause, size_t capacity) {
    HMODULE loader = LoadLibraryExW(L"OpenCL.dll", NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    if (!loader)
        snprintf(cause, capacity, "OpenCL.dll does not load, with Windows error %lu",
                 GetLastError());
    return loader;
}

vc_function vc_loader_function(void *loader, const char *name) {
    return (vc_function)GetProcAddress(loader, name);
}
