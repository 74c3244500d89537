/* The loader finds a driver through an ICD file, whose one line names the driver's library. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr
#include "diagnose/problems.h"

#include "base/memory.h"
#include "system/files.h"
#include "system/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SYSTEM_FOLDER[] = "/etc/OpenCL/vendors";

static const struct driver {
    const char *maker;
    const char *library;
    const char *icd_file;
} DRIVERS[] = {
    {"NVIDIA", "libnvidia-opencl.so.1", "nvidia.icd"},
    {"AMD", "libamdocl64.so", "amdocl64.icd"},
    {"Intel", "libigdrcl.so", "intel.icd"},
    {"Intel", "libintelocl.so", "intel64.icd"},
    {"Mesa", "libRusticlOpenCL.so.1", "rusticl.icd"},
    {"PoCL", "libpocl.so.2", "pocl.icd"},
};

static const char LIBRARY_FOLDERS[] =
    "/usr/lib/*-linux-gnu:/usr/lib64:/usr/lib:/usr/local/lib:/usr/local/nvidia/lib64:"
    "/.singularity.d/libs:/opt/rocm/lib:/opt/rocm/opencl/lib:/usr/lib/*-linux-gnu/intel-opencl:"
    "/usr/lib64/intel-opencl";

struct diagnosis {
    const char *variable; /* of the environment, if one says where the ICD files are */
    const char *place;
    bool is_of_conda;       /* the loader is, and reads its environment's folder */
    struct texts libraries; /* that are registered */
    struct texts *problems;
};

static const char *setting_of(const char *variable) {
    const char *value = getenv(variable);
    return value ? value : "";
}

/* The OpenCL loader has already loaded the library, or tried to, so this runs no new code. The
 * handle stays open, since drivers can crash when they are unloaded. */
static void check_library(struct diagnosis *diagnosis, const char *origin, const char *library) {
    texts_append(&diagnosis->libraries, format_text("%s", library));
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        texts_append(
            diagnosis->problems,
            format_text("%s names a driver that does not load (%s); install that driver again, "
                        "or add its folder to LD_LIBRARY_PATH",
                        origin, dlerror()));
    else if (!dlsym(handle, "clGetExtensionFunctionAddress"))
        texts_append(
            diagnosis->problems,
            format_text("%s names %s, which is no OpenCL driver; correct it", origin, library));
}

static void check_icd_file(struct diagnosis *diagnosis, const char *path) {
    FILE *stream = fopen(path, "r");
    if (!stream) {
        texts_append(
            diagnosis->problems,
            format_text("%s cannot be read (%s); make it readable, or install its driver again",
                        path, strerror(errno)));
        return;
    }
    char library[VC_PATH_BYTES];
    if (fgets(library, sizeof library, stream) && library[0] != '\n') {
        library[strcspn(library, "\n")] = '\0';
        check_library(diagnosis, path, library);
    } else {
        texts_append(
            diagnosis->problems,
            format_text("%s is empty; write the name of the driver's library into it", path));
    }
    fclose(stream);
}

/* Returns the number of ICD files. OCL_ICD_VENDORS may also name one file, or a library. */
static size_t check_icd_files(struct diagnosis *diagnosis) {
    const char *place = diagnosis->place;
    struct stat status;
    const bool is_folder = stat(place, &status) == 0 && S_ISDIR(status.st_mode);
    char *pattern = NULL;
    if (!is_folder && strstr(place, ".icd")) {
        pattern = strchr(place, '/') ? format_text("%s", place)
                                     : format_text("%s/%s", SYSTEM_FOLDER, place);
    } else if (!is_folder && strstr(place, ".so")) {
        check_library(diagnosis, diagnosis->variable, place);
        return 1;
    } else {
        pattern = format_text("%s/*.icd", place);
    }
    glob_t files = {0};
    const size_t count = glob(pattern, 0, NULL, &files) == 0 ? files.gl_pathc : 0;
    for (size_t i = 0; i < count; i++)
        check_icd_file(diagnosis, files.gl_pathv[i]);
    globfree(&files);
    free(pattern);
    return count;
}

/* Whether an ICD file names the library, in any version, or the loader has found it otherwise. */
static bool is_registered(const struct diagnosis *diagnosis, const char *library) {
    char *stem = format_text("%.*s", (int)strcspn(library, "."), library);
    bool found = dlopen(library, RTLD_LAZY | RTLD_NOLOAD) != NULL;
    for (size_t i = 0; i < diagnosis->libraries.count; i++)
        found |= strstr(diagnosis->libraries.items[i], stem) != NULL;
    free(stem);
    return found;
}

/* The library's path, or NULL. It is not loaded, since one driver can crash beside another. */
static char *find_library(const char *library) {
    char *folders = format_text("%s:%s", setting_of("LD_LIBRARY_PATH"), LIBRARY_FOLDERS);
    char *path = NULL;
    char *rest = NULL;
    for (const char *folder = strtok_r(folders, ":", &rest); folder && !path;
         folder = strtok_r(NULL, ":", &rest)) {
        char *pattern = format_text("%s/%s", folder, library);
        glob_t files = {0};
        if (glob(pattern, 0, NULL, &files) == 0)
            path = format_text("%s", files.gl_pathv[0]);
        globfree(&files);
        free(pattern);
    }
    free(folders);
    return path;
}

static void check_unregistered(struct diagnosis *diagnosis, const struct driver *driver) {
    char *path = is_registered(diagnosis, driver->library) ? NULL : find_library(driver->library);
    if (!path)
        return;
    if (diagnosis->variable)
        texts_append(
            diagnosis->problems,
            format_text("%s's driver %s is present but not registered in %s, where %s points; "
                        "unset that variable, or put the driver's path into a file %s there",
                        driver->maker, path, diagnosis->place, diagnosis->variable,
                        driver->icd_file));
    else if (diagnosis->is_of_conda)
        texts_append(
            diagnosis->problems,
            format_text("%s's driver %s is present but not registered with conda's loader; run: "
                        "echo %s > %s/%s",
                        driver->maker, path, path, diagnosis->place, driver->icd_file));
    else
        texts_append(
            diagnosis->problems,
            format_text("%s's driver %s is present but not registered, as is common in "
                        "containers; as root, run: mkdir -p %s && echo %s > %s/%s (without "
                        "root, use another folder and name it in OCL_ICD_VENDORS)",
                        driver->maker, path, SYSTEM_FOLDER, path, SYSTEM_FOLDER, driver->icd_file));
    free(path);
}

/* conda's loader, PREFIX/lib/libOpenCL.so.1, reads PREFIX/etc/OpenCL/vendors and not the system's
 * folder. Returns that folder, or NULL for any other loader. */
static char *folder_of_conda(void) {
    char cause[1];
    void *loader = vc_open_loader(cause, sizeof cause);
    Dl_info library;
    if (!loader || !dladdr(dlsym(loader, "clGetPlatformIDs"), &library))
        return NULL;
    char *parent =
        format_text("%.*s..", (int)vc_folder_length(library.dli_fname), library.dli_fname);
    char *prefix = vc_resolve_path(parent);
    char *records = format_text("%s/conda-meta", parent);
    char *folder =
        prefix && access(records, F_OK) == 0 ? format_text("%s%s", prefix, SYSTEM_FOLDER) : NULL;
    free(records);
    free(prefix);
    free(parent);
    return folder;
}

void diagnose_drivers(struct texts *problems, bool is_unexplained) {
    static const char *const variables[] = {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"};
    char *condas = folder_of_conda();
    struct diagnosis diagnosis = {.place = condas ? condas : SYSTEM_FOLDER,
                                  .is_of_conda = condas != NULL,
                                  .problems = problems};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (*setting_of(variables[i])) {
            diagnosis.variable = variables[i];
            diagnosis.place = setting_of(variables[i]);
        }
    }
    if (check_icd_files(&diagnosis) == 0 && is_unexplained)
        texts_append(problems,
                     format_text("there is no ICD file in %s, so the loader knows no driver; %s%s",
                                 diagnosis.place, diagnosis.variable ? "check " : "install one",
                                 diagnosis.variable ? diagnosis.variable : ""));
    for (size_t i = 0; i < COUNT_OF(DRIVERS); i++)
        check_unregistered(&diagnosis, &DRIVERS[i]);
    texts_free(&diagnosis.libraries);
    free(condas);
}
