/* The studies, which read a file for each recording. */
#include "base/memory.h"
#include "base/texts.h"
#include "command/commands.h"
#include "command/write.h"
#include "time/axis.h"
#include "write/output.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { RECORD_MEMBERS = 5 };

/* One file, and all that its record for the library points to. */
struct recording {
    struct settings settings; /* a copy, since the file may add its trials */
    struct call call;
    struct texts channels;
    vicinal_array array;
    double *times;
    vicinal_value members[RECORD_MEMBERS];
};

static vicinal_value names_of(const struct recording *recording) {
    return vicinal_values("names", VICINAL_KIND_TEXT, (const void *)recording->channels.items,
                          (int64_t)recording->channels.count);
}

static bool read_recording(struct recording *recording, vicinal_value *record,
                           vicinal_context *context, const struct settings *settings,
                           const char *file) {
    const struct table *table = &recording->call.table;
    recording->settings = *settings;
    recording->settings.file = file;
    recording->call = (struct call){context, .settings = &recording->settings};
    if (!check_output(settings->output, &file, 1) || !call_read(&recording->call))
        return false;
    for (size_t i = 0; i < table->selection.count; i++)
        texts_append(&recording->channels,
                     name_or_number(&table->columns, table->selection.columns[i]));
    recording->array = table_variable(table, 0);
    recording->times = make_time_axis(table);
    const vicinal_value trials = argument(&recording->settings, "trials");
    const vicinal_value members[RECORD_MEMBERS] = {
        vicinal_data("data", &recording->array), vicinal_text("name", file), names_of(recording),
        trials.kind ? trials : vicinal_integer("trials", 1),
        recording->times
            ? vicinal_values("times", VICINAL_KIND_NUMBER, recording->times, table->rows)
            : (vicinal_value){.name = "times"}};
    memcpy(recording->members, members, sizeof members);
    *record = vicinal_values(NULL, VICINAL_KIND_RECORD, recording->members, RECORD_MEMBERS);
    return true;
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

static bool call_study(struct recording *first, const vicinal_value *records,
                       vicinal_value **result) {
    const struct settings *settings = &first->settings;
    const int64_t in_a = (int64_t)settings->files_before_versus;
    vicinal_value further[] = {names_of(first), records[0], records[settings->file_count - 1]};
    size_t count = takes_conditions(settings->command) || settings->has_versus ? 3 : 2;
    if (takes_groups(settings->command)) {
        further[1] = vicinal_values(NULL, VICINAL_KIND_LIST, records, in_a);
        further[2] = vicinal_values(NULL, VICINAL_KIND_LIST, records + in_a,
                                    (int64_t)settings->file_count - in_a);
    }
    further[1].name = settings->command.info->arrays[0];
    further[2].name = settings->command.info->arrays[1];
    if (further[2].name)
        first->call.list_count = 0;
    else /* the only file is the call's own table, whose lines a message can name */
        count = 1;
    return call_by_name(&first->call, further, count, result);
}

bool run_study(vicinal_context *context, struct settings *settings) {
    struct recording *recordings = allocate(settings->file_count, sizeof *recordings);
    vicinal_value *records = allocate(settings->file_count, sizeof *records);
    struct links links = {0};
    vicinal_value *result = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < settings->file_count; i++)
        ok = read_recording(&recordings[i], &records[i], context, settings, settings->files[i]);
    ok = ok && read_links(&links, &recordings->call) && call_study(recordings, records, &result) &&
         write_analysis(&recordings->call, result);
    /* The lists that the call has made of the first file's columns are released with the others. */
    for (size_t i = 0; i < settings->argument_count; i++)
        if (strcmp(settings->arguments[i].name, "links") != 0)
            settings->arguments[i] = recordings->settings.arguments[i];
    vicinal_free(result);
    vicinal_free(links.network);
    free(links.places);
    for (size_t i = 0; i < settings->file_count; i++) {
        free(recordings[i].times);
        texts_free(&recordings[i].channels);
        table_free(&recordings[i].call.table);
    }
    free(records);
    free(recordings);
    return ok;
}
