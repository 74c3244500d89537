#include "analysis/significance.h"

#include "base/size.h"

/* The host holds at most so many estimates of a round, unless one order has more. */
enum { MOST_HELD = 1 << 18 };

int64_t vc_allowed_excesses(int64_t surrogates, double alpha) {
    int64_t allowed = (int64_t)(alpha * (double)(surrogates + 1));
    while (allowed >= 0 && vc_p_value(allowed, surrogates) > alpha)
        allowed--;
    return allowed;
}

int64_t vc_surrogates_for(double p_value) {
    int64_t surrogates = (int64_t)fmax(fmin(1 / p_value, 1e15) - 2, 1);
    return surrogates + (vc_p_value(0, surrogates) > p_value) +
           (vc_p_value(0, surrogates + 1) > p_value);
}

int64_t vc_largest_of(const double *values, int64_t count) {
    int64_t best = 0;
    for (int64_t i = 1; i < count; i++)
        best = values[i] > values[best] ? i : best;
    return best;
}

static double largest(const double *values, int64_t count) {
    return values[vc_largest_of(values, count)];
}

static double least(const double *values, int64_t count) {
    double value = values[0];
    for (int64_t i = 1; i < count; i++)
        value = fmin(value, values[i]);
    return value;
}

static int64_t most_orders(const vc_round *round) {
    return vc_min(vc_max(MOST_HELD / round->question.candidates, 1),
                  round->question.surrogates + 1);
}

static double *room_for_orders(const vc_round *round) {
    return vc_allocate(most_orders(round) * round->question.candidates, sizeof(double),
                       round->analyst->call->error);
}

/* A test that stops early. */
typedef struct decision {
    int64_t surrogates, allowed;
    int64_t done, excesses; /* surrogates so far, and those that have reached the estimate */
} decision;

/* How many more surrogates must stay below the estimate for it to be significant. */
static int64_t needed_to_pass(decision test) {
    return test.surrogates - test.allowed - (test.done - test.excesses);
}

static bool is_settled(decision test) {
    return test.excesses > test.allowed || needed_to_pass(test) <= 0;
}

/* As many as should settle the test at the rate so far, and enough to fill the device. */
static int64_t next_surrogates(decision test, const vc_round *round) {
    const double rate = (double)(test.excesses + 1) / (double)(test.done + 1);
    const double needed_to_fail = (double)(test.allowed + 1 - test.excesses) / rate;
    const int64_t likely = (int64_t)fmin(needed_to_fail + 1, (double)needed_to_pass(test));
    return vc_min(vc_max(likely, vc_orders_within(round, round->analyst->capacity.filling_points)),
                  test.surrogates - test.done);
}

/* Without a given estimate, it is the largest of the originals, and `best` is set. */
static bool is_significant(vc_round *round, double estimate, int64_t *best, double alpha,
                           vc_progress progress) {
    const int64_t candidates = round->question.candidates;
    const int64_t surrogates = round->question.surrogates;
    const vc_error *error = round->analyst->call->error;
    decision test = {surrogates, vc_allowed_excesses(surrogates, alpha), 0, 0};
    double *values = room_for_orders(round);
    for (int64_t order = !best; values && !is_settled(test);) {
        const int64_t count = vc_min(next_surrogates(test, round) + !order, most_orders(round));
        if (!vc_estimate_orders(round, order, count, values,
                                vc_progress_part(progress, order, count, surrogates + 1)))
            break;
        for (const double *own = values; own < values + count * candidates; own += candidates) {
            if (order++ == 0) {
                *best = vc_largest_of(own, candidates);
                estimate = own[*best];
                continue;
            }
            test.excesses += (best ? largest(own, candidates) : least(own, candidates)) >= estimate;
            test.done++;
        }
    }
    free(values);
    return vc_ok(error) && test.excesses <= test.allowed;
}

bool vc_is_maximum_significant(vc_round *round, double alpha, int64_t *best, vc_progress progress) {
    return is_significant(round, 0, best, alpha, progress);
}

bool vc_is_minimum_significant(vc_round *round, double estimate, double alpha,
                               vc_progress progress) {
    return is_significant(round, estimate, NULL, alpha, progress);
}

bool vc_test_sets(vc_round *round, int64_t width, double *estimates, double *p_values,
                  vc_progress progress) {
    const int64_t candidates = round->question.candidates;
    const int64_t orders = round->question.surrogates + 1;
    const int64_t most = vc_even_share(orders, most_orders(round));
    vc_error *error = round->analyst->call->error;
    double *values = room_for_orders(round);
    int64_t *reached = vc_allocate(candidates / width, sizeof *reached, error);
    for (int64_t first = 0; first < orders && vc_ok(error); first += most) {
        const int64_t count = vc_min(most, orders - first);
        vc_estimate_orders(round, first, count, values,
                           vc_progress_part(progress, first, count, orders));
        if (first == 0)
            memcpy(estimates, values, (size_t)candidates * sizeof *estimates);
        for (int64_t i = first == 0 ? candidates : 0; i < count * candidates; i += width)
            reached[i % candidates / width] +=
                largest(values + i, width) >= largest(estimates + i % candidates, width);
    }
    for (int64_t set = 0; set < candidates / width && vc_ok(error); set++)
        p_values[set] = orders > 1 ? vc_p_value(reached[set], orders - 1) : NAN;
    free(reached);
    free(values);
    return vc_ok(error);
}

/* A variable's value in one order. */
typedef struct ranked {
    double value;
    int64_t variable;
} ranked;

static int compare_ranked(const void *a, const void *b) {
    const ranked *first = a;
    const ranked *second = b;
    if (first->value != second->value)
        return first->value > second->value ? -1 : 1;
    return first->variable < second->variable ? -1 : 1;
}

static void rank_order(ranked *ranks, const double *values, int64_t variables, int64_t orders) {
    for (int64_t i = 0; i < variables; i++)
        ranks[i] = (ranked){values[i * orders], i};
    qsort(ranks, (size_t)variables, sizeof *ranks, compare_ranked);
}

bool vc_test_ranks(const double *values, int64_t variables, int64_t surrogates, double alpha,
                   double *p_values, vc_error *error) {
    ranked *originals = vc_allocate(2 * variables, sizeof *originals, error);
    int64_t *reached = vc_allocate(variables, sizeof *reached, error);
    for (int64_t order = 0; order <= surrogates && vc_ok(error); order++) {
        ranked *own = order == 0 ? originals : originals + variables;
        rank_order(own, values + order, variables, surrogates + 1);
        for (int64_t rank = 0; order > 0 && rank < variables; rank++)
            reached[rank] += own[rank].value >= originals[rank].value;
    }
    bool has_failed = false;
    for (int64_t rank = 0; rank < variables && vc_ok(error); rank++) {
        const double p_value = vc_p_value(reached[rank], surrogates);
        has_failed |= p_value > alpha;
        p_values[originals[rank].variable] = has_failed ? NAN : p_value;
    }
    free(reached);
    free(originals);
    return vc_ok(error);
}
