/* A whole job on one device, whatever its size and whatever the device lacks. */
#ifndef VC_SEARCH_RECOVERY_H
#define VC_SEARCH_RECOVERY_H

#include "search/runner.h"

bool vc_run_job(vc_runner *runner, const vc_job *job, vc_progress progress);

#endif
