/* A program is some files of cl/, and the settings that specialise them; each file's first comment
 * lists its own. A setting is given only where it matters, so that as many shapes as possible share
 * a compiled program. */
#ifndef VC_METHODS_PROGRAMS_H
#define VC_METHODS_PROGRAMS_H

#include "device/programs.h"
#include "embedded_kernels.h"
#include "plan/plan.h"

/* The files that every program begins with, and those that a search by packets goes on with. */
#define VC_COMMON_SOURCES                                                                          \
    vc_cl_shared_portable, vc_cl_shared_records, vc_cl_common_basics, vc_cl_common_lanes,          \
        vc_cl_common_float64, vc_cl_common_exact
#define VC_PACKET_SOURCES                                                                          \
    VC_COMMON_SOURCES, vc_cl_shared_metric, vc_cl_common_partners, vc_cl_packet_distances,         \
        vc_cl_packet_packet, vc_cl_packet_margin

/* With the settings of VC_COMMON_SOURCES. */
void vc_begin_program(vc_program *program, const char *const *sources, const vc_plan *plan,
                      int64_t lanes, int64_t warp);

void vc_define(vc_program *program, const char *name, int64_t value);

/* The settings of cl/shared/metric.h. */
void vc_define_metric(vc_program *program, const vc_job *job);

/* The settings of cl/packet/distances.cl, and those of the pass's chain or counters. */
void vc_define_search(vc_program *program, const vc_plan *plan, const vc_pass *pass, bool filters);

#endif
