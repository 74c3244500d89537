/* All that differs between vendors and kinds of device, beyond the limits that they report.
 * No setting changes a result. */
#ifndef VC_PLAN_TUNING_H
#define VC_PLAN_TUNING_H

#include "base/error.h"
#include "device/limits.h"

/* Each is an int64_t field of vc_tuning, and can be set by name in VICINAL_TUNING. */
#define VC_SETTINGS(SETTING)                                                                       \
    /* The queries that one work-item carries, in float32; 0 for a vector register's worth. */     \
    SETTING(tree_lanes)                                                                            \
    SETTING(tile_lanes)                                                                            \
    SETTING(walk_lanes)                                                                            \
    SETTING(column_lanes)                                                                          \
    SETTING(narrows)         /* 1 if there are half as many lanes in float64 */                    \
    SETTING(warp)            /* work-items that descend a tree together, where they can vote */    \
    SETTING(by_column)       /* 1 to compare each column with a radius, not their greatest */      \
    SETTING(leaf)            /* points in a leaf */                                                \
    SETTING(transposed_leaf) /* the same in a tree that has transposed leaves; 0 to use none */    \
    SETTING(row_alignment)   /* bytes; rows are padded so that loads can be this wide */           \
    SETTING(group)           /* work-items in a group, in kernels that stream through memory */    \
    SETTING(search_group)    /* in kernels that search */                                          \
    SETTING(team)            /* in kernels whose groups work together in local memory */           \
    SETTING(sort_tile)       /* keys that a team sorts; 0 to sort by quicksort instead */          \
    SETTING(subtree_bytes)   /* without sort_tile, of a node that one core finishes alone */       \
    SETTING(walk_stride)     /* list entries in flight at once */                                  \
    SETTING(walk_ahead)      /* 1 to load a stride before its use */                               \
    SETTING(walk_reach)      /* how far a first list reaches; see vc_walk_reach */                 \
    SETTING(walk_team)       /* work-items that share a point's lists */                           \
    SETTING(walk_teams)      /* at work on one compute unit */                                     \
    SETTING(walk_run)        /* points whose lists a team walks together */                        \
    SETTING(walk_slab)       /* vectors of chunks whose rows lie together */                       \
    SETTING(walk_abreast)    /* work-items of a team that scan for different stragglers */         \
    SETTING(walk_in_order)   /* 1 to walk the points in the order of a tree */                     \
    SETTING(streams)         /* 2 to transfer one batch while another is searched */               \
    SETTING(copiers)         /* host threads that fill pinned memory; 0 to transfer directly */    \
    SETTING(block_bytes)     /* that go through pinned memory at a time */                         \
    SETTING(batch_rows)      /* a batch is ended beyond these, for overlap or for the cache */     \
    SETTING(busy_items)      /* work-items that keep one compute unit busy */                      \
    /* Costs, in picoseconds of one compute unit. Without `narrows` they double in float64. */     \
    SETTING(tile_cost)   /* a column of a point, for all lanes, in the tiled scan */               \
    SETTING(tree_cost)   /* the same in a tree */                                                  \
    SETTING(scalar_cost) /* the same in the reference, and a step of a heap */                     \
    SETTING(walk_cost)   /* the same in the walk */                                                \
    SETTING(sieve_cost)  /* a column of a block of the sieve; 0 never to use it */                 \
    SETTING(list_cost)   /* an entry, in making the walk's lists */                                \
    SETTING(sort_cost)   /* a level of sorting a key, or of a binary search */                     \
    SETTING(launch_cost) /* of the whole device */

#define VC_SETTING_FIELD(name) int64_t name;

typedef struct vc_tuning {
    const char *name;
    VC_SETTINGS(VC_SETTING_FIELD)
} vc_tuning;

/* The table's row for a device. */
const vc_tuning *vc_tuning_for(const vc_limits *limits);

/* That row, changed by `overrides` and then fitted to the device's limits. The overrides may be
 * NULL, or a list such as "profile=gpu,leaf=16", where a profile is another row. */
bool vc_tune(vc_tuning *tuning, const vc_limits *limits, const char *overrides, vc_error *error);

#endif
