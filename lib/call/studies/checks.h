/* Refuses a study that cannot give a result, before any long work. */
#ifndef VC_CALL_STUDIES_CHECKS_H
#define VC_CALL_STUDIES_CHECKS_H

#include "analysis/studies/study.h"

/* These checks need no data. The request and the options have their defaults. */
bool vc_check_study_options(const vc_study *study, const vc_call *call);

/* Gives the study its windows and arrangements, if its recordings and links allow a test. */
bool vc_settle_design(vc_study *study, vc_call *call);

#endif
