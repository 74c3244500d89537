/* Threads, locks and condition variables. */
#ifndef VC_SYSTEM_THREADS_H
#define VC_SYSTEM_THREADS_H

#include <stdbool.h>
#include <stdint.h>

/* Locks and conditions start from their initialisers, and need no releasing. */
#ifdef _WIN32
typedef void *vc_thread_handle;
typedef void *vc_lock;      /* an SRWLOCK */
typedef void *vc_condition; /* a CONDITION_VARIABLE */
#define VC_LOCK_INITIALISER 0
#define VC_CONDITION_INITIALISER 0
#else
#include <pthread.h>
typedef pthread_t vc_thread_handle;
typedef pthread_mutex_t vc_lock;
typedef pthread_cond_t vc_condition;
#define VC_LOCK_INITIALISER PTHREAD_MUTEX_INITIALIZER
#define VC_CONDITION_INITIALISER PTHREAD_COND_INITIALIZER
#endif

/* A driver compiles on the thread that asks it to, and LLVM expects a main thread's stack. By
 * default macOS gives a thread 512 KiB, and Windows 1 or 2 MiB. */
enum { VC_STACK_BYTES = 8 << 20 };

typedef struct vc_thread {
    vc_thread_handle handle;
    void (*run)(void *);
    void *argument;
} vc_thread;

/* `thread` must stay in its place until it is joined. */
bool vc_start_thread(vc_thread *thread, void (*run)(void *), void *argument);
void vc_join_thread(vc_thread *thread);
void vc_yield(void);

void vc_acquire(vc_lock *lock);
bool vc_try_to_acquire(vc_lock *lock);
void vc_release(vc_lock *lock);

/* Both waits release the lock meanwhile, and may end for no reason. */
void vc_wait(vc_condition *condition, vc_lock *lock);
void vc_wait_at_most(vc_condition *condition, vc_lock *lock, int milliseconds);
void vc_wake_all(vc_condition *condition);

int64_t vc_process_id(void);

#endif
