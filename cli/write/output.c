#include "write/output.h"

#include "base/interrupt.h"
#include "base/memory.h"
#include "read/table.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_to_write(const char *path) {
    return FAIL("cannot write %s: %s", path, strerror(errno));
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* A name such as /dev/stdout counts too: its file may be open for appending, and must not be
 * replaced. */
static bool is_standard_output(const char *path) {
    struct stat named;
    struct stat standard;
    return !path || is_standard_stream(path) ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            is_same_file(&named, &standard));
}

static mode_t mode_of_new_file(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void release(struct output *output) {
    remove_on_interrupt(NULL);
    free(output->temporary);
    free(output->target);
}

static void discard(struct output *output) {
    if (output->temporary)
        unlink(output->temporary);
    release(output);
}

static bool open_temporary(struct output *output, mode_t mode) {
    output->target = realpath(output->path, NULL);
    if (!output->target)
        output->target = format_text("%s", output->path);
    const char *slash = strrchr(output->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - output->target) : 0;
    output->temporary = format_text("%.*s.vicinal-XXXXXX", folder_length, output->target);
    remove_on_interrupt(output->temporary);
    const int descriptor = mkstemp(output->temporary);
    if (descriptor < 0) {
        fail_to_write(output->path);
        release(output);
        return false;
    }
    fchmod(descriptor, mode); /* some file systems have no modes */
    output->stream = fdopen(descriptor, "wb");
    if (!output->stream) {
        fail_to_write(output->path);
        close(descriptor);
        discard(output);
    }
    return output->stream != NULL;
}

bool output_open(struct output *output, const char *path) {
    *output = (struct output){.stream = stdout, .path = path};
    if (is_standard_output(path))
        return true;
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? open_temporary(output, mode_of_new_file()) : fail_to_write(path);
    if (S_ISREG(old.st_mode))
        return access(path, W_OK) == 0 ? open_temporary(output, old.st_mode & 0777)
                                       : fail_to_write(path);
    output->stream = fopen(path, "wb");
    return output->stream || fail_to_write(path);
}

bool flush_standard_output(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || fail_to_write("to standard output");
}

bool output_close(struct output *output) {
    if (output->stream == stdout)
        return flush_standard_output();
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!output->temporary || fsync(fileno(output->stream)) == 0);
    ok = fclose(output->stream) == 0 && ok;
    if (ok && (!output->temporary || rename(output->temporary, output->target) == 0)) {
        release(output);
        return true;
    }
    fail_to_write(output->path);
    discard(output);
    return false;
}

static bool is_input(const struct stat *file, const char *input) {
    struct stat read;
    const int failed = is_standard_stream(input) ? fstat(STDIN_FILENO, &read) : stat(input, &read);
    return !failed && is_same_file(file, &read);
}

bool check_output(const char *path, const char *const *inputs, size_t input_count) {
    if (is_standard_output(path))
        return true;
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode) && !S_ISDIR(old.st_mode))
        return true; /* opening and closing a pipe as a check would end its reader's input */
    for (size_t i = 0; exists && i < input_count; i++)
        if (inputs[i] && is_input(&old, inputs[i]))
            return FAIL("the output %s would replace the input; choose another name", path);
    struct output trial;
    if (!output_open(&trial, path))
        return false;
    fclose(trial.stream);
    discard(&trial);
    return true;
}
