#include "estimate/recording.h"

#include "points/prepare.h"

typedef struct recorder {
    const vc_embedded *embedded;
    const vc_variables *series;
    vc_table *table;
    vc_recording *recording;
    int64_t length; /* of each series */
    /* Where each variable's first series begins in the recording, for the latest candidate. */
    int64_t starts[VICINAL_MAX_VARIABLES];
    uint32_t recorded; /* a bit for each variable that has a start */
} recorder;

static int64_t unshared_columns(const vc_variables *series) {
    return vc_columns_in(series, vc_unshared_variables(series));
}

int64_t vc_candidate_bytes(const vc_embedded *embedded) {
    const vc_variables *series = &embedded->series->points;
    return unshared_columns(series) * series->chunks.longest * (int64_t)sizeof(double);
}

/* `scalings` are those of the variable's columns, or NULL to take the values as they are. */
static void record_variable(recorder *rec, int variable, int64_t chunk,
                            const vc_scaling *scalings) {
    const vicinal_array array =
        vc_chunk_of(&rec->series->arrays[variable], &rec->series->chunks, chunk);
    const bool normalise = rec->embedded->job.preparation.normalise;
    rec->starts[variable] = rec->table->samples;
    rec->recorded |= 1U << variable;
    for (int64_t column = 0; column < array.columns; column++) {
        double *samples = rec->recording->samples + rec->table->samples;
        const vc_scaling scaling = scalings ? scalings[column] : (vc_scaling){0};
        for (int64_t time = 0; time < array.rows; time++) {
            double value = vc_value_at(&array, time, column);
            samples[time] = scalings ? vc_centre(value, scaling, normalise) : value;
        }
        rec->table->samples += array.rows;
    }
}

static void record_candidate(recorder *rec, int64_t candidate) {
    const vc_job *job = &rec->embedded->job;
    const vc_embedding *embedding = &rec->embedded->embedding;
    const vc_preparation *preparation = &job->preparation;
    const int64_t chunk = rec->table->first_chunk + candidate;
    const vc_scaling *scalings =
        vc_is_scaled(job) ? preparation->scalings + chunk * job->points.columns : NULL;
    vc_column *columns = rec->recording->columns + candidate * job->points.columns;
    rec->recorded &= ~vc_unshared_variables(rec->series);

    int column = 0;
    for (const vc_taps *taps = embedding->taps; taps < embedding->taps + embedding->count; taps++) {
        if (!(rec->recorded >> taps->series & 1))
            record_variable(rec, taps->series, chunk, scalings ? scalings + column : NULL);
        int64_t width = rec->series->arrays[taps->series].columns;
        int before = vc_columns_in(&job->points, (1U << taps->variable) - 1);
        for (int64_t i = 0; i < taps->history * width; i++, column++) {
            int64_t lag = taps->delay + i / width * taps->step;
            columns[column] =
                (vc_column){rec->starts[taps->series] + i % width * rec->length +
                                rec->embedded->skipped_rows - lag,
                            scalings ? vc_amplitude(scalings[column], preparation->normalise,
                                                    preparation->noise)
                                     : 0,
                            vc_noise_key(preparation->seed, taps->variable, column - before)};
        }
    }
}

bool vc_make_recording(vc_recording *recording, vc_table *table, const vc_embedded *embedded,
                       const vc_spans *trials, vc_error *error) {
    const vc_variables *series = &embedded->series->points;
    recorder rec = {embedded, series, table, recording,
                    .length = vc_span_length(&series->chunks, table->first_chunk)};
    int64_t series_count = series->columns + (table->candidates - 1) * unshared_columns(series);
    *recording = (vc_recording){
        .samples = vc_allocate(series_count, rec.length * (int64_t)sizeof(double), error),
        .columns = vc_allocate(table->candidates * embedded->job.points.columns, sizeof(vc_column),
                               error)};
    recording->times = vc_list_times(trials, embedded->skipped_rows, error);
    for (int64_t candidate = 0; candidate < table->candidates && vc_ok(error); candidate++)
        record_candidate(&rec, candidate);
    table->recording = recording->samples;
    table->times = recording->times;
    table->columns = recording->columns;
    return vc_ok(error);
}

void vc_free_recording(vc_recording *recording) {
    free(recording->columns);
    free(recording->times);
    free(recording->samples);
}
