#include "diagnose/problems.h"

#include "base/memory.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_in_folders(const char *program, const char *variable) {
    const char *setting = getenv(variable);
    char *folders = format_text("%s", setting ? setting : "");
    char *rest = NULL;
    bool found = false;
    for (const char *folder = strtok_r(folders, ":", &rest); folder && !found;
         folder = strtok_r(NULL, ":", &rest)) {
        char *path = format_text("%s/%s", folder, program);
        found = access(path, X_OK) == 0;
        free(path);
    }
    free(folders);
    return found;
}

/* PoCL links through Clang, which looks for ld in COMPILER_PATH and in PATH. */
static void check_linker(struct texts *problems) {
    if (!is_in_folders("ld", "COMPILER_PATH") && !is_in_folders("ld", "PATH"))
        texts_append(problems,
                     format_text("there is no ld on the PATH, and PoCL needs it for every kernel "
                                 "that is not in its cache; install binutils, or add the folder "
                                 "of ld to PATH"));
}

/* A crash or a full disk leaves a file empty, or filled with zeros. An intact file of the cache is
 * ELF or bitcode, and neither begins with a zero. */
static bool is_emptied(const char *path) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return false;
    const int first = fgetc(stream);
    fclose(stream);
    return first == EOF || first == 0;
}

static void check_cache(struct texts *problems, const char *folder) {
    /* A program's folder has its bitcode, and a library for each kernel and work-group size. */
    static const char *const compiled[] = {"*/*/program.bc", "*/*/*/*/*.so"};
    glob_t files = {0};
    for (size_t i = 0; i < COUNT_OF(compiled); i++) {
        char *pattern = format_text("%s/%s", folder, compiled[i]);
        glob(pattern, i > 0 ? GLOB_APPEND : 0, NULL, &files);
        free(pattern);
    }
    size_t emptied = 0;
    const char *example = NULL;
    for (size_t i = 0; i < files.gl_pathc; i++)
        if (is_emptied(files.gl_pathv[i]) && emptied++ == 0)
            example = files.gl_pathv[i];
    if (example)
        texts_append(problems,
                     format_text("PoCL's cache has emptied files, on which PoCL fails or aborts: "
                                 "%zu of %zu, such as %s; delete the cache folder %s, and PoCL "
                                 "compiles the kernels again",
                                 emptied, files.gl_pathc, example, folder));
    globfree(&files);
}

void diagnose_pocl(struct texts *problems, const char *cache_folder) {
    check_linker(problems);
    check_cache(problems, cache_folder);
}
