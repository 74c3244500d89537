#include "recording/time/lead.h"

#include "recording/time/evoked.h"
#include "recording/time/own_past.h"

/* A step is 0 where it would span a gap or the start of a trial. `room` is for two responses. */
static void take_centred_steps(double *steps, double *room, const vc_recording *recording,
                               int64_t channel) {
    const vc_spans *trials = &recording->series.trials;
    const double *values = vc_values_of(recording, channel);
    const bool *is_missing = recording->channels[channel].is_missing;
    for (int64_t i = 0; i < recording->samples; i++)
        steps[i] = is_missing && is_missing[i] ? NAN : values[i];
    vc_take_steps((vc_series){trials, steps});
    vc_subtract_response((vc_series){trials, steps}, room, room + trials->longest);
    for (int64_t i = 0; i < recording->samples; i++)
        steps[i] = isnan(steps[i]) ? 0 : steps[i];
    vc_centre_trials((vc_series){trials, steps}); /* which takes out their slopes */
}

/* The largest correlation at any lag, in the deviations that chance gives it. */
static double best_score(const double *earlier, const double *later, int64_t samples) {
    double most = 0;
    for (int64_t lag = 1; lag <= vc_min(VC_LONGEST_PAST, samples - 1); lag++)
        most = fmax(most, fabs(vc_dot(earlier, later + lag, samples - lag)));
    return most * sqrt((double)samples /
                       (vc_dot(earlier, earlier, samples) * vc_dot(later, later, samples)));
}

bool vc_leads(const vc_recording *recording, int64_t leader, int64_t follower, vc_error *error) {
    const double clear_score = 3.5;
    const int64_t samples = recording->samples;
    double *first =
        vc_allocate_unset(2 * (samples + recording->series.trials.longest), sizeof *first, error);
    if (!first)
        return false;
    double *second = first + samples;
    take_centred_steps(first, second + samples, recording, leader);
    take_centred_steps(second, second + samples, recording, follower);
    const bool leads =
        best_score(first, second, samples) > fmax(clear_score, best_score(second, first, samples));
    free(first);
    return leads;
}
