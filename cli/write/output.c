#include "write/output.h"

#include "base/memory.h"
#include "read/table.h"
#include "system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char *_Atomic unfinished_file;

void remove_unfinished_output(void) {
    const char *path = unfinished_file;
    if (path)
        vc_remove_file(path);
}

static bool fail_to_write(const char *path) {
    return FAIL("cannot write %s: %s", path, strerror(errno));
}

static bool is_same_file(const vc_file_status *a, const vc_file_status *b) {
    return a->volume == b->volume && a->number == b->number && (a->volume || a->number);
}

/* A name such as /dev/stdout counts too: its file may be open for appending, and must not be
 * replaced. */
static bool is_standard_output(const char *path) {
    vc_file_status named;
    vc_file_status standard;
    return !path || is_standard_stream(path) ||
           (vc_status_of_path(path, &named) && vc_status_of_stream(stdout, &standard) &&
            is_same_file(&named, &standard));
}

static void release(struct output *output) {
    unfinished_file = NULL;
    free(output->temporary);
    free(output->target);
}

static void discard(struct output *output) {
    if (output->temporary)
        vc_remove_file(output->temporary);
    release(output);
}

/* `old` is the file that will be replaced, or NULL. */
static bool open_temporary(struct output *output, const vc_file_status *old) {
    output->target = vc_resolve_path(output->path);
    if (!output->target)
        output->target = format_text("%s", output->path);
    output->temporary =
        format_text("%.*s.vicinal-XXXXXX", (int)vc_folder_length(output->target), output->target);
    unfinished_file = output->temporary;
    output->stream = vc_create_unique_file(output->temporary);
    if (!output->stream) {
        fail_to_write(output->path);
        release(output);
        return false;
    }
    vc_set_permissions(output->stream, old);
    return true;
}

bool output_open(struct output *output, const char *path) {
    *output = (struct output){.stream = stdout, .path = path};
    if (is_standard_output(path))
        return true;
    vc_file_status old;
    if (!vc_status_of_path(path, &old))
        return errno == ENOENT ? open_temporary(output, NULL) : fail_to_write(path);
    if (old.kind == VC_REGULAR_FILE)
        return vc_may_write(path) ? open_temporary(output, &old) : fail_to_write(path);
    output->stream = vc_open_file(path, "wb");
    return output->stream || fail_to_write(path);
}

bool flush_standard_output(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) || fail_to_write("to standard output");
}

bool output_close(struct output *output) {
    if (output->stream == stdout)
        return flush_standard_output();
    bool ok = fflush(output->stream) == 0 && !ferror(output->stream) &&
              (!output->temporary || vc_sync_file(output->stream));
    ok = fclose(output->stream) == 0 && ok;
    if (ok && (!output->temporary || vc_replace_file(output->temporary, output->target))) {
        release(output);
        return true;
    }
    fail_to_write(output->path);
    discard(output);
    return false;
}

static bool is_input(const vc_file_status *file, const char *input) {
    vc_file_status read;
    const bool exists = is_standard_stream(input) ? vc_status_of_stream(stdin, &read)
                                                  : vc_status_of_path(input, &read);
    return exists && is_same_file(file, &read);
}

bool check_output(const char *path, const char *const *inputs, size_t input_count) {
    if (is_standard_output(path))
        return true;
    vc_file_status old;
    const bool exists = vc_status_of_path(path, &old);
    if (exists && old.kind == VC_PIPE_OR_DEVICE)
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
