#include "system/program.h"

#include <signal.h>
#include <sys/utsname.h>
#include <unistd.h>

static void (*_Atomic last_act)(void);

char **vc_set_up_program(int *argc, char **argv) {
    (void)argc;
    signal(SIGXFSZ, SIG_IGN); /* a file that grows too large then fails like a full disk */
    return argv;
}

/* Dying of the signal, not exiting, is what stops a shell's loop around the program. */
static void stop(int signal_number) {
    last_act();
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void vc_on_interrupt(void (*clean_up)(void)) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    last_act = clean_up;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN)
            continue; /* a signal that is ignored, as under nohup, stays so */
        action.sa_handler = stop;
        sigaction(signals[i], &action, NULL);
    }
}

bool vc_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

void vc_describe_system(char *text, size_t capacity) {
    struct utsname host = {0};
    uname(&host);
    snprintf(text, capacity, "%s %s %s", host.sysname, host.release, host.machine);
}
