/* What the tests that run under the layer have in common. */
#ifndef TESTS_LAYERED_H
#define TESTS_LAYERED_H

#include "fixture.h"
#include "layer/layer.h"

/* Fails if the layer was not active in the test, or has seen a rule broken. */
#define LAYERED_TEST(function) cmocka_unit_test_teardown(function, finish_layered_test)
int finish_layered_test(void **state);

/* Replaces the context, which must leave no object behind, and the layer's settings and counts. */
void start_afresh(layer_settings settings);

/* On the card, since the last fresh start. */
int64_t launches_of(const char *kernel);

/* The last call broke no rule, and left no transfer running. */
void assert_rules_kept(void);

/* Clears the broken rule, which must hold these words. */
void assert_rule_broken(const char *words);

#endif
