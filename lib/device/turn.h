/* The threads that share a device take turns at its driver, each for the commands of a whole job.
 * A driver takes one call at a time anyway, and threads that contend for every call spend most of
 * their time in waking each other. */
#ifndef VC_DEVICE_TURN_H
#define VC_DEVICE_TURN_H

#include "system/threads.h"

typedef struct vc_turn {
    vc_lock *lock; /* that all of the threads have; NULL for a thread that is alone */
    bool is_taken; /* by this thread */
} vc_turn;

/* Each of these does nothing if it has been done already. */
void vc_begin_turn(vc_turn *turn);
void vc_end_turn(vc_turn *turn);

#endif
