#include "base/label.h"

#include "base/memory.h"
#include "base/number.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

void keep_label(struct labels *labels, double code, const char *text, size_t length) {
    if (!labels || isnan(code) || (labels->texts.count > 0 && code == labels->last_code))
        return;
    texts_append(&labels->texts, format_text("%.*s", (int)length, text));
    labels->last_code = code;
}

double code_of_label(const char *text, size_t length) {
    struct number number;
    if (!parse_number(text, length, &number) || isinf(number.value))
        return code_of_bytes(text, length);
    const char *mark = number.mark ? memchr(text, number.mark, length) : NULL;
    if (mark && mark + 1 + strspn(mark + 1, "0123456789") < text + length)
        return number.value; /* it has an exponent */
    if (mark && mark + 1 + strspn(mark + 1, "0") >= text + length)
        length = (size_t)(mark - text);
    const struct number_text usual = format_number(number.value);
    const bool is_usual = strlen(usual.text) == length && memcmp(usual.text, text, length) == 0;
    return is_usual ? number.value : code_of_bytes(text, length);
}

double code_of_bytes(const void *bytes, size_t count) {
    uint64_t hash = UINT64_C(0x243f6a8885a308d3);
    for (const unsigned char *byte = bytes; count > 0; count--, byte++)
        hash = (hash ^ hash >> 29 ^ *byte) * UINT64_C(0x9e3779b97f4a7c15);
    return (double)(hash >> 11);
}
