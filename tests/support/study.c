#include "study.h"

#include "oracle.h"
#include "random.h"

#include <math.h>

study study_of(measure which, const scenario *plan) {
    inputs given = make_inputs(plan);
    return (study){.measure = which,
                   .x = given.variables[0],
                   .y = given.variables[1],
                   .z = which == INFORMATION ? given.variables[2] : (vicinal_array){0},
                   .conditions = {{.series = given.variables[2]}, {.series = given.variables[3]}},
                   .condition_count = which == TRANSFER ? given.variable_count - 2 : 0,
                   .options = given.options};
}

static vicinal_output output_if_any(int64_t capacity) {
    return capacity > 0 ? new_output(VICINAL_FLOAT64, capacity) : (vicinal_output){0};
}

vicinal_status try_study(const study *asked, findings *found) {
    study s = *asked;
    s.options.size = sizeof s.options;
    for (int i = 0; i < MAX_CONDITIONS; i++)
        s.conditions[i].size = sizeof s.conditions[i];
    int64_t chunks = chunk_count(&s.options);
    *found = (findings){output_if_any(chunks), output_if_any(s.local_count),
                        output_if_any(s.options.surrogates > 0 ? chunks : 0),
                        output_if_any(s.options.surrogates * chunks)};
    vicinal_details details = {.size = sizeof details,
                               .local_values = found->local_values,
                               .p_values = found->p_values,
                               .null_values = found->null_values};
    double *estimates = found->estimates.data;
    switch (s.measure) {
    case INFORMATION:
        return vicinal_mutual_information(context, &s.x, &s.y, s.z.data ? &s.z : NULL, &s.options,
                                          estimates, &details);
    case TRANSFER:
        return vicinal_transfer_entropy(context, &s.x, &s.y, s.conditions, s.condition_count,
                                        &s.options, estimates, &details);
    case STORAGE:
        return vicinal_active_information_storage(context, &s.x, &s.options, estimates, &details);
    default:
        return vicinal_entropy(context, &s.x, &s.options, estimates, &details);
    }
}

vicinal_status status_of(study asked) {
    findings found;
    return try_study(&asked, &found);
}

findings run_study(const study *asked) {
    findings found;
    assert_ok(try_study(asked, &found));
    return found;
}

double estimate_of(const study *asked) {
    findings found = run_study(asked);
    return output_value(&found.estimates, 0);
}

void assert_same_findings(const findings *actual, const findings *expected) {
    assert_same_output("estimates", &actual->estimates, &expected->estimates);
    assert_same_output("local_values", &actual->local_values, &expected->local_values);
    assert_same_output("null_values", &actual->null_values, &expected->null_values);
    assert_same_output("p_values", &actual->p_values, &expected->p_values);
}

void assert_outputs_near(const vicinal_output *actual, const vicinal_output *expected,
                         double tolerance) {
    assert_int_equal(actual->capacity, expected->capacity);
    for (int64_t i = 0; i < expected->capacity; i++)
        assert_near(output_value(actual, i), output_value(expected, i), tolerance);
}

double *white_noise(uint64_t *random, int64_t count) {
    return red_noise(random, count, 0);
}

double *red_noise(uint64_t *random, int64_t count, double memory) {
    double *values = scratch(count, sizeof *values);
    values[0] = random_normal(random);
    for (int64_t t = 1; t < count; t++)
        values[t] = memory * values[t - 1] + sqrt(1 - memory * memory) * random_normal(random);
    return values;
}
