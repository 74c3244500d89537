#include "arguments/settings.h"

#include <stdlib.h>

struct settings default_settings(void) {
    return (struct settings){.command = COMMANDS,
                             .options = {.size = sizeof(vicinal_options)},
                             .delay = -1,
                             .conditional_history = 1,
                             .conditional_delay = 1,
                             .analysis = {.min_lag = -1, .max_lag = -1},
                             .noise = -1,
                             .radius = -1};
}

void settings_free(struct settings *settings) {
    free(settings->analysis.delays.each);
    free(settings->chunks.lengths);
    free(settings->trials.lengths);
    free(settings->query_chunks.lengths);
}

static uint32_t flags_of(const struct settings *settings) {
    return settings->transform | (settings->format.allows_missing ? VICINAL_DROP_MISSING : 0) |
           (settings->validate ? VICINAL_VALIDATE : 0) |
           (settings->no_normalise ? VICINAL_NO_NORMALISE : 0) |
           (settings->no_noise || settings->noise == 0 ? VICINAL_NO_NOISE : 0) |
           (settings->inclusive ? VICINAL_INCLUSIVE : 0) |
           (settings->delay == 0 ? VICINAL_ZERO_DELAY : 0);
}

vicinal_options options_of(const struct settings *settings) {
    vicinal_options options = settings->options;
    options.flags = flags_of(settings);
    options.chunks = settings->chunks.count;
    options.chunk_lengths = settings->chunks.lengths;
    options.query_lengths = settings->query_chunks.lengths;
    options.trials = settings->trials.count;
    options.trial_lengths = settings->trials.lengths;
    options.noise = settings->noise > 0 ? settings->noise : 0;
    options.k = settings->neighbours.count;
    options.k_fraction = settings->neighbours.fraction;
    options.delay = settings->delay > 0 ? settings->delay : 0;
    return options;
}
