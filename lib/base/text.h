#ifndef VC_BASE_TEXT_H
#define VC_BASE_TEXT_H

#include "system/printf.h"

#include <stdbool.h>
#include <stddef.h>

/* Appends to the string in `text`, as much as fits in `capacity` bytes. */
VC_PRINTF(3, 4) void vc_append(char *text, size_t capacity, const char *format, ...);

/* Whether `part` occurs in `text`, whatever the case of its ASCII letters. */
bool vc_contains(const char *text, const char *part);

#endif
