#include "base/error.h"

void vc_clear_error(vc_error *error) {
    error->status = VICINAL_OK;
    error->message[0] = '\0';
    error->place = vc_keep_place(vc_nowhere(), (vc_naming){0});
}

void vc_record_error_at(vc_error *error, vicinal_status status, vicinal_place place,
                        const char *format, ...) {
    if (!vc_ok(error))
        return;
    error->status = status;
    error->place = vc_keep_place(place, error->naming);
    va_list arguments;
    va_start(arguments, format);
    vc_write_sentence(error->message, sizeof error->message, &error->place, format, arguments);
    va_end(arguments);
}
