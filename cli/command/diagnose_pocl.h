/* Finds what makes PoCL fail, or end the process, although it lists its device. */
#ifndef CLI_DIAGNOSE_POCL_H
#define CLI_DIAGNOSE_POCL_H

#include "command/diagnose.h"

/* Adds a sentence for each problem, with its remedy. */
void diagnose_pocl(struct texts *problems, const char *cache_folder);

#endif
