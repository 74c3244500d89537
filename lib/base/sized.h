/* The public structs that begin with their size, as older and newer programs pass them. */
#ifndef VC_BASE_SIZED_H
#define VC_BASE_SIZED_H

#include "base/error.h"

/* Copies element `index` of the caller's array into `ours`, zero-extended. NULL reads as zeros.
 * The struct's second field holds its flags, which must be among `known_flags`. */
bool vc_read_sized(void *ours, size_t our_size, const void *theirs, int64_t index,
                   uint32_t known_flags, const char *name, vc_error *error);

/* Fills the caller's struct and keeps its size. */
bool vc_write_sized(void *theirs, const void *ours, size_t our_size, const char *name,
                    vc_error *error);

#endif
