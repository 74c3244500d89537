/* A work-item's queries: consecutive ones of `queries`, or of the slots that `regrouped` lists. For
 * a tree those are sorted, and so near one another; `query_order` then has their rows.
 * `exact_queries` are sorted only if they are the points. */

#define QUERY_PARAMETERS                                                                           \
    int first, int end, global const point *queries, global const exact_point *exact_queries,      \
        global const int *query_starts, int query_longest, global const ulong *query_order,        \
        global const ulong *regrouped, global const vc_window *windows, int among_points,          \
        global const exact *periods
#define QUERY_ARGUMENTS                                                                            \
    first, end, queries, exact_queries, query_starts, query_longest, query_order, regrouped,       \
        windows, among_points, periods

typedef struct {
    position at;
    global const point *queries;
    global const exact_point *exact_query; /* of the first lane */
    global const exact *periods;
    int chunk;
    int slot;        /* of the packet's first query */
    int lanes;       /* how many have a query; the others repeat the last, and store nothing */
    int_lanes place; /* in `queries` */
    int_lanes index; /* among the queries of all chunks */
    ints window_first, window_last;
} packet;

/* A warp's work-items all get a packet, or none does. */
INLINE bool take_packet(packet *p, QUERY_PARAMETERS) {
    task t;
    if (!take_task(&t, first, end, divide_up(query_longest, LANES * WARP) * WARP, query_starts,
                   query_longest))
        return false;
    p->chunk = t.chunk;
    p->slot = t.index / WARP * WARP * LANES;
    p->lanes = min(t.rows.length - t.index * LANES, LANES);
    if (p->slot >= t.rows.length)
        return false;

    int_lanes window_first;
    int_lanes window_last;
    FOR_EACH_LANE(lane) {
        int slot = row_at(regrouped, t.rows, min(t.index * LANES + lane, t.rows.length - 1));
        int row = row_at(query_order, t.rows, slot);
        p->place.lane[lane] = t.rows.start + slot;
        vc_window window = window_at(windows, among_points, t.rows, row);
        p->index.lane[lane] = t.rows.start + row;
        window_first.lane[lane] = window.first;
        window_last.lane[lane] = window.last;
    }
    p->queries = queries;
    p->exact_query = exact_queries + (among_points ? p->place.lane[0] : p->index.lane[0]);
    p->window_first = window_first.all;
    p->window_last = window_last.all;
    p->periods = periods;
    load_position(&p->at, queries, &p->place);
    load_periods(&p->at, periods);
    return true;
}

INLINE flags in_window(const packet *p, int row) {
    return (p->window_first <= (ints)row) & ((ints)row <= p->window_last);
}

/* A tree's queries have their results all over the memory. */
INLINE void fetch_rows_early(const packet *p, global const void *array, size_t row_bytes) {
    FOR_EACH_LANE(lane) {
        fetch_early((global const uchar *)array + p->index.lane[lane] * row_bytes);
    }
}

/* These three move column `column` of an array with a row of `columns` for each query. */

INLINE exacts load_exacts(const packet *p, global const exact *array, int columns, int column) {
    exact_lanes values;
    FOR_EACH_LANE(lane) {
        values.lane[lane] = array[(size_t)p->index.lane[lane] * columns + column];
    }
    return values.all;
}

INLINE void store_exacts(const packet *p, exacts all, global exact *array, int columns,
                         int column) {
    exact_lanes values = {all};
    FOR_EACH_LANE(lane) {
        if (lane < p->lanes)
            array[(size_t)p->index.lane[lane] * columns + column] = values.lane[lane];
    }
}

INLINE void store_ints(const packet *p, ints all, global int *array, int columns, int column) {
    int_lanes values = {all};
    FOR_EACH_LANE(lane) {
        if (lane < p->lanes)
            array[(size_t)p->index.lane[lane] * columns + column] = (int)values.lane[lane];
    }
}
