#include "write/bits.h"

#include "base/memory.h"
#include "write/document.h"

#include <math.h>
#include <string.h>

static bool holds_nats(const vicinal_value *member) {
    static const char *const beginnings[] = {"estimate", "difference", "null_", "local_", "score"};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++)
        if (strncmp(member->name, beginnings[i], strlen(beginnings[i])) == 0)
            return member->kind == VICINAL_KIND_NUMBER && member->axes > 0;
    return false;
}

void convert_to_bits(const vicinal_value *record) {
    for (int64_t i = 0; i < record->shape[0]; i++) {
        const vicinal_value *member = &members_of(record)[i];
        const int64_t count = member->shape[0] * (member->axes == 2 ? member->shape[1] : 1);
        for (int64_t j = 0; holds_nats(member) && j < count; j++)
            ((double *)member->data)[j] /= log(2);
    }
}
