/* What only a program may do, and never the library: its arguments, its terminal, its end. */
#ifndef VC_SYSTEM_PROGRAM_H
#define VC_SYSTEM_PROGRAM_H

#include <stdbool.h>
#include <stdio.h>

/* Call this first. Afterwards the arguments and the terminal are UTF-8 on Windows too, and the
 * standard streams pass bytes unchanged. Returns the arguments, which last as long as the program.
 */
char **vc_set_up_program(int *argc, char **argv);

/* Ctrl-C, a closed terminal and a request to terminate then end the program at once, after
 * `clean_up`, which must be fit for a signal handler. */
void vc_on_interrupt(void (*clean_up)(void));

bool vc_is_terminal(FILE *stream);

/* Such as "Linux 6.1.0 x86_64". */
void vc_describe_system(char *text, size_t capacity);

#endif
