#include "analysis/checkpoint.h"

#include "base/text.h"
#include "system/files.h"

#include <errno.h>
#include <stdio.h>

enum { NAME_BYTES = 4200 };

static bool refuse(const char *action, const char *path, const char *remedy, vc_error *error) {
    return VC_FAIL_AT(error, VICINAL_BAD_CHECKPOINT, vc_at_option("checkpoint"),
                      "the checkpoint %s cannot be %s: %s; %s", path, action, strerror(errno),
                      remedy);
}

static bool read_whole(vc_bytes *bytes, FILE *file, const char *path, vc_error *error) {
    unsigned char block[4096];
    while (!feof(file) && !ferror(file) && vc_ok(error))
        vc_put_bytes((vc_writer){bytes, error}, block,
                     (int64_t)fread(block, 1, sizeof block, file));
    return ferror(file) ? refuse("read", path, "name another file", error) : vc_ok(error);
}

bool vc_load_checkpoint(vc_record *record, const char *path, vc_error *error) {
    FILE *file = vc_open_file(path, "rb");
    if (!file)
        return errno == ENOENT || refuse("read", path, "name another file", error);
    vc_bytes bytes = {0};
    char name[NAME_BYTES] = "";
    vc_append(name, sizeof name, "the checkpoint %s", path);
    if (read_whole(&bytes, file, path, error))
        vc_join_state(record, (vicinal_state){bytes.count, bytes.data}, name, error);
    free(bytes.data);
    (void)fclose(file);
    return vc_ok(error);
}

static bool write_whole(const vc_bytes *state, const char *path) {
    FILE *file = vc_open_file(path, "wb");
    if (!file)
        return false;
    const bool written =
        fwrite(state->data, (size_t)state->count, 1, file) == 1 && vc_sync_file(file);
    return fclose(file) == 0 && written;
}

bool vc_save_checkpoint(const vc_bytes *state, const char *path, vc_error *error) {
    char draft[NAME_BYTES] = "";
    vc_append(draft, sizeof draft, "%s.part", path);
    if (write_whole(state, draft) && vc_replace_file(draft, path))
        return true;
    refuse("written", path, "name a file in a folder that exists, can be written and has room",
           error);
    vc_remove_file(draft);
    return false;
}
