/* Distances from a work-item's queries to a point or a box, in each variable.
 *
 * A program that FILTERS only rules points in or out by these, and settles the rest exactly.
 * Euclidean distances are left squared, unless the program TAKES_ROOT.
 *
 * Settings: FILTERS, TAKES_ROOT, IS_WIDE if a query is too long for the registers, WIDE_STRIDE,
 * COLUMNS, PITCH, ROW_ALIGNMENT, VARIABLES, VARIABLE_OF(column), COLUMNS_BEFORE(variable);
 * BY_COLUMN if comparing each column with a radius is cheaper than taking their greatest. */

typedef struct __attribute__((aligned(ROW_ALIGNMENT))) {
    real at[PITCH];
} point;

typedef struct __attribute__((aligned(ROW_ALIGNMENT))) {
    exact at[PITCH];
} exact_point;

typedef struct {
    point low, high;
} box;

typedef struct {
    reals at[COLUMNS];
#if PERIODIC
    real periods[COLUMNS];
#endif
} position;

/* The arguments with which the gaps of shared/metric.h end. */
#if PERIODIC
#define PERIOD(position, c) (position)->periods[c], true
#else
#define PERIOD(position, c) INFINITY, false
#endif

typedef struct {
    reals in[VARIABLES];
} distances;

#if COLUMNS <= 64
#define FOR_EACH_COLUMN(c) UNROLL for (int c = 0; c < COLUMNS; c++)
#else
#define FOR_EACH_COLUMN(c) VC_SEQUENTIAL _Pragma("unroll 4") for (int c = 0; c < COLUMNS; c++)
#endif
#define FOR_EACH_VARIABLE(v) UNROLL for (int v = 0; v < VARIABLES; v++)

INLINE void add_to_variable(distances *sum, int v, reals difference, bool is_first) {
    if (SQUARES && FILTERS)
        sum->in[v] = fma(difference, difference, is_first ? 0 : sum->in[v]);
    else if (is_first)
        sum->in[v] = vc_term(difference, SQUARES);
    else if (ADDS)
        sum->in[v] = vc_with_term(sum->in[v], vc_term(difference, SQUARES), ADDS);
    else /* some CPUs have one instruction for the size and the greater */
        sum->in[v] = farther(sum->in[v], difference);
}

INLINE void add_column(distances *sum, int column, reals difference) {
    int v = VARIABLE_OF(column);
    add_to_variable(sum, v, difference, column == 0 || VARIABLE_OF(column - 1) != v);
}

/* A space whose terms are added up is one variable. */
INLINE distances finish(distances sum) {
    if (TAKES_ROOT)
        sum.in[0] = root(sum.in[0]);
    return sum;
}

INLINE distances distances_to(const position *from, global const point *to) {
    distances sum = {0};
    FOR_EACH_COLUMN(c) {
        add_column(&sum, c, vc_gap(from->at[c], to->at[c], PERIOD(from, c)));
    }
    return finish(sum);
}

/* Points are met several at a time, so that their loads and distances overlap. */
#define STRIDE (!IS_WIDE ? 4 : VARIABLES == 1 ? WIDE_STRIDE : 8)

INLINE void add_columns(distances each[STRIDE], int count, const position *from,
                        global const point *to, int v, int first, int columns) {
    UNROLL for (int i = 0; i < count; i++) {
        UNROLL for (int c = 0; c < columns; c++) {
            add_to_variable(
                each + i, v,
                vc_gap(from->at[first + c], to[i].at[first + c], PERIOD(from, first + c)), false);
        }
    }
}

/* To `count` consecutive points. A wide query lies in memory, so a few columns of it are fetched at
 * a time, and serve all of the points. */
INLINE void distances_to_each(distances each[STRIDE], int count, const position *from,
                              global const point *to) {
    enum { AT_ONCE = 4 };
    UNROLL for (int i = 0; i < count; i++) {
        each[i] = IS_WIDE ? (distances){0} : distances_to(from, to + i);
    }
    if (!IS_WIDE)
        return;
    FOR_EACH_VARIABLE(v) {
        const int first = COLUMNS_BEFORE(v);
        const int end = COLUMNS_BEFORE(v + 1);
        const int border = divide_up(first, AT_ONCE) * AT_ONCE;
        const int aligned = border < end ? border : end;
        add_columns(each, count, from, to, v, first, aligned - first);
        VC_SEQUENTIAL NO_UNROLL for (int part = aligned / AT_ONCE; part < end / AT_ONCE; part++) {
            add_columns(each, count, from, to, v, part * AT_ONCE, AT_ONCE);
        }
        add_columns(each, count, from, to, v, end - (end - aligned) % AT_ONCE,
                    (end - aligned) % AT_ONCE);
    }
    UNROLL for (int i = 0; i < count; i++) {
        each[i] = finish(each[i]);
    }
}

/* Whether a point is within the max-norm's reach in the variables of a mask. */
INLINE flags reaches_point(const position *from, global const point *to, const distances *reach,
                           uint mask) {
    flags within = (ints)0 == (ints)0;
    FOR_EACH_COLUMN(c) {
        if (mask >> VARIABLE_OF(c) & 1)
            within &=
                fabs(vc_gap(from->at[c], to->at[c], PERIOD(from, c))) <= reach->in[VARIABLE_OF(c)];
    }
    return within;
}

INLINE distances least_distances_to(const position *from, global const box *to) {
    distances sum = {0};
    FOR_EACH_COLUMN(c) {
        add_column(&sum, c,
                   vc_least_gap(from->at[c], to->low.at[c], to->high.at[c], PERIOD(from, c)));
    }
    return finish(sum);
}

INLINE distances greatest_distances_to(const position *from, global const box *to) {
    distances sum = {0};
    FOR_EACH_COLUMN(c) {
        add_column(&sum, c,
                   vc_greatest_gap(from->at[c], to->low.at[c], to->high.at[c], PERIOD(from, c)));
    }
    return finish(sum);
}

INLINE void load_periods(position *at, global const exact *periods) {
#if PERIODIC && REFINES
    FOR_EACH_COLUMN(c) {
        at->periods[c] = periods[c] == EXACT_INFINITY ? INFINITY : float64_narrowed(periods[c]);
    }
#elif PERIODIC
    FOR_EACH_COLUMN(c) at->periods[c] = periods[c];
#endif
}

/* `rows` are those of `points`, one for each lane. */
INLINE void load_position(position *at, global const point *points, const int_lanes *rows) {
    FOR_EACH_COLUMN(c) {
        real_lanes column;
        FOR_EACH_LANE(lane) {
            column.lane[lane] = points[rows->lane[lane]].at[c];
        }
        at->at[c] = column.all;
    }
}
