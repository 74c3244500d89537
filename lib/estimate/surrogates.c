#include "estimate/surrogates.h"

#include "base/memory.h"
#include "base/size.h"
#include "points/variables.h"
#include "shared/random.h"

bool vc_make_shuffler(vc_shuffler *shuffler, const vicinal_array *x, const vc_spans *trials,
                      vc_scheme scheme, const int32_t *neighbours, uint64_t seed, vc_error *error) {
    *shuffler = (vc_shuffler){.scheme = scheme,
                              .seed = seed,
                              .trials = trials,
                              .neighbours = neighbours,
                              .row_bytes = x->columns * vc_type_bytes(x->type)};
    shuffler->original = vc_allocate(x->rows, shuffler->row_bytes, error);
    shuffler->order = vc_allocate(x->rows, sizeof *shuffler->order, error);
    shuffler->is_taken = vc_allocate(x->rows, sizeof *shuffler->is_taken, error);
    if (vc_ok(error))
        vc_pack(shuffler->original, x);
    return vc_ok(error);
}

void vc_free_shuffler(vc_shuffler *shuffler) {
    free(shuffler->is_taken);
    free(shuffler->order);
    free(shuffler->original);
}

typedef struct draws {
    uint64_t key, position;
} draws;

/* floor(count * u) for a uniform u of 64 bits. `count` is below 2^32. */
static inline int64_t draw_below(draws *random, int64_t count) {
    uint64_t bits = vc_random(random->key, random->position++);
    uint64_t carry = (bits & UINT32_MAX) * (uint64_t)count >> 32;
    return (int64_t)(((bits >> 32) * (uint64_t)count + carry) >> 32);
}

static void draw_order(draws *random, int32_t *order, int64_t count) {
    for (int32_t i = 0; i < count; i++) {
        int64_t place = draw_below(random, (int64_t)i + 1);
        order[i] = order[place];
        order[place] = i;
    }
}

/* The commonest rows are of one number, and with a constant size a copy is one move. */
static inline void copy_row(char *to, const char *from, int64_t bytes) {
    if (bytes == sizeof(double))
        memmove(to, from, sizeof(double));
    else if (bytes == sizeof(float))
        memmove(to, from, sizeof(float));
    else
        memmove(to, from, (size_t)bytes);
}

/* As draw_order, but on the rows themselves, which saves a pass. */
static void shuffle_rows(draws random, char *to, const char *from, int64_t rows, int64_t bytes) {
    for (int64_t row = 0; row < rows; row++) {
        char *place = to + draw_below(&random, row + 1) * bytes;
        copy_row(to + row * bytes, place, bytes);
        copy_row(place, from + row * bytes, bytes);
    }
}

/* Shuffles the pieces that `bytes` divide into. The last may be shorter. */
static void shuffle_pieces(draws *random, int32_t *order, char *to, const char *from, int64_t bytes,
                           int64_t piece_bytes) {
    int64_t count = vc_divide_up(bytes, piece_bytes);
    draw_order(random, order, count);
    for (int64_t i = 0; i < count; i++) {
        int64_t start = order[i] * piece_bytes;
        int64_t length = vc_min(piece_bytes, bytes - start);
        memcpy(to, from + start, (size_t)length);
        to += length;
    }
}

static void shift(draws *random, const vc_shuffler *shuffler, char *to, const char *from,
                  int64_t rows) {
    int64_t least = shuffler->scheme.size;
    int64_t wrapped = least + draw_below(random, rows - 2 * least + 1);
    size_t head = (size_t)(wrapped * shuffler->row_bytes);
    size_t tail = (size_t)((rows - wrapped) * shuffler->row_bytes);
    memcpy(to, from + tail, head);
    memcpy(to + head, from, tail);
}

static void reorder_each_trial(draws *random, const vc_shuffler *shuffler, char *surrogate) {
    int64_t row_bytes = shuffler->row_bytes;
    for (int64_t trial = 0; trial < shuffler->trials->count; trial++) {
        int64_t start = vc_span_start(shuffler->trials, trial) * row_bytes;
        int64_t rows = vc_span_length(shuffler->trials, trial);
        if (shuffler->scheme.kind == VICINAL_SCHEME_SHIFT)
            shift(random, shuffler, surrogate + start, shuffler->original + start, rows);
        else
            shuffle_pieces(random, shuffler->order, surrogate + start, shuffler->original + start,
                           rows * row_bytes, shuffler->scheme.size * row_bytes);
    }
}

/* The highest ticket wins: a row that is not taken yet before any that is, and then by lot. */
static inline uint64_t ticket(const uint8_t *is_taken, int32_t row, uint64_t lot) {
    return (uint64_t)(is_taken[row] ^ 1U) << 63 | lot >> 32 << 31 | (uint64_t)row;
}

/* Among the row and its neighbours, without a branch that could be mispredicted. */
static inline int32_t draw_neighbour(draws *random, const uint8_t *is_taken, int32_t row,
                                     const int32_t *neighbours, int64_t count) {
    const uint64_t next_lot = 0xd1342543de82ef95; /* a congruential generator's multiplier */
    uint64_t lot = vc_random(random->key, random->position++);
    uint64_t best = ticket(is_taken, row, lot);
    for (int64_t i = 0; i < count; i++) {
        lot *= next_lot;
        uint64_t other = ticket(is_taken, neighbours[i], lot);
        best = other > best ? other : best;
    }
    return (int32_t)(best & INT32_MAX);
}

/* Runge (2018): the rows take turns, in random order, to draw from their neighbours in Z. */
static void permute_locally(draws random, const vc_shuffler *shuffler, char *surrogate) {
    const vc_shuffler own = *shuffler; /* the stores cannot alias it */
    int64_t rows = own.trials->rows;
    int64_t count = own.scheme.size - 1;
    memset(own.is_taken, 0, (size_t)rows);
    draw_order(&random, own.order, rows);
    for (int64_t turn = 0; turn < rows; turn++) {
        int32_t row = own.order[turn];
        int32_t drawn =
            draw_neighbour(&random, own.is_taken, row, own.neighbours + row * count, count);
        own.is_taken[drawn] = 1;
        copy_row(surrogate + row * own.row_bytes, own.original + drawn * own.row_bytes,
                 own.row_bytes);
    }
}

void vc_make_surrogate(const vc_shuffler *shuffler, int64_t number, char *surrogate) {
    draws random = {vc_random(vc_random(shuffler->seed, VC_SURROGATE_SEQUENCE), (uint64_t)number),
                    0};
    const vc_spans *trials = shuffler->trials;
    vicinal_scheme kind = shuffler->scheme.kind;
    if (kind == VICINAL_SCHEME_LOCAL)
        permute_locally(random, shuffler, surrogate);
    else if (kind == VICINAL_SCHEME_SHIFT || kind == VICINAL_SCHEME_BLOCKS)
        reorder_each_trial(&random, shuffler, surrogate);
    else if (kind == VICINAL_SCHEME_TRIALS)
        shuffle_pieces(&random, shuffler->order, surrogate, shuffler->original,
                       trials->rows * shuffler->row_bytes, trials->longest * shuffler->row_bytes);
    else
        shuffle_rows(random, surrogate, shuffler->original, trials->rows, shuffler->row_bytes);
}
