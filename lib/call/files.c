/* Saves and loads results, and writes JSON. */
#include "call/host.h"
#include "result/document.h"
#include "result/fields.h"
#include "result/json.h"
#include "system/draft.h"

#include <errno.h>
#include <string.h>

/* Call it while errno still has the cause. */
static void refuse_file(vicinal_context *context, const char *path, const char *action,
                        const char *cause) {
    char described[256];
    context->report.error_number = errno;
    vc_describe_errno(errno, described, sizeof described);
    vc_record_error(&context->error, VICINAL_FILE_FAILED, "%s cannot be %s: %s", path, action,
                    cause ? cause : described);
}

static bool check_given(const void *argument, const char *name, vc_error *error) {
    return argument || VC_FAIL(error, VICINAL_BAD_ARGUMENT, "%s is NULL", name);
}

static bool check_path(const char *path, vc_error *error) {
    return (path || VC_FAIL(error, VICINAL_BAD_ARGUMENT, "the path must be a text")) &&
           (!strstr(path, VC_NULL_CHARACTER) ||
            VC_FAIL(error, VICINAL_BAD_ARGUMENT, "a path cannot hold a null character"));
}

/* The commit of a draft notices a write that failed. */
static int write_to_draft(const char *text, int64_t bytes, void *stream) {
    (void)fwrite(text, 1, (size_t)bytes, stream);
    return 0;
}

static void write_file(vicinal_context *context, const vicinal_value *document, const char *path) {
    vc_draft draft;
    const bool is_open = vc_open_draft(&draft, path);
    if (is_open && !vc_write_json(document, write_to_draft, draft.stream, &context->error))
        vc_discard_draft(&draft);
    else if (!is_open || !vc_commit_draft(&draft))
        refuse_file(context, path, "written", draft.failure);
}

static bool is_option_of_numbers(const char *name) {
    const vc_option *option = vc_options;
    while (option->info.name && (!name || strcmp(option->info.name, name) != 0))
        option++;
    return option->info.name && vc_holds_number(option);
}

/* A host that has only doubles gives a k of 4 as 4.0, which the file is to hold as 4. */
/* NOLINTNEXTLINE(misc-no-recursion): `depth` ends it. */
static void restore_integers(vc_tree *tree, vicinal_value *option, int depth) {
    int64_t integer;
    if (vc_as_integer(option, true, &integer) && !is_option_of_numbers(option->name))
        *option = vicinal_integer(option->name, integer);
    if (option->kind != VICINAL_KIND_RECORD || !vc_is_well_formed(option) || depth == 0)
        return;
    vicinal_value *members = vc_tree_copy(tree, option->data, option->shape[0], sizeof *members);
    option->data = members;
    for (int64_t i = 0; members && i < option->shape[0]; i++)
        restore_integers(tree, &members[i], depth - 1);
}

vicinal_status vicinal_save(vicinal_context *context, const vicinal_value *result, const char *path,
                            const vicinal_host *callers_host) {
    vicinal_host host;
    if (vc_begin_hosted_call(context, &host, callers_host) &&
        check_given(result, "result", &context->error) && check_path(path, &context->error)) {
        vc_builder members = {.tree = vc_new_tree(&context->error)};
        if (members.tree)
            vc_conform(&members, result, host.flags, "what is to be saved");
        for (int64_t i = 0; (host.flags & VICINAL_WHOLE_NUMBERS) && i < members.count; i++)
            if (strcmp(members.members[i].name, "options") == 0)
                restore_integers(members.tree, &members.members[i], 2);
        vicinal_value *document = vc_hand_over(&members, 0);
        if (document)
            write_file(context, document, path);
        vicinal_free(document);
    }
    return vc_end_hosted_call(context);
}

static void read_file(vicinal_context *context, vc_builder *document, const char *path) {
    FILE *file = vc_open_file(path, "rb");
    if (!file) {
        refuse_file(context, path, "read", NULL);
        return;
    }
    const vicinal_value parsed = vc_read_json(document->tree, file, path);
    if (ferror(file)) { /* that is the cause, and not the text that it has cut short */
        vc_clear_error(&context->error);
        refuse_file(context, path, "read", NULL);
    }
    (void)fclose(file);
    if (vc_ok(&context->error) && vc_conform(document, &parsed, 0, path)) {
        vc_renumber_channels(document, 0, context->index_base);
        vc_tabulate(document);
    }
}

vicinal_status vicinal_load(vicinal_context *context, const char *path,
                            const vicinal_host *callers_host, vicinal_value **result) {
    vicinal_host host;
    if (result)
        *result = NULL;
    if (vc_begin_hosted_call(context, &host, callers_host) && check_path(path, &context->error) &&
        vc_check_room(result, &context->error)) {
        vc_builder members = {.tree = vc_new_tree(&context->error)};
        if (members.tree)
            read_file(context, &members, path);
        *result = vc_hand_over(&members, host.flags);
    }
    return vc_end_hosted_call(context);
}

vicinal_status vicinal_write_json(vicinal_context *context, const vicinal_value *value,
                                  vicinal_writer write, void *data) {
    if (!vc_enter(context))
        return vc_status_of(context);
    if (!value || !write)
        vc_record_error(&context->error, VICINAL_BAD_ARGUMENT, "the value or the writer is NULL");
    else if (!vc_write_json(value, write, data, &context->error))
        refuse_file(context, "the JSON", "written", NULL);
    return vc_status_of(context);
}
