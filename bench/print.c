#include "print.h"

#include <inttypes.h>
#include <stddef.h>
#include <string.h>

static const char *const verdict_names[] = {
    [VERDICT_SKIPPED] = "skipped", [VERDICT_PASSED] = "passed", [VERDICT_FAILED] = "failed"};

static const struct {
    const char *name;
    size_t offset;
} phases[] = {
    {"upload", offsetof(vicinal_report, upload_seconds)},
    {"prepare", offsetof(vicinal_report, prepare_seconds)},
    {"build", offsetof(vicinal_report, build_seconds)},
    {"knn", offsetof(vicinal_report, knn_seconds)},
    {"count", offsetof(vicinal_report, count_seconds)},
    {"sum", offsetof(vicinal_report, sum_seconds)},
    {"download", offsetof(vicinal_report, download_seconds)},
};

enum { PHASES = sizeof phases / sizeof *phases };

static double phase_seconds(const vicinal_report *profile, int phase) {
    double seconds;
    memcpy(&seconds, (const char *)profile + phases[phase].offset, sizeof seconds);
    return seconds;
}

typedef struct widths_text {
    char text[32];
} widths_text;

static widths_text widths_of(const workload *work) {
    widths_text widths = {""};
    for (int variable = 0; variable < variable_count(work); variable++) {
        size_t used = strlen(widths.text);
        snprintf(widths.text + used, sizeof widths.text - used, "%s%" PRId64, used ? "," : "",
                 work->widths[variable]);
    }
    return widths;
}

static bool has_tests(const settings *chosen) {
    for (int i = 0; i < chosen->workload_count; i++)
        if (is_test(&chosen->workloads[i]))
            return true;
    return false;
}

/* Workloads differ in precision only by their defaults. */
static const char *precision_of_all(const settings *chosen) {
    for (int i = 1; i < chosen->workload_count; i++)
        if (chosen->workloads[i].precision != chosen->workloads[0].precision)
            return "tests in float64 and the rest in float32";
    return name_of(PRECISIONS, chosen->workloads[0].precision);
}

static void print_table_head(const settings *chosen, const vicinal_report *report) {
    printf("Device %" PRId64 ": %s, %s. Times in ms.\n", report->device, report->device_name,
           precision_of_all(chosen));
    printf("%-16s %6s %8s %-7s %3s", "workload", "chunks", "points", "dims", "k");
    if (has_tests(chosen))
        printf(" %10s %-7s", "surrogates", "scheme");
    printf(" %-9s %10s %6s", "method", "median", "spread");
    for (int phase = 0; phase < PHASES; phase++)
        printf(" %8s", phases[phase].name);
    printf(" %8s validation\n", "peak MiB");
}

void print_table_row(const settings *chosen, const workload *work, const measurement *result,
                     bool first) {
    if (first)
        print_table_head(chosen, &result->report);
    double spread = (result->most_seconds - result->least_seconds) / result->median_seconds;
    printf("%-16s %6" PRId64 " %8" PRId64 " %-7s %3" PRId64, work->name, work->chunks, work->points,
           widths_of(work).text, work->k);
    if (has_tests(chosen))
        printf(" %10" PRId64 " %-7s", work->surrogates,
               is_test(work) ? name_of(SCHEMES, result->report.scheme) : "-");
    printf(" %-9s %10.3f %5.0f%%", name_of(METHODS, result->report.method),
           1e3 * result->median_seconds, 100 * spread);
    for (int phase = 0; phase < PHASES; phase++) {
        if (chosen->skip_profile)
            printf(" %8s", "-");
        else
            printf(" %8.2f", 1e3 * phase_seconds(&result->profile, phase));
    }
    printf(" %8.1f %s\n", (double)result->report.peak_device_bytes / (1 << 20),
           verdict_names[result->validation]);
}

static void print_key(const char *key) {
    printf(",\n  \"%s\": ", key);
}

static void print_text(const char *key, const char *text) {
    print_key(key);
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\')
            printf("\\u%04x", *c);
        else
            putchar(*c);
    }
    putchar('"');
}

static void print_integer(const char *key, int64_t number) {
    print_key(key);
    printf("%" PRId64, number);
}

static void print_seconds(const char *key, double seconds) {
    print_key(key);
    printf("%.6g", seconds);
}

static void print_boolean(const char *key, bool truth) {
    print_key(key);
    fputs(truth ? "true" : "false", stdout);
}

static void print_json_call(const settings *chosen, const workload *work) {
    static const char *const jobs[MAX_VARIABLES + 1] = {[1] = "knn", "mi", "cmi"};
    print_text("job", work->measure == MEASURE_TE ? "te" : jobs[variable_count(work)]);
    print_integer("chunks", work->chunks);
    print_integer("chunk_points", work->points);
    print_key("dims");
    printf("[%s]", widths_of(work).text);
    print_integer("k", work->k);
    print_boolean("shared", work->shared);
    print_text("data", name_of(DATA_KINDS, work->data));
    print_text("input", name_of(PRECISIONS, work->input));
    print_text("precision", name_of(PRECISIONS, work->precision));
    print_boolean("defaults", work->defaults);
    print_integer("theiler", chosen->theiler);
    if (is_estimate(work)) {
        print_integer("algorithm", chosen->algorithm ? chosen->algorithm : 1);
        print_integer("surrogates", work->surrogates);
    } else {
        print_text("metric", name_of(METRICS, chosen->metric));
        print_boolean("indices", chosen->indices);
    }
}

static void print_json_times(const measurement *result) {
    print_integer("repeats", result->repeats);
    print_seconds("median_seconds", result->median_seconds);
    print_seconds("min_seconds", result->least_seconds);
    print_seconds("max_seconds", result->most_seconds);
    print_seconds("first_call_seconds", result->first_seconds);
    print_seconds("compile_seconds", result->compile_seconds);
}

static void print_json_phases(const measurement *result) {
    print_key("phase_seconds");
    for (int phase = 0; phase < PHASES; phase++)
        printf("%s\"%s\": %.6g", phase ? ", " : "{", phases[phase].name,
               phase_seconds(&result->profile, phase));
    putchar('}');
}

static void print_json_outcome(const workload *work, const measurement *result) {
    const vicinal_report *report = &result->report;
    print_integer("device", report->device);
    print_text("device_name", report->device_name);
    print_text("method", name_of(METHODS, report->method));
    print_integer("batches", report->batches);
    print_integer("launches", report->launches);
    print_integer("peak_device_bytes", report->peak_device_bytes);
    print_key("mean_result");
    printf("%.17g", result->mean_result);
    if (is_test(work)) {
        print_text("scheme", name_of(SCHEMES, report->scheme));
        print_integer("scheme_size", report->scheme_size);
        print_key("min_p_value");
        printf("%.17g", result->least_p_value);
    }
    print_key("digest");
    printf("\"%016" PRIx64 "\"", result->digest);
    print_text("validation", verdict_names[result->validation]);
    print_integer("validated_queries", result->validated_queries);
}

void print_json_item(const settings *chosen, const workload *work, const measurement *result,
                     bool first) {
    printf("%s{\n  \"workload\": \"%s\"", first ? "[" : ", ", work->name);
    print_text("version", vicinal_version());
    print_json_call(chosen, work);
    if (result->timed) {
        print_json_times(result);
        if (!chosen->skip_profile)
            print_json_phases(result);
        print_json_outcome(work, result);
    }
    if (result->timed_out)
        print_boolean("timed_out", true);
    if (result->error)
        print_text("error", result->error);
    fputs("\n}", stdout);
}

void print_json_end(void) {
    puts("]");
}
