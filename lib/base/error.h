/* The first failure of a call, with its sentence and place. */
#ifndef VC_BASE_ERROR_H
#define VC_BASE_ERROR_H

#include "base/place.h"
#include "system/printf.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct vc_error {
    vicinal_status status;
    char message[8192]; /* room for a driver's build log */
    vc_kept_place place;
    vc_naming naming; /* vc_clear_error keeps it */
} vc_error;

void vc_clear_error(vc_error *error);

/* Does nothing if a failure is already recorded: later ones are its consequences. */
VC_PRINTF(4, 5)
void vc_record_error_at(vc_error *error, vicinal_status status, vicinal_place place,
                        const char *format, ...);

#define vc_record_error(error, status, ...)                                                        \
    vc_record_error_at(error, status, vc_nowhere(), __VA_ARGS__)

/* These record a failure and are false, for `return VC_FAIL(...)`. */
#define VC_FAIL(error, ...) (vc_record_error(error, __VA_ARGS__), false)
#define VC_FAIL_AT(error, ...) (vc_record_error_at(error, __VA_ARGS__), false)

static inline bool vc_ok(const vc_error *error) {
    return error->status == VICINAL_OK;
}

#endif
