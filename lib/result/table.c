/* The findings of an analysis as equally long columns, for a data frame or a CSV file. */
#include "result/document.h"

#include <math.h>
#include <string.h>

enum { LAG_COLUMN = 2 }; /* of a network and of a scan, after the source and the target */
enum { MOST_COLUMNS = 9 };

typedef struct table {
    vc_tree *tree;
    vicinal_value columns[MOST_COLUMNS];
    int column_count;
    int64_t rows, most_rows;
} table;

static void add_column(table *found, const char *name, vicinal_kind kind, uint32_t flags) {
    vicinal_value column = vc_new_vector(found->tree, name, kind, found->most_rows);
    column.flags = flags;
    found->columns[found->column_count++] = column;
}

static void add_pair_columns(table *found) {
    add_column(found, "source", VICINAL_KIND_INTEGER, VICINAL_PLACES);
    add_column(found, "target", VICINAL_KIND_INTEGER, VICINAL_PLACES);
}

static void add_row(table *found, const vicinal_value *cells) {
    for (int i = 0; i < found->column_count; i++)
        vc_set_element(&found->columns[i], found->rows, &cells[i]);
    found->rows++;
}

static int64_t integer_in(const vicinal_value *record, const char *name) {
    return vicinal_find(record, name)->integer;
}

static bool is_undirected(const vicinal_value *document) {
    const vicinal_value *mark = vicinal_find(document, "undirected");
    return mark && mark->integer;
}

/* Returns the samples a second, or 0 if the result does not know them. */
static double rate_of(const vicinal_value *document) {
    const vicinal_value *given = vicinal_find(vicinal_find(document, "options"), "rate");
    double rate = 0;
    return given && vc_as_number(given, &rate) && rate > 0 ? rate : 0;
}

/* With a rate, a last column gives each row's delay, or the first of its lags, in seconds. */
static void add_seconds(table *found, double rate) {
    if (rate == 0)
        return;
    add_column(found, "seconds", VICINAL_KIND_NUMBER, 0);
    for (int64_t row = 0; row < found->rows && vc_ok(found->tree->error); row++) {
        const vicinal_value cell = vc_element(&found->columns[LAG_COLUMN], row);
        const vicinal_value seconds =
            vicinal_number(NULL, (double)vc_element(&cell, 0).integer / rate);
        vc_set_element(&found->columns[found->column_count - 1], row, &seconds);
    }
}

static bool is_fitted(const vicinal_value *network) {
    const vicinal_value *procedure = vicinal_find(vicinal_find(network, "options"), "procedure");
    return procedure && procedure->kind == VICINAL_KIND_TEXT && procedure->text &&
           strcmp(procedure->text, "fitted") == 0;
}

/* The strongest comes first. */
static vicinal_value lags_of(vc_tree *tree, const vicinal_value *target,
                             const vicinal_value *link) {
    const vicinal_value *sources = vicinal_find(target, "sources");
    vc_builder lags = {.tree = tree};
    vc_push(&lags, *vicinal_find(link, "lag"));
    for (int64_t i = 0; i < sources->shape[0]; i++) {
        const vicinal_value *source = &vc_members(sources)[i];
        if (integer_in(source, "channel") == integer_in(link, "channel") &&
            integer_in(source, "lag") != integer_in(link, "lag"))
            vc_push(&lags, *vicinal_find(source, "lag"));
    }
    return vc_finish(&lags, NULL, VICINAL_KIND_INTEGER);
}

static bool has_link_at_lag_0(const vicinal_value *targets, int64_t source, int64_t channel) {
    for (const vicinal_value *target = vc_members(targets);
         target < vc_members(targets) + targets->shape[0]; target++) {
        if (integer_in(target, "channel") != channel || !integer_in(target, "significant"))
            continue;
        const vicinal_value *links = vicinal_find(target, "links");
        for (int64_t i = 0; i < links->shape[0]; i++)
            if (integer_in(&vc_members(links)[i], "channel") == source)
                return integer_in(&vc_members(links)[i], "lag") == 0;
    }
    return false;
}

/* An undirected link that both of its channels have is listed from the earlier. */
static void add_link(table *found, const vicinal_value *network, const vicinal_value *target,
                     const vicinal_value *link) {
    const int64_t from = integer_in(link, "channel");
    const int64_t to = integer_in(target, "channel");
    const bool is_directed = !is_undirected(network) || integer_in(link, "lag") != 0;
    const vicinal_value *statistic = vicinal_find(link, "statistic");
    if (is_directed || from < to || !has_link_at_lag_0(vicinal_find(network, "targets"), to, from))
        add_row(found, (const vicinal_value[]){
                           vicinal_integer(NULL, from), vicinal_integer(NULL, to),
                           lags_of(found->tree, target, link), *vicinal_find(link, "estimate"),
                           *vicinal_find(link, "p_value"),
                           statistic ? *statistic : vicinal_text(NULL, "kraskov"),
                           vicinal_boolean(NULL, is_directed)});
}

static void list_links(table *found, const vicinal_value *network) {
    const vicinal_value *targets = vicinal_find(network, "targets");
    for (int64_t i = 0; i < targets->shape[0]; i++)
        found->most_rows += vicinal_find(&vc_members(targets)[i], "links")->shape[0];
    add_pair_columns(found);
    add_column(found, "lags", VICINAL_KIND_LIST, 0);
    add_column(found, "estimate", VICINAL_KIND_NUMBER, 0);
    add_column(found, "p_value", VICINAL_KIND_NUMBER, 0);
    if (is_fitted(network))
        add_column(found, "statistic", VICINAL_KIND_TEXT, 0);
    if (is_fitted(network) && is_undirected(network))
        add_column(found, "directed", VICINAL_KIND_BOOLEAN, 0);
    for (int64_t i = 0; i < targets->shape[0]; i++) {
        const vicinal_value *target = &vc_members(targets)[i];
        const vicinal_value *links = vicinal_find(target, "links");
        for (int64_t j = 0; integer_in(target, "significant") && j < links->shape[0]; j++)
            add_link(found, network, target, &vc_members(links)[j]);
    }
    add_seconds(found, rate_of(network));
}

static void list_pairs(table *found, const vicinal_value *scan) {
    const vicinal_value *estimates = vicinal_find(scan, "estimates");
    const vicinal_value *best_delays = vicinal_find(scan, "best_delays");
    const vicinal_value *p_values = vicinal_find(scan, "p_values");
    const vicinal_value *adjacency = vicinal_find(scan, "adjacency");
    const int64_t *listed_delays = vicinal_find(scan, "delays")->data;
    const int64_t channels = estimates->shape[0];
    const int64_t delays = estimates->shape[2];
    found->most_rows = channels * channels;
    add_pair_columns(found);
    add_column(found, "delay", VICINAL_KIND_INTEGER, 0);
    add_column(found, "estimate", VICINAL_KIND_NUMBER, 0);
    if (p_values->data && adjacency->data) {
        add_column(found, "p_value", VICINAL_KIND_NUMBER, 0);
        add_column(found, "significant", VICINAL_KIND_BOOLEAN, 0);
    }
    for (int64_t pair = 0; pair < channels * channels; pair++) {
        const vicinal_value delay = vc_element(best_delays, pair);
        double estimate = NAN;
        for (int64_t i = 0; i < delays; i++)
            if (listed_delays[i] == delay.integer)
                estimate = ((const double *)estimates->data)[pair * delays + i];
        const int64_t mirror = pair % channels * channels + pair / channels;
        const bool is_listed_already = delay.integer == 0 && mirror < pair && is_undirected(scan) &&
                                       vc_element(best_delays, mirror).integer == 0;
        if (delay.integer >= 0 && !is_listed_already)
            add_row(found, (const vicinal_value[]){vicinal_integer(NULL, pair / channels),
                                                   vicinal_integer(NULL, pair % channels), delay,
                                                   vicinal_number(NULL, estimate),
                                                   vc_element(p_values, pair),
                                                   vc_element(adjacency, pair)});
    }
    add_seconds(found, rate_of(scan));
}

static void list_embeddings(table *found, const vicinal_value *choice) {
    const vicinal_value *scores = vicinal_find(choice, "scores");
    const int64_t steps = scores->shape[1];
    found->most_rows = vc_length(scores);
    add_column(found, "history", VICINAL_KIND_INTEGER, 0);
    add_column(found, "step", VICINAL_KIND_INTEGER, 0);
    add_column(found, "score", VICINAL_KIND_NUMBER, 0);
    for (int64_t i = 0; i < found->most_rows; i++)
        add_row(found, (const vicinal_value[]){vicinal_integer(NULL, 1 + i / steps),
                                               vicinal_integer(NULL, 1 + i % steps),
                                               vc_element(scores, i)});
}

/* A column of a study's table is a member of its document, whose elements are repeated unless it
 * has one for each link and window. */
typedef struct study_column {
    const char *heading, *member;
    enum { OF_BOTH, OF_LINK, OF_WINDOW } extent;
} study_column;

static const study_column OF_TIME_COURSE[] = {
    {"source", "sources", OF_LINK},     {"target", "targets", OF_LINK},
    {"time", "times", OF_WINDOW},       {"delay", "best_delays", OF_BOTH},
    {"estimate", "estimates", OF_BOTH}, {"null_mean", "null_means", OF_BOTH},
    {"p_value", "p_values", OF_BOTH},   {"significant", "significant", OF_BOTH},
    {"seconds", "seconds", OF_WINDOW},  {0}};

static const study_column OF_COMPARISON[] = {
    {"source", "sources", OF_LINK},          {"target", "targets", OF_LINK},
    {"estimate_a", "estimates_a", OF_LINK},  {"estimate_b", "estimates_b", OF_LINK},
    {"difference", "differences", OF_LINK},  {"p_value", "p_values", OF_LINK},
    {"significant", "significant", OF_LINK}, {0}};

static void list_study(table *found, const vicinal_value *study, const study_column *columns) {
    found->rows = found->most_rows = vc_length(vicinal_find(study, "p_values"));
    const int64_t windows = found->rows / vc_length(vicinal_find(study, "sources"));
    for (const study_column *column = columns; column->heading; column++) {
        const vicinal_value *member = vicinal_find(study, column->member);
        if (member)
            add_column(found, column->heading, member->kind, member->flags);
        for (int64_t row = 0; member && row < found->rows; row++) {
            const int64_t places[] = {
                [OF_BOTH] = row, [OF_LINK] = row / windows, [OF_WINDOW] = row % windows};
            const vicinal_value cell = vc_element(member, places[column->extent]);
            vc_set_element(&found->columns[found->column_count - 1], row, &cell);
        }
    }
}

void vc_tabulate(vc_builder *document) {
    if (!vc_ok(document->tree->error))
        return;
    const vicinal_value whole =
        vicinal_values(NULL, VICINAL_KIND_RECORD, document->members, document->count);
    const char *kind = vicinal_find(&whole, "kind")->text;
    table found = {.tree = document->tree};
    if (strcmp(kind, "network") == 0)
        list_links(&found, &whole);
    else if (strcmp(kind, "pairwise") == 0)
        list_pairs(&found, &whole);
    else if (strcmp(kind, "embedding") == 0)
        list_embeddings(&found, &whole);
    else
        list_study(&found, &whole,
                   strcmp(kind, "comparison") == 0 ? OF_COMPARISON : OF_TIME_COURSE);
    vc_builder columns = {.tree = document->tree};
    for (int i = 0; i < found.column_count; i++) {
        found.columns[i].shape[0] = found.rows;
        vc_push(&columns, found.columns[i]);
    }
    vc_push(document, vc_finish(&columns, "table", VICINAL_KIND_RECORD));
}
