#include "system/signals.h"

#include <windows.h>

/* Windows has no call that only reads the filter. */
void vc_save_signals(vc_signal_guard *guard) {
    const LPTOP_LEVEL_EXCEPTION_FILTER filter = SetUnhandledExceptionFilter(NULL);
    SetUnhandledExceptionFilter(filter);
    guard->exception_filter = (void (*)(void))filter;
}

void vc_restore_signals(const vc_signal_guard *guard) {
    SetUnhandledExceptionFilter((LPTOP_LEVEL_EXCEPTION_FILTER)guard->exception_filter);
}
