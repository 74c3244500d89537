#include "result/document.h"

#include "base/size.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* ---- The format ---- */

/* The lengths that several members of a document share. */
typedef enum extent {
    NONE,
    ANY,
    CHANNELS,
    DELAYS,
    HISTORIES,
    STEPS,
    LINKS,
    WINDOWS,
    UNITS_IN_A,
    UNITS_IN_B,
    EXTENTS
} extent;

typedef struct key {
    const char *name;
    vicinal_kind kind;
    extent shape[VICINAL_MAX_AXES];
    enum { REQUIRED, OPTIONAL, MAY_BE_NULL } presence;
    int64_t least;  /* of an integer */
    extent range;   /* how many values an integer may take from there */
    extent defines; /* by its length, or if it has no axes by its value */
    /* Of a record, ended by a key without a kind; or the one key of a list's entries. */
    const struct key *members;
    bool is_place;
    bool is_open; /* a record that keeps the members that the format does not name */
} key;

#define BOOLEAN VICINAL_KIND_BOOLEAN
#define INTEGER VICINAL_KIND_INTEGER
#define NUMBER VICINAL_KIND_NUMBER
#define TEXT VICINAL_KIND_TEXT
#define KEY(key_name, ...)                                                                         \
    { .name = (key_name), .kind = __VA_ARGS__ }
#define CHANNEL INTEGER, .is_place = true, .range = CHANNELS
#define RECORD(...) VICINAL_KIND_RECORD, .members = ((const key[]){__VA_ARGS__, {0}})
#define LIST(length, ...)                                                                          \
    VICINAL_KIND_LIST, .shape = {length}, .members = ((const key[]){KEY("", __VA_ARGS__)})

#define PLACE_OF_WARNING(name) KEY(name, INTEGER, .is_place = true, .presence = OPTIONAL)
#define WARNING                                                                                    \
    RECORD(KEY("name", TEXT), KEY("message", TEXT), KEY("variable", TEXT, .presence = OPTIONAL),   \
           PLACE_OF_WARNING("chunk"), PLACE_OF_WARNING("row"), PLACE_OF_WARNING("column"),         \
           KEY("chunks", INTEGER, .presence = OPTIONAL))

/* The keys of every kind. The arguments are the options that a reader relies on. */
#define HEAD(...)                                                                                  \
    KEY("format", TEXT), KEY("version", INTEGER), KEY("kind", TEXT),                               \
        KEY("written_by", TEXT, .presence = OPTIONAL),                                             \
        KEY("channels", TEXT, .shape = {ANY}, .defines = CHANNELS),                                \
        KEY("options",                                                                             \
            RECORD(__VA_ARGS__, KEY("discrete", CHANNEL, .shape = {ANY}, .presence = OPTIONAL),    \
                   KEY("conditional", CHANNEL, .shape = {ANY}, .presence = OPTIONAL)),             \
            .is_open = true),                                                                      \
        KEY("warnings", LIST(ANY, WARNING))

#define FINDING                                                                                    \
    RECORD(KEY("channel", CHANNEL), KEY("lag", INTEGER), KEY("estimate", NUMBER),                  \
           KEY("p_value", NUMBER), KEY("statistic", TEXT, .presence = OPTIONAL))

/* The first release wrote none of these. */
#define OF_EACH_PAIR(name, kind)                                                                   \
    KEY(name, kind, .shape = {CHANNELS, CHANNELS}, .presence = OPTIONAL)
#define PAIRS OF_EACH_PAIR("untested", BOOLEAN), KEY("undirected", BOOLEAN, .presence = OPTIONAL)

static const key TARGET[] = {KEY("channel", CHANNEL),
                             KEY("significant", BOOLEAN),
                             KEY("past", INTEGER, .shape = {ANY}),
                             KEY("sources", LIST(ANY, FINDING)),
                             KEY("links", LIST(ANY, FINDING)),
                             KEY("estimate", NUMBER),
                             KEY("p_value", NUMBER),
                             KEY("fine_p_value", NUMBER),
                             KEY("schemes", TEXT, .shape = {ANY}),
                             {0}};

#define STUDY_HEAD(...)                                                                            \
    HEAD(KEY("measure", TEXT), KEY("delays", INTEGER, .shape = {ANY}), __VA_ARGS__),               \
        KEY("sources", CHANNEL, .shape = {ANY}, .defines = LINKS),                                 \
        KEY("targets", CHANNEL, .shape = {LINKS}), KEY("histories", INTEGER, .shape = {LINKS}),    \
        KEY("undirected", BOOLEAN), KEY("arrangements", INTEGER, .least = 1),                      \
        KEY("exhaustive", BOOLEAN)

/* The arguments are the shape that each of these has. */
#define STUDY_TESTS(...)                                                                           \
    KEY("null_lows", NUMBER, .shape = {__VA_ARGS__}),                                              \
        KEY("null_highs", NUMBER, .shape = {__VA_ARGS__}),                                         \
        KEY("uncorrected_p_values", NUMBER, .shape = {__VA_ARGS__}),                               \
        KEY("p_values", NUMBER, .shape = {__VA_ARGS__}),                                           \
        KEY("significant", BOOLEAN, .shape = {__VA_ARGS__})

static const key CLUSTER[] = {KEY("link", INTEGER, .is_place = true, .range = LINKS),
                              KEY("first", INTEGER, .is_place = true, .range = WINDOWS),
                              KEY("last", INTEGER, .is_place = true, .range = WINDOWS),
                              KEY("mass", NUMBER),
                              KEY("p_value", NUMBER),
                              {0}};

static const key KINDS[] = {
    KEY("time-course",
        RECORD(STUDY_HEAD(KEY("window", INTEGER, .least = 1)),
               KEY("starts", INTEGER, .shape = {ANY}, .defines = WINDOWS),
               KEY("times", NUMBER, .shape = {WINDOWS}),
               KEY("seconds", NUMBER, .shape = {WINDOWS}, .presence = OPTIONAL),
               KEY("estimates", NUMBER, .shape = {LINKS, WINDOWS}),
               KEY("best_delays", INTEGER, .shape = {LINKS, WINDOWS}, .least = -1),
               KEY("null_means", NUMBER, .shape = {LINKS, WINDOWS}), STUDY_TESTS(LINKS, WINDOWS),
               KEY("clusters", LIST(ANY, VICINAL_KIND_RECORD, .members = CLUSTER)))),
    KEY("comparison",
        RECORD(STUDY_HEAD(KEY("paired", BOOLEAN)), KEY("design", TEXT),
               KEY("count_a", INTEGER, .least = 1, .defines = UNITS_IN_A),
               KEY("count_b", INTEGER, .least = 1, .defines = UNITS_IN_B),
               KEY("estimates_a", NUMBER, .shape = {LINKS}),
               KEY("estimates_b", NUMBER, .shape = {LINKS}),
               KEY("differences", NUMBER, .shape = {LINKS}), STUDY_TESTS(LINKS),
               KEY("recordings_a", NUMBER, .shape = {LINKS, UNITS_IN_A}, .presence = OPTIONAL),
               KEY("recordings_b", NUMBER, .shape = {LINKS, UNITS_IN_B}, .presence = OPTIONAL))),
    KEY("network",
        RECORD(HEAD(KEY("measure", TEXT)),
               KEY("targets", LIST(ANY, VICINAL_KIND_RECORD, .members = TARGET)),
               OF_EACH_PAIR("p_values", NUMBER), OF_EACH_PAIR("strengths", NUMBER), PAIRS)),
    KEY("pairwise",
        RECORD(HEAD(KEY("measure", TEXT)),
               KEY("delays", INTEGER, .shape = {ANY}, .defines = DELAYS),
               KEY("estimates", NUMBER, .shape = {CHANNELS, CHANNELS, DELAYS}),
               KEY("best_delays", INTEGER, .shape = {CHANNELS, CHANNELS}, .least = -1),
               KEY("p_values", NUMBER, .shape = {CHANNELS, CHANNELS}, .presence = MAY_BE_NULL),
               KEY("adjacency", BOOLEAN, .shape = {CHANNELS, CHANNELS}, .presence = MAY_BE_NULL),
               OF_EACH_PAIR("null_limits", NUMBER),
               KEY("pasts", LIST(CHANNELS, INTEGER, .shape = {ANY})), PAIRS)),
    KEY("embedding", RECORD(HEAD(KEY("criterion", TEXT),
                                 KEY("max_history", INTEGER, .least = 1, .defines = HISTORIES),
                                 KEY("max_step", INTEGER, .least = 1, .defines = STEPS)),
                            KEY("history", INTEGER, .least = 1, .range = HISTORIES),
                            KEY("step", INTEGER, .least = 1, .range = STEPS),
                            KEY("scores", NUMBER, .shape = {HISTORIES, STEPS}))),
};

/* ---- Checking a document ---- */

typedef struct checker {
    vc_tree *tree;
    uint32_t host_flags;
    const char *name;
    int64_t extents[EXTENTS];
    char path[160]; /* of the member that is being checked, such as targets[2].links */
} checker;

static bool refuse(const checker *check, const char *fault) {
    return VC_FAIL(check->tree->error, VICINAL_BAD_DATA, "%s is damaged: %s %s", check->name,
                   check->path + (*check->path == '.'), fault);
}

static bool conform_integer(const checker *check, const key *format, vicinal_value *value) {
    const int64_t base = format->is_place ? vc_index_base(check->host_flags) : 0;
    const int64_t least = format->least + base;
    const int64_t most = format->range ? least - 1 + check->extents[format->range] : INT64_MAX - 1;
    int64_t integer;
    if (!vc_as_integer(value, true, &integer))
        return refuse(check, "must be an integer");
    *value = vicinal_integer(NULL, integer >= least ? integer - base : 0);
    if (integer >= least && integer <= most)
        return true;
    char fault[96] = "";
    vc_append(fault, sizeof fault, "is %" PRId64 ", and must be at %s %" PRId64, integer,
              integer < least ? "least" : "most", integer < least ? least : most);
    return refuse(check, fault);
}

static bool conform_single(const checker *check, const key *format, vicinal_value *value) {
    if (format->kind == INTEGER)
        return conform_integer(check, format, value);
    if (format->kind == NUMBER) {
        double number = NAN;
        const bool is_number = value->kind == VICINAL_KIND_NULL || vc_as_number(value, &number);
        *value = vicinal_number(NULL, number);
        return is_number || refuse(check, "must be a number");
    }
    return (value->kind == format->kind && value->axes == 0 && vc_is_well_formed(value)) ||
           refuse(check, format->kind == TEXT ? "must be a text" : "must be true or false");
}

/* Some hosts drop the axes of length 1. */
static bool has_shape(const vicinal_value *value, int64_t axes, const int64_t *shape) {
    int64_t given = 0;
    for (int64_t axis = 0; axis <= axes; axis++) {
        if (axis < axes && shape[axis] == 1)
            continue;
        while (given < value->axes && value->shape[given] == 1)
            given++;
        if (axis < axes && (given == value->axes || value->shape[given++] != shape[axis]))
            return false;
    }
    return given == value->axes;
}

/* Checks the part of an array that has the axes from `axis`, as lists within lists or dense. If the
 * array has its memory, the elements go there, from place `first`. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the array has axes. */
static bool gather(const checker *check, const key *format, const vicinal_value *array,
                   int64_t axis, int64_t first, vicinal_value part) {
    const int64_t axes = array->axes - axis;
    const bool is_nested = axes > 1 && part.kind == VICINAL_KIND_LIST;
    if (!vc_is_well_formed(&part) || part.kind == VICINAL_KIND_RECORD ||
        !has_shape(&part, is_nested ? 1 : axes, array->shape + axis))
        return refuse(check, "does not have the shape that the rest of the file gives it");
    if (array->data && (check->host_flags & VICINAL_COLUMN_MAJOR))
        vc_reorder(check->tree, &part, false);
    const int64_t length = is_nested ? array->shape[axis] : vc_max(vc_length(&part), !part.axes);
    for (int64_t i = 0; i < length && vc_ok(check->tree->error); i++) {
        vicinal_value element = vc_element(&part, i);
        if (is_nested)
            gather(check, format, array, axis + 1, first * length + i, element);
        else if (conform_single(check, format, &element))
            vc_set_element(array, first * length + i, &element);
    }
    return vc_ok(check->tree->error);
}

/* Nothing is allocated until the whole shape is known to be there. */
static vicinal_value conform_array(const checker *check, const key *format,
                                   const vicinal_value *given) {
    vicinal_value array = {.kind = format->kind};
    for (const extent *axis = format->shape; *axis; axis++)
        array.shape[array.axes++] = *axis == ANY ? vc_length(given) : check->extents[*axis];
    if (!gather(check, format, &array, 0, 0, *given))
        return vc_null(NULL);
    array = vc_new_array(check->tree, NULL, format->kind, array.axes, array.shape);
    if (array.data)
        gather(check, format, &array, 0, 0, *given);
    return array;
}

static bool is_named(const key *members, const char *name) {
    while (members->kind && strcmp(members->name, name) != 0)
        members++;
    return members->kind;
}

static vicinal_value conform(checker *check, const key *format, const vicinal_value *given);

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the format does. */
static void conform_members(checker *check, vc_builder *record, const key *format,
                            const vicinal_value *given) {
    if (given->kind != VICINAL_KIND_RECORD) {
        refuse(check, "must be a record");
        return;
    }
    for (int64_t i = 0; format->is_open && i < given->shape[0]; i++)
        if (vc_members(given)[i].name && !is_named(format->members, vc_members(given)[i].name))
            vc_push(record, vc_members(given)[i]);
    const size_t path_length = strlen(check->path);
    for (const key *member = format->members; member->kind && vc_ok(check->tree->error); member++) {
        const vicinal_value *found = vicinal_find(given, member->name);
        vc_append(check->path, sizeof check->path, ".%s", member->name);
        if (found)
            vc_push(record, conform(check, member, found));
        else if (member->presence != OPTIONAL)
            refuse(check, "is missing");
        check->path[path_length] = '\0';
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the format does. */
static void conform_entries(checker *check, vc_builder *list, const key *format,
                            const vicinal_value *given) {
    const int64_t length = vc_length(given);
    const size_t path_length = strlen(check->path);
    if (format->shape[0] != ANY && length != check->extents[format->shape[0]])
        refuse(check, "does not have the length that the rest of the file gives it");
    for (int64_t i = 0; i < length && vc_ok(check->tree->error); i++) {
        const vicinal_value entry = vc_element(given, i);
        vc_append(check->path, sizeof check->path, "[%" PRId64 "]",
                  i + vc_index_base(check->host_flags));
        vc_push(list, conform(check, format->members, &entry));
        check->path[path_length] = '\0';
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the format does. */
static vicinal_value conform(checker *check, const key *format, const vicinal_value *given) {
    vicinal_value value = *given;
    if (given->kind == VICINAL_KIND_NULL && format->presence == MAY_BE_NULL)
        return vc_null(format->name);
    if (!vc_is_well_formed(given) || (given->kind == VICINAL_KIND_NULL && format->shape[0])) {
        refuse(check, "has no data");
        return vc_null(format->name);
    }
    if (format->members) {
        vc_builder members = {.tree = check->tree};
        (format->kind == VICINAL_KIND_RECORD ? conform_members : conform_entries)(check, &members,
                                                                                  format, given);
        value = vc_finish(&members, NULL, format->kind);
    } else if (format->shape[0]) {
        value = conform_array(check, format, given);
    } else {
        conform_single(check, format, &value);
    }
    check->extents[format->defines] = value.axes ? value.shape[0] : value.integer;
    if (format->defines && check->extents[format->defines] == 0)
        refuse(check, "is empty");
    value.name = format->name;
    value.flags = format->is_place ? VICINAL_PLACES : 0;
    return value;
}

static const char *text_in(const vicinal_value *record, const char *name) {
    const char *text = vc_text_of(vicinal_find(record, name));
    return text ? text : "";
}

bool vc_conform(vc_builder *document, const vicinal_value *given, uint32_t host_flags,
                const char *name) {
    checker check = {document->tree, host_flags, name, .path = ""};
    const char *kind = text_in(given, "kind");
    const vicinal_value *stated = vicinal_find(given, "version");
    int64_t version;
    if (!vc_is_well_formed(given) || strcmp(text_in(given, "format"), VC_FORMAT) != 0)
        return VC_FAIL(
            check.tree->error, VICINAL_BAD_DATA,
            "%s is not the result of a network, a pairwise scan, an embedding or a study", name);
    if (!*kind || !stated || !vc_as_integer(stated, true, &version) || version < 1)
        return refuse(&check, "it needs a kind and a version");
    for (int i = 0; i < VC_LENGTH(KINDS) && version <= VC_FORMAT_VERSION; i++)
        if (strcmp(KINDS[i].name, kind) == 0) {
            conform_members(&check, document, &KINDS[i], given);
            vc_renumber_channels(document, vc_index_base(host_flags), 0);
            return vc_ok(check.tree->error);
        }
    return VC_FAIL(check.tree->error, VICINAL_BAD_DATA,
                   "%s holds a result of format version %" PRId64 " and of the kind '%.40s', which "
                   "this release cannot read; use a later release of Vicinal",
                   name, version, kind);
}

/* ---- Channels without names ---- */

vicinal_value vc_number_channels(vc_tree *tree, int64_t count, int64_t base) {
    enum { NAME_BYTES = 24 };
    const vicinal_value channels = vc_new_vector(tree, "channels", TEXT, count);
    char *names = vc_tree_allocate(tree, count, NAME_BYTES);
    for (int64_t i = 0; names && i < count; i++) {
        vc_append(names + i * NAME_BYTES, NAME_BYTES, "%" PRId64, base + i);
        ((const char **)vc_elements(&channels))[i] = names + i * NAME_BYTES;
    }
    return channels;
}

vicinal_value vc_list_channels(vc_tree *tree, const char *const *names, int64_t count,
                               int64_t base) {
    if (!names)
        return vc_number_channels(tree, count, base);
    const vicinal_value channels = vc_new_vector(tree, "channels", TEXT, count);
    for (int64_t i = 0; i < channels.shape[0]; i++)
        ((const char **)vc_elements(&channels))[i] = vc_tree_text(tree, names[i]);
    return channels;
}

void vc_renumber_channels(vc_builder *document, int64_t old_base, int64_t new_base) {
    vc_tree *tree = document->tree;
    if (old_base == new_base || !vc_ok(tree->error))
        return;
    vicinal_value *channels = document->members;
    while (strcmp(channels->name, "channels") != 0)
        channels++;
    const vicinal_value numbers = vc_number_channels(tree, channels->shape[0], old_base);
    for (int64_t i = 0; i < channels->shape[0]; i++)
        if (!vc_ok(tree->error) ||
            strcmp(vc_element(channels, i).text, vc_element(&numbers, i).text) != 0)
            return;
    *channels = vc_number_channels(tree, channels->shape[0], new_base);
}
