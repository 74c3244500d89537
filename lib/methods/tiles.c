/* The tiled scan: every packet of queries meets every point. It needs no index, and suits short
 * chunks and many columns. */
#include "methods/packets.h"
#include "plan/costs.h"

static vc_packets form_of(const vc_plan *plan) {
    const vc_tuning *tuning = &plan->tuning;
    return (vc_packets){vc_lanes(plan, tuning->tile_lanes), .warp = 1,
                        .pair_cost = tuning->tile_cost, .chain_sharers = tuning->tile_sharers};
}

static const char *applies(const vc_plan *plan, vc_pass *pass) {
    (void)plan;
    (void)pass;
    return NULL;
}

static double cost(const vc_plan *plan, const vc_pass *pass) {
    return vc_launch_cost(plan, 1) +
           vc_packet_cost(plan, pass, form_of(plan), vc_typical_rows(plan->job));
}

static void run(vc_active_batch *active, const vc_pass *pass) {
    vc_run_packets(active, pass, form_of(active->plan));
}

const vc_method vc_tiles_method = {.name = "tiles",
                                   .reported_as = VICINAL_METHOD_TILES,
                                   .has_general_programs = true,
                                   .applies = applies,
                                   .cost = cost,
                                   .reserve = vc_reserve_selection,
                                   .run = run};
