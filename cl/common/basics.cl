/* What every program begins with: the working precision, and how a task finds its chunk.
 *
 * Settings: PRECISION (32 or 64), HAS_FLOAT64.
 *
 * Every kernel takes its launch's tasks as [first, end). A launch is rounded up to whole
 * work-groups, and chunks to the longest; the work-items that this adds touch no memory. */

#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#if PRECISION == 64
#define REAL double
#define WHOLE long
#else
#define REAL float
#define WHOLE int
#endif

typedef REAL real;
typedef WHOLE whole; /* an integer of the same width */
#define as_real JOIN(as_, REAL)
#define as_whole JOIN(as_, WHOLE)

/* Consecutive rows. */
typedef struct {
    int start, length;
} span;

/* Equal chunks need no list of starts. */
INLINE span chunk_span(global const int *starts, int longest, int chunk) {
    span rows = {chunk * longest, longest};
    if (starts) {
        rows.start = starts[chunk];
        rows.length = starts[chunk + 1] - rows.start;
    }
    return rows;
}

/* Task `index` of those that one chunk has. */
typedef struct {
    int chunk, index;
    span rows;
} task;

INLINE task task_at(int number, int tasks_per_chunk, global const int *starts, int longest) {
    task t;
    t.chunk = (uint)number / (uint)tasks_per_chunk;
    t.index = number - t.chunk * tasks_per_chunk;
    t.rows = chunk_span(starts, longest, t.chunk);
    return t;
}

/* This work-item's task. False if the launch has none for it. A kernel without chunks passes no
 * `starts`, and uses `chunk` and `index` as the quotient and remainder of the task's number. */
INLINE bool take_task(task *t, int first, int end, int tasks_per_chunk, global const int *starts,
                      int longest) {
    int number = first + (int)get_global_id(0);
    if (number >= end)
        return false;
    *t = task_at(number, tasks_per_chunk, starts, longest);
    return true;
}

/* The same where a task is a row, which t->index then is. */
INLINE bool take_row(task *t, int first, int end, global const int *starts, int longest) {
    return take_task(t, first, end, longest, starts, longest) && t->index < t->rows.length;
}

INLINE int divide_up(int a, int b) {
    return (a + b - 1) / b;
}

/* The place of the lowest bit that is set. */
INLINE int lowest_bit(uint bits) {
    return 31 - clz(bits & -bits);
}

/* An order is a list of sort keys whose low halves are rows. Without one, rows keep their places.
 */
INLINE int row_at(global const ulong *order, span rows, int slot) {
    return order ? (int)(uint)order[rows.start + slot] : slot;
}

/* Without windows, a query leaves out only itself, if it is one of the points. */
INLINE vc_window window_at(global const vc_window *windows, int among_points, span rows, int row) {
    vc_window window = {row, among_points ? row : row - 1};
    if (windows)
        window = windows[rows.start + row];
    return window;
}
