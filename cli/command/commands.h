/* The commands of the program. Each prints what went wrong before it returns false. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "arguments/settings.h"

bool run_devices(vicinal_context *context, struct settings *settings);
bool run_selftest(vicinal_context *context, struct settings *settings);
bool run_search(vicinal_context *context, struct settings *settings);
bool run_estimate(vicinal_context *context, struct settings *settings);
bool run_analysis(vicinal_context *context, struct settings *settings);
bool run_study(vicinal_context *context, struct settings *settings);

#endif
