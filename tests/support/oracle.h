/* What the header says that a call returns, by brute force on the host. It shares no code with the
 * library, and takes its arguments to be valid. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "arrays.h"

/* As vicinal_search, without VICINAL_PREPARE. */
void oracle_search(const vicinal_request *request, const vicinal_options *options);

/* As vicinal_neighbours, for a request with radii and one count. It writes the neighbours, query
 * after query, into the request's rows and distances. */
void oracle_lists(const vicinal_request *request, const vicinal_options *options,
                  bool each_pair_once);

/* As vicinal_mutual_information with VICINAL_NO_NOISE, VICINAL_AS_GIVEN and no lag. `local_values`
 * may be NULL. */
void oracle_mutual_information(const vicinal_array *x, const vicinal_array *y,
                               const vicinal_array *z, const vicinal_options *options,
                               double *estimates, double *local_values);

/* A float64 copy in which each column of each chunk has mean 0 and deviation 1, or is all 0. */
vicinal_array oracle_normalised(const vicinal_array *array, const vicinal_options *options);

double oracle_digamma(int64_t n);

int64_t chunk_count(const vicinal_options *options);
/* `lengths` is the options' chunk_lengths or query_lengths. */
int64_t chunk_length(const vicinal_array *array, const int64_t *lengths, int64_t chunks,
                     int64_t chunk);

#endif
