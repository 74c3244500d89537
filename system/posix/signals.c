#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for dladdr
#include "system/signals.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

void vc_save_signals(vc_signal_guard *guard) {
    *guard = (vc_signal_guard){0};
    /* LLVM's handlers would swallow these, so they wait until the host's are back. The signals that
     * end a program, such as SIGINT, need not wait: LLVM raises them again. */
    sigset_t swallowed;
    sigemptyset(&swallowed);
    sigaddset(&swallowed, SIGUSR1);
    sigaddset(&swallowed, SIGQUIT);
    sigaddset(&swallowed, SIGXCPU);
    pthread_sigmask(SIG_BLOCK, &swallowed, &guard->blocked);

    for (int number = 1; number < VC_STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &guard->actions[number]);
    sigaltstack(NULL, &guard->alternate_stack);
}

static bool holds(const char *text, const char *part) {
    while (*text && strncasecmp(text, part, strlen(part)) != 0)
        text++;
    return *text != '\0';
}

/* A changed handler may also come from another thread of the host program, so this looks at the
 * library that holds it. "ocl" is in the names of PoCL's, AMD's and Intel's CPU runtime. */
static bool belongs_to_driver(const struct sigaction *action) {
    Dl_info place;
    if (!dladdr(__extension__(void *) action->sa_handler, &place) || !place.dli_fname)
        return false;
    const char *file = strrchr(place.dli_fname, '/');
    return file && strncmp(file, "/lib", 4) == 0 &&
           (holds(file, "llvm") || holds(file, "clang") || holds(file, "ocl") ||
            holds(file, "opencl"));
}

void vc_restore_signals(const vc_signal_guard *guard) {
    for (int number = 1; number < VC_STANDARD_SIGNALS; number++) {
        const struct sigaction *saved = &guard->actions[number];
        struct sigaction now;
        if (sigaction(number, NULL, &now) == 0 && now.sa_handler != saved->sa_handler &&
            belongs_to_driver(&now))
            sigaction(number, saved, NULL);
    }
    sigaltstack(&guard->alternate_stack, NULL);
    pthread_sigmask(SIG_SETMASK, &guard->blocked, NULL);
}
