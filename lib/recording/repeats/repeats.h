/* A row that is given twice is its copy's nearest neighbour in every space, which passes for
 * information. Rows repeat when they are drawn with replacement, when epochs overlap, and when a
 * trial is given twice. Rounded values also tie, but a tie in one column then says no more of the
 * other columns than a near miss does. */
#ifndef VC_RECORDING_REPEATS_REPEATS_H
#define VC_RECORDING_REPEATS_REPEATS_H

#include "recording/recording.h"
#include "search/host_tasks.h"

/* Refuses a settled input in which a chunk has repeated rows or trials. Its values need not have
 * been checked. */
bool vc_check_no_repeats(vc_call *call, const vc_recording *input);

/* The same, and then `work` unless the input is refused. Beside a GPU the two run at once, so the
 * work may have written results that the refusal makes void. */
bool vc_work_unless_repeated(vc_call *call, const vc_recording *input, vc_guarded_work work);

#endif
