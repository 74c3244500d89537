/* Sorting for CPUs, where one work-item has a whole segment. */

kernel void sort_to_parts(int first, int end, global const int *starts, int longest, int height,
                          int part, global ulong *keys) {
    task t;
    span segment;
    if (take_node(&t, &segment, first, end, starts, longest, height))
        vc_quicksort(keys + t.rows.start, segment.start, segment.start + segment.length, part);
}
