/* Running a search, and comparing it bit for bit with another or with the oracle. */
#ifndef TESTS_SEARCHES_H
#define TESTS_SEARCHES_H

#include "scenario.h"

enum { MAX_COUNTS = 8 };
enum { DISTANCES = 1, ROWS = 2, KTH_DISTANCES = 4, VARIABLE_RADII = 8 }; /* sets of outputs */

/* What is asked of a search. With the widths and the precision, it decides what is compiled. */
typedef struct question {
    int64_t k;
    const vicinal_array *radii; /* in place of k */
    uint32_t flags;             /* the request's */
    uint32_t outputs;
    bool narrow; /* 32-bit integers, and float32 distances in that precision */
    /* With radii and one count: the rows of the neighbours, and their distances if those are among
     * the outputs. A request then holds the lists, and their lengths as its count. */
    bool lists, each_pair_once;
    bool in_index; /* which is searched twice, so that a device finds it there */
    int64_t count_count;
    struct {
        uint64_t variables;
        uint32_t flags;
    } counts[MAX_COUNTS];
} question;

/* A request with new outputs. It points into `given`. */
vicinal_request make_request(const inputs *given, const question *asked);
vicinal_request ask_the_oracle(const inputs *given, const question *asked);
vicinal_request run_search(const inputs *given, const question *asked);
void assert_same_results(const vicinal_request *actual, const vicinal_request *expected);

/* The last call used this method, unless it is automatic, and kept to the memory limit. A chunk
 * that the device can only take in pieces is not walked, nor are variable radii in a precision
 * that the device lacks. */
void assert_options_obeyed(const vicinal_options *options, bool has_variable_radii);

/* The reference, the tree, the tiles, and in an index the host each give the oracle's bits. Returns
 * the least number of batches that one of them took. */
int64_t check_search_of(const inputs *given, const question *asked);
int64_t check_search(const scenario *plan, const question *asked);

/* Wraps the points and queries into a periodic box, and puts that into the options. Every third
 * column stays open, and some values come to lie on both walls. */
void put_in_box(inputs *given, double period);

#endif
