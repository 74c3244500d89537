#ifndef TESTS_CLI_FUZZ_TARGET_H
#define TESTS_CLI_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

/* Aborts if the readers break a promise on these bytes. The first byte chooses the options. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif
