/* The tiled scan: every packet of queries meets every point. It needs no index, and suits short
 * chunks and many columns. */
#include "methods/packets.h"
#include "plan/costs.h"

static const char *applies(const vc_plan *plan, vc_pass *pass) {
    (void)plan;
    (void)pass;
    return NULL;
}

static double cost(const vc_plan *plan, const vc_pass *pass) {
    return vc_launch_cost(plan, 1) +
           vc_packet_cost(plan, pass, vc_tiled_form(plan, pass), vc_typical_rows(plan->job));
}

static void run(vc_active_batch *active, const vc_pass *pass) {
    vc_run_packets(active, pass, vc_tiled_form(active->plan, pass));
}

const vc_method vc_tiles_method = {.name = "tiles",
                                   .reported_as = VICINAL_METHOD_TILES,
                                   .has_general_programs = true,
                                   .applies = applies,
                                   .cost = cost,
                                   .reserve = vc_reserve_selection,
                                   .run = run};
