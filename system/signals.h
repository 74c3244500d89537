/* Keeps the host program's handling of signals out of the drivers' hands.
 *
 * A driver that compiles with LLVM replaces the handlers of fifteen signals, and the calling
 * thread's alternate stack. PoCL does so as it lists its devices, or else in its first build; and
 * again in the next build whenever one of LLVM's handlers has run. Put a guard around those calls.
 *
 * PoCL's own handler of SIGFPE goes too. It steps over integer divisions by zero, the host
 * program's included, so no kernel may divide an integer by zero. */
#ifndef VC_SYSTEM_SIGNALS_H
#define VC_SYSTEM_SIGNALS_H

#ifdef _WIN32
/* There LLVM replaces the filter of unhandled exceptions. */
typedef struct vc_signal_guard {
    void (*exception_filter)(void);
} vc_signal_guard;
#else
#include <signal.h>

enum { VC_STANDARD_SIGNALS = 32 };

typedef struct vc_signal_guard {
    struct sigaction actions[VC_STANDARD_SIGNALS];
    stack_t alternate_stack;
    sigset_t blocked;
} vc_signal_guard;
#endif

/* Save and restore on the same thread. Guards of different threads may overlap. */
void vc_save_signals(vc_signal_guard *guard);
void vc_restore_signals(const vc_signal_guard *guard);

#endif
