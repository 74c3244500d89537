/* The library takes a class as a number, and distinct labels must get distinct ones. */
#ifndef CLI_LABEL_H
#define CLI_LABEL_H

#include "base/texts.h"

/* The labels of one column as they were written: one for each row whose label differs from the
 * last.
 */
struct labels {
    struct texts texts;
    double last_code;
};

/* Has no effect if `labels` is NULL, or if the code is NaN, as that of a missing label is. */
void keep_label(struct labels *labels, double code, const char *text, size_t length);

/* A label is text, so that 4.1 and 4.10 are two classes, and so are 01 and 001. Only 1, 1.0 and
 * 1.0e+00 are one, since that is how programs write one number. */
double code_of_label(const char *text, size_t length);

/* A hash, in the 53 bits that a double holds. */
double code_of_bytes(const void *bytes, size_t count);

#endif
