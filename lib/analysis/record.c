#include "analysis/record.h"

#include <inttypes.h>

enum { VERSION = 2, FINDING_WORDS = 4 };

#define REMEDY "; it is left as it is, so to start anew remove it or name another"

bool vc_start_record(vc_record *record, const int64_t *targets, int64_t count, vc_error *error) {
    record->outcomes = vc_allocate(count, sizeof *record->outcomes, error);
    record->snapshots = vc_allocate(count, sizeof *record->snapshots, error);
    for (int64_t i = 0; i < count && vc_ok(error); i++) {
        record->outcomes[record->count++] = vc_new_outcome(targets ? targets[i] : i);
        vc_take_snapshot(record, i, error);
    }
    return vc_ok(error);
}

void vc_free_record(vc_record *record) {
    for (int64_t i = 0; i < record->count; i++) {
        vc_free_outcome(&record->outcomes[i]);
        free(record->snapshots[i].data);
    }
    free(record->state.data);
    free(record->snapshots);
    free(record->outcomes);
    *record = (vc_record){0};
}

/* ---- Writing ---- */

static void put_findings(vc_writer out, const vc_findings *findings) {
    vc_put_integer(out, findings->count);
    for (int64_t i = 0; i < findings->count; i++) {
        vc_put_integer(out, findings->items[i].channel);
        vc_put_integer(out, findings->items[i].lag);
        vc_put_real(out, findings->items[i].estimate);
        vc_put_real(out, findings->items[i].p_value);
    }
}

static void put_pairs(vc_writer out, const vc_outcome *outcome) {
    int64_t count = 0;
    for (int64_t source = 0; source < outcome->pair_count; source++)
        count += outcome->pairs[source].statistic != VICINAL_STATISTIC_NONE;
    vc_put_integer(out, count);
    for (int64_t source = 0; source < outcome->pair_count; source++) {
        const vc_pair pair = outcome->pairs[source];
        if (pair.statistic == VICINAL_STATISTIC_NONE)
            continue;
        vc_put_integer(out, source);
        vc_put_integer(out, pair.lag);
        vc_put_real(out, pair.strength);
        vc_put_real(out, pair.p_value);
        vc_put_integer(out, pair.statistic);
    }
}

static void put_outcome(vc_writer out, const vc_outcome *outcome) {
    vc_put_integer(out, outcome->target);
    vc_put_integer(out, outcome->steps);
    vc_put_integer(out, outcome->stage);
    vc_put_integer(out, outcome->source);
    put_findings(out, &outcome->past);
    put_findings(out, &outcome->sources);
    put_findings(out, &outcome->links);
    vc_put_real(out, outcome->estimate);
    vc_put_real(out, outcome->p_value);
    vc_put_real(out, outcome->fine_p_value);
    vc_put_integer(out, outcome->schemes);
    vc_put_integer(out, outcome->fine_orders);
    vc_put_integer(out, outcome->remark_count);
    for (int64_t i = 0; i < outcome->remark_count; i++) {
        vc_put_integer(out, outcome->remarks[i].flag);
        vc_put_bytes(out, outcome->remarks[i].message, sizeof outcome->remarks[i].message);
    }
    put_pairs(out, outcome);
    for (int64_t i = 0; outcome->steps > 0 && i < outcome->value_count; i++)
        vc_put_real(out, outcome->values[i]);
}

bool vc_take_snapshot(vc_record *record, int64_t index, vc_error *error) {
    vc_bytes snapshot = {0};
    put_outcome((vc_writer){&snapshot, error}, &record->outcomes[index]);
    free(vc_ok(error) ? record->snapshots[index].data : snapshot.data);
    if (vc_ok(error))
        record->snapshots[index] = snapshot;
    return vc_ok(error);
}

bool vc_make_state(vc_record *record, vc_error *error) {
    const vc_writer out = {&record->state, error};
    record->state.count = 0;
    vc_put_bytes(out, VC_STATE_MAGIC, VC_WORD_BYTES);
    vc_put_integer(out, VERSION);
    vc_put_integer(out, record->setting_count);
    for (int i = 0; i < record->setting_count; i++)
        vc_put_word(out, record->settings[i].value);
    vc_put_integer(out, record->count);
    for (int64_t i = 0; i < record->count; i++)
        vc_put_bytes(out, record->snapshots[i].data, record->snapshots[i].count);
    vc_put_word(out, vc_digest_of(record->state.data, record->state.count));
    return vc_ok(error);
}

/* ---- Reading ---- */

static void get_findings(vc_reader *in, vc_findings *findings, const vc_record *record,
                         vc_error *error) {
    for (int64_t left = vc_get_below(in, in->left / VC_WORD_BYTES / FINDING_WORDS + 1); left > 0;
         left--) {
        vicinal_finding finding;
        finding.channel = vc_get_below(in, record->channels);
        finding.lag = vc_get_below(in, record->longest_lag + 1);
        finding.estimate = vc_get_real(in);
        finding.p_value = vc_get_real(in);
        vc_add_finding(findings, finding, error);
    }
}

static void get_remarks(vc_reader *in, vc_outcome *outcome, vc_error *error) {
    for (int64_t left = vc_get_below(in, VC_MAX_WARNINGS + 1); left > 0; left--) {
        const uint32_t flag = (uint32_t)vc_get_below(in, UINT32_MAX);
        const unsigned char *message = vc_get_bytes(in, VC_WARNING_BYTES);
        in->is_bad |= __builtin_popcount(flag) != 1 || (message && message[VC_WARNING_BYTES - 1]);
        if (!in->is_bad)
            vc_add_remark(outcome, flag, (const char *)message, error);
    }
}

static void get_pairs(vc_reader *in, vc_outcome *outcome, const vc_record *record,
                      vc_error *error) {
    for (int64_t left = vc_get_below(in, record->channels + 1); left > 0; left--) {
        const int64_t source = vc_get_below(in, record->channels);
        vc_pair pair;
        pair.lag = vc_get_below(in, record->longest_lag + 1);
        pair.strength = vc_get_real(in);
        pair.p_value = vc_get_real(in);
        pair.statistic = vc_get_below(in, VC_STATISTICS);
        vc_set_pair(outcome, source, pair, error);
    }
}

static vc_outcome get_outcome(vc_reader *in, uint64_t version, const vc_record *record,
                              int64_t value_count, vc_error *error) {
    vc_outcome outcome = vc_new_outcome(vc_get_below(in, record->channels));
    outcome.steps = vc_get_below(in, INT32_MAX);
    outcome.stage = vc_get_below(in, VC_STAGES);
    outcome.source = vc_get_below(in, record->channels);
    get_findings(in, &outcome.past, record, error);
    get_findings(in, &outcome.sources, record, error);
    get_findings(in, &outcome.links, record, error);
    outcome.estimate = vc_get_real(in);
    outcome.p_value = vc_get_real(in);
    outcome.fine_p_value = vc_get_real(in);
    outcome.schemes = vc_get_below(in, INT32_MAX);
    outcome.fine_orders = vc_get_below(in, INT64_MAX);
    get_remarks(in, &outcome, error);
    if (version >= 2)
        get_pairs(in, &outcome, record, error);
    if (outcome.steps > 0 && value_count > 0)
        outcome.values = vc_allocate(value_count, sizeof *outcome.values, error);
    while (outcome.values && outcome.value_count < value_count)
        outcome.values[outcome.value_count++] = version >= 2 ? vc_get_real(in) : NAN;
    return outcome;
}

static bool refuse_damage(const char *name, vc_error *error) {
    return VC_FAIL_AT(error, VICINAL_BAD_CHECKPOINT, vc_at_option("checkpoint"),
                      "%s is damaged or cut short" REMEDY, name);
}

/* Leaves the reader with what lies between the version and the digest. */
static bool check_frame(vc_reader *in, uint64_t *version, const char *name, vc_error *error) {
    const vc_reader whole = *in;
    const unsigned char *magic = vc_get_bytes(in, VC_WORD_BYTES);
    if (!magic || memcmp(magic, VC_STATE_MAGIC, VC_WORD_BYTES) != 0)
        return VC_FAIL_AT(error, VICINAL_BAD_CHECKPOINT, vc_at_option("checkpoint"),
                          "%s is %s" REMEDY, name,
                          whole.left ? "damaged, or was not written by Vicinal" : "empty");
    *version = vc_get_word(in);
    if (in->left < VC_WORD_BYTES || in->left % VC_WORD_BYTES != 0)
        return refuse_damage(name, error);
    in->left -= VC_WORD_BYTES;
    vc_reader end = {in->next + in->left, VC_WORD_BYTES, false};
    if (vc_get_word(&end) != vc_digest_of(whole.next, whole.left - VC_WORD_BYTES))
        return refuse_damage(name, error);
    if (*version < 1 || *version > VERSION)
        return VC_FAIL_AT(error, VICINAL_BAD_CHECKPOINT, vc_at_option("checkpoint"),
                          "%s has format version %" PRIu64 ", and this release reads up to %d; "
                          "use a later release of Vicinal",
                          name, *version, VERSION);
    return true;
}

/* A later release may append settings, which are 0 where it does what this one does. */
static bool check_settings(vc_reader *in, const vc_record *record, const char *name,
                           vc_error *error) {
    const int64_t count = vc_get_below(in, in->left / VC_WORD_BYTES);
    for (int64_t i = 0; (i < count || i < record->setting_count) && !in->is_bad; i++) {
        const vc_setting ours = i < record->setting_count
                                    ? record->settings[i]
                                    : (vc_setting){"an option of a later release", .value = 0};
        if ((i < count ? vc_get_word(in) : ours.value_if_absent) != ours.value)
            return VC_FAIL_AT(error, VICINAL_BAD_CHECKPOINT, vc_at_option("checkpoint"),
                              "%s was made with %s" REMEDY, name, ours.name);
    }
    return true;
}

static vc_reader reader_of(vicinal_state state) {
    return (vc_reader){state.data, state.data && state.bytes > 0 ? state.bytes : 0, false};
}

uint64_t vc_kind_of_state(vicinal_state state) {
    vc_reader in = reader_of(state);
    vc_get_bytes(&in, VC_KIND_END - VC_WORD_BYTES);
    return vc_get_word(&in);
}

bool vc_join_state(vc_record *record, vicinal_state state, const char *name, vc_error *error) {
    vc_reader in = reader_of(state);
    uint64_t version = 0;
    if (!check_frame(&in, &version, name, error) || !check_settings(&in, record, name, error))
        return false;
    in.is_bad |= vc_get_word(&in) != (uint64_t)record->count;
    for (int64_t i = 0; i < record->count && !in.is_bad && vc_ok(error); i++) {
        vc_outcome *ours = &record->outcomes[i];
        vc_outcome theirs = get_outcome(&in, version, record, ours->value_count, error);
        in.is_bad |= theirs.target != ours->target;
        const bool is_further = !in.is_bad && vc_ok(error) && theirs.steps > ours->steps;
        vc_free_outcome(is_further ? ours : &theirs);
        if (is_further) {
            *ours = theirs;
            vc_take_snapshot(record, i, error);
        }
    }
    return in.is_bad || in.left > 0 ? refuse_damage(name, error) : vc_ok(error);
}
