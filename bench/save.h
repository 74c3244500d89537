/* A call's input and result as .npy files, so that other tools can run on the same arrays. */
#ifndef BENCH_SAVE_H
#define BENCH_SAVE_H

#include "call.h"

/* The folder must exist. Returns NULL, or what went wrong. */
const char *save_call(const call *made, const char *folder);

#endif
