#include "base/message.h"

#include "base/utf8.h"

#include <stdarg.h>
#include <string.h>

enum { MOST_KEPT = 9 }; /* three for each of three files */

static struct input_warning kept[MOST_KEPT + 1];
static size_t kept_count;
static FILE *redirected;
static const char *program = "vicinal";

void set_program_name(const char *name) {
    program = name;
}

void redirect_messages(FILE *stream) {
    redirected = stream;
}

VC_PRINTF(2, 0) static void print(const char *kind, const char *format, va_list values) {
    FILE *stream = redirected ? redirected : stderr;
    fprintf(stream, "%s: %s", program, kind);
    vfprintf(stream, format, values);
    fputc('\n', stream);
}

void say_error(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print("error: ", format, values);
    va_end(values);
}

void say_warning(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print("warning: ", format, values);
    va_end(values);
}

void say_note(const char *format, ...) {
    va_list values;
    va_start(values, format);
    print("", format, values);
    va_end(values);
}

void warn_of_input(const char *name, const char *format, ...) {
    struct input_warning warning = {.name = name};
    va_list values;
    va_start(values, format);
    vsnprintf(warning.message, sizeof warning.message, format, values);
    va_end(values);
    say_warning("%s", warning.message);
    if (kept_count < MOST_KEPT)
        kept[kept_count++] = warning;
}

const struct input_warning *input_warnings(void) {
    return kept;
}

static bool is_control(const unsigned char *character) {
    return character[0] < ' ' || character[0] == 0x7f ||
           (character[0] == 0xc2 && character[1] < 0xa0);
}

struct excerpt excerpt_of(const char *text, size_t length) {
    struct excerpt excerpt = {{0}};
    const size_t room = sizeof excerpt.text - sizeof "..." - UTF8_LONGEST;
    size_t read = 0;
    size_t written = 0;
    while (read < length && written < room) {
        const size_t size = utf8_character_size(text + read, length - read);
        if (size == 0 || is_control((const unsigned char *)text + read)) {
            excerpt.text[written++] = '?';
        } else {
            memcpy(excerpt.text + written, text + read, size);
            written += size;
        }
        read += size ? size : 1;
    }
    if (read < length)
        memcpy(excerpt.text + written, "...", sizeof "...");
    return excerpt;
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
