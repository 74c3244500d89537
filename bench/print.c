#include "print.h"

#include "write/document.h"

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
            return "tests and searches in float64, the rest in float32";
    return library_name_of("precision", chosen->workloads[0].precision);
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
               is_test(work) ? library_name_of("scheme", result->report.scheme) : "-");
    printf(" %-9s %10.3f %5.0f%%", library_name_of("method", result->report.method),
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

static void add_call(struct document *item, const settings *chosen, const workload *work) {
    static const char *const jobs[MAX_VARIABLES + 1] = {[1] = "knn", "mi", "cmi"};
    const char *job = work->measure == MEASURE_TE ? "te" : jobs[variable_count(work)];
    if (has_radius(work))
        job = chosen->only_counts ? "count" : "neighbours";
    add_member(item, vicinal_text("job", job));
    add_member(item, vicinal_integer("chunks", work->chunks));
    add_member(item, vicinal_integer("chunk_points", work->points));
    add_member(item,
               vicinal_values("dims", VICINAL_KIND_INTEGER, work->widths, variable_count(work)));
    add_member(item, vicinal_integer("k", work->k));
    add_member(item, vicinal_boolean("shared", work->shared));
    add_member(item, vicinal_text("data", name_of(DATA_KINDS, work->data)));
    add_member(item, vicinal_text("input", library_name_of("precision", work->input)));
    add_member(item, vicinal_text("precision", library_name_of("precision", work->precision)));
    add_member(item, vicinal_boolean("defaults", work->defaults));
    add_member(item, vicinal_integer("theiler", chosen->theiler));
    if (is_estimate(work)) {
        add_member(item, vicinal_integer("algorithm", chosen->algorithm ? chosen->algorithm : 1));
        add_member(item, vicinal_integer("surrogates", work->surrogates));
    } else {
        add_member(item, vicinal_text("metric", library_name_of("metric", work->metric)));
        add_member(item, vicinal_boolean("indices", work->indices));
        add_member(item, vicinal_integer("queries", work->queries));
        add_member(item, vicinal_boolean("index", work->indexed));
        add_member(item, vicinal_number("radius", work->radius));
        add_member(item, vicinal_number("upper_bound", chosen->upper_bound));
        add_member(item, vicinal_number("box", chosen->box));
    }
}

static void add_times(struct document *item, const measurement *result) {
    add_member(item, vicinal_integer("repeats", result->repeats));
    add_member(item, vicinal_number("median_seconds", result->median_seconds));
    add_member(item, vicinal_number("min_seconds", result->least_seconds));
    add_member(item, vicinal_number("max_seconds", result->most_seconds));
    add_member(item, vicinal_number("first_call_seconds", result->first_seconds));
    add_member(item, vicinal_number("compile_seconds", result->compile_seconds));
}

static vicinal_value describe_phases(struct document *record, const measurement *result) {
    for (int phase = 0; phase < PHASES; phase++)
        add_member(record,
                   vicinal_number(phases[phase].name, phase_seconds(&result->profile, phase)));
    return as_record("phase_seconds", record);
}

static void add_outcome(struct document *item, const workload *work, const measurement *result,
                        const char *digest) {
    const vicinal_report *report = &result->report;
    add_member(item, vicinal_integer("device", report->device));
    add_member(item, vicinal_text("device_name", report->device_name));
    add_member(item, vicinal_text("method", library_name_of("method", report->method)));
    add_member(item, vicinal_integer("batches", report->batches));
    add_member(item, vicinal_integer("launches", report->launches));
    add_member(item, vicinal_integer("peak_device_bytes", report->peak_device_bytes));
    add_member(item, vicinal_number("mean_result", result->mean_result));
    if (is_test(work)) {
        add_member(item, vicinal_text("scheme", library_name_of("scheme", report->scheme)));
        add_member(item, vicinal_integer("scheme_size", report->scheme_size));
        add_member(item, vicinal_number("min_p_value", result->least_p_value));
    }
    add_member(item, vicinal_text("digest", digest));
    add_member(item, vicinal_text("validation", verdict_names[result->validation]));
    add_member(item, vicinal_integer("validated_queries", result->validated_queries));
}

void print_json_item(const settings *chosen, const workload *work, const measurement *result,
                     bool first) {
    struct document *item = &(struct document){0};
    struct document phase_times = {0};
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, result->digest);
    add_member(item, vicinal_text("workload", work->name));
    add_member(item, vicinal_text("version", vicinal_version()));
    add_call(item, chosen, work);
    if (result->timed) {
        add_times(item, result);
        if (!chosen->skip_profile)
            add_member(item, describe_phases(&phase_times, result));
        add_outcome(item, work, result, digest);
    }
    if (result->timed_out)
        add_member(item, vicinal_boolean("timed_out", true));
    if (result->error)
        add_member(item, vicinal_text("error", result->error));
    /* The brackets are written here, since readers of --stdin wait for a line of just "}]". */
    fputs(first ? "[" : ", ", stdout);
    write_json(stdout, as_record(NULL, item));
}

void print_json_end(void) {
    puts("]");
}
