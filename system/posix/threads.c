#include "system/threads.h"

#include <sched.h>
#include <time.h>
#include <unistd.h>

static void *enter(void *argument) {
    const vc_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool vc_start_thread(vc_thread *thread, void (*run)(void *), void *argument) {
    *thread = (vc_thread){.run = run, .argument = argument};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    const bool started = pthread_attr_setstacksize(&attributes, VC_STACK_BYTES) == 0 &&
                         pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void vc_join_thread(vc_thread *thread) {
    pthread_join(thread->handle, NULL);
}

void vc_yield(void) {
    sched_yield();
}

void vc_acquire(vc_lock *lock) {
    pthread_mutex_lock(lock);
}

bool vc_try_to_acquire(vc_lock *lock) {
    return pthread_mutex_trylock(lock) == 0;
}

void vc_release(vc_lock *lock) {
    pthread_mutex_unlock(lock);
}

void vc_wait(vc_condition *condition, vc_lock *lock) {
    pthread_cond_wait(condition, lock);
}

void vc_wait_at_most(vc_condition *condition, vc_lock *lock, int milliseconds) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    const int64_t nanoseconds = now.tv_nsec + INT64_C(1000000) * milliseconds;
    const struct timespec until = {now.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_cond_timedwait(condition, lock, &until);
}

void vc_wake_all(vc_condition *condition) {
    pthread_cond_broadcast(condition);
}

int64_t vc_process_id(void) {
    return getpid();
}
