/* Results in bits, where the library gives nats. */
#ifndef CLI_BITS_H
#define CLI_BITS_H

#include <vicinal.h>

/* Converts in place the members that hold information, of an estimate or of an analysis's table. */
void convert_to_bits(const vicinal_value *record);

#endif
