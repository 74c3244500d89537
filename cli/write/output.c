#include "write/output.h"

#include "base/paths.h"
#include "system/draft.h"

#include <errno.h>
#include <string.h>

/* The program writes one file at a time, and a signal handler has to find it. */
static vc_draft draft;

void remove_unfinished_output(void) {
    vc_remove_draft(&draft);
}

static bool fail_to_write(const char *path, const char *cause) {
    return FAIL("cannot write %s: %s", path, cause);
}

/* A name such as /dev/stdout counts too: its file may be open for appending, and must not be
 * replaced. */
static bool is_standard_output(const char *path) {
    vc_file_status named;
    vc_file_status standard;
    return !path || is_standard_stream(path) ||
           (vc_status_of_path(path, &named) && vc_status_of_stream(stdout, &standard) &&
            vc_is_same_file(&named, &standard));
}

bool output_open(struct output *output, const char *path) {
    *output = (struct output){.stream = stdout, .path = path};
    if (is_standard_output(path))
        return true;
    if (!vc_open_draft(&draft, path))
        return fail_to_write(path, draft.failure);
    output->stream = draft.stream;
    return true;
}

bool flush_standard_output(void) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail_to_write("to standard output", strerror(errno));
}

bool output_close(struct output *output) {
    if (output->stream == stdout)
        return flush_standard_output();
    return vc_commit_draft(&draft) || fail_to_write(output->path, draft.failure);
}

static bool is_input(const vc_file_status *file, const char *input) {
    vc_file_status read;
    const bool exists = is_standard_stream(input) ? vc_status_of_stream(stdin, &read)
                                                  : vc_status_of_path(input, &read);
    return exists && vc_is_same_file(file, &read);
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
    if (vc_is_held(path))
        return fail_to_write(path, "another program has it open; close it there");
    struct output trial;
    if (!output_open(&trial, path))
        return false;
    vc_discard_draft(&draft);
    return true;
}
