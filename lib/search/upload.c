/* Sends a batch's input. The caller's bytes go as they are wherever they lie densely, in whatever
 * order; the device sorts them out. */
#include "base/size.h"
#include "plan/layout.h"
#include "points/output.h"
#include "points/prepare.h"
#include "search/index/index.h"
#include "search/steps.h"

/* A column shorter than this is not worth a transfer of its own. */
enum { LEAST_COLUMN_BYTES = 1 << 16 };

typedef enum route { AS_IT_LIES, COLUMN_BY_COLUMN, PACKED } route;

/* A batch's rows of one variable. */
typedef struct parcel {
    vicinal_array rows;
    route route;
} parcel;

typedef struct uploader {
    vc_active_batch *active;
    char *staging; /* the next free byte of it */
    int64_t input_offset;
} uploader;

static int64_t magnitude(int64_t stride) {
    return stride < 0 ? -stride : stride;
}

static int64_t footprint_of(const vicinal_array *array) {
    return (array->rows - 1) * magnitude(array->row_stride) +
           (array->columns - 1) * magnitude(array->column_stride) + vc_type_bytes(array->type);
}

/* From the lowest address of `count` steps to their start. */
static int64_t lead_in(int64_t count, int64_t stride) {
    return stride < 0 ? (count - 1) * -stride : 0;
}

/* One of the batch's chunks, or its slice of the only one. */
static vicinal_array chunk_in_batch(vc_side side, int variable, int64_t place) {
    const vc_extent *extent = side.extent;
    const vc_spans *chunks = &side.variables->chunks;
    const vicinal_array chunk =
        vc_chunk_of(&side.variables->arrays[variable], chunks, extent->first + place);
    return chunks->count == 1 ? vc_rows_of(&chunk, extent->first_row, extent->rows) : chunk;
}

static parcel parcel_of(vc_side side, int variable) {
    const vicinal_array *array = &side.variables->arrays[variable];
    const vc_extent *extent = side.extent;
    vicinal_array rows = chunk_in_batch(side, variable, 0);
    bool is_contiguous = true;
    if (!vc_is_shared(array) && extent->count > 1) {
        is_contiguous =
            array->chunk_stride == 0 || array->chunk_stride == rows.rows * rows.row_stride;
        rows.rows = extent->rows;
    }
    int64_t cell = vc_type_bytes(array->type);
    rows.row_stride = rows.rows > 1 ? rows.row_stride : cell;
    rows.column_stride = rows.columns > 1 ? rows.column_stride : cell;

    if (!is_contiguous || rows.row_stride % cell != 0 || rows.column_stride % cell != 0)
        return (parcel){rows, PACKED};
    if (footprint_of(&rows) <= rows.rows * rows.columns * cell)
        return (parcel){rows, AS_IT_LIES};
    bool has_long_columns =
        magnitude(rows.row_stride) == cell && rows.rows * cell >= LEAST_COLUMN_BYTES;
    return (parcel){rows, has_long_columns ? COLUMN_BY_COLUMN : PACKED};
}

/* Staging memory for all of a region, which `send` then writes. */
static void *room_for(const uploader *up, int region) {
    return memset(up->staging, 0, (size_t)up->active->batch.regions[region].bytes);
}

static void send(uploader *up, int region) {
    int64_t bytes = up->active->batch.regions[region].bytes;
    vc_write(up->active->stream, region, 0, up->staging, bytes);
    up->staging += vc_round_up(bytes, sizeof(int64_t));
}

/* Returns where row 0 of column 0 lands. */
static int64_t send_contiguous(const uploader *up, const vicinal_array *array, int64_t offset) {
    int64_t lead =
        lead_in(array->rows, array->row_stride) + lead_in(array->columns, array->column_stride);
    vc_write(up->active->stream, VC_INPUT, offset, (const char *)array->data - lead,
             footprint_of(array));
    return offset + lead;
}

static vicinal_array pack(uploader *up, vc_side side, int variable, int64_t rows) {
    const vicinal_array *array = &side.variables->arrays[variable];
    void *end = up->staging;
    for (int64_t i = 0; i < (vc_is_shared(array) ? 1 : side.extent->count); i++) {
        vicinal_array chunk = chunk_in_batch(side, variable, i);
        end = vc_pack(end, &chunk);
    }
    vicinal_array packed = vc_dense_array(up->staging, array->type, rows, array->columns);
    up->staging += vc_input_bytes(array, side.extent);
    return packed;
}

static void send_variable(uploader *up, vc_side side, int variable, vc_source *sources) {
    const vicinal_array *array = &side.variables->arrays[variable];
    parcel sent = parcel_of(side, variable);
    vicinal_array rows =
        sent.route == PACKED ? pack(up, side, variable, sent.rows.rows) : sent.rows;
    int64_t origin =
        sent.route == COLUMN_BY_COLUMN ? 0 : send_contiguous(up, &rows, up->input_offset);

    for (int64_t column = 0; column < rows.columns; column++) {
        int64_t offset = origin + column * rows.column_stride;
        if (sent.route == COLUMN_BY_COLUMN) {
            vicinal_array one = rows;
            one.data = (const char *)rows.data + column * rows.column_stride;
            one.columns = 1;
            offset = send_contiguous(up, &one, up->input_offset + column * footprint_of(&one));
        }
        sources[column] = (vc_source){
            .offset = offset,
            .row_stride = rows.row_stride,
            .noise_key = vc_noise_key(up->active->job->preparation.seed, variable, column),
            .variable = variable,
            .is_float64 = rows.type == VICINAL_FLOAT64,
            .is_shared = vc_is_shared(array)};
    }
    up->input_offset += vc_input_bytes(array, side.extent);
}

static void send_starts(uploader *up, int region, const vc_spans *spans, const vc_extent *extent) {
    if (!extent->is_uneven)
        return;
    int32_t *starts = room_for(up, region);
    for (int64_t i = 0; i <= extent->count; i++)
        starts[i] = (int32_t)(vc_span_start(spans, extent->first + i) - extent->first_row);
    send(up, region);
}

static void send_side(uploader *up, vc_side side, bool with_values) {
    vc_source *sources = room_for(up, side.sources);
    int64_t bytes = up->active->batch.regions[side.sources].bytes;
    up->staging += bytes;
    for (int i = 0, column = 0; i < side.variables->count; i++)
        while (column < vc_columns_in(side.variables, (2U << i) - 1))
            sources[column++].variable = i;
    /* The small ones first: they travel while the host copies the others. */
    for (int shared = 1; shared >= 0 && with_values; shared--)
        for (int i = 0; i < side.variables->count; i++)
            if (vc_is_shared(&side.variables->arrays[i]) == shared)
                send_variable(up, side, i, sources + vc_columns_in(side.variables, (1U << i) - 1));
    vc_write(up->active->stream, side.sources, 0, sources, bytes);
    send_starts(up, side.starts, &side.variables->chunks, side.extent);
}

/* The columns that pad a row have no period. */
static void send_periods(uploader *up) {
    const vc_job *job = up->active->job;
    const vicinal_output room = {.type = job->precision, .data = up->staging};
    for (int64_t column = 0; column < up->active->plan->width; column++)
        vc_put(&room, column, column < job->points.columns ? job->periods[column] : INFINITY);
    send(up, VC_PERIODS);
}

static void send_radii(uploader *up) {
    const vc_job *job = up->active->job;
    const vc_extent *queries = &up->active->batch.queries;
    const vicinal_array *radii = &job->radii;
    vicinal_output room = {.type = job->precision, .data = up->staging};
    const bool is_single = radii->rows == 1 && radii->columns == 1;
    for (int64_t row = 0; row < (is_single ? 1 : queries->rows); row++)
        for (int64_t column = 0; column < radii->columns; column++) {
            double radius =
                vc_value_at(radii, radii->rows == 1 ? 0 : queries->first_row + row, column);
            vc_put(&room, row * radii->columns + column,
                   vc_rounded_radius(job, radius, job->counts[0].inclusive));
        }
    if (is_single)
        vc_repeat(up->active->stream, vc_radii_region(job->counts), room.data,
                  (size_t)vc_type_bytes(room.type));
    else
        send(up, vc_radii_region(job->counts));
}

static void send_harmonics(const vc_active_batch *active, vc_harmonics *harmonics) {
    vc_stream *stream = active->stream;
    const uint64_t tag = 1; /* the region never holds anything else */
    if (vc_holds(stream, VC_HARMONICS, tag))
        return;
    /* For the longest chunk at once, since a pending upload may be reading them. */
    const int64_t *numbers =
        vc_harmonic_numbers(harmonics, active->job->points.chunks.longest, stream->error);
    vc_write(stream, VC_HARMONICS, 0, numbers, active->batch.regions[VC_HARMONICS].bytes);
    vc_label(stream, VC_HARMONICS, tag);
}

static void send_own_windows(const vc_active_batch *active) {
    const vc_job *job = active->job;
    const vc_extent *points = &active->batch.points;
    const int64_t all = active->batch.regions[VC_WINDOWS].bytes;
    const int64_t bytes =
        job->shares_own_windows ? points->longest * (int64_t)sizeof(vc_window) : all;
    for (int64_t sent = 0; sent < all; sent += bytes)
        vc_write(active->stream, VC_WINDOWS, sent,
                 job->own_windows + (job->shares_own_windows ? 0 : points->first_row), bytes);
}

static int64_t packed_bytes(vc_side side) {
    int64_t bytes = 0;
    for (int i = 0; i < side.variables->count; i++)
        if (parcel_of(side, i).route == PACKED)
            bytes += vc_input_bytes(&side.variables->arrays[i], side.extent);
    return bytes;
}

static int64_t staging_bytes(const vc_active_batch *active) {
    const vc_job *job = active->job;
    const vc_region *regions = active->batch.regions;
    int64_t bytes = job->table ? 0 : packed_bytes(vc_point_side(active));
    if (vc_has_queries(job))
        bytes += packed_bytes(vc_query_side(active));
    if (job->k == 0)
        bytes += regions[vc_radii_region(job->counts)].bytes;
    for (int region = VC_SOURCES; region < VC_INPUT; region++)
        bytes += vc_round_up(regions[region].bytes, sizeof(int64_t));
    return bytes;
}

void vc_upload(vc_active_batch *active, vc_harmonics *harmonics) {
    const vc_job *job = active->job;
    const vc_batch *batch = &active->batch;
    vc_stream *stream = active->stream;
    uploader up = {active, vc_reserve(&stream->staging, staging_bytes(active), stream->error), 0};
    if (!vc_ok(stream->error))
        return;

    if (!vc_holds(stream, VC_FAULT, VC_NO_FAULT))
        vc_fill(stream, VC_FAULT, 0);
    vc_label(stream, VC_FAULT, 0);
    send_side(&up, vc_point_side(active), !job->table && !active->holds_index);
    if (job->table)
        vc_upload_table(active);
    if (vc_has_queries(job))
        send_side(&up, vc_query_side(active), true);
    if (batch->resident_regions[VC_INDEX_ORDER].bytes && !active->holds_index)
        vc_write(stream, VC_INDEX_ORDER, 0, job->index->order,
                 batch->resident_regions[VC_INDEX_ORDER].bytes);
    if (job->offsets)
        vc_write(stream, VC_OFFSETS, 0, job->offsets + batch->queries.first_row,
                 batch->regions[VC_OFFSETS].bytes);
    send_starts(&up, VC_TRIAL_STARTS, &job->trials, &batch->trials);
    if (job->periods)
        send_periods(&up);
    if (job->k == 0)
        send_radii(&up);
    if (job->own_windows)
        send_own_windows(active);
    if (job->windows)
        vc_write(stream, VC_WINDOWS, 0, job->windows + batch->queries.first_row,
                 batch->regions[VC_WINDOWS].bytes);
    if (vc_is_scaled(job) && job->preparation.scalings)
        vc_write(stream, VC_SCALINGS, 0,
                 job->preparation.scalings + batch->points.first * job->points.columns,
                 batch->regions[VC_SCALINGS].bytes);
    if (job->tallies)
        send_harmonics(active, harmonics);
}
