#include "call/studies/links.h"

#include "call/roles.h"
#include "result/document.h"

#include <inttypes.h>

typedef struct link_reader {
    vc_study *study;
    vc_channel_names channels;
    const vc_analysis *analysis;
    vc_tree *scratch;
    uint32_t host_flags;
    vc_error *error;
} link_reader;

#define REFUSE(reader, ...)                                                                        \
    VC_FAIL_AT((reader)->error, VICINAL_BAD_ARGUMENT, vc_at_option("links"), __VA_ARGS__)

static bool is_storage(const vc_study *study) {
    return study->request.measure == VICINAL_MEASURE_AIS;
}

static const char *name_of(const link_reader *reader, int64_t channel) {
    return reader->analysis->recording.channels[channel].name;
}

static bool make_room(const link_reader *reader, int64_t count) {
    reader->study->links = vc_allocate(count, sizeof(vc_link), reader->error);
    return vc_ok(reader->error);
}

/* ---- All pairs ---- */

static bool list_all_pairs(const link_reader *reader, vc_integer_list channels) {
    vc_study *study = reader->study;
    if (!make_room(reader, is_storage(study) ? channels.count : channels.count * channels.count))
        return false;
    for (int64_t i = 0; i < channels.count; i++)
        for (int64_t j = study->is_undirected ? i : 0; j < channels.count; j++)
            if ((i == j) == is_storage(study))
                study->links[study->link_count++] =
                    (vc_link){channels.values[i], .target = channels.values[j]};
    return study->link_count > 0 ||
           VC_FAIL(reader->error, VICINAL_BAD_ARGUMENT,
                   "the recording has one channel, and a link needs two; give each channel a "
                   "column, or take the measure ais");
}

/* ---- A list ---- */

static bool read_channel(const link_reader *reader, vicinal_value value, int64_t *channel) {
    if (vc_text_of(&value)) {
        *channel = vc_find_name(reader->channels, value.text);
        return *channel >= 0 || REFUSE(reader, "links: no channel is named '%.80s'", value.text);
    }
    if (!vc_as_integer(&value, reader->host_flags & VICINAL_WHOLE_NUMBERS, channel) ||
        *channel == INT64_MIN)
        return REFUSE(reader, "links must name each channel by its place or by its name");
    *channel -= vc_index_base(reader->host_flags);
    return vc_check_channel(reader->analysis, *channel, "link's end", "links");
}

static bool read_link(const link_reader *reader, const vicinal_value *entry, vc_link *link) {
    const int64_t ends = vc_is_well_formed(entry) ? vc_length(entry) : 0;
    if (ends != 2 && !(ends == 1 && is_storage(reader->study)))
        return REFUSE(reader, "links must be a list of %s",
                      is_storage(reader->study) ? "channels"
                                                : "pairs of a source and a target, or a network");
    if (!read_channel(reader, vc_element(entry, 0), &link->source) ||
        !read_channel(reader, vc_element(entry, ends - 1), &link->target))
        return false;
    if (is_storage(reader->study))
        return link->source == link->target ||
               REFUSE(reader, "storage is of one channel, so links must be a list of channels");
    return link->source != link->target ||
           REFUSE(reader, "a link leads from %s to itself; for its storage take the measure ais",
                  name_of(reader, link->source));
}

static bool read_list(const link_reader *reader, vicinal_value list) {
    vc_study *study = reader->study;
    /* Some hosts cannot tell a list of one pair from the pair itself. */
    const bool is_pair =
        !is_storage(study) && vc_length(&list) == 2 && vc_element(&list, 0).axes == 0;
    const bool is_matrix = is_pair || (list.axes == 2 && list.shape[1] == 2);
    const int64_t count = vc_length(&list) / (is_matrix ? 2 : 1);
    if (count == 0)
        return REFUSE(reader, "the list of links is empty; name some, or leave it out for all");
    if (is_matrix && (reader->host_flags & VICINAL_COLUMN_MAJOR))
        vc_reorder(reader->scratch, &list, false);
    for (make_room(reader, count); vc_ok(reader->error) && study->link_count < count;) {
        const int64_t i = study->link_count++;
        const vicinal_value ends[] = {vc_element(&list, is_matrix ? 2 * i : i),
                                      vc_element(&list, is_matrix ? 2 * i + 1 : i)};
        const vicinal_value entry =
            is_matrix ? vicinal_values(NULL, VICINAL_KIND_LIST, ends, 2) : ends[0];
        read_link(reader, &entry, &study->links[i]);
    }
    return vc_ok(reader->error);
}

/* A link that stood twice would count twice in a correction. */
static bool check_distinct(const link_reader *reader) {
    const vc_study *study = reader->study;
    const int64_t channels = reader->channels.count;
    int64_t *pairs = vc_tree_allocate(reader->scratch, study->link_count, sizeof *pairs);
    if (!pairs)
        return false;
    for (int64_t i = 0; i < study->link_count; i++) {
        const vc_link *link = &study->links[i];
        const bool is_turned = study->is_undirected && link->source > link->target;
        pairs[i] = is_turned ? link->target * channels + link->source
                             : link->source * channels + link->target;
    }
    qsort(pairs, (size_t)study->link_count, sizeof *pairs, vc_compare_integers);
    for (int64_t i = 1; i < study->link_count; i++)
        if (pairs[i] == pairs[i - 1])
            return REFUSE(reader, "the link from %s to %s is listed twice",
                          name_of(reader, pairs[i] / channels),
                          name_of(reader, pairs[i] % channels));
    return true;
}

/* ---- A network ---- */

typedef struct network {
    const link_reader *reader;
    const vicinal_value *document;
    vc_channel_names channels;
} network;

static int64_t integer_in(const vicinal_value *record, const char *name, int64_t if_absent) {
    const vicinal_value *member = vicinal_find(record, name);
    return member ? member->integer : if_absent;
}

/* Returns the recording's channel for one of the network's, or 0 after a failure. */
static int64_t channel_for(const network *given, int64_t place) {
    const link_reader *reader = given->reader;
    if (!given->channels.names || !reader->channels.names)
        return place;
    const int64_t channel = vc_find_name(reader->channels, given->channels.names[place]);
    if (channel < 0)
        (void)REFUSE(reader,
                     "the network needs the channel '%.80s', which the recording does not have",
                     given->channels.names[place]);
    return vc_max(channel, 0);
}

static void add_lagged(vc_columns *columns, const network *given, int64_t place, int64_t lag) {
    const link_reader *reader = given->reader;
    if (lag < 0 || lag >= reader->analysis->recording.samples)
        (void)REFUSE(reader, "the network has a lag of %" PRId64 ", which is longer than a trial",
                     lag);
    else
        vc_add_column(columns, channel_for(given, place), lag, reader->error);
}

/* The link is given all else that the network selected for its target, as it was there. */
static void embed_link(vc_link *link, const network *given, int64_t source, int64_t target,
                       const vicinal_value *lags) {
    const vicinal_value *targets = vicinal_find(given->document, "targets");
    const bool is_multivariate =
        integer_in(vicinal_find(given->document, "options"), "multivariate", true);
    link->source = channel_for(given, source);
    link->present = link->target = channel_for(given, target);
    for (int64_t i = 0; i < vc_length(lags); i++)
        add_lagged(&link->selected, given, source, vc_element(lags, i).integer);
    const vicinal_value *found = vc_members(targets);
    while (integer_in(found, "channel", 0) != target)
        found++;
    const vicinal_value *past = vicinal_find(found, "past");
    const vicinal_value *sources = vicinal_find(found, "sources");
    link->history = vc_length(past);
    for (int64_t i = 0; i < link->history; i++)
        add_lagged(&link->given, given, target, vc_element(past, i).integer);
    for (int64_t i = 0; is_multivariate && i < vc_length(sources); i++)
        if (integer_in(&vc_members(sources)[i], "channel", 0) != source)
            add_lagged(&link->given, given, integer_in(&vc_members(sources)[i], "channel", 0),
                       integer_in(&vc_members(sources)[i], "lag", 0));
}

static bool adopt_options(const network *given) {
    const link_reader *reader = given->reader;
    vc_study *study = reader->study;
    const vicinal_value *options = vicinal_find(given->document, "options");
    const vicinal_value *confounds = vicinal_find(options, "conditional");
    study->has_past = strcmp(vicinal_find(options, "measure")->text, "te") == 0;
    if (study->request.measure == VICINAL_MEASURE_AIS ||
        (study->request.measure == VICINAL_MEASURE_MI && study->has_past))
        return VC_FAIL_AT(reader->error, VICINAL_BAD_ARGUMENT, vc_at_option("measure"),
                          "measure is set, but the network's links are of another; leave it out");
    study->request.measure = study->has_past ? VICINAL_MEASURE_TE : VICINAL_MEASURE_MI;
    study->request.flags |= integer_in(options, "instantaneous", false) ? VICINAL_INSTANTANEOUS : 0;
    study->is_undirected =
        integer_in(given->document, "undirected", false) && integer_in(options, "max_lag", 1) == 0;
    for (int64_t i = 0; confounds && i < vc_length(confounds); i++)
        for (int64_t lag = 0; lag <= integer_in(options, "max_lag", 0) && vc_ok(reader->error);
             lag++)
            add_lagged(&study->confounds, given, vc_element(confounds, i).integer, lag);
    return vc_ok(reader->error);
}

static bool list_network(const link_reader *reader, const vicinal_value *document) {
    vc_study *study = reader->study;
    const vicinal_value *names = vicinal_find(document, "channels");
    const network given = {reader, document,
                           vc_names_unless_numbers(names->data, names->shape[0], 0)};
    if ((!given.channels.names || !reader->channels.names) &&
        given.channels.count != reader->channels.count)
        return REFUSE(reader,
                      "the network has %" PRId64 " channels and the recording %" PRId64
                      "; give both the same, or name the channels of both",
                      given.channels.count, reader->channels.count);
    const vicinal_value *table = vicinal_find(document, "table");
    const int64_t count = vc_length(vicinal_find(table, "source"));
    if (count == 0)
        return REFUSE(reader, "the network has no links; list some, or leave links out for all");
    if (!adopt_options(&given) || !make_room(reader, count))
        return false;
    for (int64_t i = 0; i < count && vc_ok(reader->error); i++)
        embed_link(&study->links[study->link_count++], &given,
                   vc_element(vicinal_find(table, "source"), i).integer,
                   vc_element(vicinal_find(table, "target"), i).integer,
                   &vc_members(vicinal_find(table, "lags"))[i]);
    return vc_ok(reader->error);
}

static bool read_network(const link_reader *reader, const vicinal_value *result) {
    vc_study *study = reader->study;
    vc_builder members = {.tree = reader->scratch};
    if (vc_conform(&members, result, reader->host_flags, "links"))
        vc_tabulate(&members);
    const vicinal_value document = vc_finish(&members, NULL, VICINAL_KIND_RECORD);
    if (!vc_ok(reader->error) || !list_network(reader, &document))
        return false;
    study->skipped = vc_longest_lag(study->confounds);
    for (const vc_link *link = study->links; link < study->links + study->link_count; link++)
        study->skipped = vc_max(
            study->skipped, vc_max(vc_longest_lag(link->selected), vc_longest_lag(link->given)));
    return true;
}

/* ---- Links whose lags the options give ---- */

static int64_t longest_lag_of_source(const vc_study *study, const vicinal_options *options) {
    int64_t delay = 0;
    for (int64_t i = 0; i < study->request.delay_count; i++)
        delay = vc_max(delay, study->request.delays[i]);
    return vc_last_lag((vc_lag_steps){delay, options->source_history, options->source_step});
}

static bool check_no_confounds(const link_reader *reader, const vc_confounds *confounds) {
    const vc_study *study = reader->study;
    for (const vc_link *link = study->links; link < study->links + study->link_count; link++) {
        const int64_t end = vc_is_confound(confounds, link->source) ? link->source : link->target;
        if (vc_is_confound(confounds, end))
            return REFUSE(reader,
                          "%s is both a confound and the end of a link; leave it out of "
                          "conditional or of links",
                          name_of(reader, end));
    }
    return true;
}

static bool read_pairs(const link_reader *reader) {
    vc_study *study = reader->study;
    const vc_study_request *request = &study->request;
    const vicinal_options *options = &reader->analysis->call.options;
    study->has_past = request->measure == VICINAL_MEASURE_TE;
    const int64_t history =
        request->measure == VICINAL_MEASURE_MI ? 0 : vc_max(options->history, 1);
    const int64_t of_past =
        history > 0 ? vc_last_lag((vc_lag_steps){1, history, options->step}) : 0;
    const int64_t of_x = is_storage(study) ? of_past : longest_lag_of_source(study, options);
    study->is_undirected = request->measure == VICINAL_MEASURE_MI && of_x == 0;
    study->skipped = vc_max(of_x, of_past);
    vc_roles roles = {.conditional = {request->conditional, request->conditional_count}};
    if (vc_settle_roles(&roles, reader->analysis, 0) &&
        (request->links ? read_list(reader, *request->links)
                        : list_all_pairs(reader, roles.targets)))
        check_no_confounds(reader, &roles.confounds);
    for (int64_t i = 0; i < study->link_count; i++) {
        study->links[i].history = history;
        study->links[i].present = study->links[i].target;
    }
    /* A confound that is constant in the first recording may vary in the others, so each is given.
     * A lag beyond the samples is refused with the rows, and must not be listed before that. */
    const int64_t lags = 1 + vc_min(of_x, reader->analysis->recording.samples);
    for (int64_t i = 0; i < request->conditional_count; i++)
        vc_add_lags(&study->confounds, request->conditional[i], 1, (vc_lag_steps){0, lags, 1},
                    reader->error);
    vc_free_roles(&roles);
    return vc_ok(reader->error);
}

bool vc_read_links(vc_study *study, vc_channel_names channels, const vc_named_call *named,
                   const vc_analysis *analysis) {
    const link_reader reader = {study,
                                channels,
                                analysis,
                                named->reader.scratch,
                                named->reader.host_flags,
                                analysis->call.error};
    study->delays = study->request.delay_count;
    return (vc_takes_network(&study->request) ? read_network(&reader, study->request.links)
                                              : read_pairs(&reader)) &&
           check_distinct(&reader);
}
