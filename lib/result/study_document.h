/* The members that a study's result has after its head; docs/reference/formats.md defines them. */
#ifndef VC_RESULT_STUDY_DOCUMENT_H
#define VC_RESULT_STUDY_DOCUMENT_H

#include "analysis/studies/conclusion.h"
#include "result/value.h"

/* `rate` is 0 unless the samples a second are known. */
void vc_push_study(vc_builder *document, const vc_study *study, const vc_study_findings *findings,
                   double rate);

#endif
