#ifndef CLI_UTF8_H
#define CLI_UTF8_H

#include <stdbool.h>
#include <stddef.h>

enum { UTF8_LONGEST = 4 };

/* The bytes of the first character of a text that is not empty; 0 if they are not UTF-8. */
size_t utf8_character_size(const char *text, size_t length);

bool utf8_is_valid(const char *text, size_t length);

#endif
