#include "search/host_tally.h"

#include "base/memory.h"
#include "points/output.h"
#include "points/prepare.h"

/* What a point's term is made of. */
typedef struct neighbourhood {
    double radius;
    int64_t k, counts[VC_MAX_TERMS];
} neighbourhood;

/* One chunk of a job that has short points. */
typedef struct mender {
    const vc_job *job;
    int64_t chunk, rows;
    vc_prepared points;
    int32_t *lone_rows;
    int64_t lone_count;
} mender;

static neighbourhood searched_around(const vc_job *searched, int64_t query) {
    neighbourhood around = {vc_get(&searched->outputs[VC_KTH_DISTANCES], query), searched->k, {0}};
    for (int i = 0; i < searched->count_count; i++)
        around.counts[i] = (int64_t)vc_get(&searched->outputs[VC_COUNTS + i], query);
    return around;
}

/* Of a short point, without counts. */
static neighbourhood among_mates(const mender *own, int64_t row) {
    const vc_window window = vc_own_window(own->job, own->chunk, row);
    neighbourhood around = {0};
    for (int64_t other = 0; other < own->rows; other++) {
        const double distance =
            vc_distance_between(&own->points.variables, VC_EVERY_VARIABLE, row, other);
        if (distance < own->job->class_gap && vc_is_outside(window, other)) {
            around.radius = fmax(around.radius, distance);
            around.k++;
        }
    }
    return around;
}

/* Counts the first `count` of some rows, or without a list of all rows, with that weight. */
static void count_rows(neighbourhood *around, const mender *own, int64_t row, const int32_t *rows,
                       int64_t count, int weight) {
    const vc_window window = vc_own_window(own->job, own->chunk, row);
    for (int64_t place = 0; place < count; place++) {
        const int64_t other = rows ? rows[place] : place;
        for (int i = 0; i < own->job->count_count && vc_is_outside(window, other); i++)
            if (vc_distance_between(&own->points.variables, own->job->counts[i].variables, row,
                                    other) < around->radius)
                around->counts[i] += weight;
    }
}

static void begin_mending(mender *own, const vc_job *searched, int64_t first, vc_error *error) {
    const vc_job *job = own->job;
    own->lone_rows = vc_allocate(own->rows, sizeof *own->lone_rows, error);
    if (!own->lone_rows || !vc_prepare(&own->points, job, &job->points, own->chunk, error))
        return;
    for (int32_t row = 0; row < own->rows; row++)
        if (searched_around(searched, first + row).radius >= job->class_gap &&
            among_mates(own, row).k == 0)
            own->lone_rows[own->lone_count++] = row;
}

static neighbourhood mend(neighbourhood around, const mender *own, int64_t row) {
    if (around.radius >= own->job->class_gap) {
        around = among_mates(own, row);
        count_rows(&around, own, row, NULL, own->rows, 1);
    }
    count_rows(&around, own, row, own->lone_rows, own->lone_count, -1);
    return around;
}

static int64_t term_of(neighbourhood around, const vc_job *job, const int64_t *harmonics) {
    int64_t term = harmonics[around.k - 1] - harmonics[job->k - 1];
    for (int i = 0; i < job->count_count; i++)
        term += vc_weigh(job->weights, i, harmonics, around.counts[i]);
    return term;
}

vc_tally vc_tally_on_host(const vc_job *job, int64_t chunk, const vc_job *searched, int64_t first,
                          const int64_t *harmonics, int64_t *terms, vc_error *error) {
    mender own = {job, chunk, .rows = vc_span_length(&job->points.chunks, chunk)};
    if (vc_is_mended(job))
        begin_mending(&own, searched, first, error);
    vc_tally tally = {0};
    for (int64_t row = 0; row < own.rows && vc_ok(error); row++) {
        neighbourhood around = searched_around(searched, first + row);
        if (vc_is_mended(job))
            around = mend(around, &own, row);
        const bool is_lone = around.k == 0;
        const int64_t term = is_lone ? 0 : term_of(around, job, harmonics);
        vc_add_term(&tally, term);
        tally.zero_radii += !is_lone && around.radius == 0;
        tally.lone_points += is_lone;
        if (terms)
            terms[row] = is_lone ? VC_NO_TERM : term;
    }
    vc_free_prepared(&own.points);
    free(own.lone_rows);
    return tally;
}
