/* An OpenCL layer that shows another device beside the real one, runs its work on the real one, and
 * holds the program to that device's limits. It can also fail calls and corrupt results.
 *
 * The loader takes it from OPENCL_LAYERS. A test that links it steers it through `layer`; for any
 * other program, LAYER_CARD names a row of cards.c. At exit the layer prints what it saw, and fails
 * the process if a rule was broken or an object leaked. The calls of several threads take turns. */
#ifndef TESTS_LAYER_H
#define TESTS_LAYER_H

#include "../cards.h"

#include <stddef.h>

typedef struct kernel_record {
    char name[64];
    int64_t launches;
    int64_t work_items, most_work_items; /* of all launches, and of the largest */
} kernel_record;

enum { MAX_KERNEL_RECORDS = 128 };

typedef struct layer_settings {
    const card *card; /* NULL for none */
    int more_cards;   /* on its platform; they follow it in its array */
    bool hides_real_devices;
    bool skips_kernels; /* they are neither compiled nor run, and all results are zero */
    void (*on_build)(const char *source, const char *options); /* may be NULL */

    /* New memory is filled with this byte, or else with random ones. */
    bool has_plain_garbage;
    unsigned char garbage;
    /* A sub-buffer is a buffer of its own, and is left uninitialised: Oclgrind's way to see. */
    bool has_exact_buffers;

    /* If not 0, the card fails transfers and launches while it has allocated more than this. */
    int64_t free_bytes;

    /* Calls, and the card's commands and reads, are counted from 1. */
    int64_t failing_call;
    bool keeps_failing;
    int32_t failure;
    /* One of the card's commands is not carried out, and only its event has the `failure`. So it is
     * with those that wait for that event, unless the card ignores wait lists. */
    int64_t dropped_command;
    bool ignores_wait_lists;
    bool fails_every_launch; /* at once, with the `failure` */
    int64_t corrupted_read;
    int64_t corrupted_byte; /* gets its lowest bit flipped; from the end if negative */
} layer_settings;

typedef struct layer_counts {
    int64_t calls;
    const char *failed_call; /* the first */
    int64_t shortages;       /* of free bytes */
    int64_t builds, queues;
    int64_t commands, reads, launches; /* on the card, as are the kernels */
    kernel_record kernels[MAX_KERNEL_RECORDS];
} layer_counts;

typedef struct layer_state {
    layer_settings set;
    layer_counts seen;
    char broken_rule[256]; /* the first; a test that expects one clears it */
} layer_state;

extern layer_state layer;

int64_t layer_live_objects(void);

/* Those that the program has not waited for, and that may still be using its memory. */
int64_t layer_pending_transfers(void);

/* Makes the card's sub-buffers as good as new, but for the first two of each buffer, which the
 * library keeps on purpose: the word for faults, and the harmonic numbers. */
void layer_spoil_memory(void);

#endif
