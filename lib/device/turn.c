#include "device/turn.h"

#include "system/clock.h"

/* Most turns end sooner than a sleeping thread could be woken. Only a longer wait is slept. */
static const double AWAKE_SECONDS = 2e-3;

void vc_begin_turn(vc_turn *turn) {
    if (!turn->lock || turn->is_taken)
        return;
    for (const double deadline = vc_seconds() + AWAKE_SECONDS;
         !turn->is_taken && vc_seconds() < deadline;) {
        turn->is_taken = vc_try_to_acquire(turn->lock);
        if (!turn->is_taken)
            vc_yield();
    }
    if (!turn->is_taken)
        vc_acquire(turn->lock);
    turn->is_taken = true;
}

void vc_end_turn(vc_turn *turn) {
    if (turn->is_taken)
        vc_release(turn->lock);
    turn->is_taken = false;
}
