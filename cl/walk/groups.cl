/* A straggler's counts in the shared variables depend only on its point and its radii. So one scan
 * makes them for a group: some stragglers that are one point in different versions.
 *
 * Settings: GROUP, the most stragglers in a group; 0 if each makes all of its counts alone. */

#define HAS_GROUPS (GROUP > 0)

#if HAS_GROUPS

/* A straggler that lacks only those counts. */
typedef struct {
    real kth;
    int version, with_moving;
#if PER_VARIABLE
    real moving, lead, other;
#endif
} group_member;

/* Each point that is being walked has a counter of its stragglers, behind the progress. */
INLINE global int *stragglers_by_point(global vc_walk_progress *progress) {
    return (global int *)(progress + 1);
}

/* The `place`-th of those points has room for a member in every version. Each GROUP of them are a
 * group, and `groups` says where those begin. */
INLINE void join_group(group_member member, int place, int versions, global group_member *members,
                       global int *groups, global vc_walk_progress *progress) {
    const int number = atomic_inc(stragglers_by_point(progress) + place);
    members[place * versions + number] = member;
    if (number % GROUP == 0)
        groups[atomic_inc(&progress->groups)] = place * versions + number;
}

INLINE group_member member_for(const findings *found, int version) {
    const count_lanes with_moving = {found->counts[VC_WITH_MOVING]};
    group_member member = {lane_of(found->kth, 0), version, with_moving.lane[0]};
#if PER_VARIABLE
    member.moving = lane_of(found->radii.moving, 0);
    member.lead = lane_of(found->radii.lead, 0);
    member.other = lane_of(found->radii.other, 0);
#endif
    return member;
}

INLINE findings findings_of(group_member member) {
#if PER_VARIABLE
    findings found = {member.kth, {member.moving, member.lead, member.other}};
#else
    findings found = {member.kth, {member.kth, member.kth, member.kth}};
#endif
    found.counts[VC_WITH_MOVING] = member.with_moving;
    return found;
}

/* What a team shares about its group. */
typedef struct {
    real lead_reach[GROUP], other_reach[GROUP];
    int in_lead[GROUP], with_other[GROUP];
} group_counts;

INLINE void scan_for_group(local group_counts *group, int size, const scan *s) {
    lane_counts in_lead[GROUP];
    lane_counts with_other[GROUP];
    real widest = -1;
    NO_UNROLL for (int member = 0; member < size; member++) {
        in_lead[member] = with_other[member] = 0;
        widest = fmax(widest, group->lead_reach[member]);
    }
    const candidates leaves = near_leaves(s, s->points->shape.lead.columns, widest);
    FOR_TEAM(step, steps_for(leaves)) {
        const separate_samples taken = measure_separately(s, leaves, step);
        NO_UNROLL for (int member = 0; member < size; member++) {
            const real lead_reach = group->lead_reach[member];
            const real other_reach = PER_VARIABLE ? group->other_reach[member] : lead_reach;
            FOR_EACH_MEASURED(i) {
                const flags is_near = taken.lead.distances[i] <= lead_reach;
                count_where(&in_lead[member], is_near, 1);
                count_where(&with_other[member],
                            is_near & (taken.other.distances[i] <= other_reach), 1);
            }
        }
    }
    NO_UNROLL for (int member = 0; member < size; member++) {
        add_for_team(&group->in_lead[member], sum_of_lanes(in_lead[member]));
        add_for_team(&group->with_other[member], sum_of_lanes(with_other[member]));
    }
}

/* A task is one of `teams`, which take turns at a slice of the groups. The walked points begin at
 * `first_slot`. */
kernel void count_for_groups(int first, int end, POINT_PARAMETERS, RESULT_PARAMETERS, span slice,
                             int teams, int first_slot, global vc_walk_progress *progress,
                             global const int *groups, global const group_member *members,
                             global int *near) {
    local int sum;
    local group_counts group;
    if (first >= end)
        return;
    const point_set points = {POINT_ARGUMENTS};
    const results out = {RESULT_ARGUMENTS};
    const size_t team = first + get_group_id(0);
    if (get_local_id(0) == 0)
        sum = 0;

    const int stop = min(slice.start + slice.length, progress->groups);
    for (int next = slice.start + team; next < stop; next += teams) {
        const int start = groups[next];
        const int place = start / shape.versions;
        const int size = min(stragglers_by_point(progress)[place] - start % shape.versions, GROUP);
        const scan s = {&points, first_slot + place, window_of(&points, first_slot + place), &sum,
                        near + team * vc_near_words(shape)};
        FOR_TEAM(i, size) {
            const triple reach = reaches_for(findings_of(members[start + i]).radii, &out);
            group.lead_reach[i] = lane_of(reach.lead, 0);
            group.other_reach[i] = lane_of(reach.other, 0);
            /* Without windows, the scan meets the point itself. */
            group.in_lead[i] = -(!windows && group.lead_reach[i] >= 0);
            group.with_other[i] = group.other_reach[i] >= 0 ? group.in_lead[i] : 0;
        }
        team_barrier();
        scan_for_group(&group, size, &s);
        team_barrier();
        FOR_TEAM(i, size) {
            findings found = findings_of(members[start + i]);
            found.counts[VC_IN_LEAD] = group.in_lead[i];
            found.counts[VC_WITH_OTHER] = group.with_other[i];
            keep_alone(&found, &points, &out, s.own, members[start + i].version);
        }
    }
}

#endif
