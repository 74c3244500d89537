/* A team is a work-group whose members share one task. On a CPU it is a single work-item, and needs
 * neither barriers nor atomics.
 *
 * Settings: TEAM, the most members that a team has. */

/* Shares out the numbers below `count`. Between barriers, PoCL 7 skips a loop that not all members
 * enter, so on a CPU all make the same number of laps. */
#if TEAM > 1 && NATIVE_CPU
#define FOR_TEAM(i, count)                                                                         \
    for (int i = get_local_id(0), lap = 0; lap < (count);                                          \
         i += get_local_size(0), lap += get_local_size(0))                                         \
        if (i < (count))
#else
#define FOR_TEAM(i, count)                                                                         \
    VC_ROLLED for (int i = get_local_id(0); i < (count); i += get_local_size(0))
#endif

/* add_for_team gives what the counter held before. */
#if TEAM == 1
#define team_barrier()
#define add_for_team(counter, amount) ((*(counter) += (amount)) - (amount))
#else
#define team_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define add_for_team atomic_add
#endif

/* Gives every member what the team has added up, and clears the sum for its next use. */
INLINE int collect_sum(local int *sum) {
    team_barrier();
    int total = *sum;
    team_barrier();
    if (get_local_id(0) == 0)
        *sum = 0;
    team_barrier();
    return total;
}

/* Tasks that differ widely in their work are drawn from a counter. Gives every member the first of
 * the next `count`. */
INLINE int draw_tasks(local int *sum, global int *drawn, int count) {
    if (get_local_id(0) == 0)
        *sum = atomic_add(drawn, count);
    return collect_sum(sum);
}
