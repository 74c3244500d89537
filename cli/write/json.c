#include "write/json.h"

#include "base/number.h"
#include "base/utf8.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void write_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const char *end = text + strlen(text); text < end;) {
        const size_t size = utf8_character_size(text, (size_t)(end - text));
        if (size == 0)
            fputs("\\ufffd", stream);
        else if ((unsigned char)*text < ' ')
            fprintf(stream, "\\u%04x", (unsigned)*text);
        else if (*text == '"' || *text == '\\')
            fprintf(stream, "\\%c", *text);
        else
            fwrite(text, 1, size, stream);
        text += size ? size : 1;
    }
    fputc('"', stream);
}

static void new_line(const struct json *json) {
    fprintf(json->stream, "\n%*s", 2 * json->depth, "");
}

static void begin_item(struct json *json, const char *key) {
    if (json->follows_item)
        fputs(json->on_one_line ? ", " : ",", json->stream);
    if (json->depth > 0 && !json->on_one_line)
        new_line(json);
    if (key)
        fprintf(json->stream, "\"%s\": ", key);
    json->follows_item = true;
}

static void begin(struct json *json, const char *key, char bracket) {
    begin_item(json, key);
    fputc(bracket, json->stream);
    json->depth++;
    json->follows_item = false;
}

static void end(struct json *json, char bracket) {
    json->depth--;
    if (json->follows_item && !json->on_one_line)
        new_line(json);
    fputc(bracket, json->stream);
    if (json->depth == 0)
        fputc('\n', json->stream);
    json->follows_item = true;
    json->on_one_line = false;
}

void json_begin_object(struct json *json, const char *key) {
    begin(json, key, '{');
}

void json_end_object(struct json *json) {
    end(json, '}');
}

void json_begin_array(struct json *json, const char *key) {
    begin(json, key, '[');
}

void json_begin_row(struct json *json, const char *key) {
    begin(json, key, '[');
    json->on_one_line = true;
}

void json_end_array(struct json *json) {
    end(json, ']');
}

void json_text(struct json *json, const char *key, const char *text) {
    begin_item(json, key);
    if (text)
        write_string(json->stream, text);
    else
        fputs("null", json->stream);
}

void json_integer(struct json *json, const char *key, int64_t value) {
    begin_item(json, key);
    fprintf(json->stream, "%" PRId64, value);
}

void json_unsigned(struct json *json, const char *key, uint64_t value) {
    begin_item(json, key);
    fprintf(json->stream, "%" PRIu64, value);
}

void json_number(struct json *json, const char *key, double value) {
    begin_item(json, key);
    fputs(isfinite(value) ? format_number(value).text : "null", json->stream);
}

void json_boolean(struct json *json, const char *key, bool value) {
    begin_item(json, key);
    fputs(value ? "true" : "false", json->stream);
}
