/* What keeps OpenCL from working on this machine: a sentence for each problem, with its remedy. */
#ifndef CLI_PROBLEMS_H
#define CLI_PROBLEMS_H

#include "base/texts.h"

#include <stdbool.h>

/* Checks how the drivers are registered with the loader. `is_unexplained` says that the library
 * has found neither a device nor a reason for that. */
void diagnose_drivers(struct texts *problems, bool is_unexplained);

/* Finds what makes PoCL fail, or end the process, although it lists its device. */
void diagnose_pocl(struct texts *problems, const char *cache_folder);

#endif
