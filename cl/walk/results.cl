/* What the walk and the stragglers' scan find for a point, and where it goes. A lane is a version.
 */

#define RESULT_PARAMETERS                                                                          \
    int k, vc_walk_counts wanted, global const int *slots_of_rows, global exact *kth_distances,    \
        global real *variable_radii, global int *all_counts, global const long *harmonics,         \
        global long *terms, global vc_tally *tallies
#define RESULT_ARGUMENTS                                                                           \
    k, wanted, slots_of_rows, kth_distances, variable_radii, all_counts, harmonics, terms, tallies

/* Any of the outputs may be NULL. */
typedef struct {
    int k;
    vc_walk_counts wanted;
    global const int *slots_of_rows;
    global exact *kth_distances;
    global real *variable_radii;
    global int *all_counts;
    global const long *harmonics;
    global long *terms;
    global vc_tally *tallies;
} results;

/* Something for each variable: distances, radii, or the largest distances that those take in. */
typedef struct {
    reals moving, lead, other;
} triple;

/* What a walk counts within. If it refines, `reach` is the band's outer edge, and it counts again
 * within the inner one: in the lead, in the moving variable, and in both shared ones. */
typedef struct {
    triple reach;
    reals inner;
    lane_counts within[VC_WALK_COUNTS], within_inner[VC_WALK_COUNTS];
} counter;

typedef struct {
    exacts kth;
    triple radii;
    lane_counts counts[VC_WALK_COUNTS];
} findings;

/* A point in one version, whose k-th measured distance is at most `limit`. Within its list's reach
 * it is just that. */
typedef struct {
    real limit;
    int slot, version;
} straggler;

/* A point whose radius is wanted, or whose lead list has `unsettled` entries in the band. So far
 * those count as within reach in the lead with the moving variable, but not in the lead alone. */
typedef struct {
    straggler point;
    int counts[VC_WALK_COUNTS];
    int unsettled;
} unfinished;

#if !REFINES

/* Each variable's largest distance to the k nearest, for the first `lanes` lanes. */
INLINE triple separate_radii(const nearest *best, const point_set *points, const results *out,
                             int own, int first_version, int lanes) {
    real_lanes moving = {0};
    real_lanes lead = {0};
    real_lanes other = {0};
    int_lanes rows[K];
    FOR_EACH_PLACE(i) rows[i].all = best->row[i];
    NO_UNROLL for (int lane = 0; lane < lanes; lane++)
        NO_UNROLL for (int i = K - out->k; i < K; i++) {
        /* A straggler may have found fewer than k. */
        int row = min((int)rows[i].lane[lane], points->shape.rows - 1);
        int slot = out->slots_of_rows[row];
        moving.lane[lane] =
            fmax(moving.lane[lane],
                 distance_between(points->shape, version_of(points, first_version + lane),
                                  MOVING_COLUMNS, own, slot));
        lead.lane[lane] = fmax(lead.lane[lane], lead_between(points, own, slot));
        other.lane[lane] = fmax(other.lane[lane], other_between(points, own, slot));
    }
    const triple radii = {moving.all, lead.all, other.all};
    return radii;
}

/* Findings with their radii, and no counts yet. */
INLINE findings findings_from(const nearest *best, const point_set *points, const results *out,
                              int own, int first_version, int lanes) {
    const reals kth = kth_distance(best);
    findings found = {kth, {kth, kth, kth}, {0, 0, 0}};
    if (PER_VARIABLE)
        found.radii = separate_radii(best, points, out, own, first_version, lanes);
    return found;
}

INLINE triple reaches_for(triple radii, const results *out) {
    const int inclusive = out->wanted.inclusive;
    const triple reach = {reaches_of(radii.moving, inclusive), reaches_of(radii.lead, inclusive),
                          reaches_of(radii.other, inclusive)};
    return reach;
}

#endif

INLINE real lane_of(reals all, int lane) {
    const real_lanes each = {all};
    return each.lane[lane];
}

INLINE void store_radii(const findings *found, int lane, vc_walk_shape shape, global real *radii) {
    radii[shape.moving.variable] = lane_of(found->radii.moving, lane);
    radii[shape.lead.variable] = lane_of(found->radii.lead, lane);
    if (shape.other.columns)
        radii[shape.other.variable] = lane_of(found->radii.other, lane);
}

/* Stores one lane's findings at the caller's row, and adds its digamma term to `tally`. */
INLINE void keep_findings(const findings *found, int lane, const point_set *points,
                          const results *out, int own, int version, vc_tally *tally) {
    const vc_walk_shape shape = points->shape;
    const size_t query = (size_t)version * shape.rows + points->order[own];
    const exact_lanes kth = {found->kth};
    if (out->kth_distances)
        out->kth_distances[query] = kth.lane[lane];
    if (PER_VARIABLE && out->variable_radii)
        store_radii(found, lane, shape,
                    out->variable_radii + query * (shape.other.columns ? 3 : 2));
    long term = 0;
    UNROLL for (int i = 0; i < VC_WALK_COUNTS; i++) {
        const count_lanes counts = {found->counts[i]};
        if (out->all_counts && out->wanted.index[i] >= 0)
            out->all_counts[(size_t)out->wanted.index[i] * shape.versions * shape.rows + query] =
                counts.lane[lane];
        if (out->tallies)
            term += vc_weigh(out->wanted.weights, i, out->harmonics, counts.lane[lane]);
    }
    if (out->terms)
        out->terms[query] = term;
    vc_add_term(tally, term);
    tally->zero_radii += kth.lane[lane] == 0;
}

INLINE void hand_in(vc_tally tally, const results *out, int version) {
    if (out->tallies)
        add_to_tally(out->tallies + version, tally);
}

/* Both of those, for a point in one version. */
INLINE void keep_alone(const findings *found, const point_set *points, const results *out, int slot,
                       int version) {
    vc_tally tally = {0, 0, 0, 0};
    keep_findings(found, 0, points, out, slot, version, &tally);
    hand_in(tally, out, version);
}
