/* Which device of the catalogue serves a call. */
#ifndef VC_DEVICE_CHOICE_H
#define VC_DEVICE_CHOICE_H

#include "device/catalogue.h"

typedef struct vc_choice {
    int index;
    const char *reason; /* static */
} vc_choice;

/* Reads the options `device` and `local_rank`. */
bool vc_choose(const vc_catalogue *catalogue, const vicinal_options *options, vc_choice *choice,
               vc_error *error);

/* The PoCL device that validates. */
bool vc_choose_validator(const vc_catalogue *catalogue, int *index, vc_error *error);

#endif
