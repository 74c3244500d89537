#ifndef CLI_COMPLETION_H
#define CLI_COMPLETION_H

#include <stdio.h>

/* Prints what the last of the words may become, a line each: the candidate, a tab and its help.
 * The words follow the program's name, and the last may be empty. The shell keeps the candidates
 * that match, and offers files if there are none. */
void print_completions(FILE *stream, char **words, int count);

#endif
