/* The first failure of a call, with its sentence. */
#ifndef VC_BASE_ERROR_H
#define VC_BASE_ERROR_H

#include "vicinal.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct vc_error {
    vicinal_status status;
    char message[8192]; /* room for a driver's build log */
} vc_error;

void vc_clear_error(vc_error *error);

/* Does nothing if a failure is already recorded: later ones are its consequences. */
__attribute__((format(printf, 3, 4))) void vc_record_error(vc_error *error, vicinal_status status,
                                                           const char *format, ...);

/* Records a failure and is false, for `return VC_FAIL(...)`. */
#define VC_FAIL(error, ...) (vc_record_error(error, __VA_ARGS__), false)

static inline bool vc_ok(const vc_error *error) {
    return error->status == VICINAL_OK;
}

#endif
