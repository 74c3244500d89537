/* The host program's handling of signals survives the drivers' start and their compiles. Each test
 * runs in a child, since a driver starts once in a process. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): sigaltstack
#include "fixture.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALS = 32, PATIENCE_SECONDS = 240 };

static const int HANDLED[] = {SIGUSR1, SIGXCPU, SIGQUIT, SIGSEGV, SIGFPE, SIGINT};

static atomic_int received[SIGNALS];
static struct sigaction expected[SIGNALS];
static char own_stack[1 << 16];

#define REQUIRE(condition) require(condition, #condition, __LINE__)

static void require(bool holds, const char *condition, int line) {
    if (holds)
        return;
    fprintf(stderr, "line %d: %s is false\n", line, condition);
    _exit(EXIT_FAILURE);
}

static void count_signal(int number) {
    received[number]++;
}

static void install(int number, void (*handler)(int)) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK | SA_RESTART};
    REQUIRE(sigaction(number, &action, NULL) == 0);
    sigaction(number, NULL, &expected[number]);
}

/* Some signals are handled, one is ignored, and the rest have their defaults. */
static void become_a_host(void) {
    for (int number = 1; number < SIGNALS; number++)
        if (number != SIGKILL && number != SIGSTOP)
            install(number, number == SIGHUP ? SIG_IGN : SIG_DFL);
    for (int i = 0; i < COUNT_OF(HANDLED); i++)
        install(HANDLED[i], count_signal);
    REQUIRE(sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL) == 0);
}

static void require_the_hosts_handling(void) {
    for (int number = 1; number < SIGNALS; number++) {
        struct sigaction now;
        sigaction(number, NULL, &now);
        REQUIRE(now.sa_handler == expected[number].sa_handler);
        REQUIRE(now.sa_flags == expected[number].sa_flags);
    }
    for (int i = 0; i < COUNT_OF(HANDLED); i++) {
        int before = received[HANDLED[i]];
        raise(HANDLED[i]);
        REQUIRE(received[HANDLED[i]] == before + 1);
    }
    stack_t stack;
    sigaltstack(NULL, &stack);
    REQUIRE(stack.ss_sp == own_stack && stack.ss_size == sizeof own_stack);
}

static void list_devices(void) {
    int64_t count = 0;
    REQUIRE(vicinal_count_devices(context, &count) == VICINAL_OK && count > 0);
}

/* In a new context, which builds its programs anew. */
static void *search(UNUSED void *nothing) {
    static const float values[] = {0, 1, 3};
    vicinal_array points = vicinal_floats(values, 3, 1);
    vicinal_options options = {
        .size = sizeof options, .device = "cpu", .method = VICINAL_METHOD_REFERENCE};
    double distances[3];
    vicinal_context *own = vicinal_create();
    REQUIRE(vicinal_knn(own, &points, NULL, 1, &options, distances, NULL) == VICINAL_OK);
    REQUIRE(distances[2] == 2);
    vicinal_destroy(own);
    return NULL;
}

static void in_a_host(void (*work)(void)) {
    pid_t child = fork();
    if (child == 0) {
        become_a_host();
        alarm(PATIENCE_SECONDS);
        work();
        require_the_hosts_handling();
        _exit(EXIT_SUCCESS);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void list_and_compile(void) {
    setenv("POCL_KERNEL_CACHE", "0", 1); /* so that PoCL's threads generate code, and link it */
    list_devices();
    require_the_hosts_handling();
    search(NULL);
}

static void the_first_call_and_its_compiles(UNUSED void **state) {
    in_a_host(list_and_compile);
}

/* LLVM then takes the signals in the first build, as it does on processors other than x86-64. */
static void search_on_two_threads(void) {
    setenv("POCL_SIGFPE_HANDLER", "0", 1);
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, search, NULL) == 0);
    search(NULL);
    pthread_join(other, NULL);
}

static void builds_in_two_contexts_at_once(UNUSED void **state) {
    in_a_host(search_on_two_threads);
}

static atomic_bool has_searched;

/* Acts while the driver has the signals, if it ever takes them. */
static void *interfere(void *first_thread) {
    struct sigaction now;
    do
        sigaction(SIGUSR1, NULL, &now); /* the last that LLVM takes */
    while (now.sa_handler == count_signal && !has_searched);
    install(SIGUSR2, count_signal);
    pthread_kill(*(pthread_t *)first_thread, SIGUSR1);
    return NULL;
}

static void search_while_another_thread_interferes(void) {
    setenv("POCL_SIGFPE_HANDLER", "0", 1); /* a build leaves more time than the driver's start */
    pthread_t self = pthread_self();
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, interfere, &self) == 0);
    search(NULL);
    has_searched = true;
    pthread_join(other, NULL);
    REQUIRE(received[SIGUSR1] == 1);
}

static void a_handler_or_a_signal_that_comes_meanwhile_is_kept(UNUSED void **state) {
    in_a_host(search_while_another_thread_interferes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TEST(the_first_call_and_its_compiles),
        TEST(builds_in_two_contexts_at_once),
        TEST(a_handler_or_a_signal_that_comes_meanwhile_is_kept),
    };
    return RUN_TESTS(tests, argc, argv);
}
