/* Sequences of little-endian words of 64 bits. A failure sticks, and is checked once at the end. */
#ifndef VC_ANALYSIS_WORDS_H
#define VC_ANALYSIS_WORDS_H

#include "analysis/digest.h"
#include "base/memory.h"

enum { VC_WORD_BYTES = 8 };

typedef struct vc_bytes {
    int64_t count, capacity;
    unsigned char *data;
} vc_bytes;

typedef struct vc_writer {
    vc_bytes *bytes;
    vc_error *error;
} vc_writer;

void vc_put_bytes(vc_writer out, const void *data, int64_t count);
void vc_put_word(vc_writer out, uint64_t word);

static inline void vc_put_integer(vc_writer out, int64_t value) {
    vc_put_word(out, (uint64_t)value);
}

static inline void vc_put_real(vc_writer out, double value) {
    vc_put_word(out, vc_bits_of(value));
}

typedef struct vc_reader {
    const unsigned char *next;
    int64_t left;
    bool is_bad; /* from then on it gives NULL and 0 */
} vc_reader;

const unsigned char *vc_get_bytes(vc_reader *in, int64_t count);
uint64_t vc_get_word(vc_reader *in);
double vc_get_real(vc_reader *in);

/* A word that is not below `limit` is bad. */
int64_t vc_get_below(vc_reader *in, int64_t limit);

/* Of whole words. */
uint64_t vc_digest_of(const unsigned char *data, int64_t bytes);

#endif
