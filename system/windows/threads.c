#include "system/threads.h"

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(vc_lock) == sizeof(SRWLOCK), "a lock is one pointer");
_Static_assert(sizeof(vc_condition) == sizeof(CONDITION_VARIABLE), "a condition is one pointer");

static unsigned __stdcall enter(void *argument) {
    const vc_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool vc_start_thread(vc_thread *thread, void (*run)(void *), void *argument) {
    *thread = (vc_thread){.run = run, .argument = argument};
    thread->handle = (HANDLE)_beginthreadex(NULL, VC_STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void vc_join_thread(vc_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

void vc_yield(void) {
    SwitchToThread();
}

void vc_acquire(vc_lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

bool vc_try_to_acquire(vc_lock *lock) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)lock) != 0;
}

void vc_release(vc_lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void vc_wait(vc_condition *condition, vc_lock *lock) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, INFINITE, 0);
}

void vc_wait_at_most(vc_condition *condition, vc_lock *lock, int milliseconds) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)lock, (DWORD)milliseconds,
                              0);
}

void vc_wake_all(vc_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

int64_t vc_process_id(void) {
    return GetCurrentProcessId();
}
