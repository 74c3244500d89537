#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void vc_append(char *text, size_t capacity, const char *format, ...) {
    size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, capacity - used, format, arguments);
    va_end(arguments);
}

/* tolower depends on the locale. */
static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool vc_contains(const char *text, const char *part) {
    for (;; text++) {
        size_t matched = 0;
        while (part[matched] && lower(text[matched]) == lower(part[matched]))
            matched++;
        if (!part[matched])
            return true;
        if (!*text)
            return false;
    }
}
