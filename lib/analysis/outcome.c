#include "analysis/outcome.h"

#include "base/memory.h"
#include "base/text.h"

#include <string.h>

vc_outcome vc_new_outcome(int64_t target) {
    return (vc_outcome){.target = target, .estimate = NAN, .p_value = NAN, .fine_p_value = NAN};
}

void vc_free_outcome(vc_outcome *outcome) {
    free(outcome->remarks);
    free(outcome->links.each);
    free(outcome->sources.each);
    free(outcome->past.each);
}

bool vc_add_finding(vc_findings *findings, vicinal_finding finding, vc_error *error) {
    if (findings->count == findings->capacity) {
        const int64_t capacity = 2 * findings->capacity + 8;
        vicinal_finding *each =
            vc_grow(findings->each, findings->count, capacity, sizeof *each, error);
        if (!each)
            return false;
        *findings = (vc_findings){findings->count, capacity, each};
    }
    findings->each[findings->count++] = finding;
    return true;
}

int64_t vc_place_among(const vc_findings *findings, int64_t channel, int64_t lag) {
    for (int64_t i = 0; i < findings->count; i++)
        if (findings->each[i].channel == channel && findings->each[i].lag == lag)
            return i;
    return -1;
}

void vc_remove_finding(vc_findings *findings, int64_t channel, int64_t lag) {
    const int64_t place = vc_place_among(findings, channel, lag);
    if (place >= 0)
        memmove(findings->each + place, findings->each + place + 1,
                (size_t)(--findings->count - place) * sizeof *findings->each);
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
