#include "settings.h"

#include "arguments/values.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <vicinal.h>

static bool parse_seconds(const char *text, void *field) {
    char *rest = NULL;
    double *seconds = field;
    *seconds = strtod(text, &rest);
    return !*rest && *seconds > 0;
}

static bool parse_widths(const char *text, void *field) {
    int64_t *widths = memset(field, 0, MAX_VARIABLES * sizeof *widths);
    for (int variable = 0; variable < MAX_VARIABLES; variable++) {
        uint64_t width = 0;
        text = scan_whole(text, VICINAL_MAX_COLUMNS, &width);
        if (!text || (width == 0 && variable != VARIABLE_Z))
            return false;
        widths[variable] = (int64_t)width;
        if (*text != ',')
            return !*text;
        text++;
    }
    return false;
}

static bool parse_device_name(const char *text, void *field) {
    *(const char **)field = text;
    return true;
}

static bool parse_device_index(const char *text, void *field) {
    uint64_t index = 0;
    const char *rest = scan_whole(text, INT32_MAX, &index);
    return rest && !*rest && parse_device_name(text, field);
}

static bool parse_memory_limit(const char *text, void *field) {
    return parse_bytes(text, field);
}

static const struct syntax SECONDS = {parse_seconds, "a positive number of seconds"};
static const struct syntax WIDTHS = {parse_widths,
                                     "one to three widths of at most 1024, such as 2 or 1,1,3"};
static const struct syntax DEVICE_INDEX = {parse_device_index, "a whole number from 0"};
/* These two also take "" and 0, which stand for the library's defaults. */
static const struct syntax DEVICE_NAME = {parse_device_name, "any text"};
static const struct syntax MEMORY_LIMIT = {parse_memory_limit, "a size such as 65536, 512M or 2G"};

#define OPTION(names, placeholder, kind, field, ...)                                               \
    { names, placeholder, kind, OPTION_FIELD(settings, field), __VA_ARGS__ }

static const struct option OPTIONS[] = {
    {.help = "Shape (beside a workload, each replaces that part of it)"},
    OPTION("-p, --points", "N", POSITIVE, shape.points, "points in each chunk"),
    OPTION("-d, --dims", "D", CUSTOM, shape.widths,
           "columns of a kNN search; X,Y for MI; X,Y,Z for conditional MI", .syntax = &WIDTHS),
    OPTION("-c, --chunks", "N", POSITIVE, shape.chunks, "default 1"),
    OPTION("-k", "N", POSITIVE, shape.k, "neighbours; default 4"),
    OPTION("--shared", NULL, SWITCH, shape.shared, "Y and Z are given once, for all chunks"),
    OPTION("--data", "KIND", CHOICE, shape.data, "", DATA_KINDS),
    OPTION("--measure", "M", CHOICE, shape.measure, "; te takes two series, with histories X and Z",
           MEASURES),

    {.help = "Search"},
    OPTION("--metric", "M", CHOICE, shape.metric, "; default chebyshev", .choices_of = "metric"),
    OPTION("--indices", NULL, SWITCH, shape.indices, "kNN: return the neighbours' rows too"),
    OPTION("--upper-bound", "R", REAL, upper_bound, "kNN: only neighbours that are nearer"),
    OPTION("--radius", "R", REAL, shape.radius, "in place of k: list the neighbours within R"),
    OPTION("--count", NULL, SWITCH, only_counts, "only count those"),
    OPTION("--box", "P", REAL, box, "the period of every column, such as 1 for uniform data"),
    OPTION("--queries", "N", POSITIVE, shape.queries, "search around so many further points"),
    OPTION("--index", NULL, SWITCH, shape.indexed, "build an index before the timed calls"),

    {.help = "Permutation test (always with --defaults, and by default on float64 arrays)"},
    OPTION("--surrogates", "N", POSITIVE, shape.surrogates, "test each chunk against so many"),
    OPTION("--scheme", "S", CHOICE, shape.scheme, "", .choices_of = "scheme"),
    OPTION("--scheme-size", "N", POSITIVE, shape.scheme_size,
           "the block's length, the least shift, or the neighbours in Z"),

    {.help = "The call"},
    OPTION("--device", "NAME", CUSTOM, device, "an index, cpu, gpu or part of a name",
           .syntax = &DEVICE_NAME),
    OPTION("--gpuid", "N", CUSTOM, device, "the device of index N", .syntax = &DEVICE_INDEX),
    OPTION("--method", "M", CHOICE, method, "", .choices_of = "method"),
    OPTION("--defaults", NULL, SWITCH, shape.defaults,
           "float64, normalising and noise; otherwise float32 without them"),
    OPTION("--precision", "P", CHOICE, shape.precision, ": the working precision",
           .choices_of = "precision"),
    OPTION("--input", "P", CHOICE, shape.input, ": the type of the arrays",
           .choices_of = "precision"),
    OPTION("--theiler", "W", NATURAL, theiler, "the Theiler window"),
    OPTION("--algorithm", "A", POSITIVE, algorithm, "of an estimate: 1 (default) or 2"),
    OPTION("--memory-limit", "B", CUSTOM, memory_limit,
           "device memory to use at most, such as 512M or 2G", .syntax = &MEMORY_LIMIT),
    OPTION("--padding", NULL, SWITCH, padding, "has no effect: padding is always on"),

    {.help = "The measurement"},
    OPTION("--repeats", "N", POSITIVE, repeats,
           "timed calls; by default 3 to 101, as many as fit in a second"),
    OPTION("--budget", "S", CUSTOM, budget, "as many timed calls as fit in S seconds, at least one",
           .syntax = &SECONDS),
    OPTION("--time-limit", "S", CUSTOM, time_limit,
           "give up if one call takes longer, compiling apart", .syntax = &SECONDS),
    OPTION("--no-profile", NULL, SWITCH, skip_profile, "do not time the phases"),
    OPTION("--no-validate", NULL, SWITCH, skip_validation,
           "do not compare with the reference scan"),
    OPTION("--json", NULL, SWITCH, json, "write JSON, not a table"),
    OPTION("--save", "FOLDER", TEXT, save_folder, "write the input and the results as .npy files"),
    OPTION("--stdin", NULL, SWITCH, from_input,
           "run each line of standard input as a command line, on one context"),
    OPTION("--version", NULL, SWITCH, version, "print the release"),
    OPTION("-h, --help", NULL, SWITCH, help, "print this text"),
};

_Static_assert(COUNT_OF(OPTIONS) <= MAX_OPTIONS, "the parser keeps a flag for each");

/* The last of an option wins, so that a script can add its own options to its user's. */
static const struct option_set OPTION_SET = {.table = OPTIONS,
                                             .count = COUNT_OF(OPTIONS),
                                             .command_name = "vicinal-bench",
                                             .last_wins = true};

void print_help(FILE *stream) {
    fputs("usage: vicinal-bench WORKLOAD... | all | tests | searches [options]\n"
          "       vicinal-bench -p POINTS -d DIMS [options]\n"
          "       vicinal-bench --stdin\n\n"
          "Times whole calls, from host arrays to host results, and validates what they return.\n",
          stream);
    print_options(stream, OPTION_SET);
    for (const workload_group *group = WORKLOAD_GROUPS; group->name; group++) {
        fprintf(stream, "\nWorkloads of '%s'\n ", group->name);
        for (const workload *work = group->members; work->name; work++)
            fprintf(stream, " %s", work->name);
        fputc('\n', stream);
    }
}

static int64_t given_or(int64_t given, int64_t otherwise) {
    return given ? given : otherwise;
}

/* Replaces those parts of a workload that the options give, and settles its arithmetic. */
static void apply_options(workload *work, const settings *chosen) {
    const workload *shape = &chosen->shape;
    work->points = given_or(shape->points, work->points);
    work->chunks = given_or(shape->chunks, work->chunks);
    work->k = given_or(shape->k, work->k);
    work->data = (uint32_t)given_or(shape->data, work->data);
    work->measure = (uint32_t)given_or(shape->measure, work->measure);
    work->surrogates = given_or(shape->surrogates, work->surrogates);
    work->scheme = chosen->has_scheme ? shape->scheme : work->scheme;
    work->scheme_size = given_or(shape->scheme_size, work->scheme_size);
    work->shared |= shape->shared;
    work->queries = given_or(shape->queries, work->queries);
    work->radius = has_radius(shape) ? shape->radius : work->radius;
    work->k = has_radius(work) ? 0 : work->k;
    work->metric = chosen->has_metric ? shape->metric : work->metric;
    work->indices |= shape->indices;
    work->indexed |= shape->indexed;
    if (variable_count(shape) > 0)
        memcpy(work->widths, shape->widths, sizeof work->widths);

    work->defaults = shape->defaults || is_test(work);
    work->precision = (uint32_t)given_or(
        shape->precision,
        given_or(work->precision, work->defaults ? VICINAL_FLOAT64 : VICINAL_FLOAT32));
    work->input = (uint32_t)given_or(
        shape->input, given_or(work->input, is_test(work) ? VICINAL_FLOAT64 : VICINAL_FLOAT32));
}

static bool check_workload(const workload *work, const settings *chosen) {
    if (is_estimate(work) && (work->indices || work->metric != VICINAL_CHEBYSHEV))
        return FAIL("--indices and --metric are for kNN searches, not for estimates");
    if ((is_estimate(work) || work->chunks > 1) && (work->queries || work->indexed))
        return FAIL("--queries and --index are for a search of one chunk");
    if (is_estimate(work) && has_radius(work))
        return FAIL("--radius is for searches, not for estimates");
    if (chosen->only_counts && !has_radius(work))
        return FAIL("--count needs --radius");
    if (!is_estimate(work) && (work->shared || chosen->algorithm || work->measure || is_test(work)))
        return FAIL("--shared, --algorithm, --measure and --surrogates are for estimates, such as "
                    "-d 1,1,3");
    if (work->measure == MEASURE_TE && (work->widths[VARIABLE_Y] != 1 || !work->widths[VARIABLE_Z]))
        return FAIL("a transfer entropy takes -d X,1,Z: the source's history, 1, and the target's");
    return is_test(work) || !(chosen->has_scheme || work->scheme_size) ||
           FAIL("--scheme and --scheme-size need --surrogates");
}

static bool add_workload(workload work, settings *chosen) {
    if (chosen->workload_count == MAX_WORKLOADS)
        return FAIL("too many workloads");
    apply_options(&work, chosen);
    chosen->workloads[chosen->workload_count++] = work;
    return check_workload(&work, chosen);
}

static bool add_named(const char *name, settings *chosen) {
    int before = chosen->workload_count;
    for (const workload_group *group = WORKLOAD_GROUPS; group->name; group++) {
        for (const workload *work = group->members; work->name; work++) {
            bool wanted = strcmp(name, group->name) == 0 || strcmp(name, work->name) == 0;
            if (wanted && !add_workload(*work, chosen))
                return false;
        }
    }
    return chosen->workload_count > before || FAIL("there is no workload '%s'", name);
}

static bool add_custom(settings *chosen) {
    const workload *shape = &chosen->shape;
    if (!shape->points || variable_count(shape) == 0)
        return FAIL("name a workload, or give a shape with -p and -d");
    data_kind data = is_estimate(shape) ? DATA_GAUSSIAN : DATA_UNIFORM;
    workload custom = {.name = "custom", .chunks = 1, .k = 4, .data = data};
    return add_workload(custom, chosen);
}

bool parse_settings(settings *chosen, char **words, int count) {
    *chosen = (settings){0};
    struct option_parser parser = {
        .options = OPTION_SET, .settings = chosen, .next = words, .end = words + count};
    int name_count = 0; /* the workloads' names are gathered at the start of `words` */
    while (parser.next < parser.end) {
        char *word = *parser.next++;
        if (!is_option(&parser, word))
            words[name_count++] = word;
        else if (!take_option(&parser, word))
            return false;
    }
    if (chosen->help || chosen->version)
        return true;
    if (chosen->from_input)
        return count == 1 || FAIL("--stdin stands alone; give the options on each line");
    if (chosen->repeats && chosen->budget > 0)
        return FAIL("give --repeats or --budget, not both");
    chosen->has_scheme = is_given(&parser, "--scheme");
    chosen->has_metric = is_given(&parser, "--metric");

    if (name_count == 0)
        return add_custom(chosen);
    for (int i = 0; i < name_count; i++)
        if (!add_named(words[i], chosen))
            return false;
    return !chosen->save_folder || chosen->workload_count == 1 ||
           FAIL("--save takes one workload at a time");
}
