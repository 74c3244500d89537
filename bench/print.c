#include "print.h"

#include "write/json.h"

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

static void write_call(struct json *json, const settings *chosen, const workload *work) {
    static const char *const jobs[MAX_VARIABLES + 1] = {[1] = "knn", "mi", "cmi"};
    json_text(json, "job", work->measure == MEASURE_TE ? "te" : jobs[variable_count(work)]);
    json_integer(json, "chunks", work->chunks);
    json_integer(json, "chunk_points", work->points);
    json_begin_row(json, "dims");
    for (int variable = 0; variable < variable_count(work); variable++)
        json_integer(json, NULL, work->widths[variable]);
    json_end_array(json);
    json_integer(json, "k", work->k);
    json_boolean(json, "shared", work->shared);
    json_text(json, "data", name_of(DATA_KINDS, work->data));
    json_text(json, "input", name_of(PRECISIONS, work->input));
    json_text(json, "precision", name_of(PRECISIONS, work->precision));
    json_boolean(json, "defaults", work->defaults);
    json_integer(json, "theiler", chosen->theiler);
    if (is_estimate(work)) {
        json_integer(json, "algorithm", chosen->algorithm ? chosen->algorithm : 1);
        json_integer(json, "surrogates", work->surrogates);
    } else {
        json_text(json, "metric", name_of(METRICS, chosen->metric));
        json_boolean(json, "indices", chosen->indices);
    }
}

static void write_times(struct json *json, const measurement *result) {
    json_integer(json, "repeats", result->repeats);
    json_number(json, "median_seconds", result->median_seconds);
    json_number(json, "min_seconds", result->least_seconds);
    json_number(json, "max_seconds", result->most_seconds);
    json_number(json, "first_call_seconds", result->first_seconds);
    json_number(json, "compile_seconds", result->compile_seconds);
}

static void write_phases(struct json *json, const measurement *result) {
    json_begin_object(json, "phase_seconds");
    for (int phase = 0; phase < PHASES; phase++)
        json_number(json, phases[phase].name, phase_seconds(&result->profile, phase));
    json_end_object(json);
}

static void write_outcome(struct json *json, const workload *work, const measurement *result) {
    const vicinal_report *report = &result->report;
    json_integer(json, "device", report->device);
    json_text(json, "device_name", report->device_name);
    json_text(json, "method", name_of(METHODS, report->method));
    json_integer(json, "batches", report->batches);
    json_integer(json, "launches", report->launches);
    json_integer(json, "peak_device_bytes", report->peak_device_bytes);
    json_number(json, "mean_result", result->mean_result);
    if (is_test(work)) {
        json_text(json, "scheme", name_of(SCHEMES, report->scheme));
        json_integer(json, "scheme_size", report->scheme_size);
        json_number(json, "min_p_value", result->least_p_value);
    }
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, result->digest);
    json_text(json, "digest", digest);
    json_text(json, "validation", verdict_names[result->validation]);
    json_integer(json, "validated_queries", result->validated_queries);
}

void print_json_item(const settings *chosen, const workload *work, const measurement *result,
                     bool first) {
    /* The brackets are written here, since readers of --stdin wait for a line of just "}]". */
    struct json *json = &(struct json){.stream = stdout, .depth = 1};
    fputs(first ? "[{" : ", {", stdout);
    json_text(json, "workload", work->name);
    json_text(json, "version", vicinal_version());
    write_call(json, chosen, work);
    if (result->timed) {
        write_times(json, result);
        if (!chosen->skip_profile)
            write_phases(json, result);
        write_outcome(json, work, result);
    }
    if (result->timed_out)
        json_boolean(json, "timed_out", true);
    if (result->error)
        json_text(json, "error", result->error);
    fputs("\n}", stdout);
}

void print_json_end(void) {
    puts("]");
}
