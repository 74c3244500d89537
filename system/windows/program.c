#include "system/program.h"

#include "system/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

static void (*_Atomic last_act)(void);
static UINT users_code_page;

/* The console keeps its code page after the program has ended. */
static void restore_code_page(void) {
    SetConsoleOutputCP(users_code_page);
}

/* main's arguments are in the system's code page, which cannot name every file. */
static char **arguments_in_utf8(int *count) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    char **arguments = wide ? calloc((size_t)*count + 1, sizeof *arguments) : NULL;
    bool ok = arguments != NULL;
    for (int i = 0; ok && i < *count; i++)
        ok = (arguments[i] = vc_narrow(wide[i])) != NULL;
    LocalFree(wide);
    if (!ok) {
        fputs("error: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return arguments;
}

char **vc_set_up_program(int *argc, char **argv) {
    (void)argv;
    users_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_code_page);
    FILE *const streams[] = {stdin, stdout, stderr};
    for (int i = 0; i < 3; i++)
        if (!vc_is_terminal(streams[i]))
            _setmode(_fileno(streams[i]), _O_BINARY);
    return arguments_in_utf8(argc);
}

/* Exiting in the usual way would first unload the driver, whose threads may be at work. */
static BOOL WINAPI stop(DWORD event) {
    (void)event;
    last_act();
    restore_code_page();
    return TerminateProcess(GetCurrentProcess(), CONTROL_C_EXIT);
}

void vc_on_interrupt(void (*clean_up)(void)) {
    last_act = clean_up;
    SetConsoleCtrlHandler(stop, TRUE);
}

/* _isatty would also say yes to NUL. */
bool vc_is_terminal(FILE *stream) {
    const intptr_t file = _get_osfhandle(_fileno(stream));
    DWORD mode;
    return GetConsoleMode((HANDLE)file, &mode);
}

/* GetVersionEx answers "Windows 8" to a program without a manifest. */
void vc_describe_system(char *text, size_t capacity) {
    char build[32] = "unknown";
    DWORD size = sizeof build;
    RegGetValueA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Microsoft\\Windows NT\\CurrentVersion",
                 "CurrentBuildNumber", RRF_RT_REG_SZ, NULL, build, &size);
    const char *processor = getenv("PROCESSOR_ARCHITECTURE");
    snprintf(text, capacity, "Windows build %s %s", build, processor ? processor : "");
}
