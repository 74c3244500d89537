/* The programs of cl/: which files make up each, and the settings that specialise it. A setting is
 * given only where it matters, so that as many shapes as possible share a compiled program. */
#ifndef VC_SEARCH_KERNELS_H
#define VC_SEARCH_KERNELS_H

#include "device/programs.h"
#include "plan/plan.h"

enum { VC_MERGE_STEPS = 4, VC_MARK_WORDS = 8 };

/* These serve every shape. */
void vc_plain_program(vc_program *program, const vc_plan *plan);
void vc_reference_program(vc_program *program, const vc_plan *plan);
void vc_sieve_program(vc_program *program, const vc_plan *plan);
void vc_build_program(vc_program *program, const vc_plan *plan);

void vc_knn_program(vc_program *program, const vc_plan *plan, const vc_pass *pass);
void vc_count_program(vc_program *program, const vc_plan *plan, const vc_pass *pass);
void vc_walk_program(vc_program *program, const vc_plan *plan, const vc_pass *pass);

#endif
