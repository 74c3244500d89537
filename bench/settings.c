#include "settings.h"

#include "names.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <vicinal.h>

static const char help[] =
    "usage: vicinal-bench WORKLOAD... | all [options]\n"
    "       vicinal-bench -p POINTS -d DIMS [options]\n"
    "       vicinal-bench --stdin\n"
    "\n"
    "Times whole calls, from host arrays to host results, and validates what they return.\n"
    "\n"
    "Shape (beside a workload, each replaces that part of it)\n"
    "  -p, --points N       points in each chunk\n"
    "  -d, --dims D         columns of a kNN search; X,Y for MI; X,Y,Z for conditional MI\n"
    "  -c, --chunks N       default 1\n"
    "  -k N                 neighbours; default 4\n"
    "      --shared         Y and Z are given once, and each chunk permutes X\n"
    "      --data KIND      gaussian, uniform, heavy-tails, outlier, clusters, quantised,\n"
    "                       collinear, sorted or identical; by default uniform for a kNN\n"
    "                       search and gaussian for an estimate\n"
    "The call\n"
    "      --device NAME    an index, cpu, gpu or part of a name\n"
    "      --gpuid N        the device of index N\n"
    "      --method M       auto (default), reference, tree, tiles or walk\n"
    "      --defaults       float64, and normalising and noise for estimates;\n"
    "                       otherwise float32 without them\n"
    "      --precision P    the working precision: float32 or float64\n"
    "      --input P        the type of the arrays: float32 (default) or float64\n"
    "      --theiler W      the Theiler window\n"
    "      --algorithm A    estimates: 1 (default) or 2\n"
    "      --metric M       kNN: chebyshev (default) or euclidean\n"
    "      --indices        kNN: return the neighbours' rows too\n"
    "      --memory-limit B bytes of device memory; K, M or G multiply by powers of 1024\n"
    "      --padding        has no effect: padding is always on\n"
    "The measurement\n"
    "      --repeats N      timed calls; by default 3 to 101, as many as fit in a second\n"
    "      --budget S       as many timed calls as fit in S seconds, at least one\n"
    "      --time-limit S   give up if one call takes longer, compiling apart\n"
    "      --no-profile     do not time the phases\n"
    "      --no-validate    do not compare with the reference scan\n"
    "      --json           write JSON, not a table\n"
    "      --save FOLDER    write the input as x.npy, y.npy and z.npy, and result.npy\n"
    "      --stdin          run each line of standard input as a command line, on one context\n"
    "      --version\n"
    "  -h, --help\n";

enum {
    OPTION_SHARED = 256,
    OPTION_DATA,
    OPTION_DEVICE,
    OPTION_GPUID,
    OPTION_METHOD,
    OPTION_DEFAULTS,
    OPTION_PRECISION,
    OPTION_INPUT,
    OPTION_THEILER,
    OPTION_ALGORITHM,
    OPTION_METRIC,
    OPTION_INDICES,
    OPTION_MEMORY_LIMIT,
    OPTION_PADDING,
    OPTION_REPEATS,
    OPTION_BUDGET,
    OPTION_TIME_LIMIT,
    OPTION_NO_PROFILE,
    OPTION_NO_VALIDATE,
    OPTION_JSON,
    OPTION_SAVE,
    OPTION_STDIN,
    OPTION_VERSION
};

static const struct option long_options[] = {
    {"points", required_argument, NULL, 'p'},
    {"dims", required_argument, NULL, 'd'},
    {"chunks", required_argument, NULL, 'c'},
    {"shared", no_argument, NULL, OPTION_SHARED},
    {"data", required_argument, NULL, OPTION_DATA},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"gpuid", required_argument, NULL, OPTION_GPUID},
    {"method", required_argument, NULL, OPTION_METHOD},
    {"defaults", no_argument, NULL, OPTION_DEFAULTS},
    {"precision", required_argument, NULL, OPTION_PRECISION},
    {"input", required_argument, NULL, OPTION_INPUT},
    {"theiler", required_argument, NULL, OPTION_THEILER},
    {"algorithm", required_argument, NULL, OPTION_ALGORITHM},
    {"metric", required_argument, NULL, OPTION_METRIC},
    {"indices", no_argument, NULL, OPTION_INDICES},
    {"memory-limit", required_argument, NULL, OPTION_MEMORY_LIMIT},
    {"padding", no_argument, NULL, OPTION_PADDING},
    {"repeats", required_argument, NULL, OPTION_REPEATS},
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"time-limit", required_argument, NULL, OPTION_TIME_LIMIT},
    {"no-profile", no_argument, NULL, OPTION_NO_PROFILE},
    {"no-validate", no_argument, NULL, OPTION_NO_VALIDATE},
    {"json", no_argument, NULL, OPTION_JSON},
    {"save", required_argument, NULL, OPTION_SAVE},
    {"stdin", no_argument, NULL, OPTION_STDIN},
    {"version", no_argument, NULL, OPTION_VERSION},
    {"help", no_argument, NULL, 'h'},
    {NULL, 0, NULL, 0},
};

void print_help(FILE *stream) {
    fputs(help, stream);
    fputs("\nWorkloads\n ", stream);
    for (int i = 0; i < STANDARD_WORKLOADS; i++)
        fprintf(stream, " %s", standard_workloads[i].name);
    fputc('\n', stream);
}

static bool refuse(const char *option, const char *expected, const char *text) {
    fprintf(stderr, "vicinal-bench: %s takes %s, not '%s'\n", option, expected, text);
    return false;
}

/* Returns the text after the number, or NULL if there is no number up to `most`. */
static const char *scan_number(const char *text, int64_t most, int64_t *number) {
    char *rest = NULL;
    errno = 0;
    *number = strtoll(text, &rest, 10);
    return isdigit((unsigned char)*text) && errno == 0 && *number <= most ? rest : NULL;
}

static bool parse_number(const char *option, const char *text, int64_t least, int64_t *number) {
    const char *rest = scan_number(text, INT32_MAX, number);
    if (rest && !*rest && *number >= least)
        return true;
    char expected[64];
    snprintf(expected, sizeof expected, "a whole number from %" PRId64 " to %d", least, INT32_MAX);
    return refuse(option, expected, text);
}

static bool parse_seconds(const char *option, const char *text, double *seconds) {
    char *rest = NULL;
    *seconds = strtod(text, &rest);
    return (!*rest && *seconds > 0) || refuse(option, "a positive number of seconds", text);
}

static bool parse_bytes(const char *option, const char *text, int64_t *bytes) {
    static const char units[] = "KMG";
    const char *rest = scan_number(text, INT64_MAX, bytes);
    const char *unit = rest && *rest && !rest[1] ? strchr(units, *rest) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (!rest || (*rest && !unit) || *bytes > INT64_MAX >> shift)
        return refuse(option, "a size such as 65536, 64K, 512M or 2G", text);
    *bytes <<= shift;
    return true;
}

static bool parse_widths(const char *option, const char *text, int64_t *widths) {
    memset(widths, 0, MAX_VARIABLES * sizeof *widths);
    const char *rest = text;
    for (int variable = 0; variable < MAX_VARIABLES; variable++) {
        rest = scan_number(rest, VICINAL_MAX_COLUMNS, &widths[variable]);
        if (!rest || (widths[variable] == 0 && variable != VARIABLE_Z))
            break;
        if (!*rest)
            return true;
        if (*rest++ != ',')
            break;
    }
    return refuse(option, "one to three widths of at most 1024, such as 2 or 1,1,3", text);
}

static bool parse_name(const char *option, const char *text, const named_value *names,
                       uint32_t *value) {
    char expected[256] = "one of";
    for (; names->name; names++) {
        if (strcmp(names->name, text) == 0) {
            *value = names->value;
            return true;
        }
        size_t used = strlen(expected);
        snprintf(expected + used, sizeof expected - used, " %s", names->name);
    }
    return refuse(option, expected, text);
}

static bool switch_on(bool *flag) {
    *flag = true;
    return true;
}

static bool parse_option(int option, const char *text, settings *chosen, workload *shape) {
    int64_t index = 0;
    switch (option) {
    case 'p':
        return parse_number("-p", text, 1, &shape->points);
    case 'd':
        return parse_widths("-d", text, shape->widths);
    case 'c':
        return parse_number("-c", text, 1, &shape->chunks);
    case 'k':
        return parse_number("-k", text, 1, &shape->k);
    case OPTION_SHARED:
        return switch_on(&shape->shared);
    case OPTION_DATA:
        return parse_name("--data", text, data_names, &shape->data);
    case OPTION_DEVICE:
    case OPTION_GPUID:
        chosen->device = text;
        return option == OPTION_DEVICE || parse_number("--gpuid", text, 0, &index);
    case OPTION_METHOD:
        return parse_name("--method", text, method_names, &chosen->method);
    case OPTION_DEFAULTS:
        return switch_on(&chosen->defaults);
    case OPTION_PRECISION:
        return parse_name("--precision", text, precision_names, &chosen->precision);
    case OPTION_INPUT:
        return parse_name("--input", text, precision_names, &chosen->input);
    case OPTION_THEILER:
        return parse_number("--theiler", text, 0, &chosen->theiler);
    case OPTION_ALGORITHM:
        return parse_number("--algorithm", text, 1, &chosen->algorithm);
    case OPTION_METRIC:
        return parse_name("--metric", text, metric_names, &chosen->metric);
    case OPTION_INDICES:
        return switch_on(&chosen->indices);
    case OPTION_MEMORY_LIMIT:
        return parse_bytes("--memory-limit", text, &chosen->memory_limit);
    case OPTION_PADDING:
        return true;
    case OPTION_REPEATS:
        return parse_number("--repeats", text, 1, &chosen->repeats);
    case OPTION_BUDGET:
        return parse_seconds("--budget", text, &chosen->budget);
    case OPTION_TIME_LIMIT:
        return parse_seconds("--time-limit", text, &chosen->time_limit);
    case OPTION_NO_PROFILE:
        return switch_on(&chosen->skip_profile);
    case OPTION_NO_VALIDATE:
        return switch_on(&chosen->skip_validation);
    case OPTION_JSON:
        return switch_on(&chosen->json);
    case OPTION_SAVE:
        chosen->save_folder = text;
        return true;
    case OPTION_STDIN:
        return switch_on(&chosen->from_input);
    case OPTION_VERSION:
        return switch_on(&chosen->version);
    case 'h':
        return switch_on(&chosen->help);
    default:
        return false; /* getopt_long has said why */
    }
}

static bool complain(const char *problem) {
    fprintf(stderr, "vicinal-bench: %s\n", problem);
    return false;
}

/* Adds `work` with those parts replaced that `shape` gives. */
static bool add_workload(workload work, const workload *shape, settings *chosen) {
    work.points = shape->points ? shape->points : work.points;
    work.chunks = shape->chunks ? shape->chunks : work.chunks;
    work.k = shape->k ? shape->k : work.k;
    work.data = shape->data ? shape->data : work.data;
    work.shared |= shape->shared;
    if (variable_count(shape) > 0)
        memcpy(work.widths, shape->widths, sizeof work.widths);

    if (chosen->workload_count == MAX_WORKLOADS)
        return complain("too many workloads");
    if (is_estimate(&work) && (chosen->indices || chosen->metric != VICINAL_CHEBYSHEV))
        return complain("--indices and --metric are for kNN searches, not for estimates");
    if (!is_estimate(&work) && (work.shared || chosen->algorithm))
        return complain("--shared and --algorithm are for estimates, such as -d 1,1,3");
    chosen->workloads[chosen->workload_count++] = work;
    return true;
}

static bool add_named(const char *name, const workload *shape, settings *chosen) {
    int before = chosen->workload_count;
    for (int i = 0; i < STANDARD_WORKLOADS; i++) {
        bool wanted = strcmp(name, "all") == 0 || strcmp(name, standard_workloads[i].name) == 0;
        if (wanted && !add_workload(standard_workloads[i], shape, chosen))
            return false;
    }
    if (chosen->workload_count == before)
        fprintf(stderr, "vicinal-bench: there is no workload '%s'\n", name);
    return chosen->workload_count > before;
}

static bool add_custom(const workload *shape, settings *chosen) {
    if (!shape->points || variable_count(shape) == 0)
        return complain("name a workload, or give a shape with -p and -d");
    data_kind data = is_estimate(shape) ? DATA_GAUSSIAN : DATA_UNIFORM;
    workload custom = {.name = "custom", .chunks = 1, .k = 4, .data = data};
    return add_workload(custom, shape, chosen);
}

/* getopt_long takes any abbreviation, so each new option could break somebody's script. */
static bool check_spelled_out(const char *word) {
    if (strncmp(word, "--", 2) != 0 || !word[2])
        return true;
    size_t length = strcspn(word + 2, "=");
    for (const struct option *known = long_options; known->name; known++)
        if (strlen(known->name) == length && strncmp(known->name, word + 2, length) == 0)
            return true;
    fprintf(stderr, "vicinal-bench: there is no option '%s'\n", word);
    return false;
}

bool parse_settings(int argc, char **argv, settings *chosen) {
    for (int i = 1; i < argc; i++)
        if (!check_spelled_out(argv[i]))
            return false;
    *chosen = (settings){.input = VICINAL_FLOAT32};
    workload shape = {0};
    optind = 0; /* starts getopt_long afresh */
    for (int option; (option = getopt_long(argc, argv, "p:d:c:k:h", long_options, NULL)) != -1;)
        if (!parse_option(option, optarg, chosen, &shape))
            return false;
    if (chosen->help || chosen->version)
        return true;
    if (chosen->from_input)
        return argc == 2 || complain("--stdin stands alone; give the options on each line");
    if (chosen->repeats && chosen->budget > 0)
        return complain("give --repeats or --budget, not both");
    if (!chosen->precision)
        chosen->precision = chosen->defaults ? VICINAL_FLOAT64 : VICINAL_FLOAT32;

    if (optind == argc)
        return add_custom(&shape, chosen);
    for (int i = optind; i < argc; i++)
        if (!add_named(argv[i], &shape, chosen))
            return false;
    return !chosen->save_folder || chosen->workload_count == 1 ||
           complain("--save takes one workload at a time");
}
