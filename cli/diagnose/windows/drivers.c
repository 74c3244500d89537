/* A graphics driver registers itself with its adapter. Other drivers are listed under a key of the
 * registry, where each value's name is the path of a library. */
#include "diagnose/problems.h"

#include "base/memory.h"
#include "system/windows/wide.h"

#define VENDORS "SOFTWARE\\Khronos\\OpenCL\\Vendors"

static void check_library(struct texts *problems, const wchar_t *library) {
    char *path = vc_narrow(library);
    if (path && vc_folder_length(path) > 0 &&
        GetFileAttributesW(library) == INVALID_FILE_ATTRIBUTES)
        texts_append(problems, format_text("HKEY_LOCAL_MACHINE\\" VENDORS
                                           " names the driver %s, which does not exist; install "
                                           "that driver again, or delete the value",
                                           path));
    free(path);
}

void diagnose_drivers(struct texts *problems, bool is_unexplained) {
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, VENDORS, 0, KEY_QUERY_VALUE, &key) == ERROR_SUCCESS) {
        vc_wide name;
        for (DWORD i = 0; RegEnumValueW(key, i, name.text, &(DWORD){VC_PATH_BYTES}, NULL, NULL,
                                        NULL, NULL) == ERROR_SUCCESS;
             i++)
            check_library(problems, name.text);
        RegCloseKey(key);
    }
    if (is_unexplained)
        texts_append(problems,
                     format_text("the OpenCL loader knows no driver; install the graphics driver "
                                 "from NVIDIA, AMD or Intel, since the one from Windows Update "
                                 "may lack OpenCL"));
}

/* On Windows the library does not know PoCL's cache folder, and PoCL needs no ld. */
void diagnose_pocl(struct texts *problems, const char *cache_folder) {
    (void)problems, (void)cache_folder;
}
