#include "base/interrupt.h"

#include "base/memory.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const char *_Atomic unfinished_file;

void remove_on_interrupt(const char *path) {
    atomic_store(&unfinished_file, path);
}

/* Dying of the signal, not exiting, is what stops a shell's loop around the program. */
static void stop(int signal_number) {
    const char *path = atomic_load(&unfinished_file);
    if (path)
        unlink(path);
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void catch_interrupts(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue; /* a signal that is ignored, as under nohup, stays so */
        action.sa_handler = stop;
        sigaction(signals[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); /* a file that grows too large then fails like a full disk */
}
