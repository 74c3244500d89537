#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void vc_clear_error(vc_error *error) {
    error->status = VICINAL_OK;
    error->message[0] = '\0';
}

void vc_record_error(vc_error *error, vicinal_status status, const char *format, ...) {
    if (!vc_ok(error))
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
