#include "analysis/outcome.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

vc_outcome vc_new_outcome(int64_t target) {
    return (vc_outcome){.target = target, .estimate = NAN, .p_value = NAN, .fine_p_value = NAN};
}

void vc_free_outcome(vc_outcome *outcome) {
    free(outcome->remarks);
    free(outcome->values);
    free(outcome->pairs);
    free(outcome->links.items);
    free(outcome->sources.items);
    free(outcome->past.items);
}

vc_columns vc_columns_of_findings(const vc_findings *findings, vc_error *error) {
    vc_columns columns = {0};
    for (int64_t i = 0; i < findings->count; i++)
        vc_add_column(&columns, findings->items[i].channel, findings->items[i].lag, error);
    return columns;
}

bool vc_add_finding(vc_findings *findings, vicinal_finding finding, vc_error *error) {
    if (findings->count == findings->capacity) {
        const int64_t capacity = 2 * findings->capacity + 8;
        vicinal_finding *items =
            vc_grow(findings->items, findings->count, capacity, sizeof *items, error);
        if (!items)
            return false;
        *findings = (vc_findings){findings->count, capacity, items};
    }
    findings->items[findings->count++] = finding;
    return true;
}

int64_t vc_place_among(const vc_findings *findings, vicinal_lagged column) {
    for (int64_t i = 0; i < findings->count; i++)
        if (findings->items[i].channel == column.channel && findings->items[i].lag == column.lag)
            return i;
    return -1;
}

void vc_remove_finding(vc_findings *findings, vicinal_lagged column) {
    const int64_t place = vc_place_among(findings, column);
    if (place >= 0)
        memmove(findings->items + place, findings->items + place + 1,
                (size_t)(--findings->count - place) * sizeof *findings->items);
}

bool vc_set_pair(vc_outcome *outcome, int64_t source, vc_pair pair, vc_error *error) {
    if (source >= outcome->pair_count) {
        const int64_t count = 2 * source + 8;
        vc_pair *pairs = vc_grow(outcome->pairs, outcome->pair_count, count, sizeof *pairs, error);
        if (!pairs)
            return false;
        outcome->pairs = pairs;
        while (outcome->pair_count < count)
            pairs[outcome->pair_count++] = VC_NO_PAIR;
    }
    outcome->pairs[source] = pair;
    return true;
}

vc_pair vc_pair_of(const vc_outcome *outcome, int64_t source) {
    return source < outcome->pair_count ? outcome->pairs[source] : VC_NO_PAIR;
}

bool vc_add_remark(vc_outcome *outcome, uint32_t flag, const char *message, vc_error *error) {
    for (int64_t i = 0; i < outcome->remark_count; i++)
        if (outcome->remarks[i].flag == flag)
            return true;
    vc_remark *remarks = vc_grow(outcome->remarks, outcome->remark_count, outcome->remark_count + 1,
                                 sizeof *remarks, error);
    if (!remarks)
        return false;
    outcome->remarks = remarks;
    vc_remark *added = &remarks[outcome->remark_count++];
    *added = (vc_remark){.flag = flag};
    vc_append(added->message, sizeof added->message, "%s", message);
    return true;
}
