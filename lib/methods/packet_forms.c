/* Which form of cl/packet serves a pass. */
#include "methods/packets.h"
#include "methods/programs.h"

#define TRAVERSAL VC_PACKET_SOURCES, vc_cl_packet_transposed_leaf, vc_cl_packet_traverse
#define SIFTING TRAVERSAL, vc_cl_sieve_levels, vc_cl_sieve_traverse
#define CHAIN vc_cl_common_chain, vc_cl_packet_nearest_chain
#define KNN vc_cl_packet_knn_direct, vc_cl_packet_knn_filtered, vc_cl_packet_knn
#define COUNTS vc_cl_packet_counters, vc_cl_packet_count

static const char *const BY_CHAIN[] = {TRAVERSAL, CHAIN, KNN, NULL};
static const char *const BY_HEAP[] = {TRAVERSAL, vc_cl_packet_nearest_heap, KNN, NULL};
static const char *const BY_BISECTION[] = {TRAVERSAL, vc_cl_packet_select, NULL};
static const char *const COUNTING[] = {TRAVERSAL, COUNTS, NULL};
static const char *const LISTING[] = {TRAVERSAL, vc_cl_packet_list, NULL};
static const char *const SIFTING_BY_CHAIN[] = {SIFTING, CHAIN, KNN, NULL};
static const char *const SIFTING_COUNTS[] = {SIFTING, COUNTS, NULL};

static int64_t chain_steps(const vc_plan *plan) {
    return plan->chain * (vc_needs_rows(plan->job) ? 3 : 1) * plan->exact_bytes / 4;
}

/* A filter first rules most points out, and then takes the rest one by one. It needs a work-item
 * for each query. Without refining, that pays on a GPU where taking a point is dear. */
static bool wants_filter(const vc_plan *plan, const vc_pass *pass, int64_t steps) {
    return plan->refines || (pass->finds_neighbours && plan->selection != VC_BY_BISECTION &&
                             plan->tuning.filter_steps > 0 && steps >= plan->tuning.filter_steps);
}

/* A GPU has no instruction for the greater of two doubles, and a filter needs none. */
static int64_t measuring_steps(const vc_plan *plan) {
    return plan->real_bytes == sizeof(double) && !vc_metric_of(plan->job)->adds ? 3 * plan->width
                                                                                : 0;
}

static bool sees_rows(const vc_plan *plan, const vc_pass *pass) {
    return pass->finds_neighbours || vc_is_listing(plan->job);
}

static bool can_split(const vc_plan *plan, const vc_pass *pass, vc_packets form) {
    return plan->tuning.most_alone > 0 && form.descend_tree && form.warp > 1 && form.lanes == 1 &&
           !vc_is_wide(plan) && !(pass->finds_neighbours && plan->selection == VC_BY_BISECTION);
}

/* In a kNN search and for lists a warp splits only behind a filter. In one or two columns that
 * alone does not repay one, since most of a warp reaches the same few leaves. */
static bool filters(const vc_plan *plan, const vc_pass *pass, vc_packets form) {
    if (sees_rows(plan, pass) && plan->width > 2 && can_split(plan, pass, form))
        return true;
    return form.lanes == 1 &&
           wants_filter(plan, pass, vc_max(chain_steps(plan), measuring_steps(plan)));
}

bool vc_warp_splits(const vc_plan *plan, const vc_pass *pass, vc_packets form) {
    return can_split(plan, pass, form) && (!sees_rows(plan, pass) || filters(plan, pass, form));
}

/* Among a tree's few points many are newcomers, and a heap takes them in fewer steps than a long
 * chain, unless that has bare float32 distances. A group's heaps must leave local memory for some
 * more groups. */
static bool has_local_heaps(const vc_plan *plan, const vc_pass *pass, vc_packets form) {
    const int64_t bytes = (plan->chain + 1) * plan->tuning.search_group * 2 * plan->exact_bytes;
    return pass->finds_neighbours && plan->selection == VC_BY_CHAIN && form.descend_tree &&
           form.lanes == 1 && plan->tuning.heap_steps > 0 && chain_steps(plan) > plan->chain &&
           chain_steps(plan) >= plan->tuning.heap_steps &&
           bytes <= plan->limits->local_memory / 4 * 3;
}

vc_packets vc_tiled_form(const vc_plan *plan, const vc_pass *pass) {
    const vc_tuning *tuning = &plan->tuning;
    return (vc_packets){
        wants_filter(plan, pass, measuring_steps(plan)) ? 1 : vc_lanes(plan, tuning->tile_lanes),
        .warp = 1, .pair_cost = tuning->tile_cost, .chain_sharers = tuning->tile_sharers};
}

static const char *const *sources_for(const vc_plan *plan, const vc_pass *pass, vc_packets form) {
    if (form.sieves)
        return pass->finds_neighbours ? SIFTING_BY_CHAIN : SIFTING_COUNTS;
    if (!pass->finds_neighbours)
        return vc_is_listing(plan->job) ? LISTING : COUNTING;
    if (plan->selection == VC_BY_BISECTION)
        return BY_BISECTION;
    return plan->selection == VC_BY_HEAP || has_local_heaps(plan, pass, form) ? BY_HEAP : BY_CHAIN;
}

void vc_packet_program(vc_program *program, const vc_plan *plan, const vc_pass *pass,
                       vc_packets form) {
    vc_begin_program(program, sources_for(plan, pass, form), plan, form.lanes, form.warp);
    vc_define_search(program, plan, pass, filters(plan, pass, form));
    vc_define(program, "LOCAL_HEAPS",
              has_local_heaps(plan, pass, form) ? plan->tuning.search_group : 0);
    vc_define(program, "LEAF", form.descend_tree ? plan->leaf : 0);
    vc_define(program, "LEAF_VECTORS",
              form.descend_tree && plan->transposes_leaves ? plan->leaf / form.lanes : 0);
    vc_define(program, "MOST_ALONE",
              vc_warp_splits(plan, pass, form) ? plan->tuning.most_alone : 0);
    vc_define(program, "SIFTS", form.sieves != NULL);
    if (form.sieves)
        form.sieves->define(program, plan, pass);
}
