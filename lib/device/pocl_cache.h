/* The folder in which PoCL compiles and keeps kernels. If it cannot write there, PoCL lists no
 * devices or fails every build, and does not say why. */
#ifndef VC_DEVICE_POCL_CACHE_H
#define VC_DEVICE_POCL_CACHE_H

#include <stdbool.h>

enum { VC_FOLDER_BYTES = 1024 /* PoCL's own limit */, VC_CACHE_FAULT_BYTES = 1536 };

/* Reads the folder from the environment. It is "" only if POCL_CACHE_DIR is; PoCL then aborts. */
void vc_find_pocl_cache(char folder[VC_FOLDER_BYTES]);

/* Whether no file can be made in the folder. If so, `fault` gets the cause and the remedy. PoCL
 * creates the folder as it lists its devices, so ask after that. */
bool vc_pocl_cache_is_unusable(char fault[VC_CACHE_FAULT_BYTES]);

#endif
