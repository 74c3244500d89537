#include "methods/programs.h"
#include "search/steps.h"

static const char *const SOURCES[] = {
    VC_COMMON_SOURCES,    vc_cl_common_teams,      vc_cl_shared_random, vc_cl_shared_scaling,
    vc_cl_shared_columns, vc_cl_shared_surrogates, vc_cl_plain_prepare, vc_cl_plain_coarsen,
    vc_cl_table_maps,     vc_cl_table_gather,      vc_cl_plain_tally,   NULL};

void vc_step_program(vc_program *program, const vc_plan *plan) {
    vc_begin_program(program, SOURCES, plan, 1, 1);
    vc_define(program, "TEAM", plan->tuning.team);
    vc_define(program, "IN_TEAMS", plan->tuning.in_teams);
}
