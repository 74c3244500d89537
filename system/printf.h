#ifndef VC_SYSTEM_PRINTF_H
#define VC_SYSTEM_PRINTF_H

#include <stdio.h>

/* Has the compiler check a function's format as printf's. MinGW's GCC takes "printf" to mean
 * Microsoft's old one, which lacks %zu, so its header names the one that is in use. */
#ifdef __MINGW_PRINTF_FORMAT
#define VC_PRINTF(at, values_at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, values_at)))
#else
#define VC_PRINTF(at, values_at) __attribute__((format(printf, at, values_at)))
#endif

#endif
