#include "base/sized.h"

#include <inttypes.h>
#include <string.h>

typedef struct head {
    uint32_t size, flags;
} head;

/* A larger size is an uninitialised one, and following it would read far past the struct. */
enum { LARGEST_SIZE = 4096 };

static bool read_size(const void *theirs, const char *name, size_t *size, vc_error *error) {
    uint32_t stated;
    memcpy(&stated, theirs, sizeof stated);
    *size = stated;
    if (stated < sizeof(head) || stated > LARGEST_SIZE || stated % sizeof stated != 0)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "%s.size is %" PRIu32 "; set it to sizeof(%s)",
                       name, stated, name);
    return true;
}

bool vc_read_sized(void *ours, size_t our_size, const void *theirs, int64_t index,
                   uint32_t known_flags, const char *name, vc_error *error) {
    memset(ours, 0, our_size);
    size_t size;
    if (!theirs)
        return true;
    if (!read_size(theirs, name, &size, error))
        return false;

    const unsigned char *element = (const unsigned char *)theirs + (size_t)index * size;
    head start;
    memcpy(&start, element, sizeof start);
    if (start.size != size)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "%s %" PRId64 " has size %" PRIu32 " and the first has %zu; set each to "
                       "sizeof(%s)",
                       name, index, start.size, size, name);
    if (start.flags & ~known_flags)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                       "%s.flags has the unknown flag 0x%" PRIx32 "; clear it, or use a later "
                       "release of Vicinal",
                       name, start.flags & ~known_flags);
    for (size_t byte = our_size; byte < size; byte++)
        if (element[byte])
            return VC_FAIL(error, VICINAL_BAD_ARGUMENT,
                           "%s sets a field at byte %zu, past the %zu bytes that this release "
                           "knows; leave it zero, or use a later release of Vicinal",
                           name, byte, our_size);
    memcpy(ours, element, size < our_size ? size : our_size);
    return true;
}

bool vc_write_sized(void *theirs, const void *ours, size_t our_size, const char *name,
                    vc_error *error) {
    size_t size;
    if (!theirs)
        return VC_FAIL(error, VICINAL_BAD_ARGUMENT, "the %s to fill is NULL", name);
    if (!read_size(theirs, name, &size, error))
        return false;
    const size_t kept = sizeof(uint32_t);
    memset((char *)theirs + kept, 0, size - kept);
    memcpy((char *)theirs + kept, (const char *)ours + kept,
           (size < our_size ? size : our_size) - kept);
    return true;
}
