#include "methods/regroup.h"

#include "methods/sort.h"

int vc_regroup_by_radius(vc_active_batch *active, const vc_pass *pass, vc_packets form) {
    const vc_tuning *tuning = &active->plan->tuning;
    const bool has_own_radii =
        !pass->finds_neighbours && (active->job->k > 0 || active->job->radii.rows > 1);
    if (!tuning->regrouped_rows || !has_own_radii || !(form.descend_tree || form.sieves) ||
        vc_warp_splits(active->plan, pass, form))
        return VC_NO_REGION;

    const vc_count *count = &active->job->counts[vc_first_count(pass)];
    const vc_side queries = vc_query_side(active);
    vc_program program;
    vc_sorting_program(&program, active->plan);
    vc_launch launch =
        vc_streaming(active, &program, "radius_keys", VC_PHASE_BUILD, queries.extent->longest);
    const int order = vc_has_queries(active->job) ? active->query_order : active->order;
    const int64_t stretch = form.descend_tree ? tuning->regrouped_rows : tuning->sort_tile;
    int keys = active->spare_keys;
    VC_LAUNCH(active->stream, &launch, VC_CHUNKS(queries),
              VC_REGION(form.descend_tree ? order : VC_NO_REGION),
              VC_REGION(vc_radii_region(count)), VC_INT(vc_radii_per_query(active->job, count)),
              VC_INT(stretch), VC_INT(form.descend_tree ? tuning->outlying_octaves : 0),
              VC_REGION(keys));
    vc_sort_keys(active, queries, &keys, stretch, form.lanes * tuning->lockstep_items);
    return keys;
}
