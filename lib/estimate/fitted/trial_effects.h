/* Trials often differ in baseline or in gain, and in several channels alike. Each channel's past
 * then tells of the others' present, though none drives another. */
#ifndef VC_ESTIMATE_FITTED_TRIAL_EFFECTS_H
#define VC_ESTIMATE_FITTED_TRIAL_EFFECTS_H

#include "estimate/fitted/basis.h"

/* Whether the target's mean or its residual's size differs from trial to trial by more than chance.
 * It is false for trials that are too short to have a mean each. `room` is for one vector. */
bool vc_has_trial_effects(const vc_basis *basis, const double *target, const double *residual,
                          double *room);

/* Gives a residual the same size in every trial. */
void vc_equalise_gains(const vc_basis *basis, double *residual, double *room);

/* A trial's mean holds the target's future, so in a fit with such means a channel that the target
 * drives seems to drive it (Nickell 1981). This is the score of a feature against a response that
 * is free of that bias, and somewhat weaker. */
double vc_score_within_trials(const vc_basis *basis, const double *feature, const double *response,
                              vc_error *error);

#endif
