/* Running a mutual information, and comparing it with another or with the oracle. */
#ifndef TESTS_ESTIMATES_H
#define TESTS_ESTIMATES_H

#include "scenario.h"

/* Options' flags for data that is used as it is. */
#define AS_IT_IS (VICINAL_NO_NORMALISE | VICINAL_NO_NOISE)

typedef struct estimates {
    vicinal_output values; /* [chunk] */
    vicinal_output local_values;
} estimates;

/* Of the first two variables, given the third if there is one. `local` asks for local values. */
vicinal_status try_estimate(const inputs *given, bool local, estimates *made);
estimates run_estimate(const inputs *given, bool local);
double first_estimate(const inputs *given);
void assert_same_estimates(const estimates *actual, const estimates *expected);

/* The last method that can estimate this: the walk where it serves, else the tiles. */
vicinal_method last_method(const inputs *given);

/* The reference is within 1e-12 of the oracle, and every other method gives the reference's bits.
 * The options must switch the noise off. */
void check_estimate(const scenario *plan, bool local);

#endif
