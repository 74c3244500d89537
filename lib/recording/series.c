#include "recording/series.h"

#include "base/size.h"

#include <math.h>

/* Independent partial sums, which the compiler may keep in vector registers. */
enum { PARTS = 4 };

void vc_centre_trials(vc_series series) {
    for (int64_t trial = 0; trial < series.trials->count; trial++) {
        double *values = series.values + vc_span_start(series.trials, trial);
        int64_t length = vc_span_length(series.trials, trial);
        double mean = vc_sum(values, length) / (double)length;
        for (int64_t t = 0; t < length; t++)
            values[t] -= mean;
    }
}

void vc_take_steps(vc_series series) {
    for (int64_t i = series.trials->rows - 1; i > 0; i--)
        series.values[i] -= series.values[i - 1];
    for (int64_t trial = 0; trial < series.trials->count; trial++)
        series.values[vc_span_start(series.trials, trial)] = NAN;
}

double vc_sum(const double *values, int64_t count) {
    double parts[PARTS] = {0};
    int64_t i = 0;
    for (; i + PARTS <= count; i += PARTS)
        for (int part = 0; part < PARTS; part++)
            parts[part] += values[i + part];
    for (; i < count; i++)
        parts[0] += values[i];
    return (parts[0] + parts[1]) + (parts[2] + parts[3]);
}

static double larger_size(double size, double value) {
    return fabs(value) > size ? fabs(value) : size;
}

double vc_largest_size(const double *values, int64_t count) {
    double parts[PARTS] = {0};
    int64_t i = 0;
    for (; i + PARTS <= count; i += PARTS)
        for (int part = 0; part < PARTS; part++)
            parts[part] = larger_size(parts[part], values[i + part]);
    for (; i < count; i++)
        parts[0] = larger_size(parts[0], values[i]);
    return fmax(fmax(parts[0], parts[1]), fmax(parts[2], parts[3]));
}

double vc_mean_size(const double *values, int64_t count) {
    double sum = 0;
    double present = 0;
    for (int64_t i = 0; i < count; i++)
        if (!isnan(values[i])) {
            sum += fabs(values[i]);
            present++;
        }
    return sum / present;
}

double vc_median(double *values, int64_t count) {
    qsort(values, (size_t)count, sizeof *values, vc_compare_numbers);
    return values[count / 2];
}

/* The fitted tests spend most of their time here, so it has enough sums to hide their latency. */
double vc_dot(const double *a, const double *b, int64_t count) {
    enum { WIDE = 4 * PARTS };
    double parts[WIDE] = {0};
    const int64_t whole = count - count % WIDE;
    for (int64_t i = 0; i < whole; i += WIDE)
        for (int part = 0; part < WIDE; part++)
            parts[part] += a[i + part] * b[i + part];
    double sum = 0;
    for (int part = 0; part < WIDE; part++)
        sum += parts[part];
    for (int64_t i = whole; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}
