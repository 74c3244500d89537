/* Writes JSON as it goes. A key is NULL for an item of an array, and for the outermost value. */
#ifndef CLI_JSON_H
#define CLI_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json {
    FILE *stream;
    int depth;
    bool follows_item;
    bool on_one_line;
};

void json_begin_object(struct json *json, const char *key);
void json_end_object(struct json *json);

void json_begin_array(struct json *json, const char *key);
/* An array of plain values, on one line. */
void json_begin_row(struct json *json, const char *key);
void json_end_array(struct json *json);

/* null if `text` is NULL */
void json_text(struct json *json, const char *key, const char *text);
void json_integer(struct json *json, const char *key, int64_t value);
void json_unsigned(struct json *json, const char *key, uint64_t value);
void json_number(struct json *json, const char *key, double value);
void json_boolean(struct json *json, const char *key, bool value);

#endif
