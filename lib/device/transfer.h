/* Moves bytes between the host and a stream's regions. A large transfer to or from a card goes
 * through pinned memory in blocks: threads fill or empty one while the bus carries the other. */
#ifndef VC_DEVICE_TRANSFER_H
#define VC_DEVICE_TRANSFER_H

#include "base/copy.h"
#include "device/stream.h"

/* `data` must stay as it is until the stream is finished. */
void vc_write(vc_stream *stream, int region, int64_t offset, const void *data, int64_t bytes);

/* Repeats a number of so many bytes throughout a region. */
void vc_repeat(vc_stream *stream, int region, const void *number, size_t bytes);

/* Sets every int of a region. */
static inline void vc_fill(vc_stream *stream, int region, int32_t value) {
    vc_repeat(stream, region, &value, sizeof value);
}

/* Returns when the data has arrived and all commands before it are checked. `bytes` are those on
 * the device. */
void vc_read(vc_stream *stream, int region, int64_t offset, void *data, int64_t bytes,
             vc_conversion conversion);

#endif
