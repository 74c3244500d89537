/* The studies, which read a file for each recording. */
#include "base/memory.h"
#include "command/commands.h"
#include "command/write.h"
#include "write/output.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

struct study_file {
    struct settings settings; /* a copy, since the file may add its trials */
    struct call call;
};

enum { RECORD_MEMBERS = 6 };

/* A whole file or one subject of it, and what its record for the library points to. */
struct recording {
    char *name;
    vicinal_array array;
    vicinal_value members[RECORD_MEMBERS];
};

static bool read_file(struct study_file *file, vicinal_context *context,
                      const struct settings *settings, const char *path) {
    file->settings = *settings;
    file->settings.file = path;
    file->call = (struct call){context, .settings = &file->settings};
    return check_output(settings->output, &path, 1) && call_read(&file->call);
}

/* The subjects that are recordings of their own. The other studies pool a file's trials. */
static int64_t count_subjects(const struct study_file *file) {
    return takes_groups(file->settings.command) ? file->call.parts.subject_count : 0;
}

static int64_t count_recordings(const struct study_file *files, size_t file_count) {
    int64_t count = 0;
    for (size_t i = 0; i < file_count; i++)
        count += count_subjects(&files[i]) ? count_subjects(&files[i]) : 1;
    return count;
}

/* `subject` is NULL for the whole file. */
static vicinal_value make_record(struct recording *recording, const struct study_file *file,
                                 const struct subject *subject) {
    vicinal_array *array = &recording->array;
    vicinal_value trials = argument(&file->settings, "trials");
    *array = table_variable(&file->call.table, 0);
    recording->name = format_text("%s%s%s", file->settings.file, subject ? ", subject " : "",
                                  subject ? subject->label : "");
    if (subject) {
        array->data = (const char *)array->data + subject->first_row * array->row_stride;
        array->rows = subject->rows;
        trials =
            vicinal_values("trials", VICINAL_KIND_INTEGER,
                           file->call.parts.trial_lengths + subject->first_trial, subject->trials);
    }
    const vicinal_value members[RECORD_MEMBERS] = {
        vicinal_data("data", array),
        vicinal_text("name", recording->name),
        names_of(&file->call),
        subject ? vicinal_text("subject", subject->label) : (vicinal_value){.name = "subject"},
        trials.kind ? trials : vicinal_integer("trials", 1),
        file->call.times
            ? vicinal_values("times", VICINAL_KIND_NUMBER,
                             file->call.times + (subject ? subject->first_row : 0), array->rows)
            : (vicinal_value){.name = "times"}};
    memcpy(recording->members, members, sizeof members);
    return vicinal_values(NULL, VICINAL_KIND_RECORD, recording->members, RECORD_MEMBERS);
}

static void make_records(vicinal_value *records, struct recording *recordings,
                         const struct study_file *files, size_t file_count) {
    for (const struct study_file *file = files; file < files + file_count; file++) {
        if (count_subjects(file) == 0)
            *records++ = make_record(recordings++, file, NULL);
        for (int64_t i = 0; i < count_subjects(file); i++)
            *records++ = make_record(recordings++, file, &file->call.parts.subjects[i]);
    }
}

/* ---- Links ---- */

/* Both of these stay NULL unless they are needed. */
struct links {
    vicinal_value *network;
    int64_t *places; /* [link][source, target] */
};

static bool load_network(struct links *links, const struct call *call, const char *path) {
    if (!check_output(call->settings->output, &path, 1))
        return false;
    if (vicinal_load(call->context, path, NULL, &links->network) != VICINAL_OK)
        return FAIL("%s", vicinal_error(call->context));
    vicinal_value network = *links->network;
    network.name = "links";
    set_argument(call->settings, network);
    return true;
}

static bool find_end(struct call *call, const char *text, size_t length, int64_t *place) {
    char *column = format_text("%.*s", (int)length, text);
    vicinal_value found = vicinal_text("links", column);
    const bool ok = find_places(call, &found) &&
                    (found.shape[0] == 1 ||
                     FAIL("each end of a link is one column, but --links has %s", column));
    *place = ok ? *(const int64_t *)found.data : 0;
    free((void *)found.data);
    free(column);
    return ok;
}

/* A column by itself is both ends, as storage needs it. */
static bool list_links(struct links *links, struct call *call, const char *text) {
    int64_t count = 0;
    links->places = allocate(strlen(text) + 1, 2 * sizeof *links->places);
    for (bool is_last = false; !is_last; count++) {
        const size_t length = strcspn(text, ",");
        const size_t of_source = strcspn(text, ",:");
        const size_t to_target = of_source < length ? of_source + 1 : 0;
        if (!find_end(call, text, of_source, &links->places[2 * count]) ||
            !find_end(call, text + to_target, length - to_target, &links->places[2 * count + 1]))
            return false;
        is_last = !text[length];
        text += length + 1;
    }
    set_argument(call->settings, (vicinal_value){"links", VICINAL_KIND_INTEGER, .axes = 2,
                                                 .shape = {count, 2}, .data = links->places});
    return true;
}

static bool read_links(struct links *links, struct call *call) {
    const char *text = argument(call->settings, "links").text;
    const char *dot = text ? strrchr(text, '.') : NULL;
    if (dot && strcasecmp(dot, ".json") == 0)
        return load_network(links, call, text);
    return !text || list_links(links, call, text);
}

/* ---- The call ---- */

static bool call_study(struct study_file *files, vicinal_value **result) {
    struct study_file *first = &files[0];
    const struct settings *settings = &first->settings;
    const int64_t in_a = count_recordings(files, settings->files_before_versus);
    const int64_t in_all = count_recordings(files, settings->file_count);
    struct recording *recordings = allocate((size_t)in_all, sizeof *recordings);
    vicinal_value *records = allocate((size_t)in_all, sizeof *records);
    make_records(records, recordings, files, settings->file_count);
    vicinal_value further[] = {records[0], records[in_all - 1]};
    size_t count = takes_conditions(settings->command) || settings->has_versus ? 2 : 1;
    if (takes_groups(settings->command)) {
        further[0] = vicinal_values(NULL, VICINAL_KIND_LIST, records, in_a);
        further[1] = vicinal_values(NULL, VICINAL_KIND_LIST, records + in_a, in_all - in_a);
    }
    further[0].name = settings->command.info->arrays[0];
    further[1].name = settings->command.info->arrays[1];
    if (further[1].name)
        first->call.list_count = 0;
    else /* the only file is the call's own table, whose lines a message can name */
        count = 0;
    const bool ok = call_by_name(&first->call, further, count, result);
    for (int64_t i = 0; i < in_all; i++)
        free(recordings[i].name);
    free(records);
    free(recordings);
    return ok;
}

bool run_study(vicinal_context *context, struct settings *settings) {
    struct study_file *files = allocate(settings->file_count, sizeof *files);
    struct links links = {0};
    vicinal_value *result = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < settings->file_count; i++)
        ok = read_file(&files[i], context, settings, settings->files[i]);
    ok = ok && read_links(&links, &files->call) && call_study(files, &result) &&
         write_analysis(&files->call, result);
    vicinal_free(result);
    vicinal_free(links.network);
    free(links.places);
    for (size_t i = 0; i < settings->file_count; i++)
        call_free(&files[i].call);
    /* The lists that the call has made of the first file's columns are released with the others. */
    for (size_t i = 0; i < settings->argument_count; i++)
        if (strcmp(settings->arguments[i].name, "links") != 0)
            settings->arguments[i] = files->settings.arguments[i];
    free(files);
    return ok;
}
