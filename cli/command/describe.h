/* A device's description, as `devices` and `selftest` show it. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "write/json.h"

#include <vicinal.h>

/* `index` must be below the number of devices. */
vicinal_device device_at(vicinal_context *context, int64_t index);

/* The index of PoCL on the CPU, or -1. */
int64_t find_validator(vicinal_context *context);

/* The library's advice on how to get PoCL. The text lasts until the next call on the context. */
const char *why_no_validator(vicinal_context *context);

void print_device(FILE *stream, vicinal_context *context, int64_t index);
void write_json_device(struct json *json, vicinal_context *context, int64_t index);

#endif
