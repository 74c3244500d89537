/* Tallies that many work-items add to. */

/* OpenCL 1.2 has atomics of 32 bits alone. Whoever makes the low half wrap adds the carry. */
INLINE void add_atomically(global long *sum, long amount) {
    global uint *halves = (global uint *)sum;
    const uint low = (uint)amount;
    uint high = (uint)((ulong)amount >> 32);
    if (low)
        high += atomic_add(halves, low) > ~low;
    if (high)
        atomic_add(halves + 1, high);
}

INLINE void add_to_tally(global vc_tally *tally, vc_tally more) {
    add_atomically(&tally->high, more.high);
    add_atomically(&tally->low, more.low);
    if (more.zero_radii)
        atomic_add(&tally->zero_radii, more.zero_radii);
    if (more.lone_points)
        atomic_add(&tally->lone_points, more.lone_points);
}
