/* Estimates a round's measure on both sides of many divisions of its trials. */
#ifndef VC_ESTIMATE_EXCHANGES_H
#define VC_ESTIMATE_EXCHANGES_H

#include "estimate/round.h"
#include "points/exchanges.h"

/* `estimates` is [arrangement][side]. The round has one candidate and no surrogates. */
bool vc_estimate_exchanges(vc_round *round, const vc_exchanges *exchanges, double *estimates,
                           vc_progress progress);

#endif
