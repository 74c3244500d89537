/* From the caller's bytes to checked points: rows of `pitch` numbers, chunk after chunk.
 * lib/points/prepare.c does the same on the host.
 *
 * With a `packed_pitch`, the rows after chunk 0's are that wide and leave out the shared columns,
 * which the walk does not read. */

INLINE global const uchar *source_cell(global const uchar *input, vc_source source, span rows,
                                       int row) {
    return input + source.offset + (source.is_shared ? row : rows.start + row) * source.row_stride;
}

/* For a device without float64, the host has put the input into the caller's precision. */
#if HAS_FLOAT64
typedef double widest;
#else
typedef exact widest;
#endif

INLINE widest source_value(global const uchar *input, vc_source source, span rows, int row) {
    global const uchar *cell = source_cell(input, source, rows, row);
    return source.is_float64 ? *(global const widest *)cell : (widest)(*(global const float *)cell);
}

INLINE bool is_repeat(vc_source source, int chunk) {
    return source.is_shared && chunk > 0;
}

INLINE global exact *first_cell(global exact *points, const task *t, int pitch, int packed_pitch) {
    size_t row = t->rows.start + t->index;
    size_t packed_rows = packed_pitch && t->chunk > 0 ? row - t->rows.length : 0;
    return points + (row - packed_rows) * pitch + packed_rows * packed_pitch;
}

INLINE int width_of_row(const task *t, int pitch, int packed_pitch) {
    return packed_pitch && t->chunk > 0 ? packed_pitch : pitch;
}

/* Columns of zeros change no distance, so a program for wider rows can search these too. */
INLINE void pad_row(global exact *cell, global exact *row_end) {
    NO_UNROLL for (; cell < row_end; cell++) *cell = 0;
}

/* A bad value becomes 0, so that the search still ends; the host then finds and names it. */
INLINE exact checked(widest value, exact least, exact largest, global int *fault) {
#if REFINES
    const exact cell = as_long(value);
    const exact size = exact_size(cell);
#else
    const exact cell = value;
    const widest size = fabs(value);
#endif
    if (size != 0 && size < least)
        atomic_or(fault, VC_TINY_VALUE);
    if (size <= largest)
        return cell;
    atomic_or(fault, VC_BAD_VALUE);
    return 0;
}

/* Like a bad value, one outside its column's period becomes 0. */
INLINE exact in_box(exact value, exact period, global int *fault) {
    if (period == EXACT_INFINITY || (value <= period && (value >= 0 || exact_size(value) == 0)))
        return value;
    atomic_or(fault, VC_BAD_VALUE);
    return 0;
}

kernel void copy_points(int first, int end, global const int *starts, int longest,
                        global const uchar *input, global const vc_source *sources, int columns,
                        int pitch, int packed_pitch, exact least, exact largest,
                        global exact *points, global int *fault, global const exact *periods) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    global exact *cell = first_cell(points, &t, pitch, packed_pitch);
    global exact *row_end = cell + width_of_row(&t, pitch, packed_pitch);
    VC_ROLLED for (int c = 0; c < columns && cell < row_end; c++) {
        if (packed_pitch && is_repeat(sources[c], t.chunk))
            continue;
        const exact value =
            checked(source_value(input, sources[c], t.rows, t.index), least, largest, fault);
        *cell++ = periods ? in_box(value, periods[c], fault) : value;
    }
    pad_row(cell, row_end);
}

/* Each point's Theiler window. `trial_starts` counts the rows of the whole batch. */
kernel void mark_windows(int first, int end, global const int *starts, int longest,
                         global const int *trial_starts, int trials, int trial_length, int theiler,
                         global vc_window *windows) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    int row = t.rows.start + t.index;
    int trial = trial_starts ? 0 : row / trial_length;
    for (int count = trials; trial_starts && count > 1; count -= count / 2)
        if (trial_starts[trial + count / 2] <= row)
            trial += count / 2;
    span rows = chunk_span(trial_starts, trial_length, trial);
    vc_window window = {t.index - min(theiler, row - rows.start),
                        t.index + min(theiler, rows.start + rows.length - 1 - row)};
    windows[row] = window;
}

#if HAS_FLOAT64

/* Moments lie as [chunk][column][part]. A task is one part of one column. Columns are side by side,
 * unless some are shared: their tasks are idle in later chunks, and so must not mix with others. */

kernel void measure_blocks(int first, int end, global const int *starts, int longest,
                           global const uchar *input, global const vc_source *sources, int columns,
                           int blocks, int shares, global vc_moments *moments) {
    task t;
    if (!take_task(&t, first, end, blocks * columns, starts, longest))
        return;
    int block = shares ? t.index % blocks : t.index / columns;
    int column = shares ? t.index / blocks : t.index % columns;
    int count = min(t.rows.length - block * VC_MOMENT_FAN, VC_MOMENT_FAN);
    if (count <= 0 || is_repeat(sources[column], t.chunk))
        return;
    double values[VC_MOMENT_FAN];
    _Pragma("unroll 8") for (int i = 0; i < count; i++) values[i] =
        source_value(input, sources[column], t.rows, block * VC_MOMENT_FAN + i);
    moments[((size_t)t.chunk * columns + column) * blocks + block] =
        vc_block_moments(values, count);
}

/* Each of a column's `parts` covers `part_rows` rows. The last level gives the scalings. */
kernel void merge_blocks(int first, int end, global const int *starts, int longest,
                         global const vc_source *sources, int columns, int parts, int part_rows,
                         global const vc_moments *moments, global vc_moments *merged,
                         global vc_scaling *scalings) {
    int groups = divide_up(parts, VC_MOMENT_FAN);
    task t;
    if (!take_task(&t, first, end, groups * columns, starts, longest))
        return;
    int group = t.index / columns;
    size_t column = (size_t)t.chunk * columns + t.index % columns;
    int count = min((t.rows.length - 1) / part_rows + 1 - group * VC_MOMENT_FAN, VC_MOMENT_FAN);
    if (count <= 0 || is_repeat(sources[t.index % columns], t.chunk))
        return;
    vc_moments sum = vc_merge_moments(moments + column * parts + group * VC_MOMENT_FAN, count);
    if (groups == 1)
        scalings[column] = vc_scaling_of(sum);
    else
        merged[column * groups + group] = sum;
}

kernel void scale_points(int first, int end, global const int *starts, int longest,
                         global const uchar *input, global const vc_source *sources, int columns,
                         int pitch, int packed_pitch, exact least, exact largest,
                         global exact *points, global int *fault, global const vc_scaling *scalings,
                         int normalise, double noise) {
    task t;
    if (!take_row(&t, first, end, starts, longest))
        return;
    global exact *cell = first_cell(points, &t, pitch, packed_pitch);
    global exact *row_end = cell + width_of_row(&t, pitch, packed_pitch);
    VC_ROLLED for (int c = 0; c < columns; c++) {
        if (packed_pitch && is_repeat(sources[c], t.chunk))
            continue;
        size_t measured = sources[c].is_shared ? 0 : t.chunk;
        double value = source_value(input, sources[c], t.rows, t.index);
        double scaled = vc_scale(value, scalings[measured * columns + c], normalise, noise,
                                 sources[c].noise_key, t.index);
        *cell++ =
            checked(fabs(value) <= VC_LARGEST_SCALED ? scaled : INFINITY, least, largest, fault);
    }
    pad_row(cell, row_end);
}

#endif
