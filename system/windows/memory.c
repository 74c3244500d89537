#include "system/memory.h"

#include <windows.h>

int64_t vc_host_memory(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    return GlobalMemoryStatusEx(&status) ? (int64_t)status.ullTotalPhys : INT64_MAX;
}

/* Windows gives huge pages only to programs with a special privilege. */
void vc_prefer_huge_pages(void *memory, int64_t bytes) {
    (void)memory;
    (void)bytes;
}
