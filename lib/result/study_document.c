#include "result/study_document.h"

#include <stddef.h>

typedef struct study_writer {
    vc_builder *document;
    const vc_study *study;
    const vc_study_findings *findings;
} study_writer;

/* Pushes an array [link][window], or in a contrast [link]. */
static vicinal_value push_for_cells(study_writer out, const char *name, vicinal_kind kind) {
    const vicinal_value array =
        vc_new_array(out.document->tree, name, kind, out.study->kind == VC_TIME_COURSE ? 2 : 1,
                     (const int64_t[]){out.study->link_count, out.study->windows});
    vc_push(out.document, array);
    return array;
}

/* The member of the cells lies at that offset. */
static void push_member(study_writer out, const char *name, size_t offset) {
    const vicinal_value array = push_for_cells(out, name, VICINAL_KIND_NUMBER);
    for (int64_t i = 0; i < vc_length(&array) && array.data; i++)
        memcpy((double *)vc_elements(&array) + i, (const char *)&out.findings->cells[i] + offset,
               sizeof(double));
}

static void push_links(study_writer out) {
    const vc_study *study = out.study;
    vc_builder sources = {.tree = out.document->tree};
    vc_builder targets = {.tree = out.document->tree};
    vc_builder histories = {.tree = out.document->tree};
    for (int64_t i = 0; i < study->link_count; i++) {
        vc_push(&histories, vicinal_integer(NULL, study->links[i].history));
        vc_push(&sources, vicinal_integer(NULL, study->links[i].source));
        vc_push(&targets, vicinal_integer(NULL, study->links[i].target));
    }
    vc_push(out.document, vc_as_places(vc_finish(&sources, "sources", VICINAL_KIND_INTEGER)));
    vc_push(out.document, vc_as_places(vc_finish(&targets, "targets", VICINAL_KIND_INTEGER)));
    vc_push(out.document, vc_finish(&histories, "histories", VICINAL_KIND_INTEGER));
    vc_push(out.document, vicinal_boolean("undirected", study->is_undirected));
    vc_push(out.document, vicinal_integer("arrangements", study->arrangements.count));
    vc_push(out.document, vicinal_boolean("exhaustive", vc_is_exhaustive(&study->arrangements)));
}

static void push_tests(study_writer out) {
    push_member(out, "null_lows", offsetof(vc_cell, null_low));
    push_member(out, "null_highs", offsetof(vc_cell, null_high));
    push_member(out, "uncorrected_p_values", offsetof(vc_cell, p_value));
    const vicinal_value p_values = push_for_cells(out, "p_values", VICINAL_KIND_NUMBER);
    const vicinal_value significant = push_for_cells(out, "significant", VICINAL_KIND_BOOLEAN);
    for (int64_t i = 0; significant.data && i < vc_length(&significant); i++) {
        const double p_value = ((double *)vc_elements(&p_values))[i] = out.findings->p_values[i];
        ((uint8_t *)vc_elements(&significant))[i] = p_value <= out.study->request.alpha;
    }
}

/* ---- Time courses ---- */

static void push_times(study_writer out, double rate) {
    const vc_study *study = out.study;
    vc_builder starts = {.tree = out.document->tree};
    vc_builder times = {.tree = out.document->tree};
    vc_builder seconds = {.tree = out.document->tree};
    for (int64_t i = 0; i < study->windows; i++) {
        const double middle =
            (double)vc_window_start(study, i) + (double)(study->request.window - 1) / 2;
        vc_push(&starts, vicinal_integer(NULL, vc_window_start(study, i)));
        vc_push(&times, vicinal_number(NULL, middle));
        if (rate > 0)
            vc_push(&seconds, vicinal_number(NULL, study->request.start_time + middle / rate));
    }
    vc_push(out.document, vc_finish(&starts, "starts", VICINAL_KIND_INTEGER));
    vc_push(out.document, vc_finish(&times, "times", VICINAL_KIND_NUMBER));
    if (rate > 0)
        vc_push(out.document, vc_finish(&seconds, "seconds", VICINAL_KIND_NUMBER));
}

/* Only a window within a cluster has a mass, and so a p-value below 1. */
static void push_clusters(study_writer out) {
    const vc_study *study = out.study;
    const double *p_values = out.findings->p_values;
    const int64_t cells = study->link_count * study->windows;
    vc_builder clusters = {.tree = out.document->tree};
    for (int64_t i = 0; study->request.correction == VC_BY_CLUSTER && i < cells; i++) {
        if (!(p_values[i] <= study->request.alpha))
            continue;
        const int64_t first = i;
        while ((i + 1) % study->windows != 0 && p_values[i + 1] <= study->request.alpha)
            i++;
        vc_builder cluster = {.tree = clusters.tree};
        vc_push(&cluster, vc_as_places(vicinal_integer("link", i / study->windows)));
        vc_push(&cluster, vc_as_places(vicinal_integer("first", first % study->windows)));
        vc_push(&cluster, vc_as_places(vicinal_integer("last", i % study->windows)));
        vc_push(&cluster, vicinal_number("mass", out.findings->cells[i].score));
        vc_push(&cluster, vicinal_number("p_value", p_values[i]));
        vc_push(&clusters, vc_finish(&cluster, NULL, VICINAL_KIND_RECORD));
    }
    vc_push(out.document, vc_finish(&clusters, "clusters", VICINAL_KIND_LIST));
}

static void push_time_course(study_writer out, double rate) {
    push_times(out, rate);
    push_member(out, "estimates", offsetof(vc_cell, estimate));
    const vicinal_value delays = push_for_cells(out, "best_delays", VICINAL_KIND_INTEGER);
    for (int64_t i = 0; delays.data && i < vc_length(&delays); i++) {
        const double delay = out.findings->cells[i].delay;
        ((int64_t *)vc_elements(&delays))[i] =
            delay >= 0 && delay <= INT32_MAX ? (int64_t)delay : -1;
    }
    push_member(out, "null_means", offsetof(vc_cell, null_mean));
    push_tests(out);
    push_clusters(out);
}

/* ---- Contrasts ---- */

static void push_recordings(study_writer out, const char *name, int64_t first, int64_t count) {
    const vc_study *study = out.study;
    const vicinal_value array = vc_new_array(out.document->tree, name, VICINAL_KIND_NUMBER, 2,
                                             (const int64_t[]){study->link_count, count});
    for (int64_t link = 0; array.data && link < study->link_count; link++)
        memcpy((double *)vc_elements(&array) + link * count,
               out.findings->of_recordings + link * (study->units_in_a + study->units_in_b) + first,
               (size_t)count * sizeof(double));
    vc_push(out.document, array);
}

static void push_comparison(study_writer out) {
    static const char *const DESIGNS[] = {
        [VC_CONDITIONS] = "conditions", [VC_GROUPS] = "groups", [VC_GROUP_LINKS] = "links"};
    const vc_study *study = out.study;
    vc_push(out.document, vicinal_text("design", DESIGNS[study->kind]));
    vc_push(out.document, vicinal_integer("count_a", study->units_in_a));
    vc_push(out.document, vicinal_integer("count_b", study->units_in_b));
    push_member(out, "estimates_a", offsetof(vc_cell, estimate));
    push_member(out, "estimates_b", offsetof(vc_cell, estimate_b));
    push_member(out, "differences", offsetof(vc_cell, difference));
    push_tests(out);
    if (vc_is_of_recordings(study)) {
        push_recordings(out, "recordings_a", 0, study->units_in_a);
        push_recordings(out, "recordings_b", study->units_in_a, study->units_in_b);
    }
}

void vc_push_study(vc_builder *document, const vc_study *study, const vc_study_findings *findings,
                   double rate) {
    const study_writer out = {document, study, findings};
    push_links(out);
    if (study->kind == VC_TIME_COURSE)
        push_time_course(out, rate);
    else
        push_comparison(out);
}
