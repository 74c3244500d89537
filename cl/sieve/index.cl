/* Makes the levels and sieves of levels.cl. */

/* Quantiles of a sample. A column has `sharers` tasks, each of which ranks a part of the sample. */
kernel void choose_levels(int first, int end, global const int *starts, int longest,
                          global const real *points, int columns, int pitch, global levels *chosen,
                          int sharers) {
    enum { SAMPLES_A_LEVEL = 4, SAMPLES = SAMPLES_A_LEVEL * LEVELS };
    task t;
    if (!take_task(&t, first, end, columns * sharers, starts, longest))
        return;
    const int column = t.index / sharers;
    real sample[SAMPLES];
    _Pragma("unroll 4") for (int i = 0; i < SAMPLES; i++) {
        sample[i] = points[(t.rows.start + (long)i * t.rows.length / SAMPLES) * pitch + column];
    }
    NO_UNROLL for (int own = t.index % sharers; own < SAMPLES; own += sharers) {
        int rank = 0;
        VC_ROLLED for (int i = 0; i < SAMPLES; i++) {
            rank += (sample[i] < sample[own]) | ((sample[i] == sample[own]) & (i < own));
        }
        if (rank % SAMPLES_A_LEVEL == 0)
            chosen[(size_t)t.chunk * columns + column].floor[rank / SAMPLES_A_LEVEL] = sample[own];
    }
}

/* Sieves lie as [chunk][block][column]. A task makes one. */
kernel void fill_sieves(int first, int end, global const int *starts, int longest,
                        global const real *points, int columns, int pitch,
                        global const levels *chosen, global sieve *sieves) {
    task t;
    if (!take_task(&t, first, end, divide_up(longest, SIEVE_ROWS) * columns, starts, longest))
        return;
    int column = t.index % columns;
    int first_row = t.index / columns * SIEVE_ROWS;
    global const real *floors = chosen[t.chunk * columns + column].floor;
    global bitmap *from = sieves[first + get_global_id(0)].from;
    VC_ROLLED for (int level = 0; level <= LEVELS; level++) from[level].all = 0;

    VC_ROLLED for (int i = 0; i < min(t.rows.length - first_row, SIEVE_ROWS); i++) {
        real value = points[(size_t)(t.rows.start + first_row + i) * pitch + column];
        int level = 0;
        UNROLL for (int step = (LEVELS + 1) / 2; step > 0; step /= 2) {
            level += level + step < LEVELS && floors[level + step] <= value ? step : 0;
        }
        from[level].word[i / 64] |= 1UL << i % 64;
    }
    VC_ROLLED for (int level = LEVELS - 1; level > 0; level--) from[level - 1].all |=
        from[level].all;
}
