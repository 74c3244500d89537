/* Between our UTF-8 and the UTF-16 of Windows' calls. */
#ifndef VC_SYSTEM_WINDOWS_WIDE_H
#define VC_SYSTEM_WINDOWS_WIDE_H

#include "system/files.h"

#include <errno.h>
#include <stdlib.h>
#include <windows.h>

typedef struct vc_wide {
    wchar_t text[VC_PATH_BYTES];
} vc_wide;

/* A text that is too long or not UTF-8 becomes empty, which names no file. */
static inline vc_wide vc_widen(const char *text) {
    vc_wide wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide.text, VC_PATH_BYTES))
        wide.text[0] = L'\0';
    return wide;
}

/* From the heap; NULL if that is full. */
static inline char *vc_narrow(const wchar_t *wide) {
    const int bytes = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = calloc((size_t)bytes + 1, 1);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, bytes, NULL, NULL);
    return text;
}

#endif
