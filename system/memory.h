/* The host's memory. */
#ifndef VC_SYSTEM_MEMORY_H
#define VC_SYSTEM_MEMORY_H

#include <stdint.h>

/* The machine's physical memory in bytes, or INT64_MAX if the system does not say. */
int64_t vc_host_memory(void);

/* Asks for huge pages for an allocation that is about to be filled. With small ones, the faults of
 * its first use take longer than the filling. */
void vc_prefer_huge_pages(void *memory, int64_t bytes);

#endif
