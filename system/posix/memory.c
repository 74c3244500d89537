#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for madvise

#include "system/memory.h"

#include <sys/mman.h>
#include <unistd.h>

int64_t vc_host_memory(void) {
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (int64_t)pages * sysconf(_SC_PAGESIZE) : INT64_MAX;
}

void vc_prefer_huge_pages(void *memory, int64_t bytes) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = 2 << 20;
    const size_t lead = -(uintptr_t)memory % huge_page;
    if ((size_t)bytes >= lead + huge_page)
        madvise((char *)memory + lead, (size_t)bytes - lead, MADV_HUGEPAGE);
#else
    (void)memory;
    (void)bytes;
#endif
}
