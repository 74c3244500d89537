/* What the tiles, the tree and a GPU's sieve share (cl/packet): packets of queries meet points, and
 * select the nearest or count them. */
#ifndef VC_METHODS_PACKETS_H
#define VC_METHODS_PACKETS_H

#include "methods/active.h"

typedef struct vc_sieves {
    int levels, bitmaps; /* regions */
    void (*define)(vc_program *program, const vc_plan *plan, const vc_pass *pass);
} vc_sieves;

typedef struct vc_packets {
    int64_t lanes;                    /* queries that a work-item carries */
    int64_t warp;                     /* work-items in a packet */
    bool descend_tree;                /* which must stand; or else they meet every point */
    const vc_sieves *sieves;          /* if set, they meet only the points that pass these */
    int64_t pair_cost, chain_sharers; /* the method's own settings in the tuning */
} vc_packets;

/* packet_forms.c */
vc_packets vc_tiled_form(const vc_plan *plan, const vc_pass *pass);
/* Whether the queries of a warp may each meet a leaf alone; see cl/packet/transposed_leaf.cl. */
bool vc_warp_splits(const vc_plan *plan, const vc_pass *pass, vc_packets form);

void vc_packet_program(vc_program *program, const vc_plan *plan, const vc_pass *pass,
                       vc_packets form);

/* Where each packet meets so many points. */
double vc_packet_cost(const vc_plan *plan, const vc_pass *pass, vc_packets form, double points);

/* The regions in which the plan's selection works. */
void vc_reserve_selection(vc_batch *batch, const vc_plan *plan, const vc_pass *pass);

void vc_run_packets(vc_active_batch *active, const vc_pass *pass, vc_packets form);

/* After any method's kNN search, finds each variable's radius if the job needs those. After counts
 * that were made without regard to windows, takes off the neighbours inside them. After lists,
 * sorts and measures them. */
void vc_finish_pass(const vc_active_batch *active, const vc_pass *pass);

#endif
