/* All that differs between vendors and kinds of device, beyond the limits that they report.
 * No setting changes a result. */
#ifndef VC_PLAN_TUNING_H
#define VC_PLAN_TUNING_H

#include "base/error.h"
#include "device/limits.h"

/* Each is an int64_t field of vc_tuning, and can be set by name in VICINAL_TUNING. */
/* clang-format off */
#define VC_SETTINGS(SETTING)                                                                       \
    /* The queries that one work-item carries, in float32; 0 for a vector register's worth. */     \
    SETTING(tree_lanes)                                                                            \
    SETTING(tile_lanes)                                                                            \
    SETTING(walk_lanes)                                                                            \
    SETTING(column_lanes)                                                                          \
    SETTING(narrows)          /* 1 if there are half as many lanes in float64 */                   \
    /* How work-items run */                                                                       \
    SETTING(in_teams)         /* 1 if many share a task; 0 if each is a core, and sorts alone */   \
    SETTING(lockstep_items)   /* that execute each instruction together */                         \
    SETTING(warp)             /* those that descend a tree together, where they can vote */        \
    SETTING(busy_items)       /* that keep one compute unit busy */                                \
    SETTING(resident_items)   /* of a compute unit, whose arrays take device memory */             \
    SETTING(group)            /* work-items in a group, in kernels that stream through memory */   \
    SETTING(search_group)     /* the same in kernels that search */                                \
    SETTING(team)             /* the same in kernels whose groups share a task */                  \
    /* Trees and scans */                                                                          \
    SETTING(by_column)        /* 1 to compare each column with a radius, not their greatest */     \
    SETTING(refines)          /* 1 to search in float32 for float64 where that gains; 2 always */  \
    SETTING(filter_steps)     /* of the shortest chain that gets a filter; 0 for none */           \
    SETTING(heap_steps)       /* of the shortest that a local heap replaces; 0 for none */         \
    SETTING(narrow_columns)   /* up to which a query stays in the registers */                     \
    SETTING(wide_stride)      /* points that a wider one meets at once */                          \
    SETTING(wide_group)       /* work-items in a group of those */                                 \
    SETTING(regrouped_rows)   /* among which queries go by radius; 0 never to do that */           \
    SETTING(outlying_octaves) /* by which a radius must stand out for that, in a tree */           \
    SETTING(leaf)             /* points in a leaf */                                               \
    SETTING(transposed_leaf)  /* the same where leaves are transposed; 0 never to do that */       \
    SETTING(most_alone)       /* queries of a warp that each meet a leaf alone; 0 for none */      \
    SETTING(sparse_percent)   /* see vc_has_sparse_queries in plan.h; 0 never to part them */      \
    SETTING(row_alignment)    /* bytes; rows are padded so that loads can be this wide */          \
    SETTING(few_rounds)       /* 1 to build a rougher tree in fewer rounds of sorting */           \
    SETTING(hurried_k)        /* beyond which the search repays a finer tree all the same */       \
    SETTING(sort_tile)        /* keys that a team sorts in local memory */                         \
    SETTING(subtree_bytes)    /* without teams, of a node that one core finishes alone */          \
    /* The walk */                                                                                 \
    SETTING(list_factor)      /* the least; see choose_list_factor in methods/walk_plan.c */       \
    SETTING(most_scanned)     /* per listed point, that choose_list_factor allows for */           \
    SETTING(walk_chain)       /* the longest; for a larger k, counts bracket the k-th distance */  \
    SETTING(bracket_chain)    /* the chain that then finds it */                                   \
    SETTING(walk_stride)      /* entries of a list that are read at once */                        \
    SETTING(long_stride_rows) /* beyond which twice as many are, since more miss the cache */      \
    SETTING(walk_slab)        /* work-items whose versions lie side by side */                     \
    SETTING(walk_abreast)     /* adjacent points that walk one slab at the same time */            \
    SETTING(walk_group)       /* the most work-items in a group of them */                         \
    SETTING(walk_steps)       /* the most points that a work-item walks, one after another */      \
    SETTING(walked_rows)      /* the most of those, times the rows of their chunk */               \
    SETTING(unordered_rows)   /* up to which the points are left in the caller's order */          \
    SETTING(list_megabytes)   /* the most that lists take, and each kind of working memory */      \
    SETTING(list_team)        /* work-items that make a point's lists */                           \
    SETTING(list_teams)       /* such teams on a compute unit */                                   \
    SETTING(scan_team)        /* work-items that search for a straggler */                         \
    SETTING(scan_teams)       /* such teams on a compute unit */                                   \
    SETTING(straggler_group)  /* the most stragglers of one point that share a scan */             \
    SETTING(scattered_cost)   /* of a straggler's candidate in a cell, in those of a leaf */       \
    SETTING(few_candidates)   /* in cells, up to which a straggler does not look for fewer */      \
    SETTING(unsorted_rows)    /* up to which a straggler has neither cells nor a group */          \
    SETTING(most_sorted_rows) /* beyond which it has neither again */                              \
    SETTING(full_team_rows)   /* up to which both kinds of team are half as large */               \
    /* Batches and transfers */                                                                    \
    SETTING(streams)          /* 2 to transfer one batch while another is searched */              \
    SETTING(copiers)          /* host threads that fill pinned memory; 0 to transfer directly */   \
    SETTING(checkers)         /* host threads that check the data during a search; 0: before it */ \
    SETTING(host_threads)     /* that share the host's other work; see search/host_tasks.h */      \
    SETTING(block_bytes)      /* that go through pinned memory at a time */                        \
    SETTING(batch_rows)       /* a batch is ended beyond these, for overlap or for the cache */    \
    SETTING(slice_rows)       /* the same for the sparse queries of an index */                    \
    SETTING(fused_batch_rows) /* the same for the walk, which may list anew for each batch */      \
    SETTING(patience)         /* microseconds; see search/patience.h */                            \
    /* Analyses */                                                                                 \
    SETTING(workers)          /* threads, each with a target, that keep the device full together */\
    SETTING(worker_megabytes) /* of device memory that each of them takes at once */               \
    SETTING(job_points)       /* of all versions of a job, which bounds a worker's memory */       \
    SETTING(filling_points)   /* the same in the least job that keeps the device busy */           \
    SETTING(most_mended)      /* short points of a chunk; with more it is searched in another way */\
    /* Costs, in picoseconds of one compute unit. Without `narrows` they double in float64. */     \
    SETTING(tile_cost)        /* a column of a point, for all lanes, in the tiled scan */          \
    SETTING(tree_cost)        /* the same in a tree */                                             \
    SETTING(scalar_cost)      /* the same in the reference, and a step of a heap */                \
    SETTING(walk_cost)        /* an instruction of the walk, for all lanes */                      \
    SETTING(scan_cost)        /* a column of a point, in a straggler's search */                   \
    SETTING(sieve_cost)       /* a column of a block of the sieve; 0 never to use it */            \
    SETTING(list_cost)        /* an entry, in making the walk's lists */                           \
    SETTING(handing_cost)     /* a point whose radius and counts the walk leaves to other passes */\
    SETTING(sort_cost)        /* a level of sorting a key, or of a binary search */                \
    SETTING(launch_cost)      /* of the whole device */                                            \
    /* Further numbers that were fitted, to Gaussian data */                                       \
    SETTING(assumed_k)        /* the neighbours that a caller's radii are taken to hold */         \
    SETTING(widest_radius)    /* of a packet, in percent of the mean */                            \
    SETTING(tile_sharers)     /* queries that run their chains when one finds a neighbour */       \
    SETTING(tree_sharers)     /* the same in a tree, where many find the same neighbours */        \
    SETTING(bisection_scans)  /* that it takes to find a k-th distance */                          \
    SETTING(level_steps)      /* of the sieve, to choose a column's levels */                      \
    SETTING(walk_overshoot)   /* entries that lanes walk, in percent of their mean need */         \
    SETTING(point_steps)      /* of the walk, to begin a point and to store what is found */       \
    SETTING(straggling)       /* the percentage of stragglers, times the lists' factor */
/* clang-format on */

#define VC_SETTING_FIELD(name) int64_t name;

typedef struct vc_tuning {
    const char *name;
    VC_SETTINGS(VC_SETTING_FIELD)
    char prefer[16]; /* the name of a method to take wherever it is allowed and applies */
} vc_tuning;

/* The table's row for a device. */
const vc_tuning *vc_tuning_for(const vc_limits *limits);

/* That row, changed by `overrides` and then fitted to the device's limits. The overrides may be
 * NULL, or a list such as "profile=gpu,leaf=16,prefer=tree", where a profile is another row. */
bool vc_tune(vc_tuning *tuning, const vc_limits *limits, const char *overrides, vc_error *error);

#endif
