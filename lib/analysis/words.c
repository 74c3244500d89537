#include "analysis/words.h"

void vc_put_bytes(vc_writer out, const void *data, int64_t count) {
    vc_bytes *bytes = out.bytes;
    if (vc_ok(out.error) && bytes->count + count > bytes->capacity) {
        const int64_t capacity = 2 * bytes->capacity + count + 256;
        unsigned char *grown = vc_grow(bytes->data, bytes->count, capacity, 1, out.error);
        if (grown)
            *bytes = (vc_bytes){bytes->count, capacity, grown};
    }
    if (!vc_ok(out.error) || count == 0)
        return;
    memcpy(bytes->data + bytes->count, data, (size_t)count);
    bytes->count += count;
}

void vc_put_word(vc_writer out, uint64_t word) {
    unsigned char bytes[VC_WORD_BYTES];
    for (int i = 0; i < VC_WORD_BYTES; i++)
        bytes[i] = (unsigned char)(word >> 8 * i);
    vc_put_bytes(out, bytes, sizeof bytes);
}

const unsigned char *vc_get_bytes(vc_reader *in, int64_t count) {
    in->is_bad |= count > in->left;
    if (in->is_bad)
        return NULL;
    in->next += count;
    in->left -= count;
    return in->next - count;
}

uint64_t vc_get_word(vc_reader *in) {
    const unsigned char *bytes = vc_get_bytes(in, VC_WORD_BYTES);
    uint64_t word = 0;
    for (int i = 0; bytes && i < VC_WORD_BYTES; i++)
        word |= (uint64_t)bytes[i] << 8 * i;
    return word;
}

double vc_get_real(vc_reader *in) {
    const uint64_t bits = vc_get_word(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

int64_t vc_get_below(vc_reader *in, int64_t limit) {
    const uint64_t word = vc_get_word(in);
    in->is_bad |= word >= (uint64_t)limit;
    return in->is_bad ? 0 : (int64_t)word;
}

uint64_t vc_digest_of(const unsigned char *data, int64_t bytes) {
    uint64_t digest = 0;
    for (vc_reader in = {data, bytes, false}; in.left >= VC_WORD_BYTES;)
        vc_digest(&digest, vc_get_word(&in));
    return digest;
}
